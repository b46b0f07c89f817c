//! Finds presets by whatever a person might call them.

use cellarium_engine::{Boundary, Dimensions, Law, Rule};
use cellarium_formats::Pattern;
use cellarium_session::Preset;

use super::{SHELVES, all};

/// What has been typed in a search field.
pub(crate) struct Query(String);

/// `text` in small letters, with a space for each mark that only joins words.
fn plain(text: &str) -> String {
    let text =
        text.to_lowercase().replace('ö', "o").replace(['\'', '’'], "").replace(['-', '_'], " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Query {
    pub(crate) fn new(typed: &str) -> Self {
        Self(plain(typed))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `text` has every word.
    pub(crate) fn is_in(&self, text: &str) -> bool {
        let text = plain(text);
        self.0.split(' ').all(|word| text.contains(word))
    }

    /// How well `name` matches, from 0 for exactly, unless it doesn't.
    pub(crate) fn distance_from(&self, name: &str) -> Option<u8> {
        let name = plain(name.trim_end_matches('…'));
        let tests = [name == self.0, name.starts_with(&self.0), self.is_in(&name)];
        (0..).zip(tests).find_map(|(distance, passes)| passes.then_some(distance))
    }
}

/// What kind of world it is, in the words that people use.
fn keywords(Preset { shelf, pattern, .. }: &Preset) -> String {
    let Pattern { rule, boundary, .. } = pattern;
    let family = match rule {
        _ if rule.name() == Some("Life") => "conways game of life, life-like",
        Rule::Life(_) | Rule::Emulated(_) if rule.states() > 2 => "life-like generations",
        Rule::Life(_) | Rule::Emulated(_) => "life-like",
        Rule::NonTotalistic(_) => "life-like isotropic non-totalistic",
        Rule::Table(_) => "golly rule table",
        Rule::Ranged(_) => "life-like larger than life ltl",
        Rule::Continuous(rule) => match rule.law() {
            Law::Lenia(_) => "continuous lenia",
            Law::SmoothLife(_) => "continuous smoothlife",
        },
        Rule::Formula(_) => "formulas",
        Rule::Elements(_) => "elements falling sandbox",
    };
    let surface = match boundary {
        Boundary::Torus | Boundary::TorusX(_) | Boundary::TorusY(_) => "doughnut donut",
        Boundary::Box | Boundary::Box1 | Boundary::Box2 => "walls",
        Boundary::Loop => "cylinder",
        Boundary::Mobius => "moebius strip",
        Boundary::Klein | Boundary::KleinX | Boundary::KleinShifted | Boundary::KleinXShifted => {
            "bottle"
        }
        Boundary::Cross => "cross-cap",
        Boundary::Sphere => "ball",
        Boundary::Open | Boundary::Corridor(_) => "space infinite",
    };
    let title = SHELVES.iter().find(|(id, ..)| id == shelf).map_or("", |(_, title, _)| title);
    format!("{family} {boundary} {surface} {shelf} {title} {rule} {}", rule.name().unwrap_or(""))
}

/// The presets that match, each with its distance and the nearest first. A name is nearer than a
/// keyword, and that than a description. Among equals the shelves take turns, which keeps the first few varied.
pub(crate) fn search(query: &Query) -> Vec<(u8, &'static Preset)> {
    let words = || query.0.split(' ');
    let asked = |dimensions: Dimensions| words().any(|word| word == plain(&dimensions.to_string()));
    let [flat, solid] = [Dimensions::Two, Dimensions::Three].map(asked);
    let rest =
        Query(words().filter(|word| !["2d", "3d"].contains(word)).collect::<Vec<_>>().join(" "));
    let distance = |preset: &Preset| {
        let Pattern { name, description, credit, rule, .. } = &preset.pattern;
        (flat == solid || asked(rule.dimensions())).then_some(())?;
        let by_name =
            || [name, preset.id].into_iter().filter_map(|it| query.distance_from(it)).min();
        let known_as = || format!("{name} {} {}", preset.id, keywords(preset));
        match () {
            () if rest.is_empty() => Some(3),
            () if let Some(distance) = by_name() => Some(distance),
            () if rest.is_in(&known_as()) => Some(3),
            () => rest.is_in(&format!("{} {description} {credit}", known_as())).then_some(4),
        }
    };
    let placed =
        all().chunk_by(|a, b| a.shelf == b.shelf).flat_map(|shelf| shelf.iter().enumerate());
    let mut found: Vec<_> =
        placed.filter_map(|(place, preset)| Some((distance(preset)?, place, preset))).collect();
    found.sort_by_key(|&(distance, place, _)| (distance, place));
    found.into_iter().map(|(distance, _, preset)| (distance, preset)).collect()
}

#[cfg(test)]
#[test]
fn a_search_knows_names_families_boundaries_and_dimensions() {
    let ids =
        |typed| -> Vec<_> { search(&Query::new(typed)).iter().map(|(_, it)| it.id).collect() };
    let having = |test: fn(&Pattern) -> bool| all().iter().filter(|it| test(&it.pattern)).count();
    assert!(
        all().iter().all(|it| ids(&it.pattern.name)[0] == it.id && ids(it.id).contains(&it.id))
    );
    assert_eq!(ids("3D").len(), having(|it| it.rule.dimensions() == Dimensions::Three));
    assert!(ids("Conway’s  Game of Life").len() >= having(|it| it.rule.name() == Some("Life")));
    for (typed, wanted, unwanted) in [
        ("game of life", "gosper-gun", "pyroclastic"),
        ("lenia 3d", "hexahedrome", "orbium"),
        ("mobius", "open-squares-mobius", "glider"),
        ("larger than life", "bugs", "maze"),
        ("falling sand", "hourglass", "orbium"),
        ("B36/S23", "highlife", "glider"),
    ] {
        assert!(ids(typed).contains(&wanted) && !ids(typed).contains(&unwanted), "{typed}");
    }
}
