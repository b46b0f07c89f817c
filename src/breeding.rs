//! Finds children of the running rule, and plays them beside it.

use std::{
    mem,
    sync::{Arc, Mutex},
};

use bevy::{prelude::*, window::RequestRedraw};
use cellarium_engine::{
    Ageing, Census, Collection, Creature, Discovery, Family, Locks, MemoryLimit, Rule, Scope,
    Specimen, Stepper, Universe,
};
use cellarium_formats::{Appearance, Part, Pattern, Viewpoint};
use cellarium_session::{
    Scene,
    job::{Job, lock, yield_now},
    pattern_of, strain_of, variant_of,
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
/// The score that a child needs at first, and how far it must differ from each of the others.
const FIRST_SCORE: f32 = 0.45;
const FIRST_DIFFERENCE: f32 = 0.25;
/// The candidates over which those fall to nothing.
const PATIENCE: u64 = 250;
/// The same two for a formula, whose trials take far longer.
const MOST_FORMULAS: u64 = 300;
const FORMULA_PATIENCE: u64 = 30;
/// The most generations a second that children play at.
const TOP_SPEED: f32 = 30.0;
/// Reactions take hundreds of small steps to do anything.
const TOP_FORMULA_SPEED: f32 = 240.0;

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
    search: Option<Job<Search, ()>>,
    /// Whether a search has given up, so that there is no point in another.
    is_barren: bool,
    /// Those that the search has found since the last frame.
    newborn: Arc<Mutex<Vec<Child>>>,
    children: Vec<Child>,
    /// It gives the first children back, further on.
    stepping: Option<Job<Vec<Child>, ()>>,
    /// One for each child, since each keeps what it has worked out for its rule.
    steppers: Arc<Mutex<Vec<Stepper>>>,
    owed: f32,
}

/// How a search for children ended.
enum Search {
    Filled,
    GaveUp,
}

#[derive(Clone)]
pub(crate) struct Child {
    pub(crate) pattern: Arc<Pattern>,
    pub(crate) world: Universe,
    pub(crate) census: Census,
    pub(crate) ages: Option<Ageing>,
    /// What it goes back to once it is past its showcase.
    first: Universe,
    /// Whether it is a creature that passed its trial, and has died or overgrown since.
    is_lost: bool,
}

impl Breeding {
    pub(crate) fn suits(scene: &Scene) -> bool {
        match scene.family() {
            Family::LifeLike | Family::Continuous => {
                !scene.is_comparing() && scene.now.world.rule().as_table().is_none()
            }
            Family::Formula => {
                let formula = scene.now.world.rule().as_formula();
                !scene.is_comparing()
                    && formula.is_some_and(|formula| !formula.sliders().is_empty())
            }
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
        Some(Self { pattern: pattern.into(), world, census, ages: None, first, is_lost: false })
    }

    fn take_stock(&mut self) {
        self.census = self.world.census();
        self.is_lost |= Creature::of(&self.first).is_some_and(|it| !it.lives_in(&self.world));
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

async fn find_rules(scene: Scene, locks: Locks, newborn: &Mutex<Vec<Child>>) -> Search {
    let (parent, near) =
        (scene.pattern(), Scope::Near(scene.now.world.rule().clone(), scene.start_as_noise()));
    let strain = strain_of(&parent);
    let (is_formula, scope) =
        (strain.is_some(), strain.map_or(near, |strain| Scope::Sliders(strain.into())));
    let [most, patience] =
        if is_formula { [MOST_FORMULAS, FORMULA_PATIENCE] } else { [MOST_RULES, PATIENCE] };
    let discovery = Discovery::new(rand::random(), scope).locking(locks);
    let (mut collection, mut taken) = (Collection::default(), Vec::<Specimen>::new());
    for number in 0..most {
        discovery.try_candidate(number).await.into_iter().for_each(|found| collection.add(found));
        let strictness = (1.0 - number as f32 / patience as f32).max(0.0);
        let is_fit = |it: &Specimen| {
            let differs = |other| it.difference(other) > FIRST_DIFFERENCE * strictness;
            it.score >= FIRST_SCORE * strictness && taken.iter().all(differs)
        };
        if let Some(next) = collection.best(2 * CHILDREN).into_iter().find(is_fit) {
            let found = if is_formula { variant_of(&parent, &next) } else { pattern_of(&next) };
            let look = Pattern { appearance: family_look(&scene), ..found };
            let child = Child::born(Pattern { speed: scene.speed, ..look }).await;
            lock(newborn).extend(child);
            taken.push(next);
        }
        if taken.len() == CHILDREN {
            return Search::Filled;
        }
    }
    Search::GaveUp
}

async fn find_creatures(scene: Scene, wanted: usize, newborn: &Mutex<Vec<Child>>) -> Search {
    let start = || scene.pattern().universe(MemoryLimit::DEFAULT).ok();
    let alive = Creature::of(&scene.now.world).filter(|_| scene.fate.is_none());
    let Some(parent) = alive.or_else(|| Creature::of(&start()?)) else { return Search::GaveUp };
    let (seed, mut count) = (rand::random(), 0);
    for number in 0..MOST_LAWS {
        let Some(world) = parent.child(seed, number).await else { continue };
        let child = Child::born(Pattern {
            size: world.size(),
            boundary: world.boundary(),
            cells: Some(Part::of_universe(&world)),
            speed: scene.speed,
            appearance: family_look(&scene),
            camera: Viewpoint { follow: scene.recipe.camera.follow, ..default() },
            ..Pattern::new(world.rule().clone())
        });
        let child = child.await;
        lock(newborn).extend(child);
        count += 1;
        if count == wanted {
            return Search::Filled;
        }
    }
    Search::GaveUp
}

impl Brood {
    fn of(scene: &Scene, locks: Locks) -> Self {
        let mut brood = Self {
            parent: (scene.id, scene.now.world.rule().clone()),
            search: None,
            is_barren: false,
            newborn: default(),
            children: Vec::new(),
            stepping: None,
            steppers: default(),
            owed: 0.0,
        };
        brood.fill(scene, locks);
        brood
    }

    /// Looks for children for the places that are empty, or whose child is lost.
    fn fill(&mut self, scene: &Scene, locks: Locks) {
        let wanted = CHILDREN - self.children.iter().filter(|child| !child.is_lost).count();
        if wanted == 0 || self.search.is_some() || self.is_barren {
            return;
        }
        // A creature's children begin from its cells.
        if scene.family() == Family::Continuous && !scene.ask_for_cells() {
            return;
        }
        let (parent, found) = (scene.clone(), self.newborn.clone());
        self.search = Some(search::aside(async move {
            match parent.family() {
                Family::LifeLike | Family::Formula => find_rules(parent, locks, &found).await,
                Family::Continuous => find_creatures(parent, wanted, &found).await,
                Family::Elements => Search::GaveUp,
            }
        }));
    }

    /// Takes in what the jobs have done, and plays the children on by so many `generations`.
    fn advance(&mut self, generations: f32) {
        let ended = Job::finish(&mut self.search);
        self.is_barren |= ended.is_some_and(|ended| !matches!(ended, Ok(Search::Filled)));
        let later = Job::finish(&mut self.stepping).and_then(Result::ok).unwrap_or_default();
        for (child, later) in self.children.iter_mut().zip(later) {
            if Arc::ptr_eq(&child.pattern, &later.pattern) {
                *child = later;
            }
        }
        for child in lock(&self.newborn).drain(..) {
            match self.children.iter().position(|child| child.is_lost) {
                Some(place) => self.children[place] = child,
                None if self.children.len() < CHILDREN => self.children.push(child),
                None => {}
            }
        }
        self.owed = (self.owed + generations).min(generations.max(4.0));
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
                child.take_stock();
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
    let Some(brood) = brood else { return *locks = default() };
    let top = if scene.family() == Family::Formula { TOP_FORMULA_SPEED } else { TOP_SPEED };
    let speed = if simulation.is_playing() { scene.speed.rate().min(top) } else { 0.0 };
    brood.advance(speed * time.delta_secs());
    brood.fill(scene, *locks);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestApp, preset};

    #[test]
    fn a_creature_that_dies_after_its_trial_gives_its_place_to_another() {
        let mut app = TestApp::open(preset("orbium"));
        let children = |app: &TestApp| {
            app.app.world().resource::<Breeding>().children().unwrap_or_default().to_vec()
        };
        app.send(BreedRequest::Breed);
        app.until(|app| children(app).len() == CHILDREN);
        let before = children(&app);

        let mut breeding = app.app.world_mut().resource_mut::<Breeding>();
        let brood = breeding.brood.as_mut().unwrap();
        let child = &mut brood.children[2];
        let empty = Pattern { cells: Some(Vec::new()), ..Pattern::clone(&child.pattern) };
        child.world = empty.universe(MemoryLimit::DEFAULT).unwrap();
        child.take_stock();
        brood.stepping = None;
        app.until(|app| children(app)[2].census.amount() > 0.0);
        let kept =
            before.iter().zip(children(&app)).map(|(a, b)| Arc::ptr_eq(&a.pattern, &b.pattern));
        assert!(kept.eq((0..CHILDREN).map(|place| place != 2)));
    }
}
