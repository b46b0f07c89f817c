//! Colours as files write them.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Red, green and blue in sRGB. Written as `"#ffb04a"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// The colour `0xrrggbb`.
    pub fn from_hex(hex: u32) -> Self {
        let [_, red, green, blue] = hex.to_be_bytes();
        Self([red, green, blue])
    }

    /// Red, green and blue as linear light, from 0 to 1.
    pub fn linear(self) -> [f32; 3] {
        self.0.map(|channel| {
            let srgb = f32::from(channel) / 255.0;
            if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
        })
    }

    /// The colour so far along `colours`, from 0 to 1. With none, it is grey.
    pub fn along(colours: &[Self], share: f32) -> Self {
        let at = |index: usize| {
            let Self(channels) = colours.get(index).or(colours.last()).unwrap_or(&Self([160; 3]));
            Vec3::from(channels.map(f32::from))
        };
        let place = share.clamp(0.0, 1.0) * colours.len().saturating_sub(1) as f32;
        let blended = at(place as usize).lerp(at(place as usize + 1), place.fract());
        Self(blended.round().to_array().map(|channel| channel as u8))
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        (text.strip_prefix('#'))
            .filter(|digits| digits.len() == 6 && !digits.starts_with('+'))
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(Self::from_hex)
            .ok_or_else(|| format!("{text:?} is not a colour; write it like \"#ffb04a\""))
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
