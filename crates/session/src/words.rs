//! Wording that the window and the command line share.

use std::path::Path;

use cellarium_engine::{Boundary, Census, Counts, Cycle, Law, Rule};
use cellarium_formats::{Notice, Pattern};
use glam::I64Vec2;
use indicatif::HumanCount;

/// Each boundary's name and meaning.
pub const BOUNDARIES: [(Boundary, &str, &str); 11] = [
    (Boundary::Torus, "Torus", "Each side joins the opposite one."),
    (Boundary::Box, "Box", "Nothing lies beyond the walls."),
    (Boundary::Box1, "Box 1", "Each wall that a cell touches counts as one neighbour."),
    (Boundary::Box2, "Box 2", "Each wall that a cell touches counts as two neighbours."),
    (Boundary::Loop, "Loop", "Left joins right, and nothing lies beyond the other walls."),
    (Boundary::Mobius, "Möbius", "Left joins right upside down, and nothing lies above or below."),
    (Boundary::Klein, "Klein", "Left joins right upside down, and top joins bottom."),
    (Boundary::KleinX, "Klein X", "Top joins bottom mirrored, and left joins right."),
    (Boundary::Cross, "Cross", "Both pairs of edges join reversed."),
    (
        Boundary::Sphere,
        "Sphere",
        "Top joins left, and bottom joins right. The world must be square.",
    ),
    (Boundary::Open, "Open", "Endless empty space, with no edges and no size."),
];

pub fn boundary_name(boundary: Boundary) -> &'static str {
    BOUNDARIES.iter().find(|(other, ..)| *other == boundary).map_or("", |(_, name, _)| name)
}

/// What has become of a world that now has `population`, as a sentence with no full stop.
pub fn fate(cycle: Option<Cycle>, population: u64) -> String {
    let Some(Cycle { settled_at, period, .. }) = cycle else {
        return "It has not settled".to_owned();
    };
    let since = HumanCount(settled_at);
    match period {
        1 if population == 0 => format!("It died at generation {since}"),
        1 => format!("It has stood still since generation {since}"),
        _ => {
            format!("It has repeated since generation {since}, with period {}", HumanCount(period))
        }
    }
}

/// The same in a few words.
pub fn short_fate(cycle: Option<Cycle>, population: u64) -> String {
    let Some(Cycle { settled_at, period, .. }) = cycle else { return "not settled".to_owned() };
    let since = HumanCount(settled_at);
    match period {
        1 if population == 0 => format!("died at {since}"),
        1 => format!("still from {since}"),
        _ => format!("period {} from {since}", HumanCount(period)),
    }
}

/// What `child` has that `parent` has not, and the reverse, each in a few characters.
pub fn differences(parent: &Rule, child: &Rule) -> Vec<String> {
    let mut found = Vec::new();
    if let Some((old, new)) = parent.as_life().zip(child.as_life()) {
        let switched = |letter: char, old: Counts, new: Counts| {
            let changed = (0..=26).filter(move |&count| old.contains(count) != new.contains(count));
            changed.map(move |count| {
                format!("{}{letter}{count}", if new.contains(count) { '+' } else { '−' })
            })
        };
        found.extend(switched('B', old.birth(), new.birth()));
        found.extend(switched('S', old.survival(), new.survival()));
    } else if let Some((old, new)) = parent.as_continuous().zip(child.as_continuous()) {
        let numbers = |law: &Law| match law {
            Law::Lenia(law) => {
                let rings = law.peaks.iter().map(|&peak| ("b", peak));
                [("m", law.mean), ("s", law.spread)].into_iter().chain(rings).collect()
            }
            Law::SmoothLife(law) => {
                [law.birth.map(|end| ("b", end)), law.survival.map(|end| ("d", end))].concat()
            }
        };
        let (old, new): (Vec<_>, Vec<_>) = (numbers(old.law()), numbers(new.law()));
        let changed = old.into_iter().zip(new).filter(|(old, new)| old != new);
        found.extend(changed.map(|((key, old), (_, new))| {
            format!(
                "{key}{}{}",
                if new > old { '+' } else { '−' },
                ((new - old).abs() * 1e4).round() / 1e4
            )
        }));
    } else if let Some((old, new)) = parent.as_formula().zip(child.as_formula()) {
        let moved =
            old.sliders().iter().zip(new.sliders()).filter(|(old, new)| old.value != new.value);
        return moved.map(|(_, new)| format!("{} {}", new.name, new.value)).collect();
    } else {
        found.push(child.to_string());
    }
    found.extend((parent.states() != child.states()).then(|| format!("{} states", child.states())));
    found
}

/// So many cells.
pub fn cells(count: u64) -> String {
    format!("{} {}", HumanCount(count), if count == 1 { "cell" } else { "cells" })
}

/// A population, or a mass.
pub fn amount(amount: f64) -> String {
    if amount.fract() == 0.0 || amount >= 1000.0 {
        HumanCount(amount.round() as u64).to_string()
    } else {
        format!("{amount:.1}")
    }
}

/// What is plotted of a world with `census`.
pub fn amount_name(census: &Census) -> &'static str {
    if census.spread().is_some() { "Mass" } else { "Population" }
}

/// A width and a height, as `30x20`.
pub fn extent(extent: I64Vec2) -> String {
    format!("{}x{}", extent.x, extent.y)
}

/// `what` was done, and then each notice, as sentences.
pub fn with_notices(what: String, notices: &[Notice]) -> String {
    let sentence = |notice: &Notice| format!(" {}.", capitalised(&notice.to_string()));
    what + "." + &notices.iter().map(sentence).collect::<String>()
}

/// The name, the start of the description, and the credit, as one paragraph.
pub fn blurb(Pattern { name, description, credit, .. }: &Pattern) -> String {
    let start = |text: &str| {
        text[..text.floor_char_boundary(400)].split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let name = (!name.is_empty()).then(|| format!("{}.", start(name).trim_end_matches('.')));
    let credit =
        (!credit.is_empty()).then(|| format!("Credit: {}.", start(credit).trim_end_matches('.')));
    let description = (!description.is_empty()).then(|| start(description));
    [name, description, credit].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The last part of `path`.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// `text` with a capital to start.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// What to call a pattern under `rule`, whose `name` may be empty.
pub fn title(name: &str, rule: &Rule) -> String {
    match name {
        "" => rule.name().map_or_else(|| rule.to_string(), str::to_owned),
        name => name.chars().filter(|c| !c.is_control()).take(80).collect(),
    }
}
