//! The speeds that `+`, `-` and the slider move between, in generations a second.

use cellarium_engine::Universe;

/// Those of any world. The last is as fast as it goes, through every generation.
pub const SPEEDS: [f32; 20] = [
    1.0,
    2.0,
    3.0,
    4.0,
    6.0,
    8.0,
    10.0,
    12.0,
    15.0,
    20.0,
    25.0,
    30.0,
    40.0,
    60.0,
    90.0,
    120.0,
    240.0,
    500.0,
    1000.0,
    f32::INFINITY,
];

/// The powers of two that take the place of that last one, in a world that can leap.
pub(crate) const POWERS: std::ops::RangeInclusive<u32> = 11..=40;

/// The speeds of `world`, from the slowest.
pub fn speeds_of(world: &Universe) -> Vec<f32> {
    let mut speeds = SPEEDS.to_vec();
    if world.can_leap() {
        speeds.pop();
        speeds.extend(POWERS.map(|power| (1_u64 << power) as f32));
    }
    speeds
}
