//! What a rule with birth on 0 means in another program's file.

use cellarium_engine::{Boundary, EmulatedRule, Rule};

use super::{Draft, Format};
use crate::{Notice, Part, PatternError, extras::BirthOn0, golly};

/// The room around the cells of a rule that runs as written, which can't have open space.
const MARGIN: i64 = 64;

/// Gives the draft the rule and the cells that a file in `format` stands for.
pub(super) fn settle(draft: &mut Draft, format: Format) -> Result<(), PatternError> {
    let (has_edges, pattern) = (draft.grid().is_some(), &mut draft.pattern);
    if !pattern.rule.has_birth_on_0() {
        return Ok(());
    }
    // Golly reads no rule from these, and a world that was saved as one has edges.
    let is_ours = has_edges && matches!(format, Format::Picture | Format::Table | Format::Lists);
    let emulation = golly::emulation(&pattern.rule, has_edges).filter(|_| !is_ours);
    match (draft.extras.birth_on_0, emulation) {
        (Some(BirthOn0::AsWritten), Some(emulation)) if has_edges => {
            if emulation.is_inverted_at(pattern.generation) {
                let cells = golly::inverted(pattern.finite_world(draft.limit)?.cells());
                pattern.cells = Some(Part::of_cells(&cells).into_iter().collect());
            }
        }
        (Some(BirthOn0::Emulated), _) if let Some(emulation) = EmulatedRule::of(&pattern.rule) => {
            pattern.rule = Rule::Emulated(emulation)
        }
        (_, Some(emulation)) => pattern.rule = Rule::Emulated(emulation),
        (_, None) if is_ours => {}
        (_, None) => {
            if pattern.boundary.is_open() {
                pattern.resize(pattern.enclosing_size(MARGIN, false)?)?;
                pattern.boundary = Boundary::Torus;
            }
            let size = pattern.world_size()?;
            draft.notice(Notice::BirthOn0(size));
        }
    }
    Ok(())
}
