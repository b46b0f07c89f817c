//! The words, numbers and signs of a formula, and the lines that they make.

use std::ops::Range;

use super::KEYWORDS;
use crate::{FormulaError, FormulaFault};

/// The longer come first.
const SIGNS: [&str; 21] = [
    "..", "==", "!=", "<=", ">=", "&&", "||", "**", "+", "-", "*", "/", "%", "^", "(", ")", "<",
    ">", "=", ",", ".",
];
/// Signs of other languages, and ours for them.
const FOREIGN: [(&str, &str); 10] = [
    ("&&", "and"),
    ("&", "and"),
    ("||", "or"),
    ("|", "or"),
    ("!", "not"),
    ("**", "^"),
    ("×", "*"),
    ("≤", "<="),
    ("≥", ">="),
    ("?", "if(c, a, b)"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Sign,
    Comment,
    Stray,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
    pub begins_row: bool,
}

/// The length of the number that `text` begins with. It leaves the dots of `0..1`.
fn number_length(text: &str) -> usize {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end = digits(end + 1);
    }
    let Some(exponent) = text[end..].strip_prefix(['e', 'E']) else { return end };
    let first = end + 1 + usize::from(exponent.starts_with(['+', '-']));
    if digits(first) > first { digits(first) } else { end }
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (kind, length) = match first {
            '#' => (Kind::Comment, until(|c| c == '\n' || c == '\r')),
            _ if rest
                .strip_prefix('.')
                .unwrap_or(rest)
                .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                (Kind::Number, number_length(rest))
            }
            _ if first.is_alphabetic() || first == '_' => {
                (Kind::Word, until(|c| !c.is_alphanumeric() && c != '_'))
            }
            '−' | '–' => (Kind::Sign, first.len_utf8()),
            _ => match SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
                Some(sign) => (Kind::Sign, sign.len()),
                None => (Kind::Stray, first.len_utf8()),
            },
        };
        let begins_row = end == 0 || text[end..start].contains(['\n', '\r']);
        end = start + length;
        // Word processors and web pages turn a minus into a dash.
        let written = if "−–".contains(first) { "-" } else { &rest[..length] };
        Some(Token { kind, text: written, span: start..end, begins_row })
    })
}

impl Token<'_> {
    fn is_operator(&self) -> bool {
        matches!(self.text, "and" | "or") || (self.kind == Kind::Sign && !"()".contains(self.text))
    }
}

/// The tokens of each line. One goes on over several rows while a bracket is open, or an operator is at the break.
pub(super) fn lines(text: &str) -> Result<Vec<Line<'_>>, FormulaError> {
    let (mut lines, mut depth) = (Vec::<Line>::new(), 0);
    let mut tokens = tokens(text).filter(|token| token.kind != Kind::Comment).peekable();
    while let Some(token) = tokens.next() {
        if let Some((_, ours)) = FOREIGN.iter().find(|(sign, _)| *sign == token.text) {
            return Err(FormulaFault::Spelt(ours).at(token.span));
        }
        if let Some(stray) = token.text.chars().next().filter(|_| token.kind == Kind::Stray) {
            return Err(FormulaFault::Stray(stray).at(token.span));
        }
        // A value may be called `next`, too.
        let names =
            tokens.peek().is_some_and(|next| next.kind == Kind::Word && !next.is_operator());
        let is_keyword = token.text == "show" || (KEYWORDS.contains(&token.text) && names);
        let last = lines.last().and_then(|line| line.tokens.last());
        let goes_on = depth > 0 || token.is_operator() || last.is_some_and(Token::is_operator);
        if last.is_none() || (token.begins_row && (is_keyword || !goes_on)) {
            lines.push(Line { tokens: Vec::new(), taken: 0 });
            depth = 0;
        }
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        lines.last_mut().into_iter().for_each(|line| line.tokens.push(token.clone()));
    }
    Ok(lines)
}

/// A line that is being read. It has at least one token.
pub(super) struct Line<'a> {
    pub tokens: Vec<Token<'a>>,
    taken: usize,
}

impl<'a> Line<'a> {
    pub(super) fn peek(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.taken)
    }

    /// Takes the next token, if it is `text`.
    pub(super) fn takes(&mut self, text: &str) -> bool {
        let is_next = self.peek().is_some_and(|token| token.text == text);
        self.taken += usize::from(is_next);
        is_next
    }

    /// Takes the next token, which must be of `kind`. An error says that it is not `what` was expected.
    pub(super) fn take(
        &mut self,
        kind: Kind,
        what: &'static str,
    ) -> Result<Token<'a>, FormulaError> {
        let token = self.peek().filter(|token| token.kind == kind).cloned();
        let token = token.ok_or_else(|| self.lacks(what))?;
        self.taken += 1;
        Ok(token)
    }

    pub(super) fn require(&mut self, text: &str, what: &'static str) -> Result<(), FormulaError> {
        if self.takes(text) { Ok(()) } else { Err(self.lacks(what)) }
    }

    /// The error for a line that does not go on with `what` it should.
    pub(super) fn lacks(&self, what: &'static str) -> FormulaError {
        match self.peek() {
            Some(token) => FormulaFault::Expected(what).at(token.span.clone()),
            None => FormulaFault::Missing(what).at(self.last()),
        }
    }

    /// Where the token that was taken last is.
    pub(super) fn last(&self) -> Range<usize> {
        self.tokens[self.taken.saturating_sub(1)].span.clone()
    }

    /// Where the next token begins.
    pub(super) fn position(&self) -> usize {
        self.peek().map_or(self.last().end, |token| token.span.start)
    }

    /// Takes a number that has no sign.
    pub(super) fn unsigned(&mut self) -> Result<f64, FormulaError> {
        let Token { text, span, .. } = self.take(Kind::Number, "a number")?;
        let number = text.parse().ok().filter(|&number: &f64| (number as f32).is_finite());
        number.ok_or(FormulaFault::Disallowed("this number is past the limit of 3.4e38").at(span))
    }

    /// Takes a number that may be negative, and says where it is.
    pub(super) fn signed(&mut self) -> Result<(f64, Range<usize>), FormulaError> {
        let (start, sign) = (self.position(), if self.takes("-") { -1.0 } else { 1.0 });
        Ok((sign * self.unsigned()?, start..self.last().end))
    }
}
