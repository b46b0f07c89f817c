//! The limit on a world's memory.

use std::{fmt, str::FromStr};

use crate::{Grid, Rule, Size, WorldError, continuous, elements, formula, life};

const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/// The most memory that a world may take. Written as `512MiB` or `4GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemoryLimit(u64);

/// Text that is not a [`MemoryLimit`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an amount of memory; write it like 512MiB or 4GiB")]
pub struct BadMemoryLimit(String);

impl MemoryLimit {
    /// 4 GiB.
    pub const DEFAULT: Self = Self(4 << 30);

    /// A limit of so many bytes.
    pub const fn from_bytes(bytes: u64) -> Self {
        Self(bytes)
    }

    /// The limit in bytes.
    pub const fn bytes(self) -> u64 {
        self.0
    }

    /// Checks, without allocating, that a world of `size` could step under `rule`.
    pub fn admit(self, size: Size, rule: &Rule) -> Result<(), WorldError> {
        let needed = match rule {
            Rule::Continuous(rule) => continuous::bytes_to_step(size, rule),
            Rule::Formula(rule) => formula::bytes_to_step(size, rule),
            Rule::Elements(_) => elements::bytes_to_step(size),
            Rule::Life(_)
            | Rule::NonTotalistic(_)
            | Rule::Ranged(_)
            | Rule::Emulated(_)
            | Rule::Table(_) => {
                2 * Grid::bytes_for(size, rule.states()) + life::scratch_bytes(size, rule)
            }
        };
        if needed > u128::from(self.0) {
            return Err(WorldError::PastMemoryLimit { size, needed, limit: self });
        }
        // Reserving touches no pages. It turns a raised limit that the system can't meet into
        // an error, where allocating would abort.
        let reserve = |bytes| Vec::<u8>::new().try_reserve_exact(bytes).ok();
        usize::try_from(needed)
            .ok()
            .and_then(reserve)
            .ok_or(WorldError::OutOfMemory { size, needed })
    }
}

/// `bytes` in the largest unit that leaves a whole part.
pub(crate) fn in_units(bytes: u128) -> String {
    let unit = (bytes.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
    let amount = bytes as f64 / 1024_f64.powi(unit as i32);
    format!("{} {}", (amount * 100.0).ceil() / 100.0, UNITS[unit])
}

impl fmt::Display for MemoryLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&in_units(self.0.into()))
    }
}

impl FromStr for MemoryLimit {
    type Err = BadMemoryLimit;

    fn from_str(text: &str) -> Result<Self, BadMemoryLimit> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let scale = match unit.trim().to_lowercase().as_str() {
            "" | "b" => Some(1_u64),
            "k" | "kib" => Some(1 << 10),
            "m" | "mib" => Some(1 << 20),
            "g" | "gib" => Some(1 << 30),
            "t" | "tib" => Some(1 << 40),
            "kb" => Some(1_000),
            "mb" => Some(1_000_000),
            "gb" => Some(1_000_000_000),
            "tb" => Some(1_000_000_000_000),
            _ => None,
        };
        match (number.trim().parse::<f64>(), scale) {
            (Ok(number), Some(scale)) if number > 0.0 => Ok(Self((number * scale as f64) as u64)),
            _ => Err(BadMemoryLimit(text.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_read_in_any_unit() {
        assert_eq!("512MiB".parse(), Ok(MemoryLimit(512 << 20)));
        assert_eq!("1.5 gb".parse(), Ok(MemoryLimit(1_500_000_000)));
        assert_eq!(MemoryLimit::DEFAULT.to_string().parse(), Ok(MemoryLimit::DEFAULT));
        for bad in ["", "lots", "-1G", "4 parsecs", "NaN"] {
            assert!(bad.parse::<MemoryLimit>().is_err(), "{bad}");
        }
    }

    #[test]
    fn the_largest_size_is_refused_without_overflow() {
        let size = Size::new(&[i64::from(Size::MAX_SIDE); 3]).unwrap();
        let refusal = MemoryLimit::DEFAULT.admit(size, &"4/4/256/M".parse().unwrap());
        assert!(refusal.unwrap_err().to_string().contains("limit of 4 GiB"));
    }
}
