//! The running world among its children.

use bevy::math::I64Vec2;
use cellarium_engine::{Ageing, Area, Census, Spread, Universe};
use cellarium_formats::{Form, Viewpoint};
use cellarium_gpu::{Lens, Pose, Shot};
use cellarium_session::Scene;

use super::camera::Rig;
use crate::breeding::{CHILDREN, Child, family_look};

/// Each view's lens, and the number of the child in it. The one in the middle has the parent.
pub(crate) fn panes(rig: &Rig) -> impl Iterator<Item = (Lens, Option<usize>)> {
    let numbers =
        (0..CHILDREN / 2).map(Some).chain([None]).chain((CHILDREN / 2..CHILDREN).map(Some));
    rig.lenses(CHILDREN + 1).zip(numbers)
}

/// Where a child has yet to be found, the overlay covers a copy of the parent.
pub(super) fn shots(scene: &Scene, children: &[Child], rig: &Rig) -> Vec<Shot> {
    let (appearance, Viewpoint { yaw, pitch, .. }) = (family_look(scene), rig.pose().viewpoint());
    let viewpoint =
        Viewpoint { yaw, pitch, follow: scene.recipe.camera.follow, ..Viewpoint::default() };
    let pose = |world: &Universe, census: &Census, lens: Lens| {
        let form = Form::of(world, &appearance);
        match scene.now.census.spread().filter(|_| viewpoint.follow && form == Form::Tiles) {
            // So small a view can't spare the room that a creature swims in. All are at the parent's scale.
            Some(spread) => {
                let around = Area::of_cell(I64Vec2::ZERO).widened(reach(world, spread));
                let centre = census.spread().unwrap_or(spread).centre;
                Pose { target: centre.with_z(0.0), ..Pose::over(world, around, lens) }
            }
            None => Pose::from_viewpoint(&viewpoint, form, world, census, lens),
        }
    };
    let shot = |world: &Universe, census: Census, ages: &Option<Ageing>, lens| Shot {
        pose: pose(world, &census, lens),
        world: world.clone(),
        census,
        ages: ages.clone().filter(|_| appearance.needs_ages()),
        appearance: appearance.clone(),
        lens,
        transition: None,
        fold: 1.0,
    };
    let shot_for =
        |(lens, number): (Lens, Option<usize>)| match number.and_then(|it| children.get(it)) {
            Some(child) => shot(&child.world, child.census, &child.ages, lens),
            None => shot(&scene.now.world, scene.now.census, &scene.now.ages, lens),
        };
    panes(rig).map(shot_for).collect()
}

/// How far from its middle to show a creature. It goes in whole radii of its rule, so that the view stays steady.
fn reach(world: &Universe, spread: Spread) -> i64 {
    let step = world.rule().as_continuous().map_or(1.0, |rule| rule.law().radius());
    ((f64::from(spread.radius) / step + 0.3).round().max(1.0) * step * 1.25) as i64
}

#[cfg(test)]
#[test]
fn a_creature_is_in_the_middle_of_its_pane_on_a_torus_and_in_a_box() {
    use cellarium_engine::Boundary;

    use crate::testing::{TestApp, preset};

    for boundary in [Boundary::Torus, Boundary::Box] {
        let mut app = TestApp::open(preset("orbium"));
        app.send(cellarium_session::Edit::Boundary(boundary));
        let shot = &shots(app.scene(), &[], app.app.world().resource())[CHILDREN / 2];
        let cells = shot.census.bounds().unwrap();
        assert!(shot.pose.target.distance(cells.middle()) < 10.0, "{boundary}");
    }
}
