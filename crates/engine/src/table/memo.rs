//! Remembers the outcomes of a rule, since a world meets the same few arrangements over and over.

use super::{Around, CENTRE};
use crate::{Neighbourhood, Rule, life::plain};

const SLOT_BITS: u32 = 15;

/// Which cells of an [`Around`] are the cell or its neighbours.
pub(super) fn seen_by(neighbourhood: Neighbourhood) -> [bool; 9] {
    let mut seen = [false; 9];
    seen[CENTRE] = true;
    neighbourhood.offsets().for_each(|it| seen[(CENTRE as i32 + it.x + 3 * it.y) as usize] = true);
    seen
}

#[derive(Clone, Copy)]
struct Slot {
    /// The first eight cells of an [`Around`].
    first: u64,
    /// The ninth, or more than any state if the slot is empty.
    last: u16,
    next: u8,
}

/// A cache with one place for each arrangement, in front of a 2D rule on the nearest neighbours.
pub(crate) struct Memo {
    rule: Rule,
    /// For each row, the bytes of the cells that the rule looks at.
    seen: [u64; 3],
    slots: Box<[Slot; 1 << SLOT_BITS]>,
}

impl Memo {
    pub(crate) fn new(rule: &Rule) -> Self {
        let seen = seen_by(rule.neighbourhood().unwrap_or(Neighbourhood::Square));
        let bytes = |row: &[bool]| row.iter().rfold(0, |all, &it| all << 8 | (255 * u64::from(it)));
        let slots = vec![Slot { first: 0, last: u16::MAX, next: 0 }; 1 << SLOT_BITS];
        Self {
            rule: rule.clone(),
            seen: [0, 3, 6].map(|first| bytes(&seen[first..first + 3])),
            slots: slots.try_into().unwrap_or_else(|_| unreachable!("it has so many slots")),
        }
    }

    /// The memo for `rule`, which is the one in `kept` unless that is for another.
    pub(crate) fn kept_in<'a>(kept: &'a mut Option<Self>, rule: &Rule) -> &'a mut Self {
        kept.take_if(|memo| memo.rule != *rule);
        kept.get_or_insert_with(|| Self::new(rule))
    }

    pub(crate) fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The next state of the middle of three rows, each given as the lowest three bytes of a word.
    #[inline(always)]
    pub(crate) fn next(&mut self, rows: [u64; 3]) -> u8 {
        let below = rows[2] & self.seen[2];
        let first = rows[0] & self.seen[0] | (rows[1] & self.seen[1]) << 24 | below << 48;
        let last = (below >> 16) as u16;
        let mixed = (first ^ u64::from(last) << 4).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &mut self.slots[(mixed >> (64 - SLOT_BITS)) as usize];
        if (slot.first, slot.last) != (first, last) {
            *slot = Slot { first, last, next: work_out(&self.rule, first, last as u8) };
        }
        slot.next
    }
}

#[cold]
#[inline(never)]
fn work_out(rule: &Rule, first: u64, last: u8) -> u8 {
    let mut around: Around = [last; 9];
    around[..8].copy_from_slice(&first.to_le_bytes());
    plain::next_among(rule, around)
}
