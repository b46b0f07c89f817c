//! The pieces that MCell's rules are written in, such as `R2` and `SW0;3;1`.

use std::{collections::BTreeSet, ops::RangeInclusive};

/// Why a rule can't be run.
pub(super) type Cause = String;

/// The totals at which something happens.
pub(super) type Totals = BTreeSet<i32>;

pub(super) const MOST_STATES: u16 = 256;

/// The most of a piece that a message quotes.
const QUOTED: usize = 20;

fn quoted(piece: &str) -> String {
    piece.chars().take(QUOTED).collect()
}

/// `text` as a whole number. A message calls it `what`.
pub(super) fn number(text: &str, what: &str, range: RangeInclusive<i32>) -> Result<i32, Cause> {
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (low, high) = range.into_inner();
        format!("{what} is a whole number from {low} to {high}, not `{}`", quoted(text))
    })
}

/// The numbers between the semicolons of `text`.
pub(super) fn list(text: &str, what: &str, range: RangeInclusive<i32>) -> Result<Vec<i32>, Cause> {
    text.split_terminator(';').map(|item| number(item, what, range.clone())).collect()
}

/// A rule as keys, each with what follows it.
pub(super) struct Fields<'a>(Vec<(&'static str, &'a str)>);

impl<'a> Fields<'a> {
    /// A key that begins another must come after it in `keys`.
    pub(super) fn of(rule: &'a str, keys: &[&'static str]) -> Result<Self, Cause> {
        let field = |piece: &'a str| {
            let field = keys.iter().find_map(|&key| Some((key, piece.strip_prefix(key)?)));
            field.ok_or_else(|| {
                format!("`{}` begins with none of {}", quoted(piece), keys.join(", "))
            })
        };
        let pieces = rule.split([',', '/']).filter(|piece| !piece.is_empty());
        pieces.map(field).collect::<Result<_, _>>().map(Self)
    }

    fn all(&self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |field| field.0 == key).map(|field| field.1)
    }

    /// What follows `key`. As in MCell, the last one counts.
    pub(super) fn get(&self, key: &str) -> Option<&'a str> {
        self.all(key).last()
    }

    pub(super) fn needed(&self, key: &str) -> Result<&'a str, Cause> {
        self.get(key).ok_or_else(|| format!("a rule needs a part that begins with {key}"))
    }

    /// The number after `key`, or `usual` without one.
    pub(super) fn number(
        &self,
        key: &str,
        range: RangeInclusive<i32>,
        usual: i32,
    ) -> Result<i32, Cause> {
        self.get(key).map_or(Ok(usual), |text| number(text, key, range))
    }

    /// The number of states after `key`, where MCell writes two as 0.
    pub(super) fn states(&self, key: &str, usual: u16) -> Result<u16, Cause> {
        Ok(self.number(key, 0..=MOST_STATES.into(), usual.into())?.max(2) as u16)
    }

    /// Every number that follows `key`.
    pub(super) fn totals(&self, key: &str) -> Result<Totals, Cause> {
        const FURTHEST: i32 = 1_000_000;
        let items = self.all(key).flat_map(|text| text.split_terminator(';'));
        items.map(|item| number(item, key, -FURTHEST..=FURTHEST)).collect()
    }
}
