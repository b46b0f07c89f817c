//! Bert Chan's lists of Lenia creatures, in JSON.

pub(crate) mod habitat;
mod kernels;

use cellarium_engine::{Core, Dimensions, Field, FormulaRule, Growth, MemoryLimit, Rule};
use serde_json::Value;

use crate::{
    Fault, Notice, Pattern, PatternError,
    import::json,
    part::{Measure, rle, size_near},
};

/// The state that stands for a value of 1.
const FULL: u16 = 255;

/// The creatures of one file, in its order.
#[derive(Clone, Debug, PartialEq)]
pub struct CreatureList(Vec<Creature>);

/// One entry of a list. It may be one that can't be run.
#[derive(Clone, Debug, PartialEq)]
pub struct Creature {
    number: usize,
    code: String,
    name: String,
    /// The headings that it stands under.
    lineage: String,
    entry: Value,
}

/// The text under `key`, as much of it as suits a label.
fn label(entry: &Value, key: &str) -> String {
    entry[key].as_str().unwrap_or_default().chars().filter(|c| !c.is_control()).take(200).collect()
}

/// Adds `cells` to the `codes` of the channels, each of which ends in a `!`. They may be saved in rows or in layers.
fn gather(cells: &Value, codes: &mut Vec<String>) -> Result<(), Fault> {
    match (cells, codes.last_mut()) {
        (Value::String(piece), Some(code)) if !code.trim_end().ends_with('!') => {
            code.push_str(piece)
        }
        (Value::String(piece), _) => codes.push(piece.clone()),
        (Value::Array(pieces), _) => pieces.iter().try_for_each(|piece| gather(piece, codes))?,
        _ => return Err(Fault::Line("its `cells` are missing, or are not text")),
    }
    Ok(())
}

/// The values that `codes` give, each in the box around them all. `rule` is that of one kernel.
fn channels_of(codes: &[String], rule: &Rule, limit: MemoryLimit) -> Result<Vec<Field>, Fault> {
    let golly: Vec<_> =
        codes.iter().map(|code| code.replace('o', "yO").replace('%', "/")).collect();
    let mut measure = Measure::default();
    golly.iter().try_for_each(|code| rle::read(code, &mut |run| measure.add(run)))?;
    let live = measure.live.ok_or(Fault::Line("it has no cells"))?;
    if measure.highest_state > FULL {
        return Err(Fault::State { state: measure.highest_state, last: FULL });
    }
    let size = size_near(live.extent, rule.dimensions());
    MemoryLimit::from_bytes(limit.bytes() / codes.len() as u64).admit(size, rule)?;
    let channel = |code: &String| {
        let mut cells = Field::empty(size);
        rle::read(code, &mut |run| {
            let value = f32::from(run.state) / f32::from(FULL);
            run.moved(-live.corner).live_cells().for_each(|cell| *cells.get_mut(cell) = value);
        })?;
        Ok(cells)
    };
    golly.iter().map(channel).collect()
}

impl CreatureList {
    pub(crate) fn read(text: &str) -> Result<Self, PatternError> {
        let entries = json::values(text)?.into_iter().flat_map(|value| match value {
            Value::Array(entries) => entries,
            entry => vec![entry],
        });
        let (mut creatures, mut headings) = (Vec::new(), Vec::new());
        for entry in entries {
            let (code, name) = (label(&entry, "code"), label(&entry, "name"));
            if entry.get("params").is_some() {
                let lineage = headings.join(". ");
                creatures.push(Creature {
                    number: creatures.len() + 1,
                    code,
                    name,
                    lineage,
                    entry,
                });
            } else if let Some(depth @ 1..=8) =
                code.strip_prefix('>').and_then(|depth| depth.parse::<usize>().ok())
            {
                headings.truncate(depth - 1);
                let mut letters = name.chars();
                let initial = letters.next().into_iter().flat_map(char::to_uppercase);
                headings.push(initial.chain(letters).collect::<String>());
            }
        }
        match creatures.is_empty() {
            true => Err(Fault::Line(
                "this JSON lists no Lenia creatures, which are entries with `params` and `cells`",
            )
            .into()),
            false => Ok(Self(creatures)),
        }
    }

    /// Every creature. There is at least one.
    pub fn all(&self) -> &[Creature] {
        &self.0
    }

    /// The creature with `choice` as its code, its name or its number. Of several, it is the first, with a notice.
    pub fn pick(&self, choice: &str, notices: &mut Vec<Notice>) -> Result<&Creature, PatternError> {
        let choice = choice.trim();
        let tests: [&dyn Fn(&Creature) -> bool; 4] = [
            &|creature| creature.code == choice,
            &|creature| choice.trim_start_matches('#').parse() == Ok(creature.number),
            &|creature| creature.name.eq_ignore_ascii_case(choice),
            &|creature| creature.code.eq_ignore_ascii_case(choice),
        ];
        let mut matches = tests.into_iter().map(|is_meant| {
            self.0.iter().filter(|creature| is_meant(creature)).collect::<Vec<_>>()
        });
        let found = matches.find(|found| !found.is_empty()).ok_or_else(|| {
            let likeness = |text: &&String| {
                (1e4 * strsim::jaro_winkler(&text.to_lowercase(), &choice.to_lowercase())) as u32
            };
            let labels = self.0.iter().flat_map(|creature| [&creature.code, &creature.name]);
            Fault::UnknownCreature {
                choice: choice.chars().take(60).collect(),
                nearest: labels.max_by_key(likeness).cloned().unwrap_or_default(),
                count: self.0.len(),
            }
        })?;
        notices.extend((found.len() > 1).then(|| {
            Notice::Namesakes(found.iter().map(|creature| creature.number).take(20).collect())
        }));
        Ok(found[0])
    }
}

impl Creature {
    /// One that is in no list.
    pub(crate) fn alone(entry: Value) -> Self {
        let (code, name) = (label(&entry, "code"), label(&entry, "name"));
        Self { number: 1, code, name, lineage: String::new(), entry }
    }

    /// Its place among the creatures of its list, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its short code, which others may share.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Its name, or else its code.
    pub fn name(&self) -> &str {
        if self.name.is_empty() { &self.code } else { &self.name }
    }

    /// The headings that it stands under, such as its order and its family.
    pub fn lineage(&self) -> &str {
        &self.lineage
    }

    /// It alone, on a torus with room to swim. One past `limit` is refused before it is allocated.
    pub fn pattern(&self, limit: MemoryLimit) -> Result<Pattern, PatternError> {
        self.try_pattern(limit).map_err(|cause| {
            let name = format!("{} (number {})", self.name(), self.number);
            Fault::Creature { name, cause: cause.to_string() }.into()
        })
    }

    fn try_pattern(&self, limit: MemoryLimit) -> Result<Pattern, Fault> {
        let kernels = match &self.entry["params"] {
            Value::Array(kernels) => &kernels[..],
            only => std::slice::from_ref(only),
        };
        let texts =
            kernels.iter().map(|kernel| self.rule_text(kernel)).collect::<Result<Vec<_>, _>>()?;
        let mut codes = Vec::new();
        gather(&self.entry["cells"], &mut codes)?;
        let has = |marks: &[char]| codes.iter().any(|code| code.contains(marks));
        if has(&['#', '@']) {
            return Err(Fault::Line("it has more than three dimensions"));
        }
        // It would pass for Golly's mark of a new layer.
        if has(&['/']) {
            return Err(Fault::Line("its `cells` have a `/`, and layers are parted by `%`"));
        }
        let dimensions = if has(&['%']) { Dimensions::Three } else { Dimensions::Two };
        FormulaRule::check_lenia(texts.len(), codes.len())?;
        let read = |text: &String| Ok(Rule::read(text, Some(dimensions))?.rule);
        let rules = texts.iter().map(read).collect::<Result<Vec<_>, Fault>>()?;
        let first = rules.first().ok_or(Fault::Line("its `params` hold no settings"))?;
        let mut pattern = match &channels_of(&codes, first, limit)?[..] {
            [only] if rules.len() == 1 => habitat::around(only, first.clone(), limit)?,
            channels => {
                let kernels = kernels
                    .iter()
                    .zip(&rules)
                    .map(|(settings, rule)| kernels::kernel(settings, rule));
                kernels::around(channels, &kernels.collect::<Result<Vec<_>, _>>()?, limit)?
            }
        };
        pattern.name = self.name().to_owned();
        let facts = [&self.code, &self.lineage].into_iter().filter(|text| !text.is_empty());
        pattern.description = facts.map(|text| format!("{text}.")).collect::<Vec<_>>().join(" ");
        Ok(pattern)
    }

    /// The rule of one `kernel` alone.
    fn rule_text(&self, kernel: &Value) -> Result<String, Fault> {
        let own = kernel.as_object().ok_or(Fault::Line("its `params` hold no settings"))?;
        // What all the kernels share may be written once, apart from them.
        let mut settings = self.entry["settings"].as_object().cloned().unwrap_or_default();
        settings.extend(own.clone());
        if settings.contains_key("rings") {
            return Err(Fault::Line(
                "its kernel is made of free `rings`, and only those with peaks in `b` are supported",
            ));
        }
        let mut text = "lenia".to_owned();
        for key in ["R", "T", "m", "s", "b"] {
            let Some(mut value) = settings.get(key).cloned() else { continue };
            // `r` is the share of the radius that this kernel takes.
            if let ("R", Some(radius), Some(share)) =
                (key, value.as_f64(), settings.get("r").and_then(Value::as_f64))
            {
                value = ((1e9 * radius * share).round() / 1e9).into();
            }
            text += &format!(" {key}={}", value.to_string().replace(['"', '[', ']'], ""));
        }
        let cores = Core::NAMED.map(|(_, name)| name);
        let growths = Growth::NAMED.map(|(_, name)| name);
        for (key, number, names) in [("kernel", "kn", &cores[..]), ("growth", "gn", &growths)] {
            let number = settings.get(number).map_or(Some(1.0), Value::as_f64);
            let (_, name) = (1_u8..)
                .zip(names)
                .find(|&(place, _)| number == Some(place.into()))
                .ok_or(Fault::Line("`kn` must be 1 to 4, and `gn` 1 to 3"))?;
            text += &format!(" {key}={name}");
        }
        Ok(text)
    }
}
