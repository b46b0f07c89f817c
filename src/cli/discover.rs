//! `cellarium discover`.

use std::path::{Path, PathBuf};

use cellarium_engine::{Collection, Dimensions, Discovery, MemoryLimit, Rule, Scope};
use cellarium_formats::{Overrides, Pattern};
use cellarium_session::{Limits, Problem, Source, pattern_of, strain_of, variant_of};
use clap::{Args, builder::RangedU64ValueParser};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{print_line, progress, tell};
use crate::{
    platform::{self, HOST, disk},
    presets, search,
};

/// For more finds than this, more candidates than usual are tried.
const USUAL_FINDS: u64 = 15;

const EXAMPLES: &str = "\
Examples:
  cellarium discover --dims 3 --count 10 --seed 7 -o finds
  cellarium discover --near HighLife -o kin";

/// Search for rules worth seeing, and write them as patterns
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Discover {
    /// 2 or 3 [default: 3, or that of the rule given to --near]
    #[arg(long, value_parser = clap::value_parser!(u8).range(2..=3))]
    dims: Option<u8>,
    /// Try only rules a few switches from this one. Given the file or preset of a formula, move its sliders
    #[arg(long, value_name = "RULE")]
    near: Option<String>,
    /// How many to write, at most 100
    #[arg(long, default_value_t = 10, value_parser = RangedU64ValueParser::<usize>::new().range(1..=100))]
    count: usize,
    /// The same seed and count give the same finds [default: a new one]
    #[arg(long)]
    seed: Option<u64>,
    /// The folder to write them in, which is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Discover {
    /// The pattern that `--near` names, if that is a file or a preset with a formula.
    fn parent(&self) -> Result<Option<Pattern>, Problem> {
        let source = match self.near.as_deref().map(|name| (Path::new(name), presets::find(name))) {
            Some((path, _)) if disk::exists(path) && !disk::is_folder(path) => {
                Source::File(path.into())
            }
            Some((_, Some(preset))) if preset.pattern.rule.as_formula().is_some() => {
                Source::Preset(preset)
            }
            _ => return Ok(None),
        };
        let limits = Limits { memory: MemoryLimit::DEFAULT, device: None };
        Ok(Some(source.open(HOST, &Overrides::default(), limits)?.pattern.recipe()))
    }

    fn scope(&self) -> Result<Scope, Problem> {
        let dimensions =
            self.dims.map(|dims| if dims == 2 { Dimensions::Two } else { Dimensions::Three });
        let Some(text) = &self.near else {
            return Ok(Scope::Anywhere(dimensions.unwrap_or(Dimensions::Three)));
        };
        let read = Rule::read(text, dimensions)
            .map_err(|error| Problem::new(&error).about("--near").pointing_at(text, error.span));
        let rule = read?.rule;
        if !Discovery::supports(&rule) {
            return Err(Problem::new(
                "only life-like rules, and the files or presets of formulas, can be searched",
            )
            .about("--near"));
        }
        let own = rule.dimensions();
        match dimensions.filter(|&asked| asked != own) {
            Some(asked) => {
                Err(Problem::new(format!("{rule} is {own}, and --dims asks for {asked}")))
            }
            None => Ok(Scope::Near(rule, None)),
        }
    }

    pub(super) fn execute(self) -> Result<(), Problem> {
        let seed = self.seed.unwrap_or_else(cellarium_session::fresh_seed);
        let parent = self.parent()?;
        let lack =
            || Problem::new("this pattern has no formula with sliders to move").about("--near");
        let scope = match &parent {
            Some(parent) => Scope::Sliders(strain_of(parent).ok_or_else(lack)?.into()),
            None => self.scope()?,
        };
        let discovery = Discovery::new(seed, scope);
        disk::make_folder(&self.output)?;
        disk::check_writable(&self.output.join("find.ron"))?;
        let candidates =
            discovery.candidates() * (self.count as u64).max(USUAL_FINDS) / USUAL_FINDS;
        let (bar, mut collection) = (ProgressBar::new(candidates), Collection::default());
        let specimens: Vec<_> = (0..candidates)
            .into_par_iter()
            .inspect(|_| bar.inc(1))
            .filter_map(|number| platform::run(discovery.try_candidate(number)))
            .collect();
        bar.finish_and_clear();
        specimens.into_iter().for_each(|specimen| collection.add(specimen));
        let best = collection.best(self.count);
        let save = |(rank, specimen)| {
            let pattern = parent
                .as_ref()
                .map_or_else(|| pattern_of(specimen), |parent| variant_of(parent, specimen));
            let name = format!("{rank:02}-{}", search::file_stem(&pattern));
            let path = disk::add_pattern(&self.output, &name, &pattern)?;
            print_line(path.display())
        };
        // They are few and small, so an interrupt waits for them.
        progress::watch(async |_| (1..).zip(&best).try_for_each(save))?;
        if best.is_empty() {
            return Err(Problem::new(format!(
                "none of {candidates} rules was worth seeing; try another --seed or --near"
            )));
        }
        tell(&format!("Kept {} of {candidates} rules, from seed {seed}.", best.len()));
        Ok(())
    }
}
