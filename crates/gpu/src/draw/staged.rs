//! A shot as the device draws it, which is always of a finite world. Of an open world, that is the
//! part in view.

use cellarium_engine::{
    Ages, Area, Boundary, Census, Dimensions, Grid, OpenCells, Size, Universe, World,
};
use cellarium_formats::{Appearance, Form, Layer};
use glam::{FloatExt, I64Vec2, UVec2, Vec2, Vec3, Vec3Swizzles, vec2};

use crate::{Lens, Pose, Shot, Tiling, cuts::Cuts, shot::Transition};

/// The most cells across one pixel, and the most bytes, before the cells are shrunk.
const MOST_CELLS_A_PIXEL: f32 = 4.0;
const MOST_BYTES: u128 = 64 << 20;
/// The sides of the part in view are multiples of this, so that its buffer seldom changes size.
const ROUNDING: u32 = 256;
const SAMPLED_PLACES: u32 = 2000;

pub(crate) struct PreparedShot<'a> {
    pub world: Universe,
    pub size: Size,
    pub census: &'a Census,
    pub ages: Option<Ages>,
    pub appearance: &'a Appearance,
    pub form: Form,
    pub layer: Layer,
    pub pose: Pose,
    pub lens: Lens,
    pub spread: Spread,
    pub cuts: Cuts,
    pub transition: Option<&'a Transition>,
    pub fold: f32,
    /// Where a table's cells have been shrunk to one state, a sample of those that they had.
    pub hidden_states: Vec<u8>,
}

/// Where the cells are, for the colours that go by place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    pub middle: Vec3,
    pub radius: f32,
    /// The top and the bottom.
    pub heights: Vec2,
}

impl Spread {
    fn of(census: &Census) -> Option<Self> {
        let bounds = census.bounds()?;
        let heights = vec2(bounds.corner.y as f32, bounds.end().y as f32);
        Some(Self { middle: bounds.middle(), radius: census.radius(), heights })
    }

    fn towards(self, goal: Self, share: f32) -> Self {
        Self {
            middle: self.middle.lerp(goal.middle, share),
            radius: self.radius.lerp(goal.radius, share),
            heights: self.heights.lerp(goal.heights, share),
        }
    }
}

/// The part of an open world that a picture shows.
struct Window {
    corner: I64Vec2,
    size: Size,
    /// Each of its cells stands for a square of `2^shrink` a side.
    shrink: u32,
}

impl Window {
    fn of(shot: &Shot, film: UVec2) -> Self {
        let (pose, lens, tiling) = (shot.pose, shot.lens, Tiling::of(&shot.world));
        let cells_a_pixel = pose.distance / (lens.focal_length() * film.y as f32);
        let in_view = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
            tiling.to_cells(
                pose.target.xy() + (corner - lens.centre) * film.as_vec2() * cells_a_pixel,
            )
        });
        let (low, high) = (
            in_view.into_iter().fold(Vec2::MAX, Vec2::min),
            in_view.into_iter().fold(Vec2::MIN, Vec2::max),
        );
        let size_at = |shrink: u32| {
            let extent =
                ((high - low) / (shrink as f32).exp2()).as_uvec2().min(UVec2::splat(1 << 30));
            let rounded = (extent + 4).map(|side| side.next_multiple_of(ROUNDING));
            Size::clamped(rounded.extend(1), Dimensions::Two)
        };
        let mut shrink = (cells_a_pixel / MOST_CELLS_A_PIXEL).log2().ceil() as u32;
        // A few cells seen from afar would be specks, so they are drawn some pixels wide.
        if shrink >= 3 && shot.world.volume() < 16 * u128::from(film.as_u64vec2().element_product())
        {
            shrink += 3;
        }
        while Grid::bytes_for(size_at(shrink), shot.world.rule().states().max(16)) > MOST_BYTES {
            shrink += 1;
        }
        let shrink = shrink.min(58);
        let first = pose
            .origin
            .saturating_add(low.floor().as_i64vec2())
            .clamp(I64Vec2::splat(-1 << 62), I64Vec2::splat(1 << 62));
        let extent = size_at(shrink).extent().truncate().as_i64vec2();
        let mut seen = Area { corner: (first >> shrink) - 1, extent };
        // It ends where a corridor does, so that the edges are drawn.
        if let Some(corridor) = shot.world.boundary().corridor().map(|it| it.area()) {
            let [low, high] = [corridor.corner, corridor.end() - 1].map(|cell| cell >> shrink);
            let [first, last] = [seen.corner, seen.end() - 1].map(|cell| cell.clamp(low, high));
            seen = Area { corner: first, extent: last - first + 1 };
        }
        let size = Size::clamped(seen.extent.as_uvec2().extend(1), Dimensions::Two);
        Self { corner: seen.corner << shrink, size, shrink }
    }

    /// Where `place`, counted from `origin`, is among the window's own cells.
    fn place_of(&self, origin: I64Vec2, place: Vec2) -> Vec2 {
        (origin.saturating_sub(self.corner).as_vec2() + place) / self.scale()
    }

    fn scale(&self) -> f32 {
        (self.shrink as f32).exp2()
    }
}

impl<'a> PreparedShot<'a> {
    /// `shot`, for a picture of the size `film`.
    pub(crate) fn of(shot: &'a Shot, film: UVec2) -> Option<Self> {
        let Some(size) = shot.world.size() else {
            return Self::of_open(shot, shot.world.open()?.cells(), film);
        };
        let [earlier, now] =
            [shot.transition.as_ref().map(|transition| &transition.census), Some(&shot.census)]
                .map(|census| census.and_then(Spread::of));
        let share = shot.transition.as_ref().map_or(1.0, |transition| transition.share);
        let spread =
            earlier.zip(now).map(|(earlier, now)| earlier.towards(now, share)).or(now).or(earlier);
        let ages = shot.ages.as_ref().map(|ages| ages.to_grid(I64Vec2::ZERO, size));
        let followed = shot.census.spread().filter(|_| shot.pose.roll != Vec3::ZERO);
        let spread = followed
            .map(|ball| Spread {
                middle: size.region().middle(),
                radius: ball.radius,
                heights: Vec2::ZERO,
            })
            .or(spread);
        Some(Self::new(shot, (shot.world.clone(), size), ages, shot.pose, spread))
    }

    fn of_open(shot: &'a Shot, cells: &OpenCells, film: UVec2) -> Option<Self> {
        let (window, rule) = (Window::of(shot, film), shot.world.rule());
        let Window { corner, size, shrink } = window;
        let is_tube = shot.world.boundary().corridor().is_some_and(|it| it.is_tube());
        // A torus with no shift, since a plain one may be drawn as a quilt.
        let edges = if is_tube { Boundary::TorusX(0) } else { Boundary::Box };
        let world = World::new(rule.clone(), edges, cells.to_grid(corner, size, shrink)).ok()?;
        let ages =
            shot.ages.as_ref().filter(|_| shrink == 0).map(|ages| ages.to_grid(corner, size));
        let looked_at = window
            .place_of(shot.pose.origin, Tiling::of(&shot.world).to_cells(shot.pose.target.xy()));
        let target = Tiling::new(rule, Some(size)).to_plane(looked_at).extend(0.0);
        let pose = Pose { target, distance: shot.pose.distance / window.scale(), ..shot.pose };
        let spread = shot.census.area().map(|area| {
            let [low, high] =
                [area.corner, area.end()].map(|cell| window.place_of(cell, Vec2::ZERO));
            Spread {
                middle: low.midpoint(high).extend(0.5),
                radius: low.distance(high) / 2.0,
                heights: vec2(low.y, high.y),
            }
        });
        let sampled = if shrink > 0 && rule.as_table().is_some() { SAMPLED_PLACES } else { 0 };
        let states = cells.some_places(sampled).map(|place| cells.get(place));
        let hidden_states = states.filter(|&state| state > 0).collect();
        Some(Self { hidden_states, ..Self::new(shot, (world.into(), size), ages, pose, spread) })
    }

    fn new(
        shot: &'a Shot,
        (world, size): (Universe, Size),
        ages: Option<Ages>,
        pose: Pose,
        spread: Option<Spread>,
    ) -> Self {
        let Shot { census, appearance, lens, transition, .. } = shot;
        Self {
            cuts: Cuts::of(&world, shot, pose.eye()),
            transition: transition.as_ref(),
            fold: shot.fold,
            hidden_states: Vec::new(),
            world,
            size,
            census,
            ages,
            appearance,
            form: shot.form(),
            layer: shot.layer(),
            pose,
            lens: *lens,
            spread: spread.unwrap_or_default(),
        }
    }
}
