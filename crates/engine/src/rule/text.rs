//! A rule's text, tidied for reading, and errors that point into it as it was typed.

use std::ops::Range;

use super::{RuleError, RuleFault};

/// A range of bytes in [`Text::tidy`].
pub(super) type Span = Range<usize>;

/// A rule's text in lower case and without spaces, which remembers where each byte came from.
pub(super) struct Text<'a> {
    pub(super) original: &'a str,
    pub(super) tidy: String,
    origins: Vec<usize>,
    /// Whether a space among digits may be where a remark begins.
    pub(super) heeds_spaces: bool,
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Text<'a> {
    pub(super) fn new(original: &'a str) -> Result<Self, RuleError> {
        let mut text =
            Self { original, tidy: String::new(), origins: Vec::new(), heeds_spaces: false };
        for (origin, c) in original.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            // Word processors turn the hyphen of a range into a dash.
            let tidy = if "–−".contains(c) { '-' } else { c.to_ascii_lowercase() };
            if !tidy.is_ascii() {
                let span = origin..origin + c.len_utf8();
                return Err(RuleError { span, fault: RuleFault::Unexpected(c) });
            }
            text.tidy.push(tidy);
            text.origins.push(origin);
        }
        if text.tidy.is_empty() {
            return Err(RuleError { span: 0..original.len(), fault: RuleFault::Empty });
        }
        Ok(text)
    }

    /// An error about `span`. An empty span points at the character before it.
    pub(super) fn error(&self, span: Span, fault: RuleFault) -> RuleError {
        let last = span.end.clamp(1, self.tidy.len()) - 1;
        let end = self.original.ceil_char_boundary(self.origins[last] + 1);
        RuleError { span: self.origins[span.start.min(last)]..end, fault }
    }

    /// The pieces of `span` between any of `separators`.
    pub(super) fn split(&self, span: Span, separators: &[char]) -> impl Iterator<Item = Span> {
        self.tidy[span.clone()].split(separators).scan(span.start, |start, piece| {
            let span = *start..*start + piece.len();
            *start = span.end + 1;
            Some(span)
        })
    }

    /// The number in `span`, or `u32::MAX` if it is larger.
    pub(super) fn number(&self, span: Span) -> Result<u32, RuleError> {
        let digits = &self.tidy[span.clone()];
        match digits.find(|c: char| !c.is_ascii_digit()) {
            Some(stray) => Err(self.unexpected(span.start + stray)),
            None if digits.is_empty() => Err(self.error(span, RuleFault::MissingNumber)),
            None if span.clone().skip(1).any(|at| self.follows_space(at)) => {
                Err(self.error(span, RuleFault::SpacedNumber))
            }
            None => Ok(digits.parse().unwrap_or(u32::MAX)),
        }
    }

    /// Whether byte `at`, which follows an ASCII character, was typed apart from it.
    fn follows_space(&self, at: usize) -> bool {
        self.heeds_spaces && self.origins[at - 1] + 1 < self.origins[at]
    }

    /// Refuses digits that are partly spaced out, as in `S23 5`. Those of `S2 3 5` are plainly one list.
    pub(super) fn refuse_spaced_numbers(&self) -> Result<(), RuleError> {
        let is_doubtful = |&at: &usize| {
            is_number(&self.tidy[at - 2..=at])
                && self.follows_space(at - 1) != self.follows_space(at)
        };
        let doubtful = (2..self.tidy.len()).find(is_doubtful);
        doubtful.map_or(Ok(()), |at| Err(self.error(at - 2..at + 1, RuleFault::SpacedNumber)))
    }

    /// The letters at the end of `span` that were typed with no space between them.
    pub(super) fn last_word(&self, span: Span) -> Span {
        let continues = |at: &usize| {
            self.tidy.as_bytes()[*at].is_ascii_alphabetic()
                && (at + 1 == span.end || self.origins[*at] + 1 == self.origins[at + 1])
        };
        span.clone().rev().take_while(continues).last().unwrap_or(span.end)..span.end
    }

    /// What is written in `span`, cut to a length that suits a message.
    pub(super) fn quote(&self, span: &Span) -> String {
        self.tidy[span.clone()].chars().take(20).collect()
    }

    /// The character that byte `at` was, before its case was changed.
    pub(super) fn as_typed(&self, at: usize) -> char {
        self.original[self.origins[at]..].chars().next().unwrap_or_default()
    }

    pub(super) fn unexpected(&self, at: usize) -> RuleError {
        self.error(at..at + 1, RuleFault::Unexpected(self.as_typed(at)))
    }

    /// The two ends of an item such as `5-7` or `0..6`. Both ends of a lone number are itself.
    pub(super) fn ends(&self, item: Span) -> (Span, Span) {
        let written = &self.tidy[item.clone()];
        let (low, high) =
            written.split_once("..").or(written.split_once('-')).unwrap_or((written, written));
        (item.start..item.start + low.len(), item.end - high.len()..item.end)
    }
}
