//! Cells that each take a whole number of bytes, in reading order.

use std::{
    fmt,
    hash::{Hash, Hasher},
};

use glam::{I64Vec3, UVec3};

use crate::{Cell, Grid, Payload, Region, Size, Turn};

/// A value for every cell of a finite world.
///
/// Methods that take a cell or a region panic if it lies outside.
#[derive(Clone)]
pub struct Lattice<C> {
    size: Size,
    cells: Vec<C>,
}

impl<C: Cell> Lattice<C> {
    /// Empty cells. [`MemoryLimit::admit`](crate::MemoryLimit::admit) says whether there is room for them.
    pub fn empty(size: Size) -> Self {
        Self { size, cells: bytemuck::zeroed_vec(size.volume() as usize) }
    }

    /// What `cell_at` gives for each place.
    pub fn from_fn(size: Size, cell_at: impl FnMut(UVec3) -> C) -> Self {
        let mut cells = Vec::with_capacity(size.volume() as usize);
        cells.extend(size.region().cells().map(cell_at));
        Self { size, cells }
    }

    /// `cells`, which are as many as `size` has and in reading order.
    pub(crate) fn from_cells(size: Size, cells: Vec<C>) -> Self {
        Self { size, cells }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Every cell: x runs fastest, and then y.
    pub fn cells(&self) -> &[C] {
        &self.cells
    }

    pub(crate) fn cells_mut(&mut self) -> &mut [C] {
        &mut self.cells
    }

    /// The cells as they lie in memory.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.cells)
    }

    /// What is at `cell`.
    pub fn get(&self, cell: UVec3) -> C {
        self.cells[self.size.index_of(cell)]
    }

    /// What is at `cell`, to be changed.
    pub fn get_mut(&mut self, cell: UVec3) -> &mut C {
        let index = self.size.index_of(cell);
        &mut self.cells[index]
    }

    /// What is at `cell`, which is empty if that lies outside.
    pub fn get_or_empty(&self, cell: I64Vec3) -> C {
        let is_inside =
            cell.min_element() >= 0 && cell.cmplt(self.size.extent().as_i64vec3()).all();
        if is_inside { self.get(cell.as_uvec3()) } else { C::default() }
    }

    /// The first cell and the cells of each row.
    pub fn rows(&self) -> impl Iterator<Item = (UVec3, &[C])> {
        self.size.region().rows().zip(self.cells.chunks_exact(self.size.extent().x as usize))
    }

    /// A live cell for each that `is_wanted`.
    pub fn marked(&self, is_wanted: impl Fn(C) -> bool) -> Grid {
        let mut grid = Grid::empty(self.size, 1);
        for (row, cells) in self.rows() {
            for (x, cells) in (0..).step_by(64).zip(cells.chunks(64)) {
                let bits =
                    cells.iter().rfold(0, |bits, &cell| bits << 1 | u64::from(is_wanted(cell)));
                grid.paint(row.with_x(x), bits, 1);
            }
        }
        grid
    }

    /// A live cell for each that is not empty.
    pub fn occupied(&self) -> Grid {
        self.marked(|cell| cell != C::default())
    }

    /// The number of cells that are not empty.
    pub fn population(&self) -> u64 {
        self.cells.iter().filter(|&&cell| cell != C::default()).count() as u64
    }

    /// The cells of `region`, as a lattice of their own.
    pub fn cut_out(&self, region: Region) -> Self {
        let size = Size::clamped(region.extent, self.size.dimensions());
        Self::from_fn(size, |cell| self.get(region.corner + cell))
    }

    /// A copy of `size` in which the cell at `corner` has moved to the origin.
    pub(crate) fn reframed(&self, corner: I64Vec3, size: Size) -> Self {
        Self::from_fn(size, |cell| self.get_or_empty(corner + cell.as_i64vec3()))
    }

    /// A copy moved by `shift`, in which what leaves by one side comes in by the other.
    pub(crate) fn rolled(&self, shift: I64Vec3) -> Self {
        let extent = self.size.extent().as_i64vec3();
        Self::from_fn(self.size, |cell| {
            self.get((cell.as_i64vec3() - shift).rem_euclid(extent).as_uvec3())
        })
    }

    /// A turned copy.
    pub fn turned(&self, turn: Turn) -> Self {
        Self::from_fn(turn.size_after(self.size), |cell| self.get(turn.source_of(cell, self.size)))
    }
}

impl<C: Cell> Payload for Lattice<C> {
    fn size(&self) -> Size {
        self.size
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.cells)
    }
}

impl<C: Cell> PartialEq for Lattice<C> {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.bytes() == other.bytes()
    }
}

impl<C: Cell> Eq for Lattice<C> {}

impl<C: Cell> Hash for Lattice<C> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes().hash(state);
    }
}

impl<C: Cell> fmt::Debug for Lattice<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lattice({}, population {})", self.size, self.population())
    }
}
