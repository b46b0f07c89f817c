//! `cellarium presets`.

use cellarium_engine::{Boundary, MemoryLimit};
use cellarium_formats::NamedLook;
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
    /// List the looks that `--look` takes, in place of the patterns
    #[arg(long)]
    looks: bool,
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
        if self.looks {
            return print_line(looks(self.json)?);
        }
        let entry = |preset: &'static cellarium_session::Preset| {
            let size = match preset.pattern.boundary {
                Boundary::Open | Boundary::Corridor(_) => {
                    sides(&preset.pattern.universe(MemoryLimit::DEFAULT)?)
                }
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

fn looks(as_json: bool) -> serde_json::Result<String> {
    let looks = NamedLook::all().iter();
    if as_json {
        let entry = |look: &NamedLook| serde_json::json!({ "id": look.id, "name": look.name, "description": look.description });
        return serde_json::to_string_pretty(&looks.map(entry).collect::<Vec<_>>());
    }
    let row = |NamedLook { id, description, .. }: &NamedLook| format!("{id:<8} {description}");
    Ok(looks.map(row).collect::<Vec<_>>().join("\n"))
}
