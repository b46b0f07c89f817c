//! Pictures of presets, files and looks. Each is made when first seen, by a job with a device of its own.

mod render;

use std::{
    collections::HashMap,
    mem,
    sync::{Arc, Mutex},
};

use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use cellarium_formats::NamedLook;
use cellarium_session::{
    Source,
    job::{Job, lock},
};

pub(super) use self::render::{ASPECT, Failure};
use self::render::{Delivery, Queue, Subject};
use super::widgets::Picture;
use crate::platform;

/// Past this many, those that are out of sight are forgotten.
const MOST_KEPT: usize = 400;

/// What is known of a source.
#[derive(Default)]
pub(super) struct Thumbnail {
    pub(super) texture: Option<TextureHandle>,
    /// What a file says of itself, or why it has no picture.
    pub(super) about: Option<Result<String, Failure>>,
    /// The pass of the overlay that last showed it.
    seen_at: u64,
    is_asked_for: bool,
}

/// By default they all stay blank, as suits a test of the panels.
#[derive(Default)]
pub(super) struct Thumbnails {
    /// A source that has been asked for has an entry, under its label.
    known: HashMap<String, Thumbnail>,
    queue: Option<Arc<Mutex<Queue>>>,
    job: Option<Job<(), ()>>,
}

impl Thumbnail {
    pub(super) fn picture(&self) -> Picture<'_> {
        match &self.about {
            Some(Err(Failure::Unreadable(cause))) => Picture::Refused(cause),
            Some(Err(Failure::NoPicture(_))) => Picture::Missing("No picture"),
            Some(Err(Failure::Exercise)) => Picture::Missing("Exercise"),
            Some(Ok(_)) | None => self.texture.as_ref().into(),
        }
    }
}

impl Thumbnails {
    pub(super) fn rendered() -> Self {
        Self { queue: Some(Arc::default()), ..Self::default() }
    }

    /// Takes in the pictures that have arrived.
    pub(super) fn collect(&mut self, context: &Context) {
        let deliveries = self.queue.as_ref().map(|queue| mem::take(&mut lock(queue).deliveries));
        for Delivery { label, picture, about } in deliveries.into_iter().flatten() {
            let Some(thumbnail) = self.known.get_mut(&label) else { continue };
            thumbnail.about = Some(about);
            thumbnail.texture = picture.map(|picture| {
                let size = [picture.size.x as usize, picture.size.y as usize];
                let image = ColorImage::from_rgba_unmultiplied(size, &picture.rgba);
                context.load_texture(label, image, TextureOptions::LINEAR)
            });
        }
        if self.known.len() > MOST_KEPT {
            let now = context.cumulative_pass_nr();
            self.known.retain(|_, thumbnail| thumbnail.seen_at + 2 >= now);
        }
        Job::finish(&mut self.job);
        self.start_job();
    }

    fn start_job(&mut self) {
        let is_wanted =
            |queue: &Arc<Mutex<Queue>>| self.job.is_none() && !lock(queue).waiting.is_empty();
        if let Some(queue) = self.queue.clone().filter(is_wanted) {
            self.job =
                Some(platform::start(async move |worker| render::serve(&queue, worker).await));
        }
    }

    /// The thumbnail of `source`, which is blank until it is ready.
    pub(super) fn get(&mut self, source: &Source, context: &Context) -> &Thumbnail {
        self.of(Subject::World(source.clone()), context)
    }

    /// A small world in `look`, once that is ready.
    pub(super) fn of_look(
        &mut self,
        look: &'static NamedLook,
        context: &Context,
    ) -> Option<&TextureHandle> {
        self.of(Subject::Look(look), context).texture.as_ref()
    }

    fn of(&mut self, subject: Subject, context: &Context) -> &Thumbnail {
        let (label, pass) = (subject.label(), context.cumulative_pass_nr());
        let thumbnail = self.known.entry(label.clone()).or_default();
        thumbnail.seen_at = pass;
        if !mem::replace(&mut thumbnail.is_asked_for, true) {
            self.queue.iter().for_each(|queue| lock(queue).waiting.push((pass, subject.clone())));
            self.start_job();
        }
        &self.known[&label]
    }

    /// Has `source` pictured afresh when it is next seen. Its old picture stands in meanwhile.
    pub(super) fn refresh(&mut self, source: &Source) {
        if let Some(thumbnail) = self.known.get_mut(&source.label()) {
            thumbnail.is_asked_for = false;
        }
    }
}
