//! The built-in patterns: one file each under `assets/patterns`, in one folder for each shelf.

mod search;

use std::sync::LazyLock;

use cellarium_formats::RonFile;
use cellarium_session::Preset;
use include_dir::{Dir, File, include_dir};

pub(crate) use self::search::{Query, search};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/patterns");

/// The preset that the window opens on. Its shelf comes first, and it comes first on its shelf.
pub(crate) const OPENING: &str = "pyroclastic";

static PRESETS: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let mut presets: Vec<_> = files().filter_map(read).collect();
    let first_shelf = presets.iter().find(|preset| preset.id == OPENING).map(|preset| preset.shelf);
    presets.sort_by_key(|preset| {
        (Some(preset.shelf) != first_shelf, preset.shelf, preset.id != OPENING, preset.id)
    });
    presets
});

/// Each folder, what its shelf is called, and what it holds.
pub(crate) const SHELVES: [(&str, &str, &str); 13] = [
    ("growth", "Growing masses", "Lava, coral and amoebas, which swell from a speck"),
    ("crystals", "Crystals", "Symmetric solids that grow from a single block"),
    ("erosion", "Caves and clouds", "Noise that wears away to shapes that you can fly through"),
    (
        "formulas-3d",
        "Formulas in 3D",
        "Scrolls, corals and snow, each from a few lines that you can edit",
    ),
    (
        "formulas",
        "Formulas",
        "Spirals, reactions, sandpiles and fires, each from a few lines that you can edit",
    ),
    ("gliders", "Gliders in 3D", "Small shapes that walk through space"),
    ("elements", "Fire, water and sand", "Sandboxes to pour into, burn and flood"),
    ("smooth", "Soft creatures", "The swimmers of Lenia and SmoothLife"),
    ("life", "Game of Life", "The famous patterns of Conway's rule"),
    ("life-like", "Mazes and sparks", "Life with other numbers, which weave, boil and copy"),
    ("exotic", "Bugs and lace", "Rules that see further, or mind where their neighbours are"),
    (
        "machines",
        "Wires, ants and machines",
        "Rules with many states, which compute, build and leave trails",
    ),
    ("small", "Tiny universes", "Life in boxes, on rings and on twisted surfaces"),
];

fn files() -> impl Iterator<Item = &'static File<'static>> {
    FILES.dirs().flat_map(Dir::files)
}

fn read(source: &'static File) -> Option<Preset> {
    let file = RonFile::decode(source.contents()).ok()?;
    Some(Preset {
        id: source.path().file_stem()?.to_str()?,
        shelf: source.path().parent()?.to_str()?,
        pattern: file.pattern(&mut Vec::new()).ok()?,
        file,
    })
}

/// Every preset, shelf by shelf.
pub(crate) fn all() -> &'static [Preset] {
    &PRESETS
}

pub(crate) fn find(id: &str) -> Option<&'static Preset> {
    all().iter().find(|preset| preset.id == id)
}

/// The preset whose id is most like `text`.
pub(crate) fn nearest(text: &str) -> Option<&'static Preset> {
    let likeness = |preset: &Preset| strsim::jaro_winkler(preset.id, &text.to_lowercase());
    all().iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use cellarium_engine::{Cycle, MemoryLimit, Stepper, Universe};

    use super::*;

    fn start_of(id: &str) -> Universe {
        find(id).unwrap().pattern.universe(MemoryLimit::DEFAULT).unwrap()
    }

    fn stepped(mut world: Universe, generations: u64) -> Universe {
        let mut stepper = Stepper::default();
        (0..generations).for_each(|_| stepper.advance(&mut world).unwrap());
        world
    }

    #[test]
    fn every_file_is_a_preset_with_its_own_id_and_name() {
        for file in files() {
            let mut notices = Vec::new();
            let pattern = RonFile::decode(file.contents()).unwrap().pattern(&mut notices);
            let path = file.path();
            assert!(pattern.is_ok() && notices.is_empty(), "{path:?}: {pattern:?} {notices:?}");
        }
        let ids: HashSet<_> = all().iter().map(|preset| preset.id).collect();
        let names: HashSet<_> = all().iter().map(|preset| &preset.pattern.name).collect();
        assert_eq!([ids.len(), names.len()], [files().count(); 2]);
        assert!(all().iter().all(|preset| !preset.pattern.description.is_empty()));
        assert_eq!(all()[0].id, OPENING);
        assert!(all().iter().all(|preset| SHELVES.iter().any(|shelf| shelf.0 == preset.shelf)));
    }

    #[test]
    fn the_small_universes_and_classics_meet_their_known_fates() {
        for (id, settled_at, period, population) in [
            ("first-steps", 1, 1, 4),
            ("basic-forms", 37, 2, 26),
            ("r-pentomino", 107, 2, 23),
            ("open-cross-torus", 48, 1, 52),
            ("open-cross-box", 20, 2, 42),
            ("open-cross-loop", 20, 2, 36),
            ("open-squares-mobius", 32, 2, 6),
            ("quilt-squares", 17, 1, 32),
            ("quilt-cross", 49, 1, 80),
            ("diehard", 130, 1, 0),
            ("pulsar", 0, 3, 48),
            ("galaxy", 0, 8, 48),
            ("pentadecathlon", 0, 15, 12),
        ] {
            let mut world = start_of(id);
            let mut stepper = Stepper::default();
            let cycle = Cycle::find(&mut world, 1000, |world| stepper.advance(world));
            let found = cycle.unwrap().map(|cycle| (cycle.settled_at, cycle.period));
            assert_eq!(
                (found, world.population()),
                (Some((settled_at, period)), population),
                "{id}"
            );
        }
    }

    #[test]
    fn the_spaceships_come_back_whole_and_further_on() {
        for (id, period, cells) in [("glider", 4, 1), ("copperhead", 10, 1), ("spaceships", 4, 2)] {
            let seen = |world: Universe| {
                let area = world.census().area().unwrap();
                (area.corner, world.cut_out(area, MemoryLimit::DEFAULT).unwrap())
            };
            let (from, shape) = seen(start_of(id));
            let (to, later) = seen(stepped(start_of(id), period));
            assert_eq!((later, (to - from).abs().max_element()), (shape, cells), "{id}");
        }
    }

    #[test]
    fn the_flat_creatures_keep_their_mass_for_two_thousand_steps() {
        for id in ["orbium", "gyrorbium", "scutium", "paraptera", "kronium", "smooth-glider"] {
            let mass_after = |generations| stepped(start_of(id), generations).census().amount();
            assert!((mass_after(2000) / mass_after(0) - 1.0).abs() < 0.2, "{id}");
        }
    }

    #[test]
    fn every_preset_saved_at_20_goes_on_to_the_same_40() {
        for Preset { id, pattern, .. } in all() {
            let halfway = stepped(start_of(id), 20);
            let saved = RonFile::of(&pattern.clone().with_universe(&halfway)).unwrap();
            let opened = RonFile::decode(saved.text().as_bytes()).unwrap().pattern(&mut Vec::new());
            let reopened = opened.unwrap().universe(MemoryLimit::DEFAULT).unwrap();
            assert!(stepped(reopened, 20) == stepped(halfway, 20), "{id}");
        }
    }

    #[test]
    fn no_preset_has_died_or_filled_by_its_showcase() {
        for Preset { id, pattern, .. } in all() {
            let start = start_of(id).census();
            let world = stepped(start_of(id), pattern.showcase);
            assert!(pattern.showcase > 0, "{id}");
            assert_eq!(world.census().fate_since(&start), None, "{id}");
        }
    }
}
