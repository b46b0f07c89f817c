//! The rules of other families, written as formulas.

use std::ops::RangeInclusive;

use super::{FormulaFault, FormulaRule, error::Limit};
use crate::{
    Boundary, Core, Counts, Dimensions, Growth, Law, Lenia, LifeRule, Mix, Neighbourhood, Noise,
    RangedRule, Reach, Rule, Size, SmoothLife,
};

/// One of the kernels of a Lenia that has several.
#[derive(Clone, Debug)]
pub struct LeniaKernel {
    pub law: Lenia,
    /// The channels that it senses, and that it makes grow.
    pub from: usize,
    pub to: usize,
    /// How much it counts, beside the others of that channel.
    pub weight: f64,
}

/// `value` without the noise in its last digits.
fn tidy(value: f64) -> f64 {
    format!("{value:.9e}").parse().unwrap_or(value)
}

/// A slider for a number that matters to within about `spread`.
fn slider(name: &str, value: f64, spread: f64) -> String {
    let unit = 10_f64.powf(spread.log10().floor());
    let (low, high) = (
        ((value - spread) / unit).floor().max(0.0) * unit,
        ((value + spread) / unit).ceil() * unit,
    );
    format!("slider {name} = {} in {}..{}\n", tidy(value), tidy(low), tidy(high))
}

fn within(runs: &[RangeInclusive<u32>]) -> String {
    let test = |run: &RangeInclusive<u32>| match (run.start(), run.end()) {
        (low, high) if low == high => format!("n == {low}"),
        (low, high) if runs.len() > 1 => format!("(n >= {low} and n <= {high})"),
        (low, high) => format!("n >= {low} and n <= {high}"),
    };
    if runs.is_empty() {
        "0".to_owned()
    } else {
        runs.iter().map(test).collect::<Vec<_>>().join(" or ")
    }
}

fn runs_of(counts: Counts) -> Vec<RangeInclusive<u32>> {
    let counts: Vec<_> = counts.iter().map(u32::from).collect();
    counts.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
}

/// A rule by counts, in which `count` is the formula for the neighbours that are `alive`.
fn by_counts(
    count: &str,
    [birth, survival]: [&[RangeInclusive<u32>]; 2],
    states: u16,
    start: &str,
) -> String {
    let (alive, count, next) = match states {
        2 => ("", count.replace("alive", "s"), "next s = if(s, stays, born)".to_owned()),
        _ => (
            "let alive = s == 1\n",
            count.to_owned(),
            format!(
                "# States above 1 fade away.\nnext s = if(s == 0, born, if(alive and stays, 1, (s + 1) % {states}))"
            ),
        ),
    };
    let (born, stays) = (within(birth), within(survival));
    format!(
        "state s of {states}\n{alive}let n = {count}\nlet born = {born}\nlet stays = {stays}\n{start}{next}"
    )
}

fn life(rule: LifeRule, boundary: Boundary, start: &str) -> String {
    let near =
        |offset: glam::IVec3| format!("near(alive, {}, {}, {})", offset.x, offset.y, offset.z);
    let mut count = match rule.neighbourhood() {
        Neighbourhood::Square | Neighbourhood::Cube => "sum(alive)".to_owned(),
        Neighbourhood::Cross | Neighbourhood::Faces => "sum(alive, diamond(1))".to_owned(),
        Neighbourhood::Hexagon => "sum(alive) - near(alive, 1, -1) - near(alive, -1, 1)".to_owned(),
        Neighbourhood::Edges => "sum(alive, ball(1.5)) - sum(alive, diamond(1))".to_owned(),
        Neighbourhood::Corners => "sum(alive) - sum(alive, ball(1.5))".to_owned(),
        Neighbourhood::Hexahedral => {
            rule.neighbourhood().offsets().map(near).collect::<Vec<_>>().join(" + ")
        }
    };
    if let weight @ 1.. = boundary.wall_weight() {
        let faces = 2 * rule.neighbourhood().dimensions().axes();
        count += &format!(" + {weight} * ({faces} - sum(1, diamond(1)))  # and the walls");
    }
    by_counts(&count, [&runs_of(rule.birth()), &runs_of(rule.survival())], rule.states(), start)
}

/// The cells that `rule` counts, if formulas have a word for them.
fn shape_of(rule: &RangedRule) -> Option<String> {
    Some(match (rule.reach()?, rule.range()) {
        (Reach::Square, range) => format!("cube({range})"),
        (Reach::Diamond, range) => format!("diamond({range})"),
        (Reach::Circle, range) => format!("ball({range}.5)"),
        _ => return None,
    })
}

fn ranged(rule: &RangedRule, start: &str) -> Result<String, FormulaFault> {
    let shape = shape_of(rule).ok_or(FormulaFault::Disallowed(
        "Larger than Life opens as a formula only on a square, a diamond or a circle",
    ))?;
    let count =
        format!("sum(alive, {shape}){}", if rule.counts_middle() { " + alive" } else { "" });
    Ok(by_counts(&count, [rule.birth(), rule.survival()], rule.states(), start))
}

/// The weight of a blur, at `r` of the way to its radius.
fn rings(Lenia { peaks, core, .. }: &Lenia) -> String {
    let count = peaks.len();
    let q = &if count == 1 { "r".to_owned() } else { format!("(r * {count} % 1)") };
    let ring = match core {
        Core::Polynomial => format!("(4 * {q} * (1 - {q}))^4"),
        Core::Exponential => format!("exp(4 - 1 / ({q} * (1 - {q})))"),
        Core::Step => format!("({q} >= 0.25 and {q} <= 0.75)"),
        Core::Staircase => format!("(r < 1) * if({q} < 0.25, 0.5, {q} <= 0.75)"),
    };
    let peaks =
        peaks.iter().enumerate().rev().map(|(at, &peak)| (at + 1, (peak * 1e6).round() / 1e6));
    let heights = peaks.fold(String::new(), |outer, (end, peak)| match end == count {
        true => peak.to_string(),
        false => format!("if(r * {count} < {end}, {peak}, {outer})"),
    });
    if count == 1 { ring } else { format!("{ring} * {heights}") }
}

/// From 0 to 1, where `sensed` is near `mean`.
fn hump(growth: Growth, [sensed, mean, spread]: [&str; 3]) -> String {
    match growth {
        Growth::Polynomial => format!("max(0, 1 - (({sensed} - {mean}) / {spread})^2 / 9)^4"),
        Growth::Exponential => format!("exp(-(({sensed} - {mean}) / {spread})^2 / 2)"),
        Growth::Step => format!("(abs({sensed} - {mean}) <= {spread})"),
    }
}

fn lenia(kernels: &[LeniaKernel], channels: usize) -> String {
    let name = |channel: usize| char::from(b'a' + channel as u8).to_string();
    let mut text: String =
        (0..channels).map(|channel| format!("field {}\n", name(channel))).collect();
    let mut lets = String::new();
    for (number, LeniaKernel { law, from, .. }) in (1..).zip(kernels) {
        let mark = if kernels.len() == 1 { String::new() } else { number.to_string() };
        let [sensed, mean, spread] = ["u", "m", "s"].map(|letter| format!("{letter}{mark}"));
        text += &(slider(&mean, law.mean, 1.5 * law.spread)
            + &slider(&spread, law.spread, law.spread / 2.0));
        lets += &format!(
            "let {sensed} = blur({}, {}, {})\n",
            name(*from),
            tidy(law.radius),
            rings(law)
        );
        lets +=
            &format!("let grow{mark} = 2 * {} - 1\n", hump(law.growth, [&sensed, &mean, &spread]));
    }
    text += &lets;
    for channel in 0..channels {
        let own =
            (1..).zip(kernels).filter(|(_, kernel)| kernel.to == channel && kernel.weight != 0.0);
        let terms = own.clone().map(|(number, LeniaKernel { weight, .. })| match weight {
            _ if kernels.len() == 1 => "grow".to_owned(),
            1.0 => format!("grow{number}"),
            _ => format!("{weight} * grow{number}"),
        });
        let (sum, total) =
            (terms.collect::<Vec<_>>().join(" + "), own.map(|(_, it)| it.weight).sum::<f64>());
        let growth = if kernels.len() == 1 { sum } else { format!("({sum}) / {}", tidy(total)) };
        if total > 0.0 {
            text += &format!(
                "next {0} = clamp({0} + {growth} / {1}, 0, 1)\n",
                name(channel),
                kernels[0].law.steps
            );
        }
    }
    // Each further channel has a hue of its own.
    let hues =
        [[1., 0., 0.], [0., 1., 0.], [0., 0., 1.], [0.5, 0.5, 0.], [0., 0.5, 0.5], [0.5, 0., 0.5]];
    let hues = if channels == 2 { &[[1., 0.45, 0.], [0., 0.55, 1.]] } else { &hues[..] };
    let part = |primary: usize| {
        let shares = (0..channels)
            .zip(hues.iter().cycle())
            .map(|(channel, hue)| (name(channel), hue[primary]));
        let terms = shares.filter(|&(_, share)| share > 0.0);
        let terms = terms
            .map(|(name, share)| if share == 1.0 { name } else { format!("{share} * {name}") });
        terms.collect::<Vec<_>>().join(" + ")
    };
    if channels > 1 {
        text += &format!("show {}", [0, 1, 2].map(part).join(", "));
    }
    text.trim_end().to_owned()
}

fn smooth_life(law: &SmoothLife) -> String {
    let ends = ["b1", "b2", "d1", "d2"].into_iter().zip(law.birth.into_iter().chain(law.survival));
    let sliders: String = ends.map(|(name, end)| slider(name, end, 0.1)).collect();
    let (outer, inner) = (tidy(law.radius + 0.5), tidy(law.radius / 3.0 + 0.5));
    let rise =
        |x: &str, at: &str, width: f64| format!("1 / (1 + exp(-4 * ({x} - {at}) / {width}))");
    let within = |low: &str, high: &str| {
        format!(
            "{} * (1 - {})",
            rise("ring", low, law.ring_softness),
            rise("ring", high, law.ring_softness)
        )
    };
    let goal = match law.mix {
        Mix::Bounds => within("mix(b1, d1, alive)", "mix(b2, d2, alive)"),
        Mix::Results => format!("mix({}, {}, alive)", within("b1", "b2"), within("d1", "d2")),
    };
    let next = law
        .time_step
        .map_or("goal".to_owned(), |step| format!("clamp(a + {step} * (2 * goal - 1), 0, 1)"));
    format!(
        "field a\n{sliders}let disc = blur(a, {inner}, min({inner} * (1 - r), 1))\n\
         let ring = blur(a, {outer}, min({outer} * (1 - r), 1) - clamp({inner} - {outer} * r, 0, 1))\n\
         let alive = {}\nlet goal = {goal}\nnext a = {next}",
        rise("disc", "0.5", law.disc_softness)
    )
}

/// A `start` line that gives noise like `noise`.
fn start_line(Noise { size, density, .. }: Noise) -> String {
    let patch =
        size.map(|size| format!(" and max(abs(x), abs(y), abs(z)) < {}", size.extent().x / 2));
    format!("start s = random() < {density}{}\n", patch.unwrap_or_default())
}

impl Rule {
    /// Whether [`FormulaRule::of`] takes it.
    pub fn has_formula(&self) -> bool {
        match self {
            Self::Ranged(rule) => shape_of(rule).is_some(),
            Self::Life(_) | Self::Continuous(_) => true,
            Self::NonTotalistic(_)
            | Self::Emulated(_)
            | Self::Table(_)
            | Self::Elements(_)
            | Self::Formula(_) => false,
        }
    }
}

impl FormulaRule {
    /// The same rule as `rule` is in such a world. Walls that add to a count are written into it.
    pub fn of(rule: &Rule, size: Size, boundary: Boundary) -> Result<Self, FormulaFault> {
        let start = &start_line(Noise::suiting(rule, size, 0));
        let text = match rule {
            &Rule::Life(rule) => life(rule, boundary, start),
            Rule::Ranged(rule) => ranged(rule, start)?,
            Rule::Continuous(rule) => match rule.law().clone() {
                Law::Lenia(law) => lenia(&[LeniaKernel { law, from: 0, to: 0, weight: 1.0 }], 1),
                Law::SmoothLife(law) => smooth_life(&law),
            },
            Rule::NonTotalistic(_)
            | Rule::Emulated(_)
            | Rule::Table(_)
            | Rule::Elements(_)
            | Rule::Formula(_) => {
                return Err(FormulaFault::Disallowed(
                    "only a rule by counts, Lenia or SmoothLife opens as a formula",
                ));
            }
        };
        Self::read(&format!("# {rule}\n{text}"), rule.dimensions()).map_err(|error| error.fault)
    }

    /// Checks that a formula could have so many `kernels` and `channels`.
    pub fn check_lenia(kernels: usize, channels: usize) -> Result<(), FormulaFault> {
        Limit::CHANNELS.check(channels).and(Limit::GATHERS.check(kernels))
    }

    /// Lenia with several `kernels`, between so many `channels`. The first kernel's steps serve them all.
    pub fn of_lenia(
        kernels: &[LeniaKernel],
        channels: usize,
        dimensions: Dimensions,
    ) -> Result<Self, FormulaFault> {
        Self::check_lenia(kernels.len(), channels)?;
        if kernels.iter().any(|kernel| kernel.from.max(kernel.to) >= channels) {
            return Err(FormulaFault::Disallowed("a kernel is for a channel that has no cells"));
        }
        let heading = "# Lenia. Each kernel senses one channel, as u, and grows another where that is within about s of m.";
        Self::read(&format!("{heading}\n{}", lenia(kernels, channels)), dimensions)
            .map_err(|error| error.fault)
    }
}
