//! Sets of neighbour counts.

use std::{fmt, ops::RangeInclusive};

/// A set of neighbour counts from 0 to 31. Written as `4-7,9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(u32);

impl Counts {
    fn bit(count: u8) -> u32 {
        1_u32.checked_shl(count.into()).unwrap_or(0)
    }

    /// Whether `count` is in the set.
    pub fn contains(self, count: u8) -> bool {
        self.0 & Self::bit(count) != 0
    }

    /// The set with `count` switched the other way.
    pub fn toggled(self, count: u8) -> Self {
        Self(self.0 ^ Self::bit(count))
    }

    /// The counts, ascending.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..32).filter(move |&count| self.contains(count))
    }

    /// The counts up to and including `most`.
    pub(crate) fn up_to(self, most: u8) -> Self {
        self.iter().filter(|&count| count <= most).collect()
    }

    /// The counts side by side, as 2D rules write them.
    pub(crate) fn digits(self) -> String {
        self.iter().map(|count| count.to_string()).collect()
    }

    /// The unbroken runs of counts, ascending.
    pub(crate) fn runs(self) -> Vec<RangeInclusive<u8>> {
        let counts: Vec<_> = self.iter().collect();
        counts.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
    }

    /// The counts as a person would say them, such as "2, 3 or 5 to 8", unless there are none.
    pub(crate) fn in_words(self) -> Option<String> {
        let mut items: Vec<_> = (self.runs().into_iter())
            .flat_map(|run| match run.len() {
                1 | 2 => run.map(|count| count.to_string()).collect(),
                _ => vec![format!("{} to {}", run.start(), run.end())],
            })
            .collect();
        let last = items.pop()?;
        Some(if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) })
    }
}

impl FromIterator<u8> for Counts {
    fn from_iter<I: IntoIterator<Item = u8>>(counts: I) -> Self {
        Self(counts.into_iter().fold(0, |set, count| set | Self::bit(count)))
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write_run = |run: RangeInclusive<u8>| match run.into_inner() {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        f.write_str(&self.runs().into_iter().map(write_run).collect::<Vec<_>>().join(","))
    }
}
