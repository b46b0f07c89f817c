//! Checks that can refuse an export before its world is stepped.

use cellarium_engine::{CellKind, CellView, Size, Universe};

use super::Export;
use crate::{FILE_LIMIT, Fault, PatternError};

pub(super) const TOO_LARGE: &str =
    "written cell by cell, this world is past the limit of 512 MiB; use .ron";

impl Export {
    /// Checks that it could hold `world` at some generation. What depends on the cells is found only by writing them.
    pub fn check_world(self, world: &Universe) -> Result<(), PatternError> {
        self.check_rule(world.rule())?;
        let Some(size) = world.size() else { return Ok(()) };
        let has_names = self == Self::Csv && world.rule().cell_kind() == CellKind::Material;
        let reason = if self.fewest_bytes(world, size) > FILE_LIMIT.into() {
            TOO_LARGE
        } else if has_names && size.extent().x == 1 {
            "one column of names would be read back as text; use .ron"
        } else {
            return Ok(());
        };
        Err(Fault::Unwritable(reason).into())
    }

    /// The length of the shortest file that a world like `world`, of `size`, could make.
    fn fewest_bytes(self, world: &Universe, size: Size) -> u128 {
        let [_, height, depth] = size.extent().to_array().map(u128::from);
        match self {
            Self::Ron | Self::Rle | Self::Macrocell | Self::Rle3 => 0,
            Self::Plaintext => "!Rule: \n".len() as u128 + size.volume() + height,
            Self::Csv => {
                let shortest = match world.view() {
                    CellView::States(_)
                    | CellView::OpenStates(_)
                    | CellView::Scalar(_)
                    | CellView::Colour(..) => 1,
                    CellView::Material(cells, table) => {
                        let counts = table.counts(cells).into_iter();
                        counts.map(|(stuff, _)| table.name_of(stuff).len()).min().unwrap_or(1)
                    }
                };
                (shortest as u128 + 1) * size.volume() + depth - 1
            }
        }
    }
}
