//! The cells of a formula's world: every channel, one after another.

use std::{fmt, ops::Range};

use glam::UVec3;

use crate::{Field, Payload, Region, Size};

/// One of the numbers that each cell has.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub name: String,
    pub kind: ChannelKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChannelKind {
    /// A whole number below this, in a byte.
    State(u16),
    /// A 32-bit float, which is this at rest.
    Field(f32),
}

/// Adding this to a number from 0 to 255 leaves the nearest whole one in the lowest bits.
pub(super) const ROUNDER: f32 = (1 << 23) as f32;

impl ChannelKind {
    pub fn rest(self) -> f32 {
        match self {
            Self::State(_) => 0.0,
            Self::Field(rest) => rest,
        }
    }

    /// What a channel holds when it is given `value`.
    #[inline(always)]
    pub fn store(self, value: f32) -> f32 {
        let size = value.abs();
        match self {
            Self::State(states) => {
                let last = f32::from(states - 1);
                let value = if value > 0.0 && size < f32::INFINITY { value } else { 0.0 };
                let value = if value < last { value } else { last };
                value.floor() + f32::from(value - value.floor() >= 0.5)
            }
            // Processors are slow at subnormal numbers, and graphics devices drop them.
            Self::Field(rest) => {
                let normal = if size < f32::MIN_POSITIVE { 0.0 } else { value };
                if size < f32::INFINITY { normal } else { rest }
            }
        }
    }

    /// The 32-bit words that so many `cells` of it take.
    pub fn words(self, cells: u128) -> u128 {
        if let Self::State(_) = self { cells.div_ceil(4) } else { cells }
    }
}

/// Some channels of a finite world, each in reading order.
///
/// Methods that take a cell panic if it lies outside.
#[derive(Clone)]
pub struct Channels {
    size: Size,
    kinds: Vec<ChannelKind>,
    words: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) enum Values<'a> {
    Bytes(&'a [u8]),
    Floats(&'a [f32]),
}

pub(super) enum ValuesMut<'a> {
    Bytes(&'a mut [u8]),
    Floats(&'a mut [f32]),
}

impl Values<'_> {
    pub(super) fn at(self, index: usize) -> f32 {
        match self {
            Self::Bytes(bytes) => bytes[index].into(),
            Self::Floats(floats) => floats[index],
        }
    }
}

impl<'a> ValuesMut<'a> {
    /// Takes off the first so many.
    pub(super) fn split_off(&mut self, count: usize) -> Self {
        match self {
            Self::Bytes(all) => Self::Bytes(all.split_off_mut(..count).unwrap_or_default()),
            Self::Floats(all) => Self::Floats(all.split_off_mut(..count).unwrap_or_default()),
        }
    }
}

impl Channels {
    /// All zeros, to be written over.
    pub(crate) fn zeroed(size: Size, kinds: Vec<ChannelKind>) -> Self {
        let words = kinds.iter().map(|kind| kind.words(size.volume())).sum::<u128>();
        Self { size, kinds, words: vec![0; words as usize] }
    }

    /// [`MemoryLimit::admit`](crate::MemoryLimit::admit) says whether there is room for them.
    pub fn at_rest(size: Size, channels: &[Channel]) -> Self {
        let mut cells = Self::zeroed(size, channels.iter().map(|channel| channel.kind).collect());
        for (values, channel) in cells.each_mut().zip(channels) {
            if let ValuesMut::Floats(values) = values {
                values.fill(channel.kind.rest());
            }
        }
        cells
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn kinds(&self) -> &[ChannelKind] {
        &self.kinds
    }

    /// The channels as they lie in memory. Each begins at a multiple of four bytes.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    fn volume(&self) -> usize {
        self.size.extent().as_usizevec3().element_product()
    }

    fn words_of(&self, channel: usize) -> Range<usize> {
        let words = |kind: &ChannelKind| kind.words(self.volume() as u128) as usize;
        let first = self.kinds[..channel].iter().map(words).sum();
        first..first + words(&self.kinds[channel])
    }

    pub(super) fn values(&self, channel: usize) -> Values<'_> {
        let words = &self.words[self.words_of(channel)];
        match self.kinds[channel] {
            ChannelKind::State(_) => Values::Bytes(&bytemuck::cast_slice(words)[..self.volume()]),
            ChannelKind::Field(_) => Values::Floats(bytemuck::cast_slice(words)),
        }
    }

    pub(super) fn each_mut(&mut self) -> impl Iterator<Item = ValuesMut<'_>> {
        let (volume, mut rest) = (self.volume(), &mut self.words[..]);
        self.kinds.iter().map(move |kind| {
            let words =
                rest.split_off_mut(..kind.words(volume as u128) as usize).unwrap_or_default();
            match kind {
                ChannelKind::State(_) => {
                    ValuesMut::Bytes(&mut bytemuck::cast_slice_mut(words)[..volume])
                }
                ChannelKind::Field(_) => ValuesMut::Floats(bytemuck::cast_slice_mut(words)),
            }
        })
    }

    /// Every value of a channel, in reading order.
    pub fn iter(&self, channel: usize) -> impl Iterator<Item = f32> {
        let values = self.values(channel);
        (0..self.volume()).map(move |index| values.at(index))
    }

    /// Something that gives the value of a channel at any cell.
    pub fn reader(&self, channel: usize) -> impl Fn(UVec3) -> f32 {
        let (values, size) = (self.values(channel), self.size);
        move |cell| values.at(size.index_of(cell))
    }

    /// Stores `values` in their cells of a channel.
    pub fn write(&mut self, channel: usize, values: impl IntoIterator<Item = (UVec3, f32)>) {
        let (size, kind) = (self.size, self.kinds[channel]);
        let values =
            values.into_iter().map(|(cell, value)| (size.index_of(cell), kind.store(value)));
        match self.each_mut().nth(channel) {
            Some(ValuesMut::Bytes(bytes)) => values.for_each(|(at, value)| bytes[at] = value as u8),
            Some(ValuesMut::Floats(floats)) => values.for_each(|(at, value)| floats[at] = value),
            None => {}
        }
    }

    /// The part of a channel that is in `region`.
    pub fn field(&self, channel: usize, region: Region) -> Field {
        let (read, size) =
            (self.reader(channel), Size::clamped(region.extent, self.size.dimensions()));
        Field::from_fn(size, |cell| read(region.corner + cell))
    }

    /// The cells in which any channel is not at rest.
    pub fn stirred(&self) -> impl Iterator<Item = UVec3> {
        let channels: Vec<_> =
            (0..self.kinds.len()).map(|at| (self.values(at), self.kinds[at].rest())).collect();
        let is_stirred =
            move |index| channels.iter().any(|&(values, rest)| values.at(index) != rest);
        let cells = self.size.region().cells().enumerate();
        cells.filter(move |&(index, _)| is_stirred(index)).map(|(_, cell)| cell)
    }

    /// The smallest box around those, unless there are none.
    pub fn bounds(&self) -> Option<Region> {
        self.stirred().map(Region::of_cell).reduce(Region::union)
    }

    /// Channels of `size`, each of whose cells is the one of these that `source` gives, or else at rest.
    pub(super) fn remapped(&self, size: Size, source: impl Fn(UVec3) -> Option<UVec3>) -> Self {
        let mut cells = Self::zeroed(size, self.kinds.clone());
        for (channel, kind) in self.kinds.iter().enumerate() {
            let read = self.reader(channel);
            let value = |cell| (cell, source(cell).map_or(kind.rest(), &read));
            cells.write(channel, size.region().cells().map(value));
        }
        cells
    }
}

impl Payload for Channels {
    fn size(&self) -> Size {
        self.size
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.words)
    }
}

impl PartialEq for Channels {
    fn eq(&self, other: &Self) -> bool {
        (self.size, &self.kinds, &self.words) == (other.size, &other.kinds, &other.words)
    }
}

impl Eq for Channels {}

impl fmt::Debug for Channels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Channels({}, {:?})", self.size, self.kinds)
    }
}
