//! Runs a [`Program`] on one tile at a time.
//!
//! A register holds the tile's rows with a gap after each. So does a window, whose gaps are filled
//! with the cells beside the tile, and which has more rows. Reading a window from a later start
//! then gives every cell the same neighbour. What is worked out in the gaps is thrown away.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use glam::{I64Vec3, IVec3, i64vec3};

use super::{
    Inputs,
    chain::{self, Chain},
    lanes::{self, Lanes},
    program::{Gather, Instruction, Operand, Program, Tap},
    space::{Space, Tile},
    tiling::{Tiling, VECTOR, stride_for},
};
use crate::formula::{
    Binary, ChannelKind, Source,
    channels::{ROUNDER, Values, ValuesMut},
};

/// The lanes that an instruction works on are a multiple of this, so that its loop has no tail.
const LANES: usize = 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

#[derive(Clone, Default)]
struct Register<T> {
    memory: Vec<CacheLine>,
    /// The lane that is read first.
    start: usize,
    lane: PhantomData<T>,
}

impl<T: Pod> Register<T> {
    #[inline(always)]
    fn read(&self, lanes: usize) -> &[T] {
        self.read_from(0, lanes)
    }

    #[inline(always)]
    fn read_from(&self, offset: isize, lanes: usize) -> &[T] {
        &bytemuck::cast_slice(&self.memory)[self.start.wrapping_add_signed(offset)..][..lanes]
    }

    #[inline(always)]
    fn write(&mut self, lanes: usize) -> &mut [T] {
        let lines = (lanes * size_of::<T>()).div_ceil(size_of::<CacheLine>());
        if self.memory.len() < lines {
            self.memory.resize(lines, CacheLine::zeroed());
        }
        self.start = 0;
        &mut bytemuck::cast_slice_mut(&mut self.memory)[..lanes]
    }
}

pub(super) struct Machine<'a> {
    program: &'a Program,
    inputs: Inputs<'a>,
    floats: Vec<Register<f32>>,
    bytes: Vec<Register<u8>>,
    margin: usize,
    tile: Tile,
    /// From one row of a register to the next.
    stride: usize,
    lanes: usize,
}

/// Runs `$body` with the lanes of one register to write, while the others can be read.
macro_rules! writing {
    ($machine:ident.$file:ident[$register:expr], |$to:ident| $body:expr) => {{
        let number = $register;
        let mut register = std::mem::take(&mut $machine.$file[number]);
        let $to = register.write($machine.lanes);
        $body;
        $machine.$file[number] = register;
    }};
}

impl<'a> Machine<'a> {
    pub(super) fn new(program: &'a Program, inputs: Inputs<'a>, tiling: Tiling) -> Self {
        Self {
            program,
            inputs,
            floats: vec![Register::default(); program.floats],
            bytes: vec![Register::default(); program.bytes],
            margin: tiling.margin,
            tile: Tile { corner: I64Vec3::ZERO, width: 0, rows: 0 },
            stride: 0,
            lanes: 0,
        }
    }

    /// Writes each result for `tile`, as its kind of channel stores it if it has one.
    #[inline(always)]
    pub(super) fn run<'b>(
        &mut self,
        tile: Tile,
        results: impl Iterator<Item = (ValuesMut<'b>, &'b Option<ChannelKind>)>,
    ) {
        (self.tile, self.stride) = (tile, stride_for(tile.width, self.margin));
        self.lanes = ((tile.rows - 1) * self.stride + tile.width).next_multiple_of(LANES);
        self.fetch_windows();
        for instruction in &self.program.instructions {
            match instruction {
                Instruction::Gather(to, gather) => self.gather(*to, gather),
                instruction => self.execute(instruction),
            }
        }
        for ((to, &kind), &(result, ref chain)) in results.zip(&self.program.results) {
            match (to, kind, chain) {
                (ValuesMut::Floats(to), Some(ChannelKind::Field(rest)), Some(chain))
                    if chain::suits_rows(tile.width) =>
                {
                    let rows = to.chunks_exact_mut(tile.width);
                    self.reading(chain).store(self.inputs.level, rows, self.stride, rest);
                }
                (to, ..) => {
                    if let (Operand::Floats(register), Some(chain)) = (result, chain) {
                        self.run_chain(register, chain);
                    }
                    self.store(result, to, kind);
                }
            }
        }
    }

    fn reading(&self, chain: &Chain<Tap>) -> Chain<&[f32]> {
        chain.reading(|Tap { register, offset }| {
            let offset = offset.y as isize * self.stride as isize + offset.x as isize;
            self.floats[register].read_from(offset, self.lanes)
        })
    }

    fn run_chain(&mut self, to: usize, chain: &Chain<Tap>) {
        writing!(self.floats[to], |to| self.reading(chain).run(self.inputs.level, to))
    }

    #[inline(always)]
    fn floats(&self, operand: Operand) -> &[f32] {
        let Operand::Floats(register) = operand else { unreachable!("it was made into floats") };
        self.floats[register].read(self.lanes)
    }

    #[inline(always)]
    fn bytes(&self, operand: Operand) -> &[u8] {
        let Operand::Bytes(register) = operand else { unreachable!("it was made into bytes") };
        self.bytes[register].read(self.lanes)
    }

    /// The first cell of each row of the tile, and its lanes among `all`.
    #[inline(always)]
    fn rows<'b, T>(
        &self,
        all: &'b mut [T],
    ) -> impl Iterator<Item = (I64Vec3, &'b mut [T])> + use<'b, T> {
        let Tile { corner, width, rows } = self.tile;
        let rows = (0..rows as i64).zip(all.chunks_mut(self.stride));
        rows.map(move |(y, lanes)| (corner + I64Vec3::Y * y, &mut lanes[..width]))
    }

    #[inline(always)]
    fn execute(&mut self, instruction: &Instruction) {
        use Operand::{Bytes, Constant, Floats};
        let Space { size, walls, .. } = self.inputs.space;
        match *instruction {
            Instruction::Load(to, source, offset) => {
                self.fetch(to, source, self.tile.moved(offset.into()))
            }
            Instruction::Copy(Floats(to), Constant(value)) => {
                self.floats[to].write(self.lanes).fill(value)
            }
            Instruction::Copy(Bytes(to), Constant(value)) => {
                self.bytes[to].write(self.lanes).fill(value as u8)
            }
            Instruction::Copy(Floats(to), from) => {
                writing!(self.floats[to], |to| lanes::map(to, self.bytes(from), f32::from))
            }
            Instruction::Place(to, axis) => {
                writing!(self.floats[to], |to| for (first, row) in self.rows(to) {
                    let first = (first[axis] - i64::from(size.extent()[axis] / 2)) as i32;
                    for (x, to) in row.iter_mut().enumerate() {
                        *to = first.wrapping_add(if axis == 0 { x as i32 } else { 0 }) as f32;
                    }
                })
            }
            Instruction::Faces(to) => writing!(self.floats[to], |to| for (first, row) in
                self.rows(to)
            {
                let last = size.extent().as_i64vec3() - 1;
                let walled = |axis: usize, at: i64| {
                    f32::from(walls[axis])
                        * f32::from(u8::from(at == 0) + u8::from(at == last[axis]))
                };
                let faces =
                    2.0 * size.dimensions().axes() as f32 - walled(1, first.y) - walled(2, first.z);
                row.fill(faces);
                for x in [0, row.len() - 1] {
                    row[x] = faces - walled(0, first.x + x as i64);
                }
            }),
            Instruction::Random(to, site) => writing!(self.floats[to], |to| for (first, row) in
                self.rows(to)
            {
                let (first, chance) = (size.index_of(first.as_uvec3()) as u32, self.inputs.chance);
                for (x, to) in row.iter_mut().enumerate() {
                    *to = chance.at(first.wrapping_add(x as u32), site);
                }
            }),
            Instruction::Unary(to, function, from) => {
                writing!(self.floats[to], |to| lanes::unary(
                    function,
                    to,
                    self.floats(Floats(from))
                ))
            }
            Instruction::Binary(Floats(to), function, from) => writing!(self.floats[to], |to| {
                let read = |it| {
                    if let Constant(value) = it {
                        Lanes::Same(value)
                    } else {
                        Lanes::Each(self.floats(it))
                    }
                };
                lanes::floats(function, to, from.map(read))
            }),
            Instruction::Binary(Bytes(to), function, from) => writing!(self.bytes[to], |to| {
                let read = |it| {
                    if let Constant(value) = it {
                        Lanes::Same(value as u8)
                    } else {
                        Lanes::Each(self.bytes(it))
                    }
                };
                lanes::bytes(function, to, from.map(read))
            }),
            Instruction::If(Floats(to), from) => {
                writing!(self.floats[to], |to| lanes::choose(to, from.map(|it| self.floats(it))))
            }
            Instruction::If(Bytes(to), from) => {
                writing!(self.bytes[to], |to| lanes::choose(to, from.map(|it| self.bytes(it))))
            }
            Instruction::Chain(to, ref chain) => self.run_chain(to, chain),
            Instruction::Copy(..)
            | Instruction::Binary(..)
            | Instruction::If(..)
            | Instruction::Gather(..) => {
                unreachable!("no program has this")
            }
        }
    }

    /// The lanes that a window of `tile` needs, to be read from any start within its margins.
    fn room_for(&self, tile: Tile) -> usize {
        tile.rows * self.stride + LANES
    }

    #[inline(always)]
    fn fetch(&mut self, to: Operand, source: Source, tile: Tile) {
        let (space, stride, room) = (self.inputs.space, self.stride, self.room_for(tile));
        match (to, self.inputs.values(source)) {
            (Operand::Floats(to), Values::Floats(from)) => {
                space.fetch(from, tile, stride, self.floats[to].write(room))
            }
            (Operand::Bytes(to), Values::Bytes(from)) => {
                space.fetch(from, tile, stride, self.bytes[to].write(room))
            }
            _ => unreachable!("the register was chosen for its source"),
        }
    }

    /// Fills the registers that hold windows, each of which is then read from the tile's first cell.
    #[inline(always)]
    fn fetch_windows(&mut self) {
        let (tile, margin, stride) = (self.tile, self.margin, self.stride);
        let aligned = margin.next_multiple_of(VECTOR);
        for (number, window) in self.program.windows.iter().enumerate() {
            let by = i64vec3(-(margin as i64), -(window.above as i64), window.z.into());
            let (width, rows) = (tile.width + 2 * margin, tile.rows + 2 * window.above);
            let around = Tile { width, rows, ..tile.moved(by) };
            let (room, from) = (aligned + self.room_for(around), self.inputs.floats(window.source));
            let register = &mut self.floats[number];
            self.inputs.space.fetch(
                from,
                around,
                stride,
                &mut register.write(room)[aligned - margin..],
            );
            register.start = aligned + window.above * stride;
        }
    }

    #[inline(always)]
    fn gather(&mut self, to: Operand, gather: &Gather) {
        let Gather { layers, windows, inside, body, term } = gather;
        let mut keeps = false;
        for taps in layers {
            // The first tap is in the top row.
            let (margin, IVec3 { y: top, z, .. }) = (self.margin as i64, taps[0].0);
            let Tile { corner, rows, .. } = self.tile.moved(i64vec3(-margin, top.into(), z.into()));
            let window = Tile {
                corner,
                width: self.tile.width + 2 * self.margin,
                rows: rows + 2 * top.unsigned_abs() as usize,
            };
            for &(to, source) in windows {
                self.fetch(to, source, window);
            }
            if let &Some(Operand::Bytes(to)) = inside {
                let room = self.room_for(window);
                self.inputs.space.mark_inside(window, self.stride, self.bytes[to].write(room));
            }
            let stride = self.stride;
            let start = |&(offset, _): &(IVec3, f32)| {
                (offset.y - top) as usize * stride + (i64::from(offset.x) + margin) as usize
            };
            let mut taps = &taps[..];
            while let [tap, ..] = taps {
                let taken = match taps {
                    _ if let Some(nine) = taps.first_chunk::<9>()
                        && self.add_at_once(
                            to,
                            gather,
                            nine.each_ref().map(start),
                            (taps, keeps),
                        ) =>
                    {
                        9
                    }
                    [a, b, c, d, ..]
                        if self.add_at_once(to, gather, [a, b, c, d].map(start), (taps, keeps)) =>
                    {
                        4
                    }
                    _ if self.add_at_once(to, gather, [start(tap)], (taps, keeps)) => 1,
                    _ => {
                        for &window in windows.iter().map(|(window, _)| window).chain(inside) {
                            match window {
                                Operand::Floats(window) => self.floats[window].start = start(tap),
                                Operand::Bytes(window) => self.bytes[window].start = start(tap),
                                Operand::Constant(_) => {}
                            }
                        }
                        for instruction in body {
                            self.execute(instruction);
                        }
                        self.add(to, *term, tap.1, keeps);
                        1
                    }
                };
                (taps, keeps) = (&taps[taken..], true);
            }
        }
        match to {
            Operand::Floats(to) if !keeps => self.floats[to].write(self.lanes).fill(0.0),
            Operand::Bytes(to) if !keeps => self.bytes[to].write(self.lanes).fill(0),
            _ => {}
        }
    }

    #[inline(always)]
    fn add(&mut self, to: Operand, term: Operand, weight: f32, keeps: bool) {
        match to {
            Operand::Floats(to) => writing!(self.floats[to], |to| {
                lanes::accumulate(to, keeps, [self.floats(term)], (|a, _| weight * a, |a, b| a + b))
            }),
            Operand::Bytes(to) => writing!(self.bytes[to], |to| {
                lanes::accumulate(to, keeps, [self.bytes(term)], (|a, _| a, u8::wrapping_add))
            }),
            Operand::Constant(_) => unreachable!("a sum has a register"),
        }
    }

    /// Adds the terms of the first few `taps`, which have these `starts`, in one loop, if the gather
    /// is of one of the two commonest forms: a plain sum, or a count of the neighbours that equal something.
    #[inline(always)]
    fn add_at_once<const N: usize>(
        &mut self,
        to: Operand,
        Gather { windows, body, .. }: &Gather,
        starts: [usize; N],
        (taps, keeps): (&[(IVec3, f32)], bool),
    ) -> bool {
        use Operand::{Bytes, Floats};
        fn from<T: Pod, const N: usize>(window: &Register<T>, starts: [usize; N]) -> [&[T]; N] {
            starts.map(|start| &bytemuck::cast_slice(&window.memory)[start..])
        }
        match (to, &windows[..], &body[..]) {
            _ if taps[..N].iter().any(|&(_, weight)| weight != 1.0) => return false,
            (Floats(to), &[(Floats(window), _)], []) => writing!(self.floats[to], |to| {
                lanes::accumulate(
                    to,
                    keeps,
                    from(&self.floats[window], starts),
                    (|a, _| a, |a, b| a + b),
                )
            }),
            (Bytes(to), &[(Bytes(window), _)], []) => writing!(self.bytes[to], |to| {
                lanes::accumulate(
                    to,
                    keeps,
                    from(&self.bytes[window], starts),
                    (|a, _| a, u8::wrapping_add),
                )
            }),
            (
                Bytes(to),
                &[(Bytes(window), _)],
                &[Instruction::Binary(_, Binary::Equal, [Bytes(a), Bytes(b)])],
            ) if (a == window) != (b == window) => {
                writing!(self.bytes[to], |to| {
                    let wanted = &self.bytes(Bytes(if a == window { b } else { a }))[..to.len()];
                    let is_wanted = |state: u8, at: usize| u8::from(state == wanted[at]);
                    lanes::accumulate(
                        to,
                        keeps,
                        from(&self.bytes[window], starts),
                        (is_wanted, u8::wrapping_add),
                    )
                })
            }
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn store(&self, result: Operand, to: ValuesMut, kind: Option<ChannelKind>) {
        let byte = |whole: f32| (whole + ROUNDER).to_bits() as u8;
        match (to, result, kind) {
            (ValuesMut::Floats(to), Operand::Floats(_), Some(ChannelKind::Field(rest))) => self
                .copy_rows(
                    to,
                    self.floats(result),
                    #[inline(always)]
                    |it| ChannelKind::Field(rest).store(it),
                ),
            (ValuesMut::Floats(to), Operand::Floats(_), _) => {
                self.copy_rows(to, self.floats(result), |it| it)
            }
            (ValuesMut::Floats(to), ..) => self.copy_rows(to, self.bytes(result), f32::from),
            (ValuesMut::Bytes(to), _, kind) => {
                let states = if let Some(ChannelKind::State(states)) = kind { states } else { 256 };
                let last = (states - 1) as u8;
                match result {
                    Operand::Bytes(_) => self.copy_rows(to, self.bytes(result), |it| it.min(last)),
                    _ => self.copy_rows(
                        to,
                        self.floats(result),
                        #[inline(always)]
                        |it| byte(ChannelKind::State(u16::from(last) + 1).store(it)),
                    ),
                }
            }
        }
    }

    #[inline(always)]
    fn copy_rows<A: Copy, T>(&self, to: &mut [T], from: &[A], function: impl Fn(A) -> T) {
        for (to, from) in to.chunks_exact_mut(self.tile.width).zip(from.chunks(self.stride)) {
            lanes::map(to, from, &function);
        }
    }
}
