//! The velocity of a cell that is in flight, or at the top of a wave. A grain has no bytes to spare,
//! so a material that never ages keeps it in place of its age.

use glam::Vec2;

use super::{Grain, space::HEADINGS};

/// The bit of a grain's motion that says that it has a velocity.
const HAS_VELOCITY: u8 = 0x80;
/// With that bit, these steps of motion mean flight. Fewer mean a wave, and say how much it foams.
const IN_FLIGHT: u8 = 8;
pub(super) const MOST_FOAM: u8 = IN_FLIGHT - 1;

/// The path of a cell that has been thrown.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    pub(super) heading: usize,
    /// Along the heading, in quarters of a cell a step.
    pub(super) speed: u8,
    /// Downwards, in the same units.
    pub(super) fall: i8,
}

impl Flight {
    pub(super) const MOST_SPEED: u8 = 7;
    pub(super) const MOST_FALL: i8 = 15;
}

/// A speed of up to one cell a step as a byte, with finer steps near 0. `rounding` is from 0 to 1.
fn packed(speed: f32, rounding: f32) -> i8 {
    let size = (127.0 * speed.abs().min(1.0).sqrt() + rounding).min(127.0) as i8;
    if speed < 0.0 { -size } else { size }
}

fn unpacked(byte: i8) -> f32 {
    let root = f32::from(byte) / 127.0;
    root * root.abs()
}

impl Grain {
    #[inline(always)]
    pub(super) fn has_velocity(self) -> bool {
        self.motion & HAS_VELOCITY != 0
    }

    #[inline(always)]
    pub(super) fn is_flying(self) -> bool {
        self.has_velocity() && self.motion & IN_FLIGHT != 0
    }

    /// Whether it is the top of a column of liquid, and holds the current of that column.
    #[inline(always)]
    pub(super) fn is_surging(self) -> bool {
        self.has_velocity() && self.motion & IN_FLIGHT == 0
    }

    pub(super) fn flight(self) -> Flight {
        let heading = usize::from(self.motion >> 4 & 7);
        Flight { heading, speed: self.age & Flight::MOST_SPEED, fall: self.age as i8 >> 3 }
    }

    pub(super) fn thrown(self, Flight { heading, speed, fall }: Flight) -> Self {
        let fall = fall.clamp(-Flight::MOST_FALL, Flight::MOST_FALL);
        let age = (fall << 3) as u8 | speed.min(Flight::MOST_SPEED);
        Self { age, motion: HAS_VELOCITY | (heading as u8 & 7) << 4 | IN_FLIGHT, ..self }
    }

    /// The current along x and z. A solid world needs the shade too, for the second.
    pub(super) fn current(self, is_flat: bool) -> Vec2 {
        let away = if is_flat { 0.0 } else { unpacked((self.shade ^ 0x80) as i8) };
        Vec2::new(unpacked(self.age as i8), away)
    }

    pub(super) fn surging(self, current: Vec2, foam: u8, rounding: f32, is_flat: bool) -> Self {
        let shade = if is_flat { self.shade } else { packed(current.y, rounding) as u8 ^ 0x80 };
        let motion = HAS_VELOCITY | foam.min(MOST_FOAM);
        Self { shade, age: packed(current.x, rounding) as u8, motion, ..self }
    }

    /// The current that a loose cell brings to a wave. `headings` masks its heading.
    pub(super) fn running_speed(self, headings: usize) -> Vec2 {
        let (x, z) = HEADINGS[usize::from(self.motion >> 4) & headings];
        Vec2::new(x as f32, z as f32) * f32::from(self.motion & 15) / 16.0
    }

    /// The same with this `motion`, and no velocity.
    #[inline(always)]
    pub(super) fn slowed_to(self, motion: u8) -> Self {
        Self { age: if self.has_velocity() { 0 } else { self.age }, motion, ..self }
    }
}
