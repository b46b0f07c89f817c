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
    match boundary.corridor() {
        Some(corridor) => {
            if corridor.is_tube() {
                "Tube"
            } else {
                "Strip"
            }
        }
        None => BOUNDARIES
            .iter()
            .find(|(other, ..)| *other == boundary.unshifted())
            .map_or("", |(_, name, _)| name),
    }
}

pub fn boundary_meaning(boundary: Boundary) -> String {
    let plain = BOUNDARIES
        .iter()
        .find(|(other, ..)| *other == boundary.unshifted())
        .map_or("", |(.., meaning)| meaning);
    match boundary {
        Boundary::TorusX(shift) => format!(
            "{plain} Top and bottom are {} out of line.",
            cells(shift.unsigned_abs().into())
        ),
        Boundary::TorusY(shift) => format!(
            "{plain} Left and right are {} out of line.",
            cells(shift.unsigned_abs().into())
        ),
        Boundary::KleinShifted | Boundary::KleinXShifted => {
            format!("{plain} The reversed edges are 1 cell out of line.")
        }
        Boundary::Corridor(corridor) => {
            let edges = if corridor.is_tube() { "whose edges join" } else { "between walls" };
            format!(
                "An endless band {} across, {edges}.",
                cells(corridor.sides()[0].max(corridor.sides()[1]).into())
            )
        }
        _ => plain.to_owned(),
    }
}

/// What has become of a world that now has `population`, as a sentence with no full stop.
pub fn fate(cycle: Option<Cycle>, population: u128) -> String {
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
pub fn short_fate(cycle: Option<Cycle>, population: u128) -> String {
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

/// A number with commas between its thousands.
pub fn count(count: u128) -> String {
    match u64::try_from(count) {
        Ok(count) => HumanCount(count).to_string(),
        Err(_) => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// So many cells.
pub fn cells(number: u128) -> String {
    format!("{} {}", count(number), if number == 1 { "cell" } else { "cells" })
}

/// A population, or a mass.
pub fn amount(amount: f64) -> String {
    if amount.fract() == 0.0 || amount >= 1000.0 {
        count(amount.round() as u128)
    } else {
        format!("{amount:.1}")
    }
}

/// The mass of a world with `census` if it has one, and otherwise its population, to the last cell.
pub fn amount_of(census: &Census) -> String {
    census.spread().map_or_else(|| count(census.population()), |spread| amount(spread.mass))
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

/// The number that a person means by a text such as `1,000`, `10^12`, `2^40` or `5e9`.
pub fn read_count(text: &str) -> Option<u64> {
    let text = text.replace([',', ' ', '_'], "").to_lowercase().replace("**", "^");
    match (text.split_once('^'), text.split_once('e')) {
        (Some((base, power)), _) => base.parse::<u64>().ok()?.checked_pow(power.parse().ok()?),
        (_, Some((digits, power))) => {
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let power = power.parse::<u32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
            format!("{whole}{fraction}")
                .parse::<u64>()
                .ok()?
                .checked_mul(10_u64.checked_pow(power)?)
        }
        _ => text.parse().ok(),
    }
}

#[cfg(test)]
#[test]
fn counts_are_read_and_written_exactly() {
    for text in ["1,500,000,000,000", "1.5e12", "15E11", "1 500_000 000000"] {
        assert_eq!(read_count(text), Some(1_500_000_000_000), "{text}");
    }
    assert_eq!(
        ["10^12", "2**63", "2^64", "1.5", "1.25e1", "-1", ""].map(read_count),
        [Some(1_000_000_000_000), Some(1 << 63), None, None, None, None, None]
    );
    assert_eq!(count(2_000_000_000_002_000_000_000_001), "2,000,000,000,002,000,000,000,001");
}
