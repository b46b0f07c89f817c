//! Reads `lenia R=13 T=10 …` and `smoothlife R=12 …`.

use super::{
    RuleError, RuleFault,
    text::{Span, Text},
};
use crate::{ContinuousRule, Core, Dimensions, Growth, Law, Lenia, Mix, Rule, SmoothLife};

/// How one law is written.
struct Form {
    name: &'static str,
    /// Those that must be given come first.
    keys: &'static [&'static str],
    required: usize,
}

const LENIA: Form =
    Form { name: "lenia", keys: &["R", "T", "m", "s", "b", "kernel", "growth"], required: 4 };
const SMOOTH_LIFE: Form =
    Form { name: "smoothlife", keys: &["R", "b", "d", "dt", "mix", "an", "am"], required: 3 };

/// Each key that is given, and where its value is.
struct Settings<'a> {
    text: &'a Text<'a>,
    values: Vec<(&'static str, Span)>,
}

impl Text<'_> {
    pub(super) fn is_continuous(&self) -> bool {
        self.tidy.starts_with(LENIA.name) || self.tidy.starts_with(SMOOTH_LIFE.name)
    }

    pub(super) fn continuous(&self, dimensions: Dimensions) -> Result<Rule, RuleError> {
        let is_lenia = self.tidy.starts_with(LENIA.name);
        let settings = Settings::of(self, if is_lenia { &LENIA } else { &SMOOTH_LIFE })?;
        let law = if is_lenia {
            Law::Lenia(settings.lenia()?)
        } else {
            Law::SmoothLife(settings.smooth_life()?)
        };
        ContinuousRule::new(law, dimensions).map(Rule::Continuous).map_err(|fault| {
            let key = match fault {
                RuleFault::OutOfRange { key, .. } | RuleFault::Descending(key) => key,
                _ => "b",
            };
            self.error(settings.span(key).unwrap_or(0..self.tidy.len()), fault)
        })
    }
}

impl<'a> Settings<'a> {
    fn of(text: &'a Text<'a>, form: &Form) -> Result<Self, RuleError> {
        let (mut values, mut key) = (Vec::<(_, Span)>::new(), None);
        // Between one `=` and the next are a value and the next key.
        for piece in text.split(form.name.len()..text.tidy.len(), &['=']) {
            let (mut value, mut next) = (piece.clone(), None);
            if piece.end < text.tidy.len() {
                let word = text.last_word(piece.clone());
                let written = &text.tidy[word.clone()];
                // With no space, a value that is a word runs into the key.
                let is_run_on = word == piece && key.is_some();
                let fits = |known: &&&str| {
                    written.eq_ignore_ascii_case(known)
                        || (is_run_on && written.ends_with(&known.to_lowercase()))
                };
                let Some(&known) = form.keys.iter().filter(fits).max_by_key(|key| key.len()) else {
                    let (key, known) = (text.quote(&word), form.keys.join(", "));
                    let fault = RuleFault::UnknownKey { key, known };
                    return Err(text.error(word.start..piece.end + 1, fault));
                };
                if key == Some(known) || values.iter().any(|(given, _)| *given == known) {
                    return Err(text.error(word, RuleFault::Repeated(known)));
                }
                (value.end, next) = (piece.end - known.len(), Some(known));
            }
            value.end = value.start + text.tidy[value.clone()].trim_end_matches([',', ';']).len();
            match key {
                Some(key) => values.push((key, value)),
                None if !value.is_empty() => return Err(text.unexpected(value.start)),
                None => {}
            }
            key = next;
        }
        let settings = Self { text, values };
        match form.keys[..form.required].iter().find(|key| settings.span(key).is_none()) {
            Some(key) => Err(text.error(0..form.name.len(), RuleFault::MissingKey(key))),
            None => Ok(settings),
        }
    }

    fn span(&self, key: &str) -> Option<Span> {
        self.values.iter().find(|(given, _)| *given == key).map(|(_, span)| span.clone())
    }

    /// A decimal or a fraction.
    fn number_in(&self, span: Span) -> Result<f64, RuleError> {
        let written = &self.text.tidy[span.clone()];
        let (over, under) = written.split_once('/').unwrap_or((written, "1"));
        match (over.parse::<f64>(), under.parse::<f64>()) {
            // Adding 0 takes the sign off -0.
            (Ok(over), Ok(under)) if (over / under).is_finite() => Ok(over / under + 0.0),
            _ if written.is_empty() => Err(self.text.error(span, RuleFault::MissingNumber)),
            _ => Err(self.text.error(span.clone(), RuleFault::NotANumber(self.text.quote(&span)))),
        }
    }

    fn number(&self, key: &str, usual: f64) -> Result<f64, RuleError> {
        self.span(key).map_or(Ok(usual), |span| self.number_in(span))
    }

    fn ends(&self, key: &str) -> Result<[f64; 2], RuleError> {
        let span = self.span(key).unwrap_or_default();
        match self.text.ends(span.clone()) {
            (low, high) if low == high => Err(self.text.error(span, RuleFault::NotARange)),
            (low, high) => Ok([self.number_in(low)?, self.number_in(high)?]),
        }
    }

    /// One of `named`, of which the first is the default.
    fn named<T: Copy>(&self, key: &'static str, named: &[(T, &str)]) -> Result<T, RuleError> {
        let Some(span) = self.span(key) else { return Ok(named[0].0) };
        let found = named.iter().find(|(_, name)| *name == &self.text.tidy[span.clone()]);
        let known = || named.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
        found
            .map(|(value, _)| *value)
            .ok_or_else(|| self.text.error(span, RuleFault::UnknownChoice { key, known: known() }))
    }

    fn lenia(&self) -> Result<Lenia, RuleError> {
        let usual = Lenia::default();
        let peaks =
            |list: Span| self.text.split(list, &[',']).map(|peak| self.number_in(peak)).collect();
        Ok(Lenia {
            radius: self.number("R", usual.radius)?,
            steps: self.number("T", usual.steps)?,
            mean: self.number("m", usual.mean)?,
            spread: self.number("s", usual.spread)?,
            peaks: self.span("b").map_or(Ok(usual.peaks), peaks)?,
            core: self.named("kernel", &Core::NAMED)?,
            growth: self.named("growth", &Growth::NAMED)?,
        })
    }

    fn smooth_life(&self) -> Result<SmoothLife, RuleError> {
        let usual = SmoothLife::default();
        Ok(SmoothLife {
            radius: self.number("R", usual.radius)?,
            birth: self.ends("b")?,
            survival: self.ends("d")?,
            time_step: self.span("dt").map(|span| self.number_in(span)).transpose()?,
            mix: self.named("mix", &Mix::NAMED)?,
            ring_softness: self.number("an", usual.ring_softness)?,
            disc_softness: self.number("am", usual.disc_softness)?,
        })
    }
}
