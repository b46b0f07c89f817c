//! The arguments that choose a world, which every command shares.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use cellarium_engine::{Boundary, MemoryLimit, Size};
use cellarium_formats::{CreatureList, Fault, Link, NamedLook, Overrides};
use cellarium_gpu::DeviceLimits;
use cellarium_session::{Entries, Limits, Opened, Problem, Source};
use clap::{Args, builder::RangedU64ValueParser};

use super::{device::Device, is_still_read, tell, tell_notices};
use crate::{
    files::FileRequest,
    links::Destination,
    platform::{self, HOST, disk},
    presets,
};

/// The heading of the options in `--help`.
const WORLD: &str = "World (each overrides the source)";

#[derive(Args)]
pub(super) struct WorldArgs {
    /// A pattern file in any format, `-` for standard input, a link, or a preset's id [default: pyroclastic]
    source: Option<PathBuf>,
    /// From a list of Lenia creatures, the one with this code, name or number. Without it they are listed.
    /// From a zip file, the pattern with this name or number
    #[arg(long, value_name = "WHICH")]
    pick: Option<String>,
    /// A rule or its name, such as 4/4/5/M, B3/S23 or HighLife. Alone, it gets a random start
    #[arg(long, help_heading = WORLD)]
    rule: Option<String>,
    /// A folder of Golly's .rule, .table and .tree files. It can be given more than once
    #[arg(long, value_name = "DIR", help_heading = WORLD)]
    rules: Vec<PathBuf>,
    /// Such as 64x64 or 64x64x64. The cells are centred in it
    #[arg(long, help_heading = WORLD)]
    size: Option<String>,
    /// torus, box, box-1, box-2 or loop; in 2D also mobius, klein, klein-x, cross, sphere or open.
    /// `run` also takes all
    #[arg(long, help_heading = WORLD)]
    boundary: Option<String>,
    /// Fill the world with noise of this density, from 0 to 1. In a continuous world it is blobs
    #[arg(long, value_name = "DENSITY", allow_negative_numbers = true, help_heading = WORLD)]
    random: Option<f64>,
    /// The seed of the random cells, and of a formula's random()
    #[arg(long, help_heading = WORLD)]
    seed: Option<u64>,
    /// Move a slider of a formula, as in feed=0.04. It can be given more than once
    #[arg(long, value_name = "NAME=VALUE", help_heading = WORLD)]
    set: Vec<String>,
    /// The materials, light and colours, such as embers or ice. `presets --looks` lists them
    #[arg(long, value_name = "ID", help_heading = WORLD)]
    look: Option<String>,
    /// Where to step. Open space, rule tables and elements always step on the processor [default: auto]
    #[arg(long, value_enum, help_heading = WORLD)]
    pub(super) device: Option<Device>,
    /// Threads to step on [default: one for each core]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024), help_heading = WORLD)]
    threads: Option<usize>,
    /// The most memory that the world may take
    #[arg(long, value_name = "AMOUNT", default_value_t = MemoryLimit::DEFAULT, help_heading = WORLD)]
    max_memory: MemoryLimit,
}

impl WorldArgs {
    /// Whether the boundary is `all`, which only `run` can honour. It is then left to the source.
    pub(super) fn take_all_boundaries(&mut self) -> bool {
        self.boundary.take_if(|name| name.eq_ignore_ascii_case("all")).is_some()
    }

    /// The source, if it is a folder or an exercise. The window opens as if there were none, and then goes there.
    pub(super) fn take_request(&mut self) -> Result<Option<FileRequest>, Problem> {
        let Some(name) = &self.source else { return Ok(None) };
        let request = match source_named(name) {
            Ok(Source::File(path)) if disk::is_folder(&path) => FileRequest::Open(path),
            Ok(Source::Link(text)) if let Destination::Lab(_) = Destination::of(&text)? => {
                FileRequest::FollowLink(text.to_string())
            }
            _ => return Ok(None),
        };
        self.source = None;
        Ok(Some(request))
    }

    pub(super) fn without_source(self) -> Self {
        Self { source: None, ..self }
    }

    /// The source's name, if it is no file.
    pub(super) fn missing_source(&self) -> Option<&str> {
        self.source.as_deref().filter(|path| !disk::exists(path))?.to_str()
    }

    pub(super) fn source(&self) -> Result<Source, Problem> {
        match (&self.source, &self.rule) {
            (Some(name), _) => source_named(name),
            (None, None) => {
                Ok(presets::find(presets::OPENING).map_or(Source::RuleAlone, Source::Preset))
            }
            (None, Some(_)) => Ok(Source::RuleAlone),
        }
    }

    /// These describe the world, as a file's fields do, so a wrong one is bad input and not bad usage.
    pub(super) fn overrides(&self) -> Result<Overrides, Problem> {
        let size = self.size.as_deref().map(str::parse::<Size>).transpose();
        let size = size.map_err(|error| Problem::new(error).about("--size"))?;
        let boundary = self.boundary.as_deref().map(str::parse::<Boundary>).transpose();
        let boundary = boundary.map_err(|error| Problem::new(error).about("--boundary"))?;
        if let Some(density) = self.random.filter(|density| !(0.0..=1.0).contains(density)) {
            let cause = format!("a density is from 0 to 1, such as 0.3, not {density}");
            return Err(Problem::new(cause).about("--random"));
        }
        if let Some(missing) = self.rules.iter().find(|folder| !disk::is_folder(folder)) {
            return Err(
                Problem::new(format!("there is no folder {}", missing.display())).about("--rules")
            );
        }
        platform::rules::look_first_in(&self.rules);
        let (rule, pick) = (self.rule.clone(), self.pick.clone());
        let look = self.look.as_deref().map(NamedLook::find).transpose();
        let look =
            look.map_err(|error| Problem::new(error).about("--look"))?.map(|named| &named.look);
        let setting = |text: &String| {
            let read = text.split_once('=').and_then(|(name, value)| {
                Some((name.trim().to_owned(), value.trim().parse().ok()?))
            });
            read.ok_or_else(|| {
                Problem::new(format!(
                    "write a slider's name and a number, as in feed=0.04, not `{text}`"
                ))
                .about("--set")
            })
        };
        let sliders = self.set.iter().map(setting).collect::<Result<_, _>>()?;
        Ok(Overrides {
            rule,
            table: None,
            size,
            boundary,
            random: self.random,
            seed: self.seed,
            sliders,
            pick,
            look,
        })
    }

    pub(super) fn limits(&self, device: Option<DeviceLimits>) -> Limits {
        Limits { memory: self.max_memory, device: device.map(DeviceLimits::worlds) }
    }

    pub(super) fn start_threads(&self) -> Result<(), Problem> {
        platform::set_stepping_threads(self.threads.unwrap_or(0))
    }

    /// Starts the stepping threads, builds the world and prints any notices.
    pub(super) fn open(
        &self,
        source: &Source,
        device: Option<DeviceLimits>,
    ) -> Result<Opened, Problem> {
        self.start_threads()?;
        let opened = source.open(HOST, &self.overrides()?, self.limits(device))?;
        let listing = opened.listing.as_ref().filter(|it| self.pick.is_none() && it.count() > 1);
        if let Some(listing) = listing
            && let Entries::Creatures(creatures) = &listing.entries
        {
            is_still_read(io::stdout().write_all(choices(creatures, self.max_memory).as_bytes()))?;
            return Err(Problem::new(Fault::Unpicked(listing.count())).about(&listing.label));
        }
        tell_notices(&opened.notices);
        if let Some(Entries::Zipped { names, .. }) = listing.map(|it| &it.entries) {
            (1..).zip(names).for_each(|(number, name)| {
                tell(&format!("  --pick {number:<3} {}", name.display()))
            });
        }
        Ok(opened)
    }
}

/// What an argument names: `-`, a file, a link, or else a preset.
fn source_named(name: &Path) -> Result<Source, Problem> {
    let (id, exists) = (name.to_string_lossy(), disk::exists(name));
    match presets::find(&id) {
        _ if id == "-" => Ok(Source::StandardInput),
        _ if !exists && Link::is_meant_by(&id) => Ok(Source::Link(id.into())),
        Some(preset) if !exists || disk::is_folder(name) => Ok(Source::Preset(preset)),
        None if !exists && name.extension().is_none() && name.components().count() == 1 => {
            let nearest = presets::nearest(&id).map_or(presets::OPENING, |preset| preset.id);
            Err(Problem::new(format!(
                "there is no file or preset `{id}`; did you mean `{nearest}`? `cellarium presets` lists them all"
            )))
        }
        _ => Ok(Source::File(name.to_owned())),
    }
}

/// A line for each creature of `list`, with its rule or else why it can't be run.
fn choices(list: &CreatureList, limit: MemoryLimit) -> String {
    let lines = list.all().iter().map(|creature| {
        let rule = creature
            .pattern(limit)
            .map_or_else(|error| error.to_string(), |pattern| pattern.rule.to_string());
        let (number, code, name) = (creature.number(), creature.code(), creature.name());
        format!("{number:>4}  {code:<10} {name:<42} {rule}\n")
    });
    lines.collect()
}
