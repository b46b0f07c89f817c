//! Says what each frame of a film shows: which generation, and from where.

use std::ops::RangeInclusive;

use cellarium_engine::MemoryLimit;
use cellarium_formats::Viewpoint;
use cellarium_gpu::{Autopilot, Pose, Shot, Tiling};
use cellarium_session::{
    Playback, Problem, Scene,
    job::{OnProgress, Progress},
};

use super::{CameraPath, Motion, Movie, Story, step_to};
use crate::{
    platform::HOST,
    view::{camera::eased_immersion, immersion, shots_at, shots_from},
};

pub(super) struct Director<'a> {
    movie: &'a Movie,
    playback: Playback,
    /// From the start of the run to where it was when the film was asked for.
    span: RangeInclusive<u64>,
    tiling: Tiling,
    camera: Viewpoint,
    /// On a tour, with the immersion of its lens.
    autopilot: Option<(Autopilot, f32)>,
    /// The last two generations, between which the cells may be growing.
    recent: Vec<Scene>,
}

impl<'a> Director<'a> {
    /// Steps `scene` to the first frame. The film starts from `camera`, unless it is of a flight.
    pub(super) async fn new(
        movie: &'a Movie,
        (scene, memory): (&Scene, MemoryLimit),
        camera: Viewpoint,
        on_progress: OnProgress<'_>,
    ) -> Result<Self, Problem> {
        let (aspect, playback) =
            (movie.exposure.aspect(), || Playback::of(HOST, scene.clone(), memory));
        let goes_back = matches!(
            movie.motion,
            Motion::Flight(_) | Motion::Planned { story: Story::ThereAndBack, .. }
        );
        let mut director = Self {
            movie,
            playback: if goes_back { playback().rewinding() } else { playback() },
            span: *scene.now.timeline.span().start()..=scene.now.world.generation(),
            tiling: Tiling::of(&scene.now.world),
            camera,
            autopilot: None,
            recent: Vec::new(),
        };
        let is_unfixed = camera.target.is_none() || camera.distance.is_none();
        director.camera = match movie.motion {
            Motion::Planned { story: Story::Grow | Story::ThereAndBack, .. } if is_unfixed => {
                let framed = shots_from(scene, &camera, aspect)[0].pose.viewpoint();
                Viewpoint { follow: camera.follow, ..framed }
            }
            Motion::Planned { frames, camera: CameraPath::Still | CameraPath::Turn, .. }
                if is_unfixed =>
            {
                let generations = (0..frames).map(|frame| director.moment(frame).0);
                framing_all(playback(), generations, camera, aspect, on_progress).await?
            }
            Motion::Planned { .. } | Motion::Flight(_) => camera,
        };
        let first = director.moment(0).0;
        step_to(&mut director.playback, first, on_progress).await?;
        Ok(director)
    }

    /// The generation in `frame`, and how far the cells are on their way to the next.
    fn moment(&self, frame: u32) -> (u64, f32) {
        let (seconds, (&start, &now)) =
            (self.seconds_to(frame), (self.span.start(), self.span.end()));
        let (story, frames) = match &self.movie.motion {
            Motion::Flight(flight) => return (flight.at(seconds as f32, self.tiling).0, 0.0),
            &Motion::Planned { story, frames, .. } => (story, f64::from(frames)),
        };
        let (length, frame) = ((now - start) as f64, f64::from(frame));
        let (from, stepped, speed) = match story {
            Story::RunOn { speed } => {
                (now, frame * speed / f64::from(self.movie.frames_a_second), speed)
            }
            Story::Grow | Story::ThereAndBack => {
                let way = if story == Story::Grow {
                    Story::GROWING * (frames - 1.0)
                } else {
                    frames / 2.0
                };
                let stepped = match story {
                    Story::Grow if frame >= way => length,
                    _ => length * (way - (way - frame).abs()) / way,
                };
                (start, stepped, length * f64::from(self.movie.frames_a_second) / way)
            }
        };
        let is_slow = speed <= f64::from(Shot::GROWING_SPEED);
        (from.saturating_add(stepped as u64), if is_slow { stepped.fract() as f32 } else { 0.0 })
    }

    fn seconds_to(&self, frame: u32) -> f64 {
        f64::from(frame) / f64::from(self.movie.frames_a_second)
    }

    /// What `frame` shows. Frames must be asked for in order. `report` cancels the stepping by failing.
    pub(super) async fn shots(
        &mut self,
        frame: u32,
        mut report: impl FnMut() -> Result<(), Problem>,
    ) -> Result<Vec<Shot>, Problem> {
        let (generation, grown) = self.moment(frame);
        let scene = self.scene_at(generation, &mut report).await?;
        let grows = grown > 0.0 && scene.is_sculpture();
        // The autopilot feels its way among the cells.
        if grows || matches!(self.movie.motion, Motion::Planned { camera: CameraPath::Tour, .. }) {
            scene.fetch().await;
        }
        let mut shots = self.aim(&scene, frame);
        if grows {
            let next = self.scene_at(generation.saturating_add(1), &mut report).await?;
            next.fetch().await;
            for (shot, (now, _)) in shots.iter_mut().zip(next.runs()) {
                let ages = shot.ages.as_ref().and(now.ages.clone());
                let mut later =
                    Shot { world: now.world.clone(), census: now.census, ages, ..shot.clone() };
                later.grow_from(shot, grown);
                if later.transition.is_some() {
                    *shot = later;
                }
            }
        }
        Ok(shots)
    }

    async fn scene_at(
        &mut self,
        generation: u64,
        report: &mut impl FnMut() -> Result<(), Problem>,
    ) -> Result<Scene, Problem> {
        let known = self.recent.iter().position(|scene| scene.now.world.generation() == generation);
        let scene = match known {
            Some(index) => self.recent.remove(index),
            None => self.playback.go_to(generation, |_| report()).await?.clone(),
        };
        self.recent.insert(0, scene.clone());
        self.recent.truncate(2);
        Ok(scene)
    }

    fn aim(&mut self, scene: &Scene, frame: u32) -> Vec<Shot> {
        let (aspect, mut camera) = (self.movie.exposure.aspect(), self.camera);
        match &self.movie.motion {
            Motion::Flight(flight) => {
                camera = flight.at(self.seconds_to(frame) as f32, self.tiling).1
            }
            Motion::Planned { camera: CameraPath::Still, .. } => {}
            &Motion::Planned { camera: CameraPath::Turn, frames, .. } => {
                camera.yaw -= 360.0 * frame as f32 / frames as f32
            }
            Motion::Planned { camera: CameraPath::Tour, .. } => {
                let (shot, seconds) =
                    (&shots_from(scene, &camera, aspect)[0], self.seconds_to(1) as f32);
                let first = || (Autopilot::taking_over(shot), immersion(scene, shot.pose));
                let (autopilot, immersion) = self.autopilot.get_or_insert_with(first);
                let pose = autopilot.advance(shot, seconds);
                *immersion = eased_immersion(*immersion, scene, pose, seconds);
                return shots_at(scene, (pose, *immersion), aspect);
            }
        }
        shots_from(scene, &camera, aspect)
    }
}

/// `camera`, fixed where it has the cells in view at each of `generations`.
async fn framing_all(
    mut playback: Playback,
    generations: impl ExactSizeIterator<Item = u64>,
    camera: Viewpoint,
    aspect: f32,
    on_progress: OnProgress<'_>,
) -> Result<Viewpoint, Problem> {
    let (mut widest, count) = (None::<Pose>, generations.len());
    for (done, generation) in generations.enumerate() {
        let progress = Progress { doing: "Framing", share: done as f32 / count as f32 };
        let scene = playback.go_to(generation, |_| on_progress(progress)).await?;
        let shot = &shots_from(scene, &camera, aspect)[0];
        widest = match widest {
            _ if shot.census.population() == 0 => widest,
            None => Some(shot.pose),
            // A creature that is followed is always in the middle.
            Some(pose) if camera.follow => {
                Some(pose.spanning(Pose { target: pose.target, ..shot.pose }))
            }
            Some(pose) => {
                Some(pose.spanning(shot.pose.counted_from(pose.origin, Tiling::of(&shot.world))))
            }
        };
    }
    let mut fixed = widest.map_or(camera, Pose::viewpoint);
    fixed.follow = camera.follow;
    Ok(fixed)
}
