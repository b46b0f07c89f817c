//! Golly's Macrocell: some comments, and then a quadtree.

use super::{
    Draft,
    lines::{strip_word, tagged},
    several,
};
use crate::{
    Part, PatternError,
    part::{Span, macrocell},
};

pub(super) fn read(draft: &mut Draft) -> Result<(), PatternError> {
    several::keep_first_under(draft, "[M2]");
    let (nodes, others): (Vec<_>, Vec<_>) =
        draft.lines().partition(|line| macrocell::is_node(line));
    draft.take_extras(others.iter().copied())?;
    for line in others {
        match tagged(line) {
            Some(('R', rule)) => draft.set_remarked_rule(rule)?,
            Some(('G', generation)) => draft.set_generation(generation)?,
            _ if strip_word(line, "#FRAME").is_some() => {
                let cause = "Golly's timelines are not supported; save one generation";
                return Err(draft.refuse(line, cause));
            }
            _ if strip_word(line, "[M2]").is_some() => {}
            _ => draft.stray(line)?,
        }
    }
    let tree =
        macrocell::read(nodes, draft.pattern.rule.states()).map_err(|placed| match *placed {
            (Some(line), fault) => draft.blame(line, fault),
            (None, fault) => fault.into(),
        })?;
    let Some(bounds) = tree.bounds() else { return Ok(()) };
    draft.check_holds(Span::from(bounds.moved(draft.origin())))?;
    draft.pattern.cells = Some(Part::of_tree(tree.into(), draft.origin()).into_iter().collect());
    Ok(())
}
