//! `cellarium presets`.

use cellarium_engine::{Boundary, MemoryLimit};
use cellarium_session::Problem;
use clap::Args;
use serde::Serialize;

use super::{print::sides, print_line};
use crate::presets;

/// List the built-in patterns
#[derive(Args)]
pub(super) struct Presets {
    /// Print them as a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry {
    id: &'static str,
    name: &'static str,
    category: &'static str,
    rule: String,
    size: Vec<i64>,
}

impl Presets {
    pub(super) fn execute(self) -> Result<(), Problem> {
        let entry = |preset: &'static cellarium_session::Preset| {
            let size = match preset.pattern.boundary {
                Boundary::Open => sides(&preset.pattern.universe(MemoryLimit::DEFAULT)?),
                _ => preset.pattern.world_size()?.sides().into_iter().map(i64::from).collect(),
            };
            let (name, rule) = (&preset.pattern.name, preset.pattern.rule.to_string());
            Ok::<_, Problem>(Entry { id: preset.id, name, category: preset.shelf, rule, size })
        };
        let entries = presets::all().iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        print_line(if self.json {
            serde_json::to_string_pretty(&entries)?
        } else {
            table(&entries)
        })
    }
}

fn table(entries: &[Entry]) -> String {
    let row = |Entry { id, name, rule, .. }: &Entry| format!("\n  {id:<21} {name:<21} {rule}");
    let list =
        |shelf: &[Entry]| shelf[0].category.to_owned() + &String::from_iter(shelf.iter().map(row));
    let shelves = entries.chunk_by(|a, b| a.category == b.category).map(list);
    shelves.collect::<Vec<_>>().join("\n\n")
}
