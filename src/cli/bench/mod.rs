//! `cellarium bench`.

mod frames;
mod gpu;
mod work;

use std::hint::black_box;

use cellarium_engine::{InstructionSet, MemoryLimit, Size};
use cellarium_session::Problem;
use clap::Args;
use indicatif::ProgressBar;
use serde::Serialize;

use self::work::{WORKS, Workload};
use super::{device::Device, print_line};
use crate::platform;

/// Far more than any cache holds.
const COPIED_BYTES: usize = 256 << 20;

/// Time the stepper on this machine
#[derive(Args)]
pub(super) struct Bench {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// What to time. The rows of auto are the processor's
    #[arg(long, value_enum, default_value_t)]
    device: Device,
    /// The most memory that a world may take. Pyroclastic at 2048x2048x2048 needs 9GiB
    #[arg(long, value_name = "AMOUNT", default_value_t = MemoryLimit::DEFAULT)]
    max_memory: MemoryLimit,
    /// The vector instructions to keep to, such as avx2 [default: the best here]
    #[arg(long, value_name = "SET", value_parser = instruction_set)]
    simd: Option<InstructionSet>,
    /// Only the rows whose id has this in it, such as life, 3d, 512, lenia or dam
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// How many times each row is timed
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    repeats: u64,
}

#[derive(Serialize)]
struct Results {
    machine: String,
    simd: String,
    /// The cells a second of a stepper that only copied one bit for each from memory to memory.
    copy_cells_per_second: f64,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    work: Workload,
    cells_per_second: f64,
    steps_per_second: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    plain_steps_per_second: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_hand_steps_per_second: Option<f64>,
}

fn instruction_set(name: &str) -> Result<InstructionSet, String> {
    let available = InstructionSet::available();
    let names: Vec<_> = available.iter().map(ToString::to_string).collect();
    let found = names.iter().position(|known| known.eq_ignore_ascii_case(name));
    let index = found.ok_or_else(|| format!("this machine has {}", names.join(", ")))?;
    Ok(available[index])
}

impl Bench {
    pub(super) fn execute(self) -> Result<(), Problem> {
        let instructions = self.simd.unwrap_or_default();
        let only = self.only.unwrap_or_default();
        let (all, all_scenes) = if self.device == Device::Gpu {
            (gpu::WORKS, frames::SCENES)
        } else {
            (WORKS, &[][..])
        };
        let scenes: Vec<_> = all_scenes.iter().filter(|scene| scene.id.contains(&only)).collect();
        let works: Vec<_> = all.iter().filter(|work| work.id.contains(&only)).collect();
        if works.is_empty() && scenes.is_empty() {
            let ids = all.iter().map(|work| work.id).chain(all_scenes.iter().map(|scene| scene.id));
            let ids = ids.collect::<Vec<_>>().join(", ");
            let cause = format!("no row has that in its id; they are {ids}");
            return Err(Problem::new(cause).about("--only"));
        }
        if self.device == Device::Gpu {
            if self.simd.is_some() {
                let cause = "it is for the processor, so it can't go with --device gpu";
                return Err(Problem::new(cause).about("--simd"));
            }
            let results = gpu::run(&works, &scenes, self.repeats, self.max_memory)?;
            return print_line(if self.json {
                serde_json::to_string(&results)?
            } else {
                results.table()
            });
        }
        let bar = ProgressBar::new((works.len() as u64).saturating_mul(self.repeats));
        works.iter().try_for_each(|work| work.check_on(instructions))?;
        // Taking turns spreads any drift in the machine's speed over every row.
        let mut rates = vec![(Vec::new(), Vec::new()); works.len()];
        for _ in 0..self.repeats {
            for (work, (rates, by_hand)) in works.iter().zip(&mut rates) {
                rates.push(work.cells_a_second(instructions, self.max_memory)?);
                by_hand.extend(work.steps_a_second_by_hand(instructions)?);
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        let rows = works.into_iter().zip(rates).map(|(&work, (rates, by_hand))| {
            let cells_per_second = median(rates);
            Ok(Row {
                work,
                plain_steps_per_second: work.plain_steps_a_second()?,
                by_hand_steps_per_second: (!by_hand.is_empty()).then(|| median(by_hand)),
                cells_per_second,
                steps_per_second: cells_per_second / work.size.parse::<Size>()?.volume() as f64,
            })
        });
        let results = Results {
            machine: machine(),
            simd: instructions.to_string(),
            copy_cells_per_second: copy_rate(),
            rows: rows.collect::<Result<_, Problem>>()?,
        };
        let text = if self.json { serde_json::to_string(&results)? } else { results.table() };
        print_line(text)
    }
}

impl Results {
    fn table(&self) -> String {
        let line = |id: &str, rule: &str, size: &str, threads: &str, rate: &str, steps: &str| {
            format!("\n{id:<14} {size:<15} {threads:>7} {rate:>9} {steps:>9}  {rule}")
        };
        let rows = self.rows.iter().map(|row| {
            let Workload { id, rule, size, threads, .. } = row.work;
            let rule = row.plain_steps_per_second.map_or(rule.to_owned(), |plain| {
                format!("{rule}, which the plain stepper does at {plain:.1} steps a second")
            });
            let rule = row.by_hand_steps_per_second.map_or(rule.clone(), |by_hand| {
                format!(
                    "{rule}, at {:.2} of the rate of a loop written for it",
                    row.steps_per_second / by_hand
                )
            });
            let rate = format!("{:.2}", row.cells_per_second / 1e9);
            let steps = format!("{:.1}", row.steps_per_second);
            line(id, &rule, size, &threads.to_string(), &rate, &steps)
        });
        let header = line("Id", "Rule", "Size", "Threads", "Gcell/s", "Steps/s");
        let copy = self.copy_cells_per_second / 1e9;
        let copy = format!("Copying memory, at one bit a cell: {copy:.1} billion cells a second");
        format!("{}, on {}\n{copy}\n{header}{}", self.machine, self.simd, rows.collect::<String>())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn copy_rate() -> f64 {
    let (from, mut to) = (vec![1_u8; COPIED_BYTES], vec![2_u8; COPIED_BYTES]);
    let rates = (0..5).map(|_| {
        let began = platform::now();
        black_box(&mut to).copy_from_slice(black_box(&from));
        8.0 * COPIED_BYTES as f64 / (platform::now() - began).as_secs_f64()
    });
    median(rates.collect())
}

fn machine() -> String {
    format!("{}, {} cores, {}", platform::processor_name(), platform::cores(), std::env::consts::OS)
}
