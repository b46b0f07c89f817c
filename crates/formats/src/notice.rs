//! What is worth telling about a pattern that was read or written.

use std::fmt;

use cellarium_engine::{Ambiguity, Rule, Size};

/// Something that was taken one way and could have been meant another, or that a file can't keep.
#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// The rule's text has two readings.
    Rule(Ambiguity),
    /// Bytes that are not text were replaced.
    NotUnicode,
    /// A seed was given for a start with nothing random in it.
    NothingToSeed,
    /// An open pattern was put on a torus of this size.
    Enclosed(Size),
    /// An imported rule has birth on 0, and runs in a finite world of this size.
    BirthOn0(Size),
    /// A zip file has these patterns, and the first was taken.
    Zipped(usize),
    /// The file gives no rule, and its cells are not those of Life.
    RuleTaken(Rule),
    /// Lines among the cells were taken as comments.
    Comments {
        /// The number of the first, from 1.
        first_line: usize,
        /// How many there are.
        lines: usize,
    },
    /// The file has two readings, and this says which was taken.
    Reading(&'static str),
    /// Several creatures of a list go by one code or name. These are their numbers, and the first was taken.
    Namesakes(Vec<usize>),
    /// What a format can't keep.
    Lost(String),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(ambiguity) => ambiguity.fmt(f),
            Self::NotUnicode => {
                f.write_str("some characters were not UTF-8 and show as �; save the file as UTF-8")
            }
            Self::NothingToSeed => f.write_str(
                "the seed changes nothing, because these cells are written out and not random",
            ),
            Self::Enclosed(size) => write!(
                f,
                "the size or the rule that was asked for needs edges, so this runs on a {size} torus; --boundary gives others"
            ),
            Self::BirthOn0(size) => write!(
                f,
                "the rule has birth on 0 neighbours, and runs as written in a finite {size} world"
            ),
            Self::Zipped(patterns) => {
                write!(f, "the zip file has {patterns} patterns, and this is the first")
            }
            Self::RuleTaken(rule) => write!(
                f,
                "the file gives no rule, so {rule} was taken to suit its cells; --rule gives another"
            ),
            Self::Comments { first_line, lines: 1 } => {
                write!(f, "line {first_line} is not cells, so it was read as a comment")
            }
            Self::Comments { first_line, lines } => write!(
                f,
                "{lines} lines, from line {first_line}, are not cells, so they were read as comments"
            ),
            Self::Namesakes(numbers) => {
                let numbers: Vec<_> = numbers.iter().map(usize::to_string).collect();
                write!(
                    f,
                    "the creatures numbered {} all go by that, and the first was taken; --pick also takes a number",
                    numbers.join(", ")
                )
            }
            Self::Reading(taken) => f.write_str(taken),
            Self::Lost(what) => f.write_str(what),
        }
    }
}
