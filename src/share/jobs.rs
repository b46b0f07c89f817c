//! The window's side of sharing: one picture, film or model at a time, and the recording of a flight.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use bevy::{prelude::*, window::RequestRedraw};
use cellarium_engine::MemoryLimit;
use cellarium_formats::Viewpoint;
use cellarium_gpu::{Backdrop, Exposure, FULL_SAMPLES, Shot};
use cellarium_session::{
    Problem, Report, Scene,
    job::{Job, OnProgress, Progress, cancellation},
    words,
};

use super::{Artifact, Motion, Movie, model, recording::Recording, save_model, save_picture};
use crate::{
    platform::{self, dialog, disk},
    schedule::{Inbox, Phase},
    simulation::Simulation,
    view::{camera::Rig, current_shots, shots_from},
};

#[derive(Clone, Debug)]
pub(crate) enum ShareRequest {
    /// Saves the view as a PNG, with no questions.
    Snapshot,
    /// Asks for a file's name, and makes it.
    Make(Artifact),
    Cancel,
    /// Starts or ends the recording of a flight.
    ToggleRecording,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(Inbox::<ShareRequest>::plugin)
        .init_resource::<Sharing>()
        .add_systems(PostUpdate, (serve, follow).chain().in_set(Phase::Draw))
        .add_systems(Last, tidy_up.after(bevy::window::ExitSystems));
}

#[derive(Resource, Default)]
pub(crate) struct Sharing {
    /// It ends with a note, unless its dialog was dismissed.
    job: Option<Job<Option<String>>>,
    progress: Option<Progress>,
    /// When the present stage of the work was first heard of, and how far it had got.
    stage_began: (Duration, f32),
    /// Whether the job is past its dialog, and may have files to take away.
    is_writing: Arc<AtomicBool>,
    recording: Option<Recording>,
}

/// The scene as it was when something was asked for.
struct Subject {
    scene: Scene,
    camera: Viewpoint,
    memory: MemoryLimit,
    is_writing: Arc<AtomicBool>,
}

impl Sharing {
    pub(crate) fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// How far the work has got, once it has begun.
    pub(crate) fn progress(&self) -> Option<Progress> {
        self.progress
    }

    /// About how long the present stage will take yet, once it has gone on long enough to tell.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        let ((began, first), share) = (self.stage_began, self.progress?.share);
        let spent = platform::now().checked_sub(began).filter(|spent| spent.as_secs() >= 2)?;
        Duration::try_from_secs_f32(spent.as_secs_f32() * (1.0 - share) / (share - first)).ok()
    }

    pub(crate) fn recording(&self) -> Option<&Recording> {
        self.recording.as_ref()
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.recording.as_ref().is_some_and(|recording| recording.is_going_on)
    }

    /// Has unfinished files taken away. A dialog is not waited for.
    fn give_up(&mut self) {
        let Some(job) = self.job.take() else { return };
        job.cancel();
        if self.is_writing.load(Ordering::SeqCst) {
            drop(platform::wait_for(job));
        }
    }

    fn subject(&mut self, simulation: &Simulation, rig: &Rig) -> Subject {
        self.is_writing = Arc::default();
        let (scene, is_writing) = (simulation.scene().clone(), self.is_writing.clone());
        Subject { scene, camera: rig.viewpoint(), memory: simulation.limits().memory, is_writing }
    }
}

fn serve(
    (mut requests, mut reports): (ResMut<Inbox<ShareRequest>>, ResMut<Inbox<Report>>),
    mut sharing: ResMut<Sharing>,
    (simulation, rig, window): (Res<Simulation>, Res<Rig>, Option<Single<&Window>>),
    time: Res<Time<Real>>,
) {
    let scene = simulation.scene();
    if let Some(recording) = sharing.recording.as_mut().filter(|recording| recording.is_going_on) {
        let ending = recording.go_on(time.delta_secs(), scene, &rig).err();
        reports.send_all(
            ending.map(|why| Report::Note(format!("The recording has ended, since {why}."))),
        );
    }
    for request in requests.take() {
        match request {
            ShareRequest::Cancel => sharing.job.iter().for_each(Job::cancel),
            ShareRequest::ToggleRecording => match &mut sharing.recording {
                Some(recording) if recording.is_going_on => recording.is_going_on = false,
                recording => *recording = Some(Recording::begin(scene, &rig)),
            },
            ShareRequest::Make(_) | ShareRequest::Snapshot if sharing.is_busy() => reports.send(
                Report::Note("The last picture, film or model is still being made.".to_owned()),
            ),
            ShareRequest::Make(artifact) => {
                let mut subject = sharing.subject(&simulation, &rig);
                if let (Artifact::Film(Movie { motion: Motion::Flight(_), .. }), Some(recording)) =
                    (&artifact, &sharing.recording)
                {
                    subject.scene = recording.scene.clone();
                    if recording.is_of(scene) {
                        subject.scene.appearance = scene.appearance.clone();
                    }
                }
                sharing.job = Some(platform::start(async move |worker| {
                    subject.make(&artifact, &mut |progress| worker.report(progress)).await
                }));
            }
            ShareRequest::Snapshot => {
                let Some(size) = window.as_ref().map(|window| window.physical_size()) else {
                    continue;
                };
                let (subject, shots) =
                    (sharing.subject(&simulation, &rig), current_shots(&simulation, &rig));
                subject.is_writing.store(true, Ordering::SeqCst);
                sharing.job = Some(platform::start(async move |worker| {
                    subject
                        .snap(shots, size, &mut |progress| worker.report(progress))
                        .await
                        .map(Some)
                }));
            }
        }
    }
}

impl Subject {
    /// Whatever can be refused is, before a name is asked for.
    async fn make(
        &self,
        artifact: &Artifact,
        on_progress: OnProgress<'_>,
    ) -> Result<Option<String>, Problem> {
        let Self { scene, camera, memory, is_writing } = self;
        let ask = async |stem: String, extension: &str| {
            let chosen = dialog::save(scene.file().map(PathBuf::from), stem, extension).await;
            is_writing.store(true, Ordering::SeqCst);
            chosen
        };
        let mut notices = Vec::new();
        let saved = match artifact {
            &Artifact::Picture(exposure) => {
                let mut offscreen = platform::offscreen().await?;
                offscreen.admit_picture(exposure.size)?;
                let Some(path) = ask(scene.dated_stem(), "png").await? else { return Ok(None) };
                let shots = shots_from(scene, camera, exposure.aspect());
                notices = save_picture(
                    &path,
                    (scene, *camera),
                    (&shots, exposure),
                    &mut offscreen,
                    on_progress,
                )
                .await?;
                path.display().to_string()
            }
            Artifact::Film(film) => {
                film.check(scene.form())?;
                let mut offscreen = platform::offscreen().await?;
                offscreen.admit_picture(film.exposure.size)?;
                let Some(path) = ask(scene.file_stem(), film.format.extension()).await? else {
                    return Ok(None);
                };
                film.render(
                    film.create_writer(&path)?,
                    (scene, *memory),
                    *camera,
                    &mut offscreen,
                    on_progress,
                )
                .await?
            }
            &Artifact::Model(format) => {
                let generation = scene.now.world.generation();
                let model =
                    model(format, (scene.clone(), *memory), generation, &mut notices, on_progress)
                        .await?;
                let Some(path) = ask(scene.dated_stem(), format.extension()).await? else {
                    return Ok(None);
                };
                save_model(&path, &model, on_progress)?;
                path.display().to_string()
            }
            Artifact::Flight(flight) => {
                let Some(path) = ask(scene.file_stem() + "-flight", "ron").await? else {
                    return Ok(None);
                };
                flight.save(&path)?;
                path.display().to_string()
            }
        };
        Ok(Some(words::with_notices(format!("Saved {saved}"), &notices)))
    }

    /// Saves the window's own `shots` under a name that no file has yet.
    async fn snap(
        &self,
        mut shots: Vec<Shot>,
        size: UVec2,
        on_progress: OnProgress<'_>,
    ) -> Result<String, Problem> {
        shots.iter_mut().for_each(|shot| shot.lens.hidden = default());
        let mut offscreen = platform::offscreen().await?;
        let size = offscreen.limits().fit_picture(size.max(UVec2::ONE));
        let exposure = Exposure { size, samples: FULL_SAMPLES, backdrop: Backdrop::Drawn };
        let folder = platform::pictures_folder()?;
        let path = disk::free_path(&folder, &self.scene.dated_stem(), "png");
        let seen = (&self.scene, self.camera);
        let notices =
            save_picture(&path, seen, (&shots, exposure), &mut offscreen, on_progress).await?;
        Ok(words::with_notices(format!("Saved {}", path.display()), &notices))
    }
}

/// Takes in the job's progress and its outcome.
fn follow(
    mut sharing: ResMut<Sharing>,
    (mut reports, mut redraw): (ResMut<Inbox<Report>>, MessageWriter<RequestRedraw>),
) {
    if sharing.is_busy() || sharing.is_recording() {
        redraw.write(RequestRedraw);
    }
    let Some(job) = &sharing.job else { return };
    let (is_cancelled, progress) = (job.is_cancelled(), job.take_progress().or(sharing.progress));
    let stage = |progress: Option<Progress>| progress.map(|progress| progress.doing);
    if stage(progress) != stage(sharing.progress) {
        sharing.stage_began = (platform::now(), progress.map_or(0.0, |progress| progress.share));
    }
    let outcome = Job::finish(&mut sharing.job);
    sharing.progress = progress.filter(|_| outcome.is_none());
    reports.send_all(outcome.and_then(|outcome| match outcome {
        Ok(note) => note.map(Report::Note),
        Err(_) if is_cancelled => Some(Report::Note(format!("{}.", cancellation()))),
        Err(problem) => Some(problem.into()),
    }));
}

fn tidy_up(mut sharing: ResMut<Sharing>, exits: MessageReader<AppExit>) {
    if !exits.is_empty() {
        sharing.give_up();
    }
}

/// macOS can end an app with no last frame.
impl Drop for Sharing {
    fn drop(&mut self) {
        self.give_up();
    }
}
