//! Finds the best quality of draft at which frames keep up.

use std::time::Duration;

use bevy::log::debug;

/// How a draft is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quality {
    /// The share of the window's resolution.
    pub(super) scale: f32,
    /// The paths that are traced for each pixel. With none, it has the quick light.
    pub(super) paths: u32,
}

impl Quality {
    const fn new(scale: f32, paths: u32) -> Self {
        Self { scale, paths }
    }

    /// About how long it takes, where the quick light at full resolution takes 1.
    pub(super) fn effort(self) -> f32 {
        let a_pixel = if self.paths == 0 { 1.0 } else { 2.0 + 3.0 * self.paths as f32 };
        self.scale * self.scale * a_pixel
    }
}

/// From the cheapest draft up.
const QUALITIES: [Quality; 11] = [
    Quality::new(0.26, 0),
    Quality::new(0.33, 0),
    Quality::new(0.42, 0),
    Quality::new(0.5, 0),
    Quality::new(0.62, 0),
    Quality::new(0.78, 0),
    Quality::new(1.0, 0),
    Quality::new(0.78, 1),
    Quality::new(1.0, 1),
    Quality::new(1.0, 2),
    Quality::new(1.0, 4),
];
/// The places among those of the quick light at half the resolution, and at all of it.
const HALF: usize = 3;
const FULL: usize = 6;
/// Resolution drops below half only when frames take longer than this, in seconds.
const LAST_RESORT: f32 = 1.0 / 26.5;
/// The drafts in a row that are timed before the quality is judged.
const FRAMES_TIMED: usize = 7;
/// Quality drops at once after this many frames in a row that each take over `STALL_SECONDS`. One
/// or two slow frames may only be a shader being compiled.
const STALL_FRAMES: usize = 3;
const STALL_SECONDS: f32 = 0.25;
/// A step up is given up after as many frames, if each takes this many times too long.
const HOPELESS: f32 = 1.5;
/// A frame may last this many refreshes, through timing noise, and still count as on time.
const JITTER: f32 = 1.33;
/// No screen takes longer than this to refresh, in seconds.
const LONGEST_REFRESH: f32 = 1.0 / 23.0;
/// A frame counts as quicker than another only if it takes less than this share of its time.
const QUICKER: f32 = 0.9;
/// A screen that was found by trial to be slow is tried again after this many judgements.
const RETRIAL: u32 = 64;

/// Waiting for the screen hides how much time is spare, so it has to try a step up to learn.
/// Each try that fails doubles the wait before the next.
pub(super) struct Governor {
    level: usize,
    /// The longest that a frame should take, in seconds, on a screen that is quick enough.
    aim: f32,
    /// The share of its budget that a frame must be within, for a step up to be tried.
    headroom: f32,
    /// The time from one refresh to the next, as the system has it.
    reported: Option<Duration>,
    /// The same as frames bear it out, in seconds, or 0.
    refresh: f32,
    has_timed_screen: bool,
    since_trial: u32,
    frames: Vec<f32>,
    trial: Option<Trial>,
    patience: u32,
    waited: u32,
}

enum Trial {
    StepUp,
    /// Two steps down `from` a level is less than half of the work. If that is no quicker than the `usual`
    /// frame, it is the screen that is slow. A system may not know its rate, or hold frames back to save power.
    Cheaper {
        from: usize,
        usual: f32,
    },
}

impl Governor {
    pub(super) fn new(is_software: bool) -> Self {
        // Software can't reach a screen's rate at any resolution worth seeing.
        let (level, rate, headroom) =
            if is_software { (HALF - 1, 21.0, 0.8) } else { (FULL, 45.0, 0.95) };
        Self {
            level,
            aim: 1.0 / rate,
            headroom,
            reported: None,
            refresh: 0.0,
            has_timed_screen: false,
            since_trial: 0,
            frames: Vec::new(),
            trial: None,
            patience: 1,
            waited: 0,
        }
    }

    pub(super) fn quality(&self) -> Quality {
        QUALITIES[self.level]
    }

    /// The longest that a frame should take, in seconds.
    pub(super) fn budget(&self) -> f32 {
        self.budget_at(self.level)
    }

    pub(super) fn set_refresh(&mut self, reported: Option<Duration>) {
        if std::mem::replace(&mut self.reported, reported) != reported {
            self.refresh = reported.unwrap_or_default().as_secs_f32();
            (self.has_timed_screen, self.patience) = (false, 1);
        }
    }

    /// Forgets the drafts that have not been judged, since no more will follow them.
    pub(super) fn rest(&mut self) {
        self.frames.clear();
        if let Some(Trial::Cheaper { from, .. }) = self.trial {
            (self.level, self.trial, self.has_timed_screen) = (from, None, false);
        }
    }

    pub(super) fn time_draft(&mut self, time: Duration) {
        self.frames.push(time.as_secs_f32());
        let latest = self.frames.last_chunk::<STALL_FRAMES>();
        let least = latest.and_then(|latest| latest.iter().copied().reduce(f32::min));
        if let Some(least) = least.filter(|&least| least > STALL_SECONDS) {
            self.frames.clear();
            self.drop_to_fit(least);
        } else if let (Some(least), Some(Trial::StepUp)) = (least, &self.trial)
            && least > HOPELESS * self.budget()
        {
            self.frames.clear();
            self.judge(least);
        } else if self.frames.len() == FRAMES_TIMED {
            self.frames.sort_by(f32::total_cmp);
            let median = self.frames[FRAMES_TIMED / 2];
            self.frames.clear();
            debug!("{:.1} frames a second at {:?}", 1.0 / median, self.quality());
            self.judge(median);
        }
    }

    fn budget_at(&self, level: usize) -> f32 {
        self.aim.max(if level <= HALF { LAST_RESORT } else { 0.0 }).max(JITTER * self.refresh)
    }

    /// Goes straight to the level that should keep up, where a frame now takes so many `seconds`.
    fn drop_to_fit(&mut self, seconds: f32) {
        let keeps_up = |&level: &usize| {
            seconds * QUALITIES[level].effort() / self.quality().effort() <= self.budget_at(level)
        };
        self.level = (0..self.level).rfind(keeps_up).unwrap_or(0);
        (self.trial, self.patience) = (None, 1);
    }

    fn judge(&mut self, median: f32) {
        if median < QUICKER * self.refresh {
            self.refresh = median;
        }
        let reported = self.reported.unwrap_or_default().as_secs_f32();
        let is_found_slow = QUICKER * self.refresh > reported.max(self.aim);
        self.since_trial += u32::from(is_found_slow);
        let may_be_slow = (self.budget_at(HALF + 1)..LONGEST_REFRESH).contains(&median);
        let is_in_doubt = (self.level == HALF && may_be_slow && !self.has_timed_screen)
            || (self.level > HALF && self.since_trial >= RETRIAL && self.trial.is_none());
        match self.trial.take() {
            Some(Trial::Cheaper { from, usual }) => {
                self.level = from;
                if from == HALF && (QUICKER * usual..LONGEST_REFRESH).contains(&median) {
                    (self.refresh, self.patience) = (median, 1);
                }
            }
            _ if is_in_doubt => {
                self.trial = Some(Trial::Cheaper { from: self.level, usual: median });
                (self.level, self.has_timed_screen, self.since_trial) = (self.level - 2, true, 0);
            }
            Some(Trial::StepUp) if median > self.budget_at(self.level) => {
                (self.level, self.patience) = (self.level - 1, (self.patience * 2).clamp(8, 256));
            }
            None if median > self.budget_at(self.level) => {
                self.has_timed_screen &= self.level <= HALF;
                (self.level, self.waited) = (self.level.saturating_sub(1), 0);
            }
            trial => {
                let next = self.level + 1;
                if next < QUALITIES.len() && median < self.headroom * self.budget_at(next) {
                    self.waited += 1;
                    // One step that held is reason to try the next at once.
                    if trial.is_some() || self.waited >= self.patience {
                        (self.level, self.trial, self.waited) = (next, Some(Trial::StepUp), 0);
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quality of each of 4000 frames on a screen of `rate`, where an effort of 1 takes `cost` seconds.
    fn qualities(governor: &mut Governor, rate: f32, cost: f32) -> Vec<(f32, u32)> {
        let frame = |index: u32| {
            let quality = governor.quality();
            let refreshes = (cost * quality.effort() * rate).ceil();
            let jitter = (index * 7 % 11) as f32 * 1e-4 - 5e-4;
            governor.time_draft(Duration::from_secs_f32(refreshes / rate + jitter));
            (quality.scale, quality.paths)
        };
        (0..4000).map(frame).collect()
    }

    fn on_screen(rate: Option<f32>) -> Governor {
        let mut governor = Governor::new(false);
        governor.set_refresh(rate.map(|rate| Duration::from_secs_f32(1.0 / rate)));
        governor
    }

    fn count(qualities: &[(f32, u32)], wanted: (f32, u32)) -> usize {
        qualities.iter().filter(|&&quality| quality == wanted).count()
    }

    #[test]
    fn quality_settles_on_the_best_that_keeps_up_whatever_the_system_says_of_the_screen() {
        let costs = [0.001, 0.003, 0.012, 0.03, 0.06, 0.2];
        for (rate, bests) in [
            (30.0, [(1.0, 4), (1.0, 2), (1.0, 0), (1.0, 0), (0.62, 0), (0.33, 0)]),
            (50.0, [(1.0, 4), (1.0, 1), (1.0, 0), (0.78, 0), (0.5, 0), (0.26, 0)]),
            (60.0, [(1.0, 4), (1.0, 1), (1.0, 0), (0.62, 0), (0.5, 0), (0.33, 0)]),
            (144.0, [(1.0, 4), (1.0, 1), (1.0, 0), (0.78, 0), (0.5, 0), (0.33, 0)]),
        ] {
            for (cost, best) in costs.into_iter().zip(bests) {
                for reported in [Some(rate), None, Some(60.0)] {
                    let at_best = count(&qualities(&mut on_screen(reported), rate, cost), best);
                    assert!(at_best > 3800, "{rate} Hz as {reported:?}, {cost}: {at_best}");
                }
            }
        }
    }

    #[test]
    fn a_screen_that_is_known_to_be_slow_never_costs_quality() {
        for rate in [24.0, 30.0, 45.0, 50.0] {
            let qualities = qualities(&mut on_screen(Some(rate)), rate, 0.001);
            assert!(qualities.iter().all(|&(scale, paths)| scale == 1.0 || paths > 0), "{rate}");
        }
    }

    #[test]
    fn quality_follows_a_rate_that_changes_untold() {
        let mut governor = on_screen(Some(60.0));
        for (rate, best) in [(60.0, (1.0, 1)), (30.0, (1.0, 2))].repeat(2) {
            let at_best = count(&qualities(&mut governor, rate, 0.003)[1000..], best);
            assert!(at_best > 2850, "{rate}: {at_best}");
        }
    }

    #[test]
    fn a_crawl_is_over_in_three_frames_and_quality_soon_comes_back() {
        let mut governor = on_screen(Some(60.0));
        qualities(&mut governor, 60.0, 0.001);
        assert_eq!(qualities(&mut governor, 60.0, 2.0)[3], (0.26, 0));
        assert_eq!(qualities(&mut governor, 60.0, 0.001)[80], (1.0, 4));
    }
}
