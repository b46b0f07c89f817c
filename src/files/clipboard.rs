//! Copies cells as RLE, and pastes patterns and rules.

use std::sync::Arc;

use cellarium_engine::{Area, Family, MemoryLimit, OpenCells, OpenWorld, Rule, TableRule};
use cellarium_formats::{Export, Link, Pattern, PatternFile};
use cellarium_session::{
    Edit, Limits, Problem, RuleChange, Scene, Source,
    tools::{Piece, PieceCells, ToolAction},
    words,
};

use super::{FileReply, Files, jobs::Outcome};
use crate::platform;

/// Far more than any rule needs.
const LONGEST_RULE: usize = 400;
/// A tree that spreads over more cells than this is copied as a tree.
const LARGEST_AS_RLE: u128 = 1 << 26;

/// What becomes of a pattern that is pasted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pasting {
    /// It opens with its own rule and edges, unless it was just selected and copied here.
    AsItSuits,
    /// It follows the pointer, to be laid down among the cells.
    AsStamp,
}

/// The cells of `area`, or else the whole world: as RLE if they are life-like, and otherwise as RON.
fn write(
    scene: &Scene,
    area: Option<Area>,
    limits: Limits,
) -> Result<(Outcome, Option<String>), Problem> {
    let (mut pattern, mut world) = (scene.pattern(), scene.now.world.clone());
    let mut format = if scene.is_2d() { Export::Rle } else { Export::Rle3 };
    if let Some(area) = area {
        pattern = Pattern::new(world.rule().clone());
        match Piece::cut_from(&world, area)?.cells {
            PieceCells::States(cells) => {
                // Birth on 0 has no open space, so its selection is written under Life.
                let rule = if world.rule().has_birth_on_0() {
                    "Life".parse::<Rule>()?.with_states(world.rule().states())
                } else {
                    pattern.rule.restarted_at(world.generation())
                };
                world = OpenWorld::new(rule, OpenCells::Blocks(cells), limits.memory)?.into();
            }
            cells => {
                (pattern.size, pattern.cells) = (world.size(), Some(cells.to_parts()));
                world = pattern.universe(limits.memory)?;
            }
        }
    }
    if format.check_rule(world.rule()).is_err() {
        format = Export::Ron;
    }
    if world.is_tree() && world.volume() > LARGEST_AS_RLE {
        format = Export::Macrocell;
    }
    let mut lost = Vec::new();
    let text = format.write(&pattern, &world, &mut lost)?.into();
    let what = format!(
        "Copied {} as {}",
        words::cells(world.population()),
        format.extension().to_uppercase()
    );
    Ok((Outcome::Copied(text), Some(words::with_notices(what, &lost))))
}

/// `text` as a rule, if it is one or was surely meant as one.
fn as_rule(text: &str) -> Option<&str> {
    let line = text.trim();
    let line = line
        .split_once('=')
        .filter(|(key, _)| key.trim().eq_ignore_ascii_case("rule"))
        .map_or(line, |(_, rule)| rule.trim());
    let starts_with = |name: &str| line.to_lowercase().starts_with(name);
    // Such as `WireWorld`. No pattern is one word with other small letters than these.
    let is_name = line.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        && line.contains(|c: char| c.is_ascii_lowercase() && !"box".contains(c));
    let is_meant = || {
        is_name
            || starts_with("lenia ")
            || starts_with("smoothlife ")
            || (line.contains('/') && !line.contains(['$', '!', '=', '(']))
    };
    (line.len() <= LONGEST_RULE
        && !line.contains('\n')
        && !PatternFile::decode(line.as_bytes(), MemoryLimit::DEFAULT)
            .is_ok_and(|file| file.is_one_line_format())
        && (is_meant() || Rule::read_with_grid(line, None).is_ok()))
    .then_some(line)
}

/// What pasting `rule` into `scene` does.
fn edit_for(rule: &str, scene: &Scene) -> Result<Edit, Problem> {
    let dimensions = scene.now.world.dimensions();
    // Only a life-like text can say which dimensions it is for.
    let reading = Rule::read_with_grid(rule, None)
        .ok()
        .filter(|reading| match reading.rule.family() {
            Family::LifeLike => true,
            Family::Continuous | Family::Elements | Family::Formula => false,
        })
        .map_or_else(|| Rule::read_with_grid(rule, Some(dimensions)), Ok);
    if reading.is_err() && TableRule::is_name(rule) {
        return Ok(Edit::Rule(RuleChange::Find(rule.to_owned())));
    }
    let reading = reading.map_err(|error| Problem::new(error).about("the pasted rule"))?;
    Ok(match reading.grid {
        // Loading it also tells of any doubt.
        _ if reading.rule.dimensions() != dimensions || reading.ambiguity.is_some() => {
            Edit::LoadRule(rule.to_owned())
        }
        Some(grid) => Edit::RuleOnGrid(reading.rule, grid),
        None => Edit::Rule(RuleChange::Replace(reading.rule)),
    })
}

impl Files<'_> {
    pub(super) fn copy(&mut self, area: Option<Area>) {
        let (scene, limits) = (self.simulation.scene().clone(), self.simulation.limits());
        self.jobs.copying = Some(platform::start(async move |_| {
            scene.fetch().await;
            write(&scene, area, limits)
        }));
        self.jobs.copied_selection = area.map(|_| Arc::default());
    }

    pub(super) fn paste_clipboard(&mut self, pasting: Pasting) {
        // While a copy is being written, the clipboard still has what came before it.
        let text = match self.jobs.copying {
            Some(_) => Some(String::new()),
            None => self.clipboard.text(pasting == Pasting::AsStamp),
        };
        text.into_iter().for_each(|text| self.paste(text.into(), pasting));
    }

    pub(super) fn paste(&mut self, text: Arc<str>, pasting: Pasting) {
        let (scene, is_blank) = (self.simulation.scene(), text.trim().is_empty());
        let is_own = is_blank || self.jobs.copied_selection.as_ref() == Some(&text);
        let is_link = Link::is_meant_by(&text);
        if is_link && pasting == Pasting::AsItSuits {
            return self.follow_link(&text);
        }
        match as_rule(&text).filter(|_| !is_link).map(|rule| edit_for(rule, scene)) {
            // The tools keep the selection's blank margins, which its text does not.
            _ if is_own && scene.is_canvas() => {
                self.replies.send(FileReply::Tool(ToolAction::Paste))
            }
            _ if is_blank => self
                .reports
                .send(Problem::new("the clipboard holds no text; copy a pattern's text or a rule")),
            Some(Ok(edit)) => self.commands.send(edit),
            Some(Err(problem)) => self.reports.send(problem),
            None if pasting == Pasting::AsStamp => self.pick_up(Source::Pasted(text)),
            None => self.commands.send(Edit::Load(Source::Pasted(text))),
        }
    }
}
