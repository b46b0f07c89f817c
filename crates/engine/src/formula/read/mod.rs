//! Reads the text of a formula into its graph, a line at a time.

mod call;
mod expression;
mod highlight;
mod token;

use std::{collections::BTreeMap, ops::Range};

pub use self::highlight::{Highlight, highlights};
use self::token::{Kind, Line, Token};
use super::{
    Channel, ChannelKind, FormulaError, FormulaFault, Slider,
    bounds::Bounds,
    error::Limit,
    graph::{Graph, Id, Op},
    rule::Formula,
};
use crate::Dimensions;

/// The words that begin a line.
const KEYWORDS: [&str; 7] = ["state", "field", "slider", "let", "start", "next", "show"];
const OPERATORS: [&str; 4] = ["and", "or", "not", "own"];
const BUILT_IN: [&str; 7] = ["x", "y", "z", "width", "height", "depth", "t"];

type Reading<T> = Result<T, FormulaError>;

struct Reader<'a> {
    formula: Formula,
    names: BTreeMap<&'a str, Id>,
    /// Those that any line declares.
    all_names: Vec<&'a str>,
    randoms: u32,
    nesting: usize,
    is_gathering: bool,
    is_weighing: bool,
}

pub(super) fn read(text: &str, dimensions: Dimensions) -> Reading<Formula> {
    let longest = text.floor_char_boundary(Limit::LENGTH.0);
    Limit::LENGTH.check(text.len()).map_err(|fault| fault.at(longest..text.len()))?;
    let is_result = |line: &Line| matches!(line.tokens[0].text, "start" | "next" | "show");
    let (results, declarations): (Vec<_>, Vec<_>) =
        token::lines(text)?.into_iter().partition(is_result);
    let (channels, sliders, lets, starts, nexts, shown) = Default::default();
    let (text, graph) = (text.to_owned(), Graph::new(dimensions));
    let mut reader = Reader {
        formula: Formula { text, graph, channels, sliders, lets, starts, nexts, shown },
        names: BTreeMap::new(),
        all_names: declarations.iter().filter_map(|line| Some(line.tokens.get(1)?.text)).collect(),
        randoms: 0,
        nesting: 0,
        is_gathering: false,
        is_weighing: false,
    };
    declarations.into_iter().try_for_each(|line| reader.line(line))?;
    let first = *reader.formula.nexts.first().ok_or(FormulaFault::NoChannel.at(0..0))?;
    let mut given = Vec::new();
    for line in results {
        let words = &line.tokens
            [..if line.tokens[0].text == "show" { 1 } else { line.tokens.len().min(2) }];
        let heading = words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
        if given.contains(&heading) {
            return Err(FormulaFault::Repeated(format!("`{heading}`")).at(words[0].span.clone()));
        }
        given.push(heading);
        reader.line(line)?;
    }
    if reader.formula.shown.is_empty() {
        reader.formula.shown.push(first);
    }
    Ok(reader.formula)
}

impl<'a> Reader<'a> {
    fn add(&mut self, op: Op, span: Range<usize>) -> Reading<Id> {
        self.formula.graph.add(op).map_err(|fault| fault.at(span))
    }

    fn number(&mut self, value: f64, span: Range<usize>) -> Reading<Id> {
        self.formula.graph.number(value).map_err(|fault| fault.at(span))
    }

    fn line(&mut self, mut line: Line<'a>) -> Reading<()> {
        let line = &mut line;
        let keyword =
            line.take(Kind::Word, "`state`, `field`, `slider`, `let`, `start`, `next` or `show`")?;
        match keyword.text {
            "state" | "field" | "slider" | "let" => self.declaration(keyword.text, line)?,
            "start" | "next" => {
                let name = line.take(Kind::Word, "the name of a channel")?;
                let channel =
                    self.formula.channel_named(name.text).map_err(|it| it.at(name.span))?;
                line.require("=", "`=`")?;
                let value = self.expression(line)?;
                let Formula { starts, nexts, .. } = &mut self.formula;
                (if keyword.text == "start" { starts } else { nexts })[channel] = value;
            }
            "show" => {
                self.formula.shown = self.list(line)?.into_iter().map(|(id, _)| id).collect();
                if ![1, 3].contains(&self.formula.shown.len()) {
                    let cause = "`show` takes one value, or three for red, green and blue";
                    return Err(FormulaFault::Disallowed(cause).at(keyword.span));
                }
            }
            _ if line.takes("=") => {
                let cause =
                    "begin this line with `let` to name a value, or with `next` to set a channel";
                return Err(FormulaFault::Disallowed(cause).at(keyword.span));
            }
            word => {
                return Err(FormulaFault::unknown("kind of line", word, KEYWORDS).at(keyword.span));
            }
        }
        match line.peek() {
            Some(Token { text: ")", span, .. }) => {
                Err(FormulaFault::Disallowed("this bracket was never opened").at(span.clone()))
            }
            Some(_) => Err(line.lacks("an operator, or the end of the line,")),
            None => Ok(()),
        }
    }

    fn declaration(&mut self, keyword: &str, line: &mut Line<'a>) -> Reading<()> {
        let Token { text: name, span, .. } = line.take(Kind::Word, "a name")?;
        if self.names.contains_key(name) || OPERATORS.contains(&name) || BUILT_IN.contains(&name) {
            return Err(FormulaFault::Taken(name.chars().take(40).collect()).at(span));
        }
        let declared = match keyword {
            "state" => {
                line.require("of", "`of` and the number of states")?;
                let (states, at) = line.signed()?;
                let states = Some(states as u16).filter(|&whole| f64::from(whole) == states);
                let cause = FormulaFault::Disallowed("a channel has 2 to 256 states");
                let states =
                    states.filter(|states| (2..=256).contains(states)).ok_or(cause.at(at))?;
                self.channel(name, ChannelKind::State(states))
            }
            "field" => {
                let rest = if line.takes("=") { line.signed()?.0 } else { 0.0 };
                self.channel(name, ChannelKind::Field(ChannelKind::Field(0.0).store(rest as f32)))
            }
            "slider" => self.slider(slider(name, line)?),
            _ => {
                line.require("=", "`=`")?;
                let value = self.expression(line)?;
                self.formula.lets.push((name.to_owned(), value));
                Ok(value)
            }
        };
        self.names.insert(name, declared.map_err(|fault| fault.at(span))?);
        Ok(())
    }

    fn channel(&mut self, name: &str, kind: ChannelKind) -> Result<Id, FormulaFault> {
        let Formula { graph, channels, starts, nexts, .. } = &mut self.formula;
        Limit::CHANNELS.check(channels.len() + 1)?;
        let bounds = match kind {
            ChannelKind::State(states) => Bounds::whole(0.0, (states - 1).into()),
            ChannelKind::Field(_) => Bounds::between(f32::MIN, f32::MAX),
        };
        let id = graph.declare(Op::Channel(channels.len()), None, bounds)?;
        channels.push(Channel { name: name.to_owned(), kind });
        starts.push(id);
        nexts.push(id);
        Ok(id)
    }

    fn slider(&mut self, slider: Slider) -> Result<Id, FormulaFault> {
        let Formula { graph, sliders, .. } = &mut self.formula;
        Limit::SLIDERS.check(sliders.len() + 1)?;
        // One that only passes through whole numbers must not change the kind of picture there.
        let is_whole = slider.step.is_some_and(|step| step.fract() == 0.0);
        let bounds = Bounds::of_constant(slider.value as f32, is_whole);
        let id = graph.declare(Op::Slider(sliders.len()), Some(slider.value), bounds)?;
        sliders.push(slider);
        Ok(id)
    }
}

/// The rest of a line that has begun with `slider` and `name`.
fn slider(name: &str, line: &mut Line) -> Reading<Slider> {
    line.require("=", "`=` and a number")?;
    let (value, span) = line.signed()?;
    line.require("in", "`in` and a range, such as `in 0..1`,")?;
    let (low, first) = line.signed()?;
    line.require("..", "`..`")?;
    let (high, last) = line.signed()?;
    if low >= high {
        let cause = "a slider's range goes from its lower end to its higher";
        return Err(FormulaFault::Disallowed(cause).at(first.start..last.end));
    }
    let step = line.takes("step").then(|| line.signed()).transpose()?;
    if let Some((_, at)) = step.clone().filter(|(step, _)| *step <= 0.0) {
        return Err(FormulaFault::Disallowed("a step must be above 0").at(at));
    }
    let step = step.map(|(step, _)| step);
    let slider = Slider { name: name.to_owned(), value, low, high, step, span };
    slider.check(value).map_err(|fault| fault.at(slider.span.clone()))?;
    Ok(slider)
}
