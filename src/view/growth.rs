//! Has the cells grow and shrink from one generation to the next, while the world plays slowly.

use cellarium_gpu::Shot;

use crate::simulation::Simulation;

#[derive(Default)]
pub(super) struct Growth {
    /// The scene that the shots are of, and the last edit of it.
    subject: (u64, u64),
    earlier: Vec<Shot>,
    latest: Vec<Shot>,
    /// How far the cells are on their way from `earlier` to `latest`.
    share: f32,
}

impl Growth {
    /// Sets the transition of `shots`, which come so many `seconds` after the last.
    pub(super) fn apply(&mut self, shots: &mut [Shot], simulation: &Simulation, seconds: f32) {
        let scene = simulation.scene();
        let (speed, subject) = (scene.speed.rate(), (scene.id, scene.edits));
        // A space-time moves down a layer as a whole, so its cells are not those of the last one.
        if speed > Shot::GROWING_SPEED || scene.shows_past() || subject != self.subject {
            *self = Self { subject, ..Self::default() };
            return;
        }
        self.share += speed * seconds;
        let [last, now] =
            [&self.latest[..], shots].map(|shots| shots.first().map(|shot| &shot.world));
        if last.zip(now).is_none_or(|(last, now)| !last.shares_cells_with(now)) {
            let follows = |(last, now): (u64, u64)| now.checked_sub(last) == Some(1);
            let generations =
                last.zip(now).map(|(last, now)| (last.generation(), now.generation()));
            let grows = simulation.is_playing() && generations.is_some_and(follows);
            let last = std::mem::replace(&mut self.latest, shots.to_vec());
            (self.earlier, self.share) = (if grows { last } else { Vec::new() }, 0.0);
        }
        // Once it is paused, the cells are shown as they are.
        if !simulation.is_playing() {
            self.earlier.clear();
        }
        for (shot, earlier) in shots.iter_mut().zip(&self.earlier) {
            shot.grow_from(earlier, self.share);
        }
    }
}

#[cfg(test)]
#[test]
fn cells_grow_only_while_the_world_plays_slowly() {
    use cellarium_formats::Speed;
    use cellarium_session::Command;

    use crate::testing::{TestApp, preset};

    let (mut app, mut growth) = (TestApp::open(preset("glider-5766")), Growth::default());
    let mut frames_growing = |app: &mut TestApp| {
        let mut grows = || {
            app.play(1, 10);
            let mut shots = super::current_shots(app.simulation(), app.app.world().resource());
            growth.apply(&mut shots, app.simulation(), 0.1);
            shots[0].transition.is_some()
        };
        (0..5).filter(|_| grows()).count()
    };
    app.send(Command::SetSpeed(Speed::per_second(1.0)));
    assert!(frames_growing(&mut app) >= 3);
    app.send(Command::TogglePlay);
    assert_eq!(frames_growing(&mut app), 0);
    app.send(Command::TogglePlay);
    app.send(Command::SetSpeed(Speed::per_second(10.0)));
    assert_eq!(frames_growing(&mut app), 0);
}
