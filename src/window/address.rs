//! Keeps the browser's address and history in step with the world.
//!
//! Each scene that is opened gets an entry. That holds a link to the scene, and the key to its
//! unsaved work on the shelf, which has room for what a link has not.

use std::time::Duration;

use bevy::prelude::*;
use cellarium_formats::{Appearance, Link, Speed, Viewpoint};
use cellarium_session::{Edit, Problem, Source, job::Job};

use crate::{
    files::{FileRequest, Shelf, link_to_scene},
    links::Destination,
    platform::{self, page},
    requests::Request,
    simulation::Simulation,
    ui::Overlay,
    view::camera::Rig,
};

/// How long a scene must stay as it is before its link is made. Safari allows a page only so many.
const SETTLING: Duration = Duration::from_millis(400);

#[derive(Resource, Default)]
pub(super) struct Address {
    /// What the current entry is about.
    subject: Option<Subject>,
    /// Whether the browser has moved to an entry, whose scene is still being opened.
    is_arriving: bool,
    linked: Option<Linked>,
    linking: Option<Job<String, ()>>,
    work: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Scene(u64),
    /// By its place in memory.
    Exercise(usize),
    Tour,
}

/// All that changes a link.
#[derive(PartialEq)]
struct Linked {
    subject: Subject,
    /// The scene and its last edit.
    version: (u64, u64),
    speed: Speed,
    appearance: Appearance,
    camera: Option<Viewpoint>,
}

/// What the browser's current entry holds: unsaved work if that is still there, and otherwise its link.
pub(super) fn current() -> Result<Destination, Problem> {
    let work = page::current_work().zip(platform::home());
    match work.and_then(|(key, home)| Shelf::find(home.data, &key)) {
        Some(entry) => Ok(Destination::World(Source::Unsaved(entry))),
        None => Destination::of(&current_link()),
    }
}

pub(super) fn current_link() -> String {
    page::current_link().unwrap_or_else(|| format!("#{}", crate::presets::OPENING))
}

impl Address {
    /// Back or Forward has been pressed, or another link typed. Returns what opens it.
    pub(super) fn arrive(&mut self, shelf: &mut Shelf) -> Request {
        shelf.flush();
        (self.is_arriving, self.linking, self.work) = (true, None, page::current_work());
        match current() {
            Ok(Destination::World(source)) => Edit::Load(source).into(),
            _ => FileRequest::FollowLink(current_link()).into(),
        }
    }

    pub(super) fn on_arrival() -> Self {
        Self { is_arriving: true, work: page::current_work(), ..default() }
    }
}

pub(super) fn follow(
    mut address: ResMut<Address>,
    (simulation, rig, overlay): (Res<Simulation>, Res<Rig>, Res<Overlay>),
) {
    if simulation.is_editing() || overlay.is_about_to_edit() {
        return;
    }
    let (scene, exercise) = (simulation.scene(), overlay.exercise_in(simulation.scene()));
    let subject = match exercise {
        _ if overlay.is_touring() => Subject::Tour,
        Some(exercise) => Subject::Exercise(std::ptr::from_ref(exercise).addr()),
        None => Subject::Scene(scene.id),
    };
    let (version, speed, camera) = ((scene.id, scene.edits), scene.speed, rig.chosen_viewpoint());
    let linked = Linked { subject, version, speed, appearance: scene.appearance.clone(), camera };
    let earlier = address.subject.replace(subject);
    if std::mem::take(&mut address.is_arriving) {
        // The address says so already. If it failed to open, it is left for the person to mend.
        // Unsaved work is found by its key, so the address beside that may be of anything.
        address.linked = Some(linked).filter(|_| !matches!(scene.source, Source::Unsaved(_)));
    } else if address.linked.as_ref() != Some(&linked) {
        let known = match (exercise, &scene.source) {
            (Some(exercise), _) => exercise.link().ok(),
            (None, Source::Preset(preset)) => Some(Link::Preset(preset.id.to_owned())),
            (None, _) => None,
        };
        if earlier != Some(subject) && earlier != Some(Subject::Tour) {
            page::show_link(&known.as_ref().map(Link::fragment).unwrap_or_default(), true);
            address.work = None;
        }
        let (scene, lab) = (scene.clone(), known.filter(|_| exercise.is_some()));
        let is_playing = simulation.is_playing();
        address.linked = Some(linked);
        address.linking = Some(platform::start(async move |worker| {
            worker.until_cancelled(platform::sleep(SETTLING)).await?;
            let link = |to_start| link_to_scene(&scene, camera, to_start);
            let link = match scene.unsaved_work().is_some_and(|work| work.is_drawn_in_run()) {
                _ if lab.is_some() => lab,
                true => link(false).await,
                // A saved world stands where it was saved, and is linked there if it can be.
                false => {
                    match link(is_playing || matches!(scene.source, Source::Preset(_))).await {
                        None => link(true).await,
                        link => link,
                    }
                }
            };
            Ok(link.as_ref().map(Link::fragment).unwrap_or_default())
        }));
    }
    let work = scene.work.as_deref().filter(|_| exercise.is_none()).map(Shelf::key_of);
    if address.work != work {
        page::remember_work(work.as_deref());
        address.work = work;
    }
    if let Some(Ok(fragment)) = Job::finish(&mut address.linking) {
        page::show_link(&fragment, false);
    }
}
