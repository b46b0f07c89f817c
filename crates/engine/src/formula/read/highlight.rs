//! What each part of a text is, for an editor to colour. The text need not be right.

use std::{collections::BTreeMap, ops::Range};

use super::{
    BUILT_IN, KEYWORDS, OPERATORS,
    call::USAGES,
    token::{Kind, tokens},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Keyword,
    BuiltIn,
    Channel,
    Slider,
    Number,
    Comment,
}

/// The parts of `text` that stand out, in order.
pub fn highlights(text: &str) -> Vec<(Range<usize>, Highlight)> {
    let tokens: Vec<_> = tokens(text).collect();
    let declarations = tokens.windows(2).filter(|pair| pair[0].begins_row);
    let declared: BTreeMap<_, _> = declarations
        .filter_map(|pair| match pair[0].text {
            "state" | "field" => Some((pair[1].text, Some(Highlight::Channel))),
            "slider" => Some((pair[1].text, Some(Highlight::Slider))),
            "let" => Some((pair[1].text, None)),
            _ => None,
        })
        .collect();
    let parts = tokens.iter().filter_map(|token| {
        let word = token.text;
        let highlight = match token.kind {
            Kind::Comment => Highlight::Comment,
            Kind::Number => Highlight::Number,
            Kind::Sign | Kind::Stray => return None,
            Kind::Word if token.begins_row && KEYWORDS.contains(&word) => Highlight::Keyword,
            Kind::Word if let Some(&highlight) = declared.get(word) => highlight?,
            Kind::Word if OPERATORS.contains(&word) || matches!(word, "of" | "in" | "step") => {
                Highlight::Keyword
            }
            Kind::Word => {
                let mut known = USAGES.iter().map(|(name, _)| *name).chain(BUILT_IN).chain(["r"]);
                known.any(|name| name == word).then_some(Highlight::BuiltIn)?
            }
        };
        Some((token.span.clone(), highlight))
    });
    parts.collect()
}
