//! Reads isotropic lists, MAP rules and Wolfram's numbers.

use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, general_purpose::NO_PAD},
};

use super::{
    RuleError, RuleFault,
    text::{Span, Text, is_number},
};
use crate::{
    Neighbourhood, NonTotalisticRule, Rule,
    life::{hexagonal, isotropic, non_totalistic::SQUARES},
};

/// Like Golly, this ignores the spare bits of the last character.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
const MAP_LENGTHS: [(usize, Neighbourhood); 3] =
    [(86, Neighbourhood::Square), (22, Neighbourhood::Hexagon), (6, Neighbourhood::Cross)];

/// Whether `c` names a shape of neighbours. Hensel's letters are taken for that among hexagons too,
/// so that the error can say which are right.
pub(super) fn is_shape_letter(c: char, is_hexagonal: bool) -> bool {
    isotropic::LETTERS.contains(c) || (is_hexagonal && hexagonal::LETTERS.contains(c))
}

impl Text<'_> {
    pub(super) fn is_wolfram(&self) -> bool {
        self.tidy.strip_prefix('w').is_some_and(is_number)
    }

    pub(super) fn wolfram(&self) -> Result<Rule, RuleError> {
        let digits = 1..self.tidy.len();
        match u8::try_from(self.number(digits.clone())?) {
            Ok(number) if number.is_multiple_of(2) => Ok(NonTotalisticRule::wolfram(number)),
            Ok(_) => Err(self.error(digits, RuleFault::OddWolfram)),
            Err(_) => {
                Err(self.error(digits.clone(), RuleFault::WolframNumber(self.quote(&digits))))
            }
        }
    }

    /// For each square with an empty middle, whether a list such as `2-a3` takes it.
    pub(super) fn shapes(
        &self,
        list: Span,
        neighbourhood: Neighbourhood,
    ) -> Result<[bool; SQUARES], RuleError> {
        let is_letter = |c| is_shape_letter(c, neighbourhood == Neighbourhood::Hexagon);
        let (mut taken, mut at) = ([false; SQUARES], list.start);
        while at < list.end {
            let count = self.count(at..at + 1, neighbourhood)?;
            let is_negated = self.tidy[at + 1..list.end].starts_with('-');
            let first = at + 1 + usize::from(is_negated);
            at = list.end - self.tidy[first..list.end].trim_start_matches(is_letter).len();
            let (letters, shapes) =
                (&self.tidy[first..at], isotropic::shapes(neighbourhood, count));
            let known: String = shapes.iter().map(|(letter, _)| letter).collect();
            if let Some((stray, letter)) = letters.char_indices().find(|&(_, c)| !known.contains(c))
            {
                let fault = RuleFault::NoSuchShape { count, letter, known };
                return Err(self.error(first + stray..first + stray + 1, fault));
            }
            if is_negated && letters.is_empty() {
                return Err(self.unexpected(first - 1));
            }
            if letters.is_empty() {
                isotropic::arrangements(neighbourhood, count)
                    .for_each(|square| taken[square] = true);
                continue;
            }
            for (letter, shape) in shapes {
                for image in isotropic::images(neighbourhood, shape) {
                    taken[image] |= letters.contains(letter) != is_negated;
                }
            }
        }
        Ok(taken)
    }

    /// `MAP`, the bits in base64, and perhaps a slash and the states.
    pub(super) fn map(&self) -> Result<Rule, RuleError> {
        let (start, whole) = ("map".len(), self.tidy.len());
        // A slash is also a character of base64, so only the length tells where the bits end.
        let fits = |&(length, _): &(usize, _)| {
            let rest = self.tidy.get(start + length..).map(|rest| rest.trim_start_matches('='));
            rest.is_some_and(|rest| rest.is_empty() || (rest.starts_with('/') && rest.len() <= 6))
        };
        let Some((length, neighbourhood)) = MAP_LENGTHS.into_iter().find(fits) else {
            return Err(self.error(0..whole, RuleFault::MapLength(whole - start)));
        };
        let code = start..start + length;
        let is_stray = |c: char| !alphabet::STANDARD.as_str().contains(c);
        let stray = start + self.tidy[code.clone()].find(is_stray).unwrap_or(0);
        let bits = (BASE64.decode(code.clone().map(|at| self.as_typed(at)).collect::<String>()))
            .map_err(|_| self.unexpected(stray))?;
        let states = match self.tidy[code.end..].trim_start_matches('=') {
            "" => 2,
            rest => {
                let digits = rest[1..].trim_start_matches(['c', 'g']).len();
                self.states_in(&(whole - digits..whole), 0, RuleFault::States)?
            }
        };
        Ok(NonTotalisticRule::map(neighbourhood, &bits, states))
    }
}
