//! `cellarium bench --device gpu`.

use std::time::Duration;

use cellarium_engine::{Accelerator, DeviceClass, MemoryLimit, Size, Universe};
use cellarium_gpu::{Baseline, GpuStepper, Graphics};
use cellarium_session::Problem;
use indicatif::ProgressBar;
use serde::Serialize;

use super::{
    frames::{self, Scene},
    median,
    work::{LENIA, TANGLED, Workload, work},
};
use crate::platform;

const PYROCLASTIC: &str = "4-7/6-8/10/M";
/// The least that one timing lasts.
const SPELL: Duration = Duration::from_millis(150);

/// The device does the same work whatever the cells, so each is timed for a spell, not for so many generations.
pub(super) const WORKS: &[Workload] = &[
    work("life", "B3/S23", "16384x16384", 0),
    work("256-any", TANGLED, "256x256x256", 0),
    work("512-any", TANGLED, "512x512x512", 0),
    work("1024-any", TANGLED, "1024x1024x1024", 0),
    work("2048-any", TANGLED, "2048x2048x2048", 0),
    work("256-pyroclastic", PYROCLASTIC, "256x256x256", 0),
    work("512-pyroclastic", PYROCLASTIC, "512x512x512", 0),
    work("1024-pyroclastic", PYROCLASTIC, "1024x1024x1024", 0),
    work("2048-pyroclastic", PYROCLASTIC, "2048x2048x2048", 0),
    work("lenia", LENIA, "2048x2048", 0),
    work("lenia-3d", LENIA, "256x256x256", 0),
];

#[derive(Serialize)]
pub(super) struct Results {
    machine: String,
    device: String,
    copy_bytes_per_second: f64,
    rows: Vec<Row>,
    frames: Vec<FrameRow>,
}

#[derive(Serialize)]
struct FrameRow {
    id: &'static str,
    #[serde(flatten)]
    outcome: Outcome<FrameRate>,
}

#[derive(Serialize)]
struct FrameRate {
    frames_per_second: f64,
}

#[derive(Serialize)]
struct Row {
    id: &'static str,
    rule: &'static str,
    size: &'static str,
    #[serde(flatten)]
    outcome: Outcome<Rates>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outcome<T> {
    Timed(T),
    Skipped { skipped: String },
}

impl<T> From<Result<T, Problem>> for Outcome<T> {
    fn from(timed: Result<T, Problem>) -> Self {
        timed.map_or_else(|problem| Self::Skipped { skipped: problem.to_string() }, Self::Timed)
    }
}

#[derive(Serialize)]
struct Rates {
    cells_per_second: f64,
    steps_per_second: f64,
    /// Those of a stepper that only copied the cells.
    copy_cells_per_second: f64,
    /// Those of a thread and a word for each cell, in a world that may be smaller.
    baseline_cells_per_second: f64,
    baseline_size: String,
}

struct Timer {
    graphics: Graphics,
    memory: MemoryLimit,
    repeats: u64,
    copy_rate: f64,
}

pub(super) fn run(
    works: &[&Workload],
    scenes: &[&Scene],
    repeats: u64,
    memory: MemoryLimit,
) -> Result<Results, Problem> {
    let graphics = platform::graphics()?;
    for work in works {
        let mut stepper = GpuStepper::new(graphics.clone())?;
        work.check(&graphics.name(), |world, steps| advance(&mut stepper, world, steps))?;
    }
    let copy_rate = platform::run(Baseline::copy_rate(&graphics))?;
    let timer = Timer { graphics, memory, repeats, copy_rate };
    let bar = ProgressBar::new((works.len() + scenes.len()) as u64);
    let row = |work: &&Workload| Row {
        id: work.id,
        rule: work.rule,
        size: work.size,
        outcome: timer.rates(work).into(),
    };
    let frame_row =
        |&&scene: &&Scene| FrameRow { id: scene.id, outcome: timer.frame_rate(scene).into() };
    let rows = works.iter().map(row).inspect(|_| bar.inc(1)).collect();
    let frames = scenes.iter().map(frame_row).inspect(|_| bar.inc(1)).collect();
    bar.finish_and_clear();
    let (machine, device) = (super::machine(), timer.graphics.name());
    Ok(Results { machine, device, copy_bytes_per_second: copy_rate, rows, frames })
}

fn advance(stepper: &mut GpuStepper, world: &mut Universe, mut left: u64) -> Result<(), Problem> {
    while left > 0 {
        left -= platform::run(stepper.advance(world, &mut None, left, false))?.0;
    }
    Ok(())
}

impl Timer {
    /// The median steps a second of `step`, which takes as many as it is told and waits for them.
    fn steps_a_second(
        &self,
        mut step: impl FnMut(u64) -> Result<(), Problem>,
    ) -> Result<f64, Problem> {
        let mut timed = |steps| {
            let began = platform::now();
            step(steps).map(|()| platform::now() - began)
        };
        // The first steps upload, compile and take memory.
        timed(2)?;
        let (mut steps, mut rates) = (1, Vec::new());
        while (rates.len() as u64) < self.repeats {
            match timed(steps)? {
                took if took < SPELL && rates.is_empty() => steps *= 2,
                took => rates.push(steps as f64 / took.as_secs_f64()),
            }
        }
        Ok(median(rates))
    }

    fn rates(&self, work: &Workload) -> Result<Rates, Problem> {
        let size = work.size.parse()?;
        let (mut world, mut stepper) =
            (work.start(size, self.memory)?, GpuStepper::new(self.graphics.clone())?);
        let steps_per_second =
            self.steps_a_second(|steps| advance(&mut stepper, &mut world, steps))?;
        let (volume, bytes) = (world.volume() as f64, world.bytes() as f64);
        drop((world, stepper));
        let (baseline_size, baseline_steps) = self.baseline(work, size)?;
        Ok(Rates {
            cells_per_second: steps_per_second * volume,
            steps_per_second,
            copy_cells_per_second: self.copy_rate / bytes * volume,
            baseline_cells_per_second: baseline_steps * baseline_size.volume() as f64,
            baseline_size: baseline_size.to_string(),
        })
    }

    fn frame_rate(&self, scene: Scene) -> Result<FrameRate, Problem> {
        let mut running = scene.start(&self.graphics, self.memory)?;
        let draw = |frames| (0..frames).try_for_each(|_| platform::run(running.frame()));
        Ok(FrameRate { frames_per_second: self.steps_a_second(draw)? })
    }

    /// The baseline's steps a second, with the sides halved until it would take no more than a moment.
    fn baseline(&self, work: &Workload, mut size: Size) -> Result<(Size, f64), Problem> {
        // Lenia's reads thousands of cells for each.
        let most = if work.rule == LENIA { 1 << 18 } else { 1 << 24 };
        // A card needs so many to be busy, and software does not.
        let most = if self.graphics.class() == DeviceClass::Software { most / 8 } else { most };
        while size.volume() > most {
            size = Size::clamped(size.extent() / 2, size.dimensions());
        }
        let baseline =
            platform::run(Baseline::of(&self.graphics, &work.start(size, self.memory)?))?;
        let mut baseline = baseline.ok_or(Problem::new("the baseline can't step it"))?;
        Ok((size, self.steps_a_second(|steps| Ok(platform::run(baseline.advance(steps))?))?))
    }
}

/// Software and a card are many powers of ten apart.
fn to_three_digits(figure: f64) -> String {
    format!("{figure:.*}", (2.0 - figure.log10().floor()).clamp(0.0, 7.0) as usize)
}

impl Results {
    pub(super) fn table(&self) -> String {
        let line = |id: &str, size: &str, rest: &str| format!("\n{id:<17} {size:<15} {rest}");
        let columns = |[rate, steps, copy, baseline, times]: [&str; 5]| {
            format!("{rate:>9} {steps:>9} {copy:>9} {baseline:>9} {times:>7}")
        };
        let rows = self.rows.iter().map(|Row { id, size, outcome, .. }| match outcome {
            Outcome::Skipped { skipped } => line(id, size, skipped),
            Outcome::Timed(rates) => {
                let (rate, baseline) = (rates.cells_per_second, rates.baseline_cells_per_second);
                let of_copy = 100.0 * rate / rates.copy_cells_per_second;
                let figures =
                    [rate / 1e9, rates.steps_per_second, of_copy, baseline / 1e9, rate / baseline]
                        .map(to_three_digits);
                line(id, size, &columns(figures.each_ref().map(String::as_str)))
            }
        });
        let header =
            line("Id", "Size", &columns(["Gcell/s", "Steps/s", "% of copy", "Baseline", "Times"]));
        let frames = self.frames.iter().map(|FrameRow { id, outcome }| match outcome {
            Outcome::Skipped { skipped } => line(id, frames::SIZE, skipped),
            Outcome::Timed(FrameRate { frames_per_second }) => {
                let (rate, pixels) = (to_three_digits(*frames_per_second), frames::PIXELS);
                let what =
                    format!("frames a second, stepped and traced at {}x{}", pixels.x, pixels.y);
                line(id, frames::SIZE, &format!("{rate:>9} {what}"))
            }
        });
        let mut text = format!("{}, on {}", self.machine, self.device);
        if !self.rows.is_empty() {
            text += &format!(
                "\nCopying a buffer: {:.1} GB a second\n\
                 The baseline has a thread and a word for each cell, and sums Lenia directly\n{header}",
                self.copy_bytes_per_second / 1e9
            );
        }
        text.extend(rows.chain(frames));
        text
    }
}
