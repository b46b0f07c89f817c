//! The names and colours of a table's states.

use super::{built_in, file::Statement};
use crate::Colour;

/// No colour is darker than this in all its channels, or it would be lost on the board.
const DARKEST: u8 = 56;
const LONGEST_NAME: usize = 60;

/// How one state is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateLabel {
    /// Such as "electron head", or nothing.
    pub name: String,
    pub colour: Colour,
}

impl StateLabel {
    /// What to call it, if it is the state `number`.
    pub fn title(&self, number: u8) -> String {
        match self.name.as_str() {
            "" => format!("State {number}"),
            name => format!("State {number}, {name}"),
        }
    }
}

impl From<&built_in::State> for StateLabel {
    fn from(state: &built_in::State) -> Self {
        Self { name: state.name.to_owned(), colour: Colour(state.colour) }
    }
}

/// Hues a golden angle apart, so that states with near numbers differ.
fn usual_colour(state: u16) -> Colour {
    const WHEEL: [u32; 7] = [0xffc857, 0x7be07b, 0x4fd6e0, 0x6f8cff, 0xdf78f0, 0xff6b6b, 0xffc857];
    let along = (f32::from(state.saturating_sub(1)) * 0.382).fract();
    if state == 0 { Colour([0; 3]) } else { Colour::along(&WHEEL.map(Colour::from_hex), along) }
}

/// `colour` as it must be to show on a dark board, if it was chosen for `background`.
fn on_dark(Colour(colour): Colour, Colour(background): Colour) -> Colour {
    let ends = |[red, green, blue]: [u8; 3]| [red.min(green).min(blue), red.max(green).max(blue)];
    let [low, high] = ends(colour);
    // Light and dark change places, and the hue stays.
    let is_light = ends(background)[0] > 127;
    let colour = if is_light { colour.map(|part| part - low + (255 - high)) } else { colour };
    let lift = DARKEST.saturating_sub(ends(colour)[1]);
    Colour(colour.map(|part| part + lift))
}

/// Reads `@COLORS` and `@NAMES`. As in Golly, a line that is neither is passed over, since it changes no cell.
pub(super) fn read<'a>(
    states: u16,
    colours: impl Iterator<Item = Statement<'a>>,
    names: impl Iterator<Item = Statement<'a>>,
) -> Vec<StateLabel> {
    let unnamed = |state| StateLabel { name: String::new(), colour: usual_colour(state) };
    let mut labels: Vec<_> = (0..states).map(unnamed).collect();
    for (_, line) in colours {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).collect();
        match *numbers.as_slice() {
            [a, b, c, d, e, f] => {
                let (ends, steps) = ([Colour([a, b, c]), Colour([d, e, f])], (states - 2).max(1));
                for (step, label) in (0_u16..).zip(&mut labels[1..]) {
                    label.colour = Colour::along(&ends, f32::from(step) / f32::from(steps));
                }
            }
            [state, red, green, blue, ..] if u16::from(state) < states => {
                labels[usize::from(state)].colour = Colour([red, green, blue])
            }
            _ => {}
        }
    }
    for (state, name) in names.filter_map(|(_, line)| line.split_once(char::is_whitespace)) {
        if let Some(label) = state.parse().ok().and_then(|state: usize| labels.get_mut(state)) {
            let letters = name.trim().chars().filter(|letter| !letter.is_control());
            label.name = letters.take(LONGEST_NAME).collect();
        }
    }
    let background = std::mem::replace(&mut labels[0].colour, usual_colour(0));
    labels[1..].iter_mut().for_each(|label| label.colour = on_dark(label.colour, background));
    labels
}
