//! One step of the shallow-water equations, on any graph of columns.
//!
//! It uses Rusanov's flux, with the hydrostatic reconstruction of Audusse and others, under which
//! level water on an uneven bed stays still. Lengths are in cells, and times in these steps.

use glam::Vec2;

/// In cells a step, each step.
const GRAVITY: f32 = 0.004;
/// The most cells a step that a wave on still liquid crosses, squared. A deep sheet has less gravity, to keep to it.
const FASTEST_WAVE: f32 = 0.2;

/// The liquid over one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    /// The height of its surface, upwards.
    pub(super) level: f32,
    pub(super) depth: f32,
    pub(super) current: Vec2,
    /// The volume and the momentum that it has taken in during this step.
    pub(super) inflow: f32,
    pub(super) impulse: Vec2,
}

/// What a liquid and its world allow.
#[derive(Clone, Copy)]
pub(super) struct Medium {
    pub(super) gravity: f32,
    /// Any faster, and a column could give away more than it has.
    top_speed: f32,
    /// The share of its current that a deep column loses in a step.
    drag: f32,
}

impl Medium {
    /// Of a liquid with this `flow`, from 0 to 1, whose deepest column has this `depth`.
    pub(super) fn new(flow: f32, depth: f32, is_flat: bool) -> Self {
        let thickness = 1.0 - flow;
        Self {
            gravity: GRAVITY.min(FASTEST_WAVE / depth) * flow * flow,
            top_speed: if is_flat { 1.0 } else { 0.5 },
            drag: 0.0008 + 0.1 * thickness * thickness * thickness,
        }
    }

    fn wave_speed(self, along: f32, depth: f32) -> f32 {
        (along.abs() + (self.gravity * depth).sqrt()).min(self.top_speed)
    }

    /// Passes momentum across the face that leads `way` from `near` to `far`, and returns the volume that goes too.
    /// The face is open for at most the height `gap`.
    pub(super) fn exchange(self, near: &mut Column, far: &mut Column, way: Vec2, gap: f32) -> f32 {
        let sill = (near.level - near.depth).max(far.level - far.depth);
        let [own, other] = [near.level, far.level].map(|level| (level - sill).max(0.0));
        let [out, onward] = [near.current.dot(way), far.current.dot(way)];
        let speed = self.wave_speed(out, own).max(self.wave_speed(onward, other));
        let openness = (gap / own.max(other).max(1.0)).min(1.0);
        let [forward, back] =
            [own * (speed + out), other * (speed - onward)].map(|it| openness * it / 2.0);
        // A narrow gap is an orifice, through which the head drives liquid by Torricelli's law.
        let jet = |head: f32| {
            (gap.min(own.max(other)) * (2.0 * self.gravity * head).sqrt()).min(head / 4.0)
                * (1.0 - openness)
        };
        let (forward, back) =
            (forward + jet((own - other).max(0.0)), back + jet((other - own).max(0.0)));
        let carried = forward * near.current - back * far.current;
        let push = way * openness * self.gravity / 4.0 * (own * own - other * other);
        (near.inflow, far.inflow) = (near.inflow - forward + back, far.inflow + forward - back);
        // The rest of the face is a wall, which the current must not pile up against unchecked.
        let checked = way * (1.0 - openness) * speed / 2.0;
        near.impulse += push - carried - checked * out * own * (1.0 - openness);
        far.impulse += push + carried - checked * onward * other * (1.0 - openness);
        forward - back
    }

    /// Stops what of `column` runs into the wall that lies `way` from it.
    pub(super) fn reflect(self, column: &mut Column, way: Vec2) {
        let along = column.current.dot(way);
        column.impulse -= way * along * column.depth * self.wave_speed(along, column.depth);
    }

    /// The current of `column` once all its faces have been dealt with.
    pub(super) fn next_current(self, column: &Column) -> Vec2 {
        let depth = (column.depth + column.inflow).max(0.25);
        let current = (column.current * column.depth + column.impulse) / depth;
        // The bed holds back shallow liquid most.
        let kept = 1.0 - self.drag - 0.02 / (1.0 + depth * depth);
        (current * kept).clamp_length_max(0.9 * self.top_speed)
    }
}
