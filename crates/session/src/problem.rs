//! Something that went wrong, put so that a person can fix it.

use std::{fmt, ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The most bytes of a line that are quoted on either side of where a fault starts.
const QUOTED: usize = 60;

/// A cause, and where it lies if it is in some text.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    cause: String,
    /// The file or option at fault.
    origin: Option<String>,
    excerpt: Option<Box<Excerpt>>,
    /// The text of the exercise that was given where a pattern was wanted.
    exercise: Option<Arc<str>>,
}

/// The piece of a line where a fault starts.
#[derive(Clone, Debug, PartialEq)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    span: Range<usize>,
}

impl Problem {
    pub fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), origin: None, excerpt: None, exercise: None }
    }

    pub(crate) fn of_exercise(text: &str) -> Self {
        let cause = "an exercise of the lab opens only in the window";
        Self { exercise: Some(text.into()), ..Self::new(cause) }
    }

    /// The text of the exercise, if the problem is only that it is no pattern.
    pub fn exercise(&self) -> Option<&Arc<str>> {
        self.exercise.as_ref()
    }

    /// The same problem, blamed on the file or option `origin`.
    pub fn about(self, origin: impl ToString) -> Self {
        Self { origin: Some(origin.to_string()), ..self }
    }

    /// The same problem, pointing at `span` of `text`.
    pub fn pointing_at(self, text: &str, span: Range<usize>) -> Self {
        let before = &text[..span.start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line_end =
            text[span.start..].find('\n').map_or(text.len(), |length| span.start + length);
        let from = line_start.max(text.floor_char_boundary(span.start.saturating_sub(QUOTED)));
        let to = line_end.min(text.ceil_char_boundary(span.start + QUOTED));
        let excerpt = Excerpt {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            text: text[from..to].to_owned(),
            span: span.start - from..span.end.min(to) - from,
        };
        Self { excerpt: Some(Box::new(excerpt)), ..self }
    }

    /// What is wrong, without where.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The problem for a terminal, with the faulty text underlined.
    pub fn report(&self, in_colour: bool) -> String {
        let quote = self.excerpt.as_ref().map(|excerpt| {
            let underline = AnnotationKind::Primary.span(excerpt.span.clone());
            Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(underline)
        });
        let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[Level::ERROR.primary_title(self.to_string()).elements(quote)])
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = &self.cause;
        match (&self.origin, &self.excerpt) {
            (Some(origin), Some(at)) => write!(f, "{origin}:{}:{}: {cause}", at.line, at.column),
            (Some(origin), None) => write!(f, "{origin}: {cause}"),
            (None, _) => f.write_str(cause),
        }
    }
}

impl<E: std::error::Error> From<E> for Problem {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
