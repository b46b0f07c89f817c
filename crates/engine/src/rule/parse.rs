//! Reads the many spellings of a life-like rule.

use super::{
    Ambiguity, Reading, RuleError, RuleFault, foreign,
    parse_non_totalistic::is_shape_letter,
    text::{Span, Text, is_number},
};
use crate::{
    Counts, Dimensions, ElementsRule, FormulaRule, LifeRule, Materials, Neighbourhood,
    NonTotalisticRule, Rule,
    life::non_totalistic::{MIDDLE, mask_of},
};

const SEPARATORS: [char; 2] = ['/', '_'];

/// Where each part of a rule is written.
#[derive(Default)]
struct Parts {
    birth: Option<Span>,
    survival: Option<Span>,
    states: Option<Span>,
    /// The BSG form's G, which is one less than the states.
    wait: Option<Span>,
}

pub(super) fn read(original: &str, world: Option<Dimensions>) -> Result<Reading, RuleError> {
    read_text(Text::new(original)?, world)
}

/// Refuses a rule from another program's file that may have run on into a remark.
pub(super) fn check_spaces(original: &str, world: Dimensions) -> Result<(), RuleError> {
    let Ok(mut text) = Text::new(original) else { return Ok(()) };
    text.heeds_spaces = true;
    let error = read_text(text, Some(world)).err();
    error.filter(|error| error.fault == RuleFault::SpacedNumber).map_or(Ok(()), Err)
}

fn read_text(text: Text, world: Option<Dimensions>) -> Result<Reading, RuleError> {
    if text.tidy.starts_with("map") {
        return text.map().map(Reading::plainly);
    }
    let dimensions = world.unwrap_or(Dimensions::Two);
    if text.tidy == "elements" {
        let rule = ElementsRule { materials: Materials::built_in(), dimensions };
        return Ok(Reading::plainly(Rule::Elements(rule)));
    }
    if text.tidy == "formula" {
        return Ok(Reading::plainly(Rule::Formula(FormulaRule::first(dimensions))));
    }
    if text.is_continuous() {
        return text.continuous(dimensions).map(Reading::plainly);
    }
    if let Some(kind) = foreign::kind_of(&text.tidy) {
        return Err(text.error(0..text.tidy.len(), RuleFault::Unsupported(kind)));
    }
    if text.is_wolfram() {
        return text.wolfram().map(Reading::plainly);
    }
    if text.is_ranged() {
        return text.ranged().map(Reading::plainly);
    }
    text.refuse_a_name()?;
    if text.tidy.len() == 4 && is_number(&text.tidy) {
        return text.bays();
    }
    let (body, named) = text.body_and_neighbourhood(world);
    text.refuse_strays(body.clone())?;
    let is_solid = named.is_some_and(|named| named.dimensions() == Dimensions::Three);
    let neighbourhood = named.unwrap_or(Neighbourhood::moore(dimensions));
    let parts = text.parts(body)?;
    let counts = |list: &Option<Span>| match list.clone() {
        Some(list) if is_solid => text.whole_numbers(list, neighbourhood),
        Some(list) => text.digits(list, neighbourhood),
        None => Ok(Counts::default()),
    };
    let is_hexagonal = named == Some(Neighbourhood::Hexagon);
    let is_letter = |c| is_shape_letter(c, is_hexagonal);
    let letter_in = |list: &Span| Some(list.start + text.tidy[list.clone()].find(is_letter)?);
    let letter = [&parts.birth, &parts.survival].into_iter().flatten().find_map(letter_in);
    let rule = match letter.filter(|_| !is_solid) {
        Some(at) if named.is_some() && !is_hexagonal => {
            let kind = "isotropic letters on 4 neighbours";
            return Err(text.error(at..at + 1, RuleFault::Unsupported(kind)));
        }
        Some(_) => {
            let neighbourhood = named.unwrap_or(Neighbourhood::Square);
            let shapes =
                |list: &Option<Span>| text.shapes(list.clone().unwrap_or_default(), neighbourhood);
            let (taken, mask) =
                ([shapes(&parts.birth)?, shapes(&parts.survival)?], mask_of(neighbourhood));
            let lives = |square: usize| taken[square / MIDDLE % 2][square & mask];
            NonTotalisticRule::isotropic(neighbourhood, lives, text.states(&parts)?)
        }
        None => {
            let (survival, birth) = (counts(&parts.survival)?, counts(&parts.birth)?);
            LifeRule::new(neighbourhood, birth, survival, text.states(&parts)?).into()
        }
    };
    text.refuse_spaced_numbers()?;
    let has_long_list =
        [&parts.birth, &parts.survival].into_iter().flatten().any(|list| list.len() > 1);
    let ambiguity = if parts.wait.is_some() {
        Some(Ambiguity::WaitNotStates(rule.clone()))
    } else if !is_solid && rule.dimensions() == Dimensions::Three && has_long_list {
        Some(Ambiguity::DigitByDigit(rule.clone()))
    } else {
        None
    };
    Ok(Reading { ambiguity, ..Reading::plainly(rule) })
}

fn solid_neighbourhood(letters: &str) -> Option<Neighbourhood> {
    match letters {
        "m" | "moore" => Some(Neighbourhood::Cube),
        "n" | "v" | "vn" | "f" | "vonneumann" | "neumann" | "face" | "faces" => {
            Some(Neighbourhood::Faces)
        }
        "e" | "edge" | "edges" => Some(Neighbourhood::Edges),
        "c" | "corner" | "corners" => Some(Neighbourhood::Corners),
        "h" | "hexahedral" => Some(Neighbourhood::Hexahedral),
        _ => None,
    }
}

impl Text<'_> {
    fn refuse_a_name(&self) -> Result<(), RuleError> {
        let tidy = self.tidy.as_str();
        let letters = tidy.bytes().take_while(u8::is_ascii_alphabetic).count();
        let is_word = letters >= 2 && !tidy[..letters].chars().all(|c| "bsgvh".contains(c));
        let name = || RuleFault::UnknownName(self.original.trim().chars().take(40).collect());
        if is_word { Err(self.error(0..tidy.len(), name())) } else { Ok(()) }
    }

    /// Refuses a character that no rule has, first, so that the error points at it and not at what
    /// follows.
    fn refuse_strays(&self, body: Span) -> Result<(), RuleError> {
        let is_stray = |c: char| !c.is_ascii_alphanumeric() && !",-./_".contains(c);
        let stray = self.tidy[body.clone()].find(is_stray);
        stray.map_or(Ok(()), |at| Err(self.unexpected(body.start + at)))
    }

    /// Carter Bays' `abcd`: survive on a to b, and be born on c to d.
    fn bays(&self) -> Result<Reading, RuleError> {
        let range = |at: usize| self.range(at..at + 1, at + 1..at + 2, Neighbourhood::Cube);
        let (survival, birth) = (range(0)?, range(2)?);
        Ok(Reading::plainly(LifeRule::new(Neighbourhood::Cube, birth, survival, 2).into()))
    }

    /// The lists and states, and the neighbourhood if the text settles it.
    fn body_and_neighbourhood(&self, world: Option<Dimensions>) -> (Span, Option<Neighbourhood>) {
        let tidy = self.tidy.as_str();
        let start = if tidy.starts_with("3d") { 2 } else { 0 };
        if let Some((body, last)) = tidy.rsplit_once(SEPARATORS)
            && let Some(named) = solid_neighbourhood(last)
        {
            // Both of these have a 2D form too, which suits lists such as `B3/S23`.
            let is_flat = ["moore", "vonneumann", "neumann"].contains(&last)
                && body.starts_with(['b', 's'])
                && !body.contains([',', '-', '.'])
                && world != Some(Dimensions::Three);
            return (start..body.len(), Some(if is_flat { named.counterpart() } else { named }));
        }
        let is_dash =
            |at: usize| !tidy[at + 1..].starts_with(|c| is_shape_letter(c, tidy.ends_with('h')));
        let has_range = tidy.contains("..") || tidy.match_indices('-').any(|(at, _)| is_dash(at));
        let is_solid = start > 0 || has_range || tidy.contains(',') || tidy.ends_with(['m', 'f']);
        let end = tidy.len() - if tidy.ends_with("vn") && is_solid { 2 } else { 1 };
        match (&tidy[end..], is_solid) {
            (letters, true) => match solid_neighbourhood(letters) {
                Some(named) => (start..end, Some(named)),
                None => (start..tidy.len(), Some(Neighbourhood::Cube)),
            },
            ("v", false) => (0..end, Some(Neighbourhood::Cross)),
            ("h", false) => (0..end, Some(Neighbourhood::Hexagon)),
            _ => (0..tidy.len(), None),
        }
    }

    fn parts(&self, body: Span) -> Result<Parts, RuleError> {
        let mut parts = Parts::default();
        let mut unlettered = Vec::new();
        for field in self.split(body.clone(), &SEPARATORS) {
            if self.tidy[field.clone()].starts_with(['b', 's', 'c', 'g']) {
                self.take_lettered(field.clone(), field.start == body.start, &mut parts)?;
            } else {
                unlettered.push(field);
            }
        }
        if parts.birth.is_none() && parts.survival.is_none() && unlettered.len() < 2 {
            let stray =
                self.tidy[body.clone()].find(|c: char| !c.is_ascii_digit() && !",-./".contains(c));
            return Err(match stray {
                Some(at) => self.unexpected(body.start + at),
                None => self.error(body, RuleFault::OneList),
            });
        }
        for field in unlettered {
            let slots = [&mut parts.survival, &mut parts.birth, &mut parts.states];
            match slots.into_iter().find(|slot| slot.is_none()) {
                Some(vacant) => *vacant = Some(field),
                None => return Err(self.error(field, RuleFault::ExtraField)),
            }
        }
        Ok(parts)
    }

    /// Takes in a field such as `b3`, `c4` or `b1s1357g100`.
    fn take_lettered(
        &self,
        field: Span,
        is_first: bool,
        parts: &mut Parts,
    ) -> Result<(), RuleError> {
        let mut at = field.start;
        while at < field.end {
            let rest = &self.tidy[at + 1..field.end];
            let value =
                at + 1..rest.find(['b', 's', 'g']).map_or(field.end, |length| at + 1 + length);
            let (slot, name) = match self.tidy.as_bytes()[at] {
                b'b' => (&mut parts.birth, "birth"),
                b's' => (&mut parts.survival, "survival"),
                b'c' if is_first => return Err(self.unexpected(at)),
                b'g' if at > field.start => (&mut parts.wait, "G"),
                _ => (&mut parts.states, "the number of states"),
            };
            if slot.replace(value.clone()).is_some() {
                return Err(self.error(at..value.end, RuleFault::Repeated(name)));
            }
            at = value.end;
        }
        Ok(())
    }

    pub(super) fn count(&self, span: Span, neighbourhood: Neighbourhood) -> Result<u8, RuleError> {
        let most = neighbourhood.size();
        match self.number(span.clone())? {
            count if count <= most.into() => Ok(count as u8),
            _ => Err(self
                .error(span.clone(), RuleFault::CountTooHigh { count: self.quote(&span), most })),
        }
    }

    fn range(
        &self,
        low: Span,
        high: Span,
        neighbourhood: Neighbourhood,
    ) -> Result<Counts, RuleError> {
        let whole = low.start..high.end;
        match (self.count(low, neighbourhood)?, self.count(high, neighbourhood)?) {
            (low, high) if low > high => Err(self.error(whole, RuleFault::Backwards(low, high))),
            (low, high) => Ok((low..=high).collect()),
        }
    }

    /// A list such as `23`, with one count for each digit.
    fn digits(&self, list: Span, neighbourhood: Neighbourhood) -> Result<Counts, RuleError> {
        list.map(|at| self.count(at..at + 1, neighbourhood)).collect()
    }

    /// A list such as `5-7,12` or `0..6`.
    fn whole_numbers(&self, list: Span, neighbourhood: Neighbourhood) -> Result<Counts, RuleError> {
        let mut counts = Counts::default();
        for item in self.split(list.clone(), &[',']).filter(|_| !list.is_empty()) {
            let (low, high) = self.ends(item);
            let range = self.range(low, high, neighbourhood)?;
            counts = counts.iter().chain(range.iter()).collect();
        }
        Ok(counts)
    }

    fn states(&self, parts: &Parts) -> Result<u16, RuleError> {
        match (&parts.states, &parts.wait) {
            (None, None) => Ok(2),
            (Some(states), None) => self.states_in(states, 0, RuleFault::States),
            (None, Some(wait)) => self.states_in(wait, 1, RuleFault::Wait),
            (Some(states), Some(_)) => {
                Err(self.error(states.clone(), RuleFault::Repeated("the number of states")))
            }
        }
    }

    /// The number in `span` and `added`, if a rule can have that many states.
    pub(super) fn states_in(
        &self,
        span: &Span,
        added: u32,
        fault: fn(String) -> RuleFault,
    ) -> Result<u16, RuleError> {
        match u16::try_from(self.number(span.clone())?.saturating_add(added)) {
            Ok(states @ 2..=LifeRule::MAX_STATES) => Ok(states),
            _ => Err(self.error(span.clone(), fault(self.quote(span)))),
        }
    }
}
