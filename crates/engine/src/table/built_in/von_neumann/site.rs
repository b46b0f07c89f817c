//! A cell among its four neighbours, and the signals that reach it.

use super::super::MIDDLE;
use super::super::compass::Direction;
use super::cell::{Arrow, Cell, Kind};
use crate::table::Around;

pub(super) struct Site {
    pub(super) cell: Cell,
    neighbours: [Cell; 4],
}

impl Site {
    pub(super) fn new(around: Around) -> Self {
        Self {
            cell: Cell::of(around[MIDDLE]),
            neighbours: Direction::ALL.map(|side| Cell::of(side.of(around))),
        }
    }

    pub(super) fn neighbour(&self, side: Direction) -> Cell {
        self.neighbours[side as usize]
    }

    /// The arrows that point at the cell, in the order of their headings in [`Direction::ALL`].
    pub(super) fn inputs(&self) -> impl Iterator<Item = Arrow> {
        Direction::ALL.into_iter().filter_map(|heading| match self.neighbour(heading.back()) {
            Cell::Arrow(arrow) if arrow.heading == heading => Some(arrow),
            _ => None,
        })
    }

    pub(super) fn ordinary_inputs(&self) -> impl Iterator<Item = Arrow> {
        self.inputs().filter(|input| input.kind == Kind::Ordinary)
    }

    /// The sides that have an arrow which doesn't point at the cell.
    pub(super) fn outputs(&self) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .filter(|&side| matches!(self.neighbour(side), Cell::Arrow(arrow) if arrow.heading != side.back()))
    }

    /// The headings of the pulses that arrows of one kind are sending into the cell.
    fn pulses(&self, kind: Kind) -> impl Iterator<Item = Direction> {
        self.inputs()
            .filter(move |input| input.kind == kind && input.is_excited)
            .map(|input| input.heading)
    }

    pub(super) fn has_pulse(&self, kind: Kind) -> bool {
        self.pulses(kind).next().is_some()
    }

    /// Whether an arrow here gets a pulse from one of its own kind. It takes none through its
    /// point.
    pub(super) fn is_fed_by_arrow(&self, arrow: Arrow) -> bool {
        self.pulses(arrow.kind).any(|heading| heading != arrow.heading.back())
    }

    /// Whether an arrow here gets a pulse from one of its own kind or from a junction.
    pub(super) fn is_fed(&self, arrow: Arrow) -> bool {
        let is_junction_sending = |side: Direction| match self.neighbour(side) {
            Cell::Junction { now, .. } => now,
            Cell::Crossing { horizontal, .. } if side.is_horizontal() => horizontal,
            Cell::Crossing { vertical, .. } => vertical,
            _ => false,
        };
        self.is_fed_by_arrow(arrow)
            || Direction::ALL
                .into_iter()
                .any(|side| side != arrow.heading && is_junction_sending(side))
    }

    /// A junction is an AND gate of the ordinary arrows that point at it.
    pub(super) fn fires_junction(&self) -> bool {
        self.has_pulse(Kind::Ordinary) && self.ordinary_inputs().all(|input| input.is_excited)
    }

    /// What a junction here becomes if it serves as a crossing.
    pub(super) fn crossing(&self) -> Cell {
        Cell::Crossing {
            horizontal: self.pulses(Kind::Ordinary).any(Direction::is_horizontal),
            vertical: !self.pulses(Kind::Ordinary).all(Direction::is_horizontal),
        }
    }
}
