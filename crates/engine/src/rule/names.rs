//! Rules that have names.

use std::sync::LazyLock;

use super::{Ambiguity, Reading, aliases, parse};
use crate::{Dimensions, Rule, TableRule};

/// A rule's first name here is the one shown. A name that two rules share lists the 2D one first.
const NAMES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Game of Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Replicator", "B1357/S1357"),
    ("Life without Death", "B3/S012345678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Coral", "B3/S45678"),
    ("Amoeba", "B357/S1358"),
    ("Diamoeba", "B35678/S5678"),
    ("Anneal", "B4678/S35678"),
    ("Morley", "B368/S245"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Brian's Brain", "B2/S/C3"),
    ("Star Wars", "B2/S345/C4"),
    ("Just Friends", "B2-a/S12"),
    ("tlife", "B3/S2-i34q"),
    ("Snowflakes", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M0,S163..223,B74..252,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
    ("ModernArt", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Orbium", "lenia R=13 T=10 m=0.15 s=0.015 b=1"),
    ("Lenia", "lenia R=13 T=10 m=0.15 s=0.015 b=1"),
    ("Smooth glider", "smoothlife R=12 b=0.278..0.365 d=0.267..0.445"),
    ("SmoothLife", "smoothlife R=12 b=0.278..0.365 d=0.267..0.445"),
    ("SmoothLifeL", "smoothlife R=10 b=0.257..0.336 d=0.365..0.549 dt=0.1 mix=results"),
    ("Pyroclastic", "4-7/6-8/10/M"),
    ("445", "4/4/5/M"),
    ("678 678", "6-8/6-8/3/M"),
    ("3D Brain", "/4/2/M"),
    ("Amoeba", "9-26/5-7,12-13,15/5/M"),
    ("Architecture", "4-6/3/2/M"),
    ("Builder 1", "2,6,9/4,6,8-9/10/M"),
    ("Builder 2", "5-7/1/2/M"),
    ("Clouds 1", "13-26/13-14,17-19/2/M"),
    ("Clouds 2", "12-26/13-14/2/M"),
    ("Construction", "0-2,4,6-11,13-17,21-26/9-10,16,23-24/2/M"),
    ("Coral", "5-8/6-7,9,12/4/M"),
    ("Crystal 1", "0-6/1,3/2/N"),
    ("Crystal 2", "1-2/1,3/5/N"),
    ("Diamond", "5-6/1-3/7/N"),
    ("Expanding Shell", "6-9,11,13,15-16,18/6-10,13-14,16,18-19,22-25/5/M"),
    ("More Structures", "7-26/4/4/M"),
    ("Pulse Waves", "3/1-3/10/M"),
    ("Shells", "3,5,7,9,11,15,17,19,21,23-24,26/3,6,8-9,11,14-17,19,24/7/M"),
    ("Replication", "/1/2/M"),
    ("Slow Decay 1", "13-26/10-26/3/M"),
    ("Slow Decay 2", "1,4,8,11,13-26/13-26/5/M"),
    ("Spiky Growth", "7-26/4,12-13,15/10/M"),
    ("Stable Structures", "13-26/14-19/2/M"),
    ("Symmetry", "/2/10/M"),
    ("Von Neumann Builder", "1-3/1,4-5/5/N"),
    ("Life 4555", "4-5/5/2/M"),
    ("Life 5766", "5-7/6/2/M"),
    ("Life 6855", "6-8/5/2/M"),
    ("Builder", "2,6,9/4,6,8-9/10/M"),
    ("Clouds", "13-26/13-14,17-19/2/M"),
    ("Crystal", "0-6/1,3/2/N"),
    ("Slow Decay", "13-26/10-26/3/M"),
];

static RULES: LazyLock<Vec<(&str, Rule)>> = LazyLock::new(|| {
    let read = |&(name, text)| Some((name, parse::read(text, None).ok()?.rule));
    NAMES.iter().filter_map(read).collect()
});

/// Those of [`NAMES`] that are another rule's in MCell, LifeViewer or Softology's list.
const NAMESAKES: [(&str, &str); 3] = [
    ("Bugs", "B3567/S15678"),
    ("Majority", "B45678/S5678"),
    ("Spiky Growth", "0-3,7-9,11-13,18,21-22,24,26/13,17,20-26/4/M"),
];

/// Other names that Golly takes for the tables that are built in.
const TABLE_ALIASES: [(&str, &str); 2] = [("JvN-32", "Nobili32"), ("modJvN-32", "Hutton32")];

/// The built-in table called `text`.
pub(super) fn table_called(text: &str) -> Option<TableRule> {
    let key = |name: &str| key(name).replace('-', "");
    let alias = TABLE_ALIASES.iter().find(|(alias, _)| key(alias) == key(text));
    let wanted = key(alias.map_or(text, |(_, name)| name));
    TableRule::built_in().iter().find(|table| key(table.name()) == wanted).cloned()
}

/// A name without its case, spaces, underscores or apostrophes.
pub(super) fn key(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| c.is_whitespace() || "'’_".contains(c), "")
        .replace('&', "and")
}

/// The rule called `text`. A name may end in `3D` to ask for the solid rule of that name.
pub(super) fn look_up(text: &str, world: Option<Dimensions>) -> Option<Reading> {
    let wanted = key(text);
    let is_called = |name: &str, rule: &Rule| match wanted.strip_suffix("3d") {
        Some(stem) => key(name) == stem && rule.dimensions() == Dimensions::Three,
        None => key(name) == wanted,
    };
    let named: Vec<_> = RULES.iter().filter(|(name, rule)| is_called(name, rule)).collect();
    let suited = named.iter().find(|(_, rule)| Some(rule.dimensions()) == world);
    let Some((name, rule)) = suited.or(named.first()) else {
        return parse::read(aliases::rule_called(text)?, None).ok();
    };
    let namesake = NAMESAKES.into_iter().find(|(shared, _)| shared == name);
    let ambiguity = (named.len() > 1 && world.is_none())
        .then_some(Ambiguity::SharedName(name))
        .or(namesake.map(|(name, other)| Ambiguity::Namesake { name, other }));
    // A continuous rule is read again, since its text suits both 2D and 3D.
    let anew = rule.as_continuous().and_then(|rule| parse::read(&rule.to_string(), world).ok());
    anew.or(Some(Reading { ambiguity, ..Reading::plainly(rule.clone()) }))
}

/// The name most like `text`, if any is close.
pub(super) fn nearest(text: &str) -> Option<&'static str> {
    let likeness = |name: &str| strsim::jaro_winkler(&key(name), &key(text));
    let known = NAMES.iter().copied().chain(aliases::all()).map(|(name, _)| name);
    let known = known.chain(TableRule::built_in().iter().map(TableRule::name));
    let names = known
        .chain(["elements", "formula", "LifeHistory", "LifeSuper"])
        .filter(|name| likeness(name) > 0.85);
    names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

pub(super) fn name_of(wanted: &Rule) -> Option<&'static str> {
    let wanted = if let Rule::Emulated(rule) = wanted { rule.written() } else { wanted };
    let text = wanted.to_string();
    (RULES.iter().find(|(_, rule)| rule == wanted).map(|(name, _)| *name))
        .or_else(|| aliases::all().find(|(_, rule)| *rule == text).map(|(name, _)| name))
}

#[cfg(test)]
#[test]
fn every_name_gives_its_rule() {
    for (name, text) in NAMES {
        let dimensions = parse::read(text, None).unwrap().rule.dimensions();
        assert_eq!(Rule::read(name, Some(dimensions)).unwrap().rule.to_string(), *text);
    }
}
