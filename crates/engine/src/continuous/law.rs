//! The formulas of Lenia and SmoothLife, in full precision.

/// The kernel that a cell takes its weighted means by, and the function from those to its next
/// value.
#[derive(Clone, Debug, PartialEq)]
pub enum Law {
    /// Bert Chan's.
    Lenia(Lenia),
    /// Stephan Rafler's.
    SmoothLife(SmoothLife),
}

/// A cell senses a mean over rings, and grows if that is near `mean`. The default is Orbium's.
#[derive(Clone, Debug, PartialEq)]
pub struct Lenia {
    /// `R`: how far it senses, in cells.
    pub radius: f64,
    /// `T`: the steps in which a cell can go from 0 to 1.
    pub steps: f64,
    /// `m`: what it grows fastest on.
    pub mean: f64,
    /// `s`: how far from that it still grows.
    pub spread: f64,
    /// `b`: the height of each ring, from the middle outwards.
    pub peaks: Vec<f64>,
    /// The shape of a ring.
    pub core: Core,
    /// The shape of the growth curve.
    pub growth: Growth,
}

/// The shape of one ring of a Lenia kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Core {
    /// A broad hump.
    Polynomial,
    /// A hump with flatter feet.
    Exponential,
    /// 1 over the middle half.
    Step,
    /// The step, with a half inside it.
    Staircase,
}

/// The shape of Lenia's growth curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// A hump that ends three spreads from the mean.
    Polynomial,
    /// A Gaussian.
    Exponential,
    /// 1 within a spread of the mean.
    Step,
}

/// A cell senses a disc and the ring around it. The default is the smooth glider's.
#[derive(Clone, Debug, PartialEq)]
pub struct SmoothLife {
    /// `R`: the outer radius of the ring. The disc's is a third of it.
    pub radius: f64,
    /// `b`: how full the ring must be around an empty disc.
    pub birth: [f64; 2],
    /// `d`: how full it must be around a full disc.
    pub survival: [f64; 2],
    /// `dt`: the most that a cell moves in a step. Without it, the cell is replaced.
    pub time_step: Option<f64>,
    /// How birth gives way to survival.
    pub mix: Mix,
    /// `an`: how soft the ends of the two ranges are.
    pub ring_softness: f64,
    /// `am`: how softly an empty disc turns into a full one.
    pub disc_softness: f64,
}

/// How SmoothLife blends birth and survival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mix {
    /// The ends of the range are blended.
    Bounds,
    /// The outcomes are.
    Results,
}

impl Default for Lenia {
    fn default() -> Self {
        Self {
            radius: 13.0,
            steps: 10.0,
            mean: 0.15,
            spread: 0.015,
            peaks: vec![1.0],
            core: Core::Polynomial,
            growth: Growth::Polynomial,
        }
    }
}

impl Default for SmoothLife {
    fn default() -> Self {
        Self {
            radius: 12.0,
            birth: [0.278, 0.365],
            survival: [0.267, 0.445],
            time_step: None,
            mix: Mix::Bounds,
            ring_softness: 0.028,
            disc_softness: 0.147,
        }
    }
}

impl Lenia {
    /// The most rings.
    pub(crate) const MAX_PEAKS: usize = 12;

    /// The weight of a cell at `distance`, before the weights are scaled to sum to 1.
    pub fn weight(&self, distance: f64) -> f64 {
        let rings = distance / self.radius * self.peaks.len() as f64;
        let r = rings.fract();
        let core = match self.core {
            Core::Polynomial => (4.0 * r * (1.0 - r)).powi(4),
            Core::Exponential => (4.0 - 1.0 / (r * (1.0 - r))).exp(),
            Core::Staircase if r < 0.25 => 0.5,
            Core::Step | Core::Staircase => f64::from((0.25..=0.75).contains(&r)),
        };
        self.peaks.get(rings as usize).map_or(0.0, |peak| peak * core)
    }

    /// How fast a cell that senses `sensed` grows, from -1 to 1.
    pub fn growth_at(&self, sensed: f64) -> f64 {
        let off = (sensed - self.mean) / self.spread;
        let hump = match self.growth {
            Growth::Polynomial => (1.0 - off * off / 9.0).max(0.0).powi(4),
            Growth::Exponential => (-off * off / 2.0).exp(),
            Growth::Step => f64::from(off.abs() <= 1.0),
        };
        2.0 * hump - 1.0
    }
}

impl SmoothLife {
    /// How much of a cell at `distance` is in the ring, and in the disc.
    pub fn weights(&self, distance: f64) -> [f64; 2] {
        let within = |radius: f64| (radius + 0.5 - distance).clamp(0.0, 1.0);
        let disc = within(self.radius / 3.0);
        [within(self.radius) - disc, disc]
    }

    /// What a cell tends to, from 0 to 1, when its ring and its disc are so full.
    pub fn transition(&self, ring: f64, disc: f64) -> f64 {
        let rise = |x: f64, at: f64, width: f64| 1.0 / (1.0 + (-4.0 * (x - at) / width).exp());
        let within = |[low, high]: [f64; 2]| {
            rise(ring, low, self.ring_softness) * (1.0 - rise(ring, high, self.ring_softness))
        };
        let alive = rise(disc, 0.5, self.disc_softness);
        let blend = |empty: f64, full: f64| empty + (full - empty) * alive;
        match self.mix {
            Mix::Bounds => within([0, 1].map(|end| blend(self.birth[end], self.survival[end]))),
            Mix::Results => blend(within(self.birth), within(self.survival)),
        }
    }
}

impl Law {
    /// How far a cell senses.
    pub fn radius(&self) -> f64 {
        match self {
            Self::Lenia(law) => law.radius,
            Self::SmoothLife(law) => law.radius,
        }
    }

    /// The most cells along an axis between a cell and one that it senses.
    pub fn reach(&self) -> u32 {
        let rim = if matches!(self, Self::Lenia(_)) { 0.0 } else { 0.5 };
        (self.radius() + rim).ceil() as u32 - 1
    }

    /// How many means a cell senses.
    pub fn senses(&self) -> usize {
        if matches!(self, Self::Lenia(_)) { 1 } else { 2 }
    }

    /// The weight of a cell at `distance` in each of those means.
    pub(super) fn weights(&self, distance: f64) -> [f64; 2] {
        match self {
            Self::Lenia(law) => [law.weight(distance), 0.0],
            Self::SmoothLife(law) => law.weights(distance),
        }
    }

    /// Whether `other` gives every cell the same weights.
    pub fn senses_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Lenia(a), Self::Lenia(b)) => {
                (a.radius, &a.peaks, a.core) == (b.radius, &b.peaks, b.core)
            }
            (Self::SmoothLife(a), Self::SmoothLife(b)) => a.radius == b.radius,
            _ => false,
        }
    }

    /// A cell's next value is `kept * cell + gain * urge - loss`, where the urge is the growth
    /// function's value from 0 to 1. These are the three numbers.
    pub fn blend(&self) -> [f32; 3] {
        let step = match self {
            Self::Lenia(law) => Some(law.steps.recip()),
            Self::SmoothLife(law) => law.time_step,
        };
        step.map_or([0.0, 1.0, 0.0], |step| [1.0, 2.0 * step as f32, step as f32])
    }

    /// The most that a cell can sense and still grow.
    pub fn most_nourishing(&self) -> f64 {
        match self {
            Self::Lenia(law) => law.mean + law.spread,
            Self::SmoothLife(law) => law.birth[1].max(law.survival[1]).max(0.01),
        }
    }
}
