//! Copies links, and follows them.

use cellarium_formats::{Link, Viewpoint};
use cellarium_session::{Edit, Problem, Report, Scene};

use super::{FileReply, Files, jobs::Outcome};
use crate::{
    lab::Exercise,
    links::{Destination, PageAddress, link_to},
    platform::{self, IS_PAGE},
};

/// The cells of a world past this are not tried in a link, since writing them out takes long.
const MOST_CELLS: u128 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinkForm {
    Address,
    /// The HTML that shows it within another page.
    Embedding,
}

/// A link to the start of `scene`, or else to its cells as they are, unless they are too many.
pub(crate) async fn link_to_scene(
    scene: &Scene,
    camera: Option<Viewpoint>,
    to_start: bool,
) -> Option<Link> {
    let mut pattern = camera.map_or_else(|| scene.pattern(), |it| scene.pattern_seen_from(it));
    if !to_start && scene.now.world.generation() != pattern.generation {
        (scene.now.census.population() <= MOST_CELLS).then_some(())?;
        scene.fetch().await;
        pattern = pattern.with_universe(&scene.now.world);
    }
    link_to(&pattern).ok()
}

fn note(what: &str, address: &PageAddress) -> String {
    let advice = match address.is_local() && !IS_PAGE {
        true => " It points to this computer. For a published page, see Share > Link.",
        false => "",
    };
    format!("Copied {what}.{advice}")
}

impl Files<'_> {
    /// A world that is playing is linked by its start, unless it has been drawn on since.
    pub(super) fn copy_link(&mut self, form: LinkForm, to_start: bool) {
        let (scene, camera) = (self.simulation.scene().clone(), self.rig.chosen_viewpoint());
        let is_drawn_on = scene
            .unsaved_work()
            .is_some_and(|work| work.is_drawn_in_run() && work.lives_on_in(&scene));
        let to_start = to_start || (self.simulation.is_playing() && !is_drawn_on);
        let address = self.page_address.clone();
        self.jobs.copied_selection = None;
        self.jobs.copying = Some(platform::start(async move |_| {
            let link = |to_start| link_to_scene(&scene, camera, to_start);
            let Some(link) = link(to_start).await else {
                let start_fits = !to_start && link(true).await.is_some();
                return Ok((Outcome::Reply(FileReply::TooLargeToLink { form, start_fits }), None));
            };
            let (text, what) = match form {
                LinkForm::Address => (address.with(&link), "a link to"),
                LinkForm::Embedding => (address.embedding(&link), "the HTML that shows"),
            };
            let what = match scene.now.world.generation() {
                generation @ 1.. if !to_start => format!("{what} generation {generation}"),
                _ => format!("{what} this world, from its start"),
            };
            Ok((Outcome::Copied(text.into()), Some(note(&what, &address))))
        }));
    }

    pub(super) fn copy_lab_link(&mut self, exercise: &Exercise) {
        let Ok(link) = exercise.link() else {
            return self
                .reports
                .send(Problem::new("this exercise is too long for a link; share its file"));
        };
        self.clipboard.set_text(&self.page_address.with(&link));
        self.reports.send(Report::Note(note("a link to this exercise", &self.page_address)));
    }

    pub(super) fn follow_link(&mut self, text: &str) {
        match Destination::of(text) {
            Ok(Destination::World(source)) => self.commands.send(Edit::Load(source)),
            Ok(Destination::Lab(exercise)) => self.replies.send(FileReply::Lab(exercise)),
            Err(problem) => self.reports.send(problem),
        }
    }
}
