//! The surface that each boundary makes when its edges are joined, and the way that a sheet folds into it.
//! Where it can be done, the map keeps angles, so that cells stay square however their size varies.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use cellarium_engine::Boundary;
use glam::{FloatExt, Vec2, Vec2Swizzles, Vec3, vec2, vec3};

/// A wider Möbius strip would pass through itself.
const WIDEST_STRIP: f32 = 0.66;
/// The steps in which a curve is measured.
const STEPS: usize = 256;

pub(super) struct Surface {
    boundary: Boundary,
    /// The world's height over its width.
    aspect: f32,
    /// For a Klein bottle, how thick it is, and how far along its curve each of some evenly spaced columns is.
    girth: f32,
    columns: Vec<f32>,
}

/// From 0 to 1, as `fold` goes `from` one value `to` another.
fn stage(fold: f32, from: f32, to: f32) -> f32 {
    let share = ((fold - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Surface {
    pub(super) fn of(boundary: Boundary, aspect: f32) -> Self {
        // A shift does not change the surface, only which cells meet at its seam.
        let boundary = boundary.unshifted();
        let mut surface = Self { boundary, aspect, girth: 1.0, columns: Vec::new() };
        match boundary {
            Boundary::Klein => surface.fit_bottle(aspect),
            Boundary::KleinX => surface.fit_bottle(1.0 / aspect),
            _ => {}
        }
        surface
    }

    /// Where the point `at` of the world lies, at any scale, when it is so far through its `fold`.
    /// `at` runs from 0 to 1 across and down. y is down.
    pub(super) fn point(&self, at: Vec2, fold: f32) -> Vec3 {
        let (aspect, [first, second]) =
            (self.aspect, [stage(fold, 0.0, 0.55), stage(fold, 0.45, 1.0)]);
        let sheet = TAU * vec3(at.x - 0.5, (at.y - 0.5) * aspect, 0.0);
        let turned = |point: Vec3| vec3(point.y, -point.x, point.z);
        let folded = match self.boundary {
            // The longer side goes the long way round.
            Boundary::Torus if aspect > 1.1 => {
                let ring = torus(1.0 / aspect, vec2(1.0 - at.y, at.x), first, second);
                aspect * turned(ring).lerp(ring, second)
            }
            Boundary::Torus => torus(aspect, at, first, second),
            Boundary::Loop => bent(at.x, vec2(1.0, sheet.y), stage(fold, 0.0, 1.0)),
            Boundary::Mobius => {
                let across = sheet.y * (0.15 / aspect).min(1.0);
                let twist = Vec2::from_angle(FRAC_PI_2 + first * PI * (at.x - 0.5));
                let ribbon = bent(at.x, Vec2::X + across * twist, stage(fold, 0.3, 0.9));
                ribbon.lerp(strip(aspect, at), stage(fold, 0.7, 1.0))
            }
            Boundary::Klein => torus(aspect.min(0.6), at, first, 0.0).lerp(self.bottle(at), second),
            Boundary::KleinX => sheet.lerp(self.bottle(at.yx()), stage(fold, 0.0, 1.0)),
            Boundary::Sphere => sheet.lerp(2.0 * sphere(at), stage(fold, 0.0, 1.0)),
            Boundary::Cross => sheet.lerp(2.0 * cross_cap(at), stage(fold, 0.0, 1.0)),
            _ => sheet,
        };
        sheet.lerp(folded, stage(fold, 0.0, 0.3))
    }

    /// Spaces the columns as the tube's width does the rows, and takes the girth that makes cells squarest.
    fn fit_bottle(&mut self, aspect: f32) {
        let lengths = |girth: f32| {
            let profile = |step: usize| bottle_profile(step as f32 / STEPS as f32);
            let piece = move |step: usize| {
                let ((from, _, wide), (to, _, narrow)) = (profile(step), profile(step + 1));
                from.distance(to).hypot(girth * (wide - narrow)) / (girth * wide.midpoint(narrow))
            };
            (0..STEPS).map(piece)
        };
        self.girth = (lengths(1.0).sum::<f32>() * aspect / TAU).clamp(0.3, 1.15);
        let mut total = 0.0;
        let ends: Vec<_> = lengths(self.girth)
            .map(|piece| {
                (piece, {
                    total += piece;
                    total
                })
            })
            .collect();
        let along = |column: usize| {
            let wanted = total * column as f32 / STEPS as f32;
            let step = ends.partition_point(|&(_, end)| end < wanted).min(STEPS - 1);
            let (piece, end) = ends[step];
            ((step + 1) as f32 - (end - wanted) / piece) / STEPS as f32
        };
        self.columns = (0..=STEPS).map(along).collect();
    }

    /// A tube of changing width about a curve that comes back to meet itself head on, after Gregorio
    /// Franzoni's "dumbbell" Klein bottle. The twisted seam is the rim of its mouth.
    fn bottle(&self, at: Vec2) -> Vec3 {
        let column = ((at.x * STEPS as f32) as usize).min(STEPS - 1);
        let between = at.x * STEPS as f32 - column as f32;
        let (middle, heading, radius) =
            bottle_profile(self.columns[column].lerp(self.columns[column + 1], between));
        let (sideways, forwards) = (TAU * at.y).sin_cos();
        let flat = middle + self.girth * radius * sideways * heading.perp();
        // It lies on its side, with its mouth to the right.
        vec3(2.5 - flat.x, self.girth * radius * forwards, -flat.y)
    }
}

/// The middle, the heading and the radius of the bottle's tube, so far `along` it.
fn bottle_profile(along: f32) -> (Vec2, Vec2, f32) {
    // The width changes ever faster towards the rim, so the steps are finest there.
    let along = PI * (1.0 - (PI * along).cos()) / 2.0;
    let (sin, cos) = along.sin_cos();
    let heading = vec2(5.0 * cos, 2.2 * sin * (2.0 * cos * cos - sin * sin)).normalize();
    let radius = 0.62 - (2.0 * along - PI) * (along * (PI - along)).max(0.0).sqrt() / 12.0;
    (vec2(5.0 * sin, 2.2 * sin * sin * cos), heading, radius)
}

/// The point `profile` (outwards, down), swung `turns` about the vertical from the far side.
fn around(turns: f32, profile: Vec2) -> Vec3 {
    bent(turns, profile, 1.0)
}

/// The same for a ring that is only some `share` of the way from straight to closed.
fn bent(turns: f32, profile: Vec2, share: f32) -> Vec3 {
    let share = share.max(1e-3);
    let ((sin, cos), radius) = ((TAU * (turns - 0.5) * share).sin_cos(), 1.0 / share);
    let outer = radius + profile.x - 1.0;
    vec3(sin * outer, profile.y, radius - 1.0 - cos * outer)
}

/// The sheet is first `rolled` into a tube, which is then `closed`. Rows crowd towards the hole as the columns do.
fn torus(aspect: f32, at: Vec2, rolled: f32, closed: f32) -> Vec3 {
    let tube = aspect / aspect.hypot(1.0);
    let (sin, cos) = (PI * (at.y - 0.5)).sin_cos();
    let crowded = ((1.0 + tube).sqrt() * sin).atan2((1.0 - tube).sqrt() * cos) / PI + 0.5;
    let round = bent(at.y.lerp(crowded, closed), Vec2::X, rolled);
    bent(at.x, Vec2::X + tube * vec2(-round.z, round.x), closed)
}

/// Part of Lawson's minimal Klein bottle in the 3-sphere, in stereographic projection.
fn strip(aspect: f32, at: Vec2) -> Vec3 {
    // The latitude at which a cell is as high as it is long, by the midpoint rule.
    let (height, pace) =
        (PI * aspect.min(WIDEST_STRIP), |at: f32| (4.0 - 3.0 * at.sin().powi(2)).sqrt());
    let latitude_at = |share: f32| {
        let step = share * height / 16.0;
        (0..16).fold(0.0, |at, _| at + step * pace(at + step * pace(at) / 2.0))
    };
    let (off, on) = latitude_at(at.y - 0.5).sin_cos();
    let (twist, ring) = (Vec2::from_angle(PI * at.x), around(at.x, Vec2::X));
    // The pole of the projection keeps clear of the edge of a wide strip.
    let tilt = Vec2::from_angle(0.25 * PI * latitude_at(0.5).sin().powi(4));
    let Vec2 { x: towards_pole, y: sideways } = tilt.rotate(vec2(off * twist.x, on * ring.x));
    vec3(sideways, off * twist.y, on * ring.z) / (1.0 - towards_pole)
}

/// The square is folded along its diagonal and blown up, with a pole at each end of the fold.
fn sphere(at: Vec2) -> Vec3 {
    let south = at.x + at.y - 1.0;
    let width = 1.0 - south.abs();
    let height = (1.0 - width * width) * south.signum();
    around(
        0.5 + (at.x - at.y) / (2.0 * width.max(1e-6)),
        vec2((1.0 - height * height).max(0.0).sqrt(), height),
    )
}

/// The square becomes half a sphere, whose opposite points on the rim are then brought together.
fn cross_cap(at: Vec2) -> Vec3 {
    let square = 2.0 * at - 1.0;
    let (sin, cos) = (square.abs().max_element() * PI / 2.0).sin_cos();
    let Vec2 { x, y } = square.normalize_or_zero() * sin;
    vec3(2.0 * x * y, y * y - x * x, -1.6 * y * cos)
}

#[cfg(test)]
mod tests {
    use cellarium_engine::{Grid, MemoryLimit, Rule, Size, Stepper, World};
    use glam::uvec3;

    use super::*;

    #[test]
    fn cells_are_square_on_the_flat_sheet_and_on_the_finished_surface() {
        for (boundary, width, height, most) in [
            (Boundary::Torus, 25.0, 25.0, 1.02),
            (Boundary::Torus, 20.0, 300.0, 1.02),
            (Boundary::Loop, 20.0, 30.0, 1.02),
            (Boundary::Mobius, 14.0, 10.0, 1.12),
            (Boundary::Mobius, 120.0, 12.0, 1.02),
            // Inside its tightest bend a cell is less than half as long as it is wide.
            (Boundary::Klein, 160.0, 32.0, 2.5),
        ] {
            let (sides, surface) = (vec2(width, height), Surface::of(boundary, height / width));
            for (at, fold) in
                (0..200).map(|n| (vec2((n % 10) as f32, (n / 10 % 10) as f32), n / 100))
            {
                let point =
                    |step: Vec2| surface.point((at + 0.5) / 10.0 + step / sides, fold as f32);
                let [across, down] = Vec2::AXES.map(|it| point(0.1 * it) - point(-0.1 * it));
                let stretch = across.length() / down.length();
                assert!(stretch.max(1.0 / stretch) < most, "{boundary} {sides} at {at}: {stretch}");
            }
        }
    }

    /// Under this rule one cell gives birth to all of its neighbours, which shows what the engine
    /// takes to touch. Those must be as close across a seam as anywhere else.
    #[test]
    fn cells_that_touch_across_a_seam_touch_on_the_surface() {
        let rule: Rule = "B12345678/S".parse().unwrap();
        for (&boundary, size) in Boundary::ALL
            .iter()
            .flat_map(|boundary| ["90x90", "80x112"].map(|size| (boundary, size)))
        {
            let size: Size = size.parse().unwrap();
            let sides = size.extent().truncate().as_vec2();
            if boundary.check_size(size).is_err()
                || matches!(boundary, Boundary::Box1 | Boundary::Box2)
            {
                continue;
            }
            let surface = Surface::of(boundary, sides.y / sides.x);
            let place =
                |cell: glam::UVec3| surface.point((cell.truncate().as_vec2() + 0.5) / sides, 1.0);
            let last = size.extent() - 1;
            let inland = size.region().cells().filter(|cell| cell.x < last.x && cell.y < last.y);
            let longest_step = inland
                .map(|cell| place(cell).distance(place(cell + uvec3(1, 1, 0))))
                .fold(0.0, f32::max);
            let span = size
                .region()
                .cells()
                .map(|cell| place(cell).distance(place(last)))
                .fold(0.0, f32::max);
            // Cells vary in size, so a tear is looked for between points that are closer than cells are.
            let fine = |at: Vec2| surface.point(at / 400.0, 1.0);
            let points = (0..399 * 399).map(|at| vec2((at % 399) as f32, (at / 399) as f32) + 0.5);
            let widest_gap = points.map(|at| fine(at).distance(fine(at + 1.0))).fold(0.0, f32::max);
            assert!(widest_gap < 0.12 * span, "{boundary} is torn");
            for cell in
                size.region().cells().filter(|cell| cell.x % last.x == 0 || cell.y % last.y == 0)
            {
                let mut cells = Grid::for_rule(size, &rule, MemoryLimit::DEFAULT).unwrap();
                cells.set(cell, 1);
                let mut world = World::new(rule.clone(), boundary, cells).unwrap().into();
                Stepper::default().advance(&mut world).unwrap();
                for neighbour in size
                    .region()
                    .cells()
                    .filter(|&other| world.finite().unwrap().cells().get(other) == 1)
                {
                    let step = place(cell).distance(place(neighbour));
                    assert!(
                        step <= 1.5 * longest_step,
                        "{boundary}: {cell} to {neighbour} jumps {step}"
                    );
                }
            }
        }
    }
}
