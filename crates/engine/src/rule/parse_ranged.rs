//! Reads Larger than Life rules.

use std::ops::RangeInclusive;

use super::{
    RuleError, RuleFault,
    text::{Span, Text, is_number},
};
use crate::{
    RangedRule, Reach, Rule,
    life::weights::{Tiles, Weights},
};

/// The letter of each field, and what it gives.
const FIELDS: [(char, &str); 6] = [
    ('r', "the range"),
    ('c', "the number of states"),
    ('m', "M"),
    ('s', "survival"),
    ('b', "birth"),
    ('n', "the neighbourhood"),
];

impl Text<'_> {
    pub(super) fn is_ranged(&self) -> bool {
        let range = self.tidy.strip_prefix('r').and_then(|rest| rest.split_once(','));
        range.is_some_and(|(range, _)| is_number(range))
            || (self.tidy.split(',').count() == 5 && self.tidy.split(',').all(is_number))
            || self.catagolue_numbers().is_some()
    }

    /// The states, if there are any, and the five numbers of a text such as `g3r2b4t5s4t7`.
    fn catagolue_numbers(&self) -> Option<(Option<Span>, [Span; 5])> {
        let letters: String = self.tidy.chars().filter(|c| !c.is_ascii_digit()).collect();
        let mut numbers: Vec<_> =
            self.split(0..self.tidy.len(), &['g', 'r', 'b', 't', 's']).collect();
        (["rbtst", "grbtst"].contains(&letters.as_str()) && numbers.remove(0).is_empty())
            .then_some(())?;
        let states = letters.starts_with('g').then(|| numbers.remove(0));
        Some((states, numbers.try_into().ok()?))
    }

    /// Kellie Evans's form: the range, and the ends of birth and of survival.
    fn five_numbers(
        &self,
        [range, b1, b2, s1, s2]: &[Span; 5],
        states: u16,
    ) -> Result<Rule, RuleError> {
        let range = self.range_in(range, RangedRule::MAX_RANGE)?;
        let rule = RangedRule::new(range, Reach::Square, true).with_states(states);
        let run = |low: &Span, high: &Span| self.run((low.clone(), high.clone()), rule.most());
        let (birth, survival) = (run(b1, b2)?, run(s1, s2)?);
        Ok(Rule::Ranged(rule.with_counts(vec![birth], vec![survival])))
    }

    pub(super) fn ranged(&self) -> Result<Rule, RuleError> {
        if let Some((states, numbers)) = self.catagolue_numbers() {
            return self.five_numbers(&numbers, self.ranged_states(states.as_ref())?);
        }
        let mut items: Vec<_> = self.split(0..self.tidy.len(), &[',']).collect();
        if let (false, Ok(numbers)) = (self.tidy.starts_with('r'), items[..].try_into()) {
            return self.five_numbers(numbers, 2);
        }
        let state_weights = self.take_state_weights(&mut items);
        let [range, states, middle, survival, birth, reach] = self.fields(items)?;
        let counts_middle = match middle.first() {
            Some(flag) if self.number(flag.clone())? > 1 => return Err(self.unexpected(flag.start)),
            flag => flag.is_some_and(|flag| self.tidy[flag.clone()].ends_with('1')),
        };
        let states = self.ranged_states(states.first())?;
        if birth.is_empty() || survival.is_empty() {
            return Err(self.error(0..self.tidy.len(), RuleFault::RangedLists));
        }
        let rule = match reach.first() {
            Some(reach) if self.tidy[reach.clone()].starts_with(['@', 'w']) => {
                let range = self.range_in(&range[0], RangedRule::MAX_RANGE)?;
                RangedRule::listed(
                    self.weights(reach, state_weights, range, states)?,
                    counts_middle,
                )
            }
            letter => {
                let reach = letter.map_or(Ok(Reach::Square), |letter| self.reach(letter))?;
                RangedRule::new(self.range_in(&range[0], reach.max_range())?, reach, counts_middle)
            }
        };
        let rule = rule.with_states(states);
        // `M1` adds nothing to weights, but Golly still allows one more count after it.
        let (most, spare) = (rule.most(), u32::from(counts_middle != rule.counts_middle()));
        let runs = |items: Vec<Span>| -> Result<Vec<_>, RuleError> {
            let written = items.iter().filter(|item| items.len() > 1 || !item.is_empty());
            let runs = written.map(|item| self.run(self.ends(item.clone()), most + spare));
            runs.filter(|run| !run.as_ref().is_ok_and(|run| *run.start() > most)).collect()
        };
        Ok(Rule::Ranged(rule.with_counts(runs(birth)?, runs(survival)?)))
    }

    /// Here 0 and 1 mean two states.
    fn ranged_states(&self, states: Option<&Span>) -> Result<u16, RuleError> {
        match states {
            Some(states) if self.number(states.clone())? > 2 => {
                self.states_in(states, 0, RuleFault::States)
            }
            _ => Ok(2),
        }
    }

    fn reach(&self, letter: &Span) -> Result<Reach, RuleError> {
        let is_named =
            |reach: &Reach| self.tidy[letter.clone()].chars().eq(reach.letter().to_lowercase());
        let unknown = || self.error(letter.start - 1..letter.end, RuleFault::Reach);
        Reach::ALL.into_iter().find(is_named).ok_or_else(unknown)
    }

    /// The last item, if it follows `NW`. Its digits can look like a list of births, so that must have come already.
    fn take_state_weights(&self, items: &mut Vec<Span>) -> Option<Span> {
        let [earlier @ .., weights, _] = &items[..] else { return None };
        let starts = |item: &Span, start| self.tidy[item.clone()].starts_with(start);
        let has = |start| earlier.iter().any(|item| starts(item, start));
        if starts(weights, "nw") && has("s") && has("b") { items.pop() } else { None }
    }

    /// `@` or `W`, its digits, and perhaps a letter for the tiles after them or after the weights of the states.
    fn weights(
        &self,
        reach: &Span,
        mut of_states: Option<Span>,
        range: u16,
        states: u16,
    ) -> Result<Weights, RuleError> {
        let mut of_cells = reach.start + 1..reach.end;
        let last = of_states.as_mut().unwrap_or(&mut of_cells);
        let tiles = match self.tidy[last.clone()].chars().last() {
            Some('h') => Tiles::Hexagons,
            Some('l') => Tiles::Triangles,
            _ => Tiles::Squares,
        };
        last.end -= usize::from(tiles != Tiles::Squares);
        let digits = self.hexadecimal(of_cells)?;
        let given = digits.len();
        let misfit =
            |needed| Err(self.error(reach.clone(), RuleFault::ReachDigits { needed, given }));
        if self.tidy[reach.clone()].starts_with('@') {
            let needed = Weights::custom_digits(range);
            return if given == needed {
                Ok(Weights::custom(&digits, tiles))
            } else {
                misfit(needed.to_string())
            };
        }
        let cells = Weights::cells_in(range);
        if given != cells && given != 2 * cells {
            return misfit(format!("{cells} or {}", 2 * cells));
        }
        let of_states = match of_states {
            Some(span) if span.len() != states.into() => {
                return Err(
                    self.error(span.clone(), RuleFault::StateWeights { states, given: span.len() })
                );
            }
            span => self.hexadecimal(span.unwrap_or_default())?,
        };
        Ok(Weights::weighted(&digits, given / cells, of_states, tiles))
    }

    fn hexadecimal(&self, span: Span) -> Result<Vec<u8>, RuleError> {
        let digit = |at: usize| char::from(self.tidy.as_bytes()[at]).to_digit(16);
        span.map(|at| digit(at).map(|digit| digit as u8).ok_or_else(|| self.unexpected(at)))
            .collect()
    }

    /// The items of each of [`FIELDS`], without its letter. Only the lists may have several.
    fn fields(&self, items: Vec<Span>) -> Result<[Vec<Span>; 6], RuleError> {
        let (mut fields, mut last) = (<[Vec<Span>; 6]>::default(), 0);
        for item in items {
            match FIELDS.iter().position(|&(letter, _)| self.tidy[item.clone()].starts_with(letter))
            {
                Some(field) if !fields[field].is_empty() => {
                    return Err(self.error(item, RuleFault::Repeated(FIELDS[field].1)));
                }
                Some(field) => {
                    fields[field].push(item.start + 1..item.end);
                    last = field;
                }
                None if "sb".contains(FIELDS[last].0) => fields[last].push(item),
                None => return Err(self.unexpected(item.start - usize::from(item.is_empty()))),
            }
        }
        Ok(fields)
    }

    fn range_in(&self, span: &Span, most: u16) -> Result<u16, RuleError> {
        match u16::try_from(self.number(span.clone())?) {
            Ok(range) if (1..=most).contains(&range) => Ok(range),
            _ => Err(self.error(span.clone(), RuleFault::Range { range: self.quote(span), most })),
        }
    }

    fn run(&self, (low, high): (Span, Span), most: u32) -> Result<RangeInclusive<u32>, RuleError> {
        let whole = low.start..high.end;
        match self.number(low)?..=self.number(high)? {
            run if run.is_empty() || *run.end() > most => {
                Err(self
                    .error(whole.clone(), RuleFault::CountRange { run: self.quote(&whole), most }))
            }
            run => Ok(run),
        }
    }
}
