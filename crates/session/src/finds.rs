//! What a search has found, as a pattern.

use cellarium_engine::{Dimensions, Habit, MemoryLimit, Specimen, Strain};
use cellarium_formats::{ColourBy, Ending, Palette, Part, Pattern, Speed};

use crate::words;

/// What a search of the sliders of `pattern` begins from, if it has any.
pub fn strain_of(pattern: &Pattern) -> Option<Strain> {
    pattern.rule.as_formula().filter(|formula| !formula.sliders().is_empty())?;
    let start = pattern.clone().recipe().universe(MemoryLimit::DEFAULT).ok()?.formula()?.clone();
    Some(Strain::new(start, pattern.is_started_by_formula(), pattern.showcase))
}

/// `parent`, with its sliders where they are in `specimen`.
pub fn variant_of(parent: &Pattern, specimen: &Specimen) -> Pattern {
    let rule = specimen.find.rule.clone();
    let name = words::capitalised(&words::differences(&parent.rule, &rule).join(", "));
    let (description, showcase) = (rule.sentence(), specimen.showcase);
    Pattern { name, description, rule, showcase, ..parent.clone() }
}

/// `specimen` in the world that it was tried in, with a look that suits it.
pub fn pattern_of(specimen: &Specimen) -> Pattern {
    let (rule, mut pattern) = (&specimen.find.rule, Pattern::new(specimen.find.rule.clone()));
    pattern.name = format!("{} {rule}", words::capitalised(&specimen.habit.to_string()));
    pattern.description = rule.sentence();
    pattern.size = Some(specimen.size());
    pattern.cells = Some(vec![Part::random(specimen.find.start)]);
    (pattern.showcase, pattern.speed, pattern.ending) =
        (specimen.showcase, Speed::per_second(20.0), Ending::Pause);
    // The same rule always has the same colours.
    let hash = |sum: usize, byte: u8| (sum * 31 + usize::from(byte)) % 9973;
    let number = rule.to_string().bytes().fold(0, hash);
    pattern.appearance.palette = Some(Palette::NAMED[number % Palette::NAMED.len()].clone());
    pattern.appearance.colour_by = match specimen.habit {
        _ if rule.states() > 3 => None,
        _ if rule.dimensions() == Dimensions::Two => Some(ColourBy::Age),
        Habit::Cloud => Some(ColourBy::Height),
        _ => Some(ColourBy::Distance),
    };
    pattern
}
