//! Finds children of the running rule, and plays them beside it.

use std::{
    mem,
    sync::{Arc, Mutex},
};

use bevy::{prelude::*, window::RequestRedraw};
use cellarium_engine::{
    Ageing, Census, Collection, Creature, Discovery, Family, Locks, MemoryLimit, Rule, Scope,
    Stepper, Universe,
};
use cellarium_formats::{Appearance, Part, Pattern, Viewpoint};
use cellarium_session::{
    Scene,
    job::{Job, lock, yield_now},
    pattern_of,
};

use crate::{
    platform,
    schedule::{Inbox, Phase},
    search,
    simulation::Simulation,
};

pub(crate) const CHILDREN: usize = 8;
/// The life-like candidates, and the continuous ones, after which a search gives up.
const MOST_RULES: u64 = 4000;
const MOST_LAWS: u64 = 160;
/// The score that a child needs at first. It falls to nothing over so many candidates.
const FIRST_STANDARD: (f32, u64) = (0.45, 250);
/// The most generations a second that children play at.
const TOP_SPEED: f32 = 30.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(Inbox::<BreedRequest>::plugin)
        .init_resource::<Breeding>()
        .add_systems(PostUpdate, breed.in_set(Phase::Aim).run_if(not(platform::is_resting)));
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BreedRequest {
    /// Begins, or finds other children.
    Breed,
    Lock(Locks),
    Stop,
}

#[derive(Resource, Default)]
pub(crate) struct Breeding {
    brood: Option<Brood>,
    locks: Locks,
}

/// The children of one rule.
struct Brood {
    /// The scene, and its rule.
    parent: (u64, Rule),
    search: Option<Job<(), ()>>,
    /// Those that the search has found since the last frame.
    newborn: Arc<Mutex<Vec<Child>>>,
    children: Vec<Child>,
    /// It gives the first children back, further on.
    stepping: Option<Job<Vec<Child>, ()>>,
    /// One for each child, since each keeps what it has worked out for its rule.
    steppers: Arc<Mutex<Vec<Stepper>>>,
    owed: f32,
}

#[derive(Clone)]
pub(crate) struct Child {
    pub(crate) pattern: Arc<Pattern>,
    pub(crate) world: Universe,
    pub(crate) census: Census,
    pub(crate) ages: Option<Ageing>,
    /// What it goes back to once it is past its showcase.
    first: Universe,
}

impl Breeding {
    pub(crate) fn suits(scene: &Scene) -> bool {
        match scene.family() {
            Family::LifeLike | Family::Continuous => !scene.is_comparing(),
            Family::Elements => false,
        }
    }

    /// Those found so far, while there is breeding.
    pub(crate) fn children(&self) -> Option<&[Child]> {
        self.brood.as_ref().map(|brood| &brood.children[..])
    }

    pub(crate) fn is_on(&self) -> bool {
        self.brood.is_some()
    }

    pub(crate) fn is_searching(&self) -> bool {
        self.brood.as_ref().is_some_and(|brood| brood.search.is_some())
    }

    pub(crate) fn locks(&self) -> Locks {
        self.locks
    }
}

/// The look of `scene`, without what needs a whole view to itself.
pub(crate) fn family_look(scene: &Scene) -> Appearance {
    let mut look = scene.appearance.clone();
    (look.surface, look.quilt, look.endless, look.focus) = (false, false, false, None);
    look.look.lens.blur = 0.0;
    look
}

impl Child {
    /// It begins halfway to its showcase, where there is something to see.
    async fn born(pattern: Pattern) -> Option<Self> {
        let (mut world, mut stepper) =
            (pattern.universe(MemoryLimit::DEFAULT).ok()?, Stepper::default());
        for _ in 0..pattern.showcase / 2 {
            stepper.advance(&mut world).ok()?;
            yield_now().await;
        }
        let (census, first) = (world.census(), world.clone());
        Some(Self { pattern: pattern.into(), world, census, ages: None, first })
    }

    fn step(&mut self, stepper: &mut Stepper) {
        if self.pattern.showcase > 0 && self.world.generation() >= self.pattern.showcase {
            (self.world, self.ages) = (self.first.clone(), None);
        }
        if self.pattern.appearance.needs_ages() && Ageing::suits(&self.world) {
            self.ages.get_or_insert_with(|| Ageing::of(&self.world));
        }
        // Only an open world can fail to step, and no child is one.
        let _ = Ageing::through(&mut self.ages, &mut self.world, |world| stepper.advance(world));
    }
}

async fn find_rules(scene: Scene, locks: Locks, newborn: &Mutex<Vec<Child>>) {
    let scope = Scope::Near(scene.now.world.rule().clone(), scene.start_as_noise());
    let discovery = Discovery::new(rand::random(), scope).locking(locks);
    let (mut collection, mut taken) = (Collection::default(), Vec::new());
    for number in 0..MOST_RULES {
        discovery.try_candidate(number).await.into_iter().for_each(|found| collection.add(found));
        let standard = FIRST_STANDARD.0 * (1.0 - number as f32 / FIRST_STANDARD.1 as f32);
        let mut best = collection.best(CHILDREN).into_iter();
        if let Some(next) = best.find(|it| it.score >= standard && !taken.contains(&it.find.rule)) {
            let look = Pattern { appearance: family_look(&scene), ..pattern_of(&next) };
            let child = Child::born(Pattern { speed: scene.speed, ..look }).await;
            lock(newborn).extend(child);
            taken.push(next.find.rule);
        }
        if taken.len() == CHILDREN {
            return;
        }
    }
}

async fn find_creatures(scene: Scene, newborn: &Mutex<Vec<Child>>) {
    let start = || scene.pattern().universe(MemoryLimit::DEFAULT).ok();
    let alive = Creature::of(&scene.now.world).filter(|_| scene.fate.is_none());
    let Some(parent) = alive.or_else(|| Creature::of(&start()?)) else { return };
    let (seed, mut count) = (rand::random(), 0);
    for number in 0..MOST_LAWS {
        let Some(world) = parent.child(seed, number).await else { continue };
        let child = Child::born(Pattern {
            size: world.size(),
            boundary: world.boundary(),
            cells: Some(Part::of_universe(&world).into_iter().collect()),
            speed: scene.speed,
            appearance: family_look(&scene),
            camera: Viewpoint { follow: scene.recipe.camera.follow, ..default() },
            ..Pattern::new(world.rule().clone())
        });
        let child = child.await;
        lock(newborn).extend(child);
        count += 1;
        if count == CHILDREN {
            return;
        }
    }
}

impl Brood {
    fn of(scene: &Scene, locks: Locks) -> Self {
        let newborn = Arc::<Mutex<Vec<_>>>::default();
        let (parent, found) = (scene.clone(), newborn.clone());
        let search = search::aside(async move {
            match parent.family() {
                Family::LifeLike => find_rules(parent, locks, &found).await,
                Family::Continuous => find_creatures(parent, &found).await,
                Family::Elements => {}
            }
        });
        Self {
            parent: (scene.id, scene.now.world.rule().clone()),
            search: Some(search),
            newborn,
            children: Vec::new(),
            stepping: None,
            steppers: default(),
            owed: 0.0,
        }
    }

    /// Takes in what the jobs have done, and plays the children on by so many `generations`.
    fn advance(&mut self, generations: f32) {
        Job::finish(&mut self.search);
        self.children.append(&mut lock(&self.newborn));
        let later = Job::finish(&mut self.stepping).and_then(Result::ok).unwrap_or_default();
        self.children.iter_mut().zip(later).for_each(|(child, later)| *child = later);
        self.owed = (self.owed + generations).min(4.0);
        if self.stepping.is_some() || self.owed < 1.0 {
            return;
        }
        let (mut children, steppers) = (self.children.clone(), self.steppers.clone());
        let count = self.owed as u32;
        self.owed = self.owed.fract();
        self.stepping = Some(platform::start(async move |_| {
            let mut own = mem::take(&mut *lock(&steppers));
            own.resize_with(children.len(), default);
            for (child, stepper) in children.iter_mut().zip(&mut own) {
                for _ in 0..count {
                    child.step(stepper);
                    yield_now().await;
                }
                child.census = child.world.census();
            }
            *lock(&steppers) = own;
            Ok(children)
        }));
    }
}

fn breed(
    (mut breeding, mut requests): (ResMut<Breeding>, ResMut<Inbox<BreedRequest>>),
    (simulation, time): (Res<Simulation>, Res<Time<Real>>),
    mut redraw: MessageWriter<RequestRedraw>,
) {
    let (Breeding { brood, locks }, scene) = (&mut *breeding, simulation.scene());
    brood.take_if(|brood| brood.parent.0 != scene.id || !Breeding::suits(scene));
    let mut is_due = brood.as_ref().is_some_and(|brood| brood.parent.1 != *scene.now.world.rule());
    for request in requests.take() {
        match request {
            BreedRequest::Breed => is_due = Breeding::suits(scene),
            BreedRequest::Lock(new) => (*locks, is_due) = (new, brood.is_some()),
            BreedRequest::Stop => (*brood, is_due) = (None, false),
        }
        redraw.write(RequestRedraw);
    }
    if is_due {
        *brood = Some(Brood::of(scene, *locks));
    }
    if let Some(brood) = brood {
        let speed = if simulation.is_playing() { scene.speed.rate().min(TOP_SPEED) } else { 0.0 };
        brood.advance(speed * time.delta_secs());
    }
}
