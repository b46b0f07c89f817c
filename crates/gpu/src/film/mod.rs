//! The render target, on which samples accumulate.

mod offscreen;
mod picture;
mod sheets;
mod tally;

use std::{collections::HashMap, ops::Range};

use cellarium_formats::Appearance;
use glam::UVec2;
use wgpu::{Device, TextureView};

pub use self::{
    offscreen::{Exposure, GraphicsError, Offscreen},
    picture::{LinearPicture, Picture},
};
pub(crate) use self::{sheets::Sheet, tally::Tally};
use crate::{
    Pose, Renderer, Shot,
    draw::{painter::Shading, texture},
    rect::URect,
};

const PROBE_ROWS: u32 = 36;

/// What lies behind the cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backdrop {
    /// The sky and the floor, or the board.
    #[default]
    Drawn,
    Transparent,
}

/// A band of the rows of a picture, and all that is worked out on the way to it.
pub struct Film {
    device: Device,
    shading: Shading,
    size: UVec2,
    band: Range<u32>,
    backdrop: Backdrop,
    is_probe: bool,
    /// Each is made when it is first used.
    sheets: HashMap<Sheet, TextureView>,
    pub(crate) tally: Tally,
    frame: Option<Frame>,
}

/// What a film shows, for the next frame to be steadied by.
struct Frame {
    pose: Pose,
    appearance: Appearance,
    last_pose: Option<Pose>,
    /// It changes only as the camera moves. A camera that stands traces the same paths in each
    /// frame, so the light of what does not change can't flicker.
    number: u32,
    /// Which sheet has its ratio.
    turn: u32,
}

impl Film {
    /// A film for the whole of a picture.
    pub fn new(renderer: &Renderer, size: UVec2) -> Self {
        Self::for_band(renderer, size, 0..size.y, Backdrop::Drawn)
    }

    fn for_band(renderer: &Renderer, size: UVec2, band: Range<u32>, backdrop: Backdrop) -> Self {
        let (device, shading) = (renderer.gpu.device.clone(), renderer.gpu.shading);
        let (sheets, tally) = (HashMap::new(), Tally::FIRST);
        Self { device, shading, size, band, backdrop, is_probe: false, sheets, tally, frame: None }
    }

    /// An empty film for the probe of this one.
    pub(crate) fn probe(&self, renderer: &Renderer) -> Self {
        // The width is rounded, so that drafts of any size share one.
        let size = sheets::with_rows(self.size, PROBE_ROWS);
        let size = size.with_x(size.x.next_multiple_of(8));
        Self { is_probe: true, ..Self::for_band(renderer, size, 0..size.y, self.backdrop) }
    }

    /// Moves on to the next frame of a moving picture. Unless there is a cut, the last one's light is kept to steady it.
    pub fn begin_frame(&mut self, shots: &[Shot]) {
        let Some(Shot { pose, appearance, .. }) = shots.first() else { return };
        let last = self.frame.take();
        let last = last.filter(|last| last.appearance == *appearance && last.pose.leads_to(*pose));
        self.frame = Some(Frame {
            pose: *pose,
            appearance: appearance.clone(),
            last_pose: last.as_ref().map(|last| last.pose),
            number: last
                .as_ref()
                .map_or(0, |last| (last.number + u32::from(last.pose != *pose)) % 4096),
            turn: last.map_or(0, |last| 1 - last.turn),
        });
    }

    /// Of the whole picture.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// In sRGB. There is none until something has been drawn.
    pub fn picture(&self) -> Option<&TextureView> {
        self.sheets.get(&Sheet::Picture)
    }

    pub(crate) fn band(&self) -> Range<u32> {
        self.band.clone()
    }

    pub(crate) fn backdrop(&self) -> Backdrop {
        self.backdrop
    }

    pub(crate) fn is_probe(&self) -> bool {
        self.is_probe
    }

    pub(crate) fn frame(&self) -> u32 {
        self.frame.as_ref().map_or(0, |frame| frame.number)
    }

    /// The camera of the frame before, if that leads to this one.
    pub(crate) fn last_pose(&self) -> Option<Pose> {
        self.frame.as_ref()?.last_pose
    }

    /// The sheet for this frame's ratio.
    pub(crate) fn ratio(&self) -> Sheet {
        Sheet::Ratio(self.frame.as_ref().map_or(0, |frame| frame.turn))
    }

    /// That of the frame before. If there is none, a small sheet stands in, which is not used.
    pub(crate) fn history(&self) -> Sheet {
        let frame = self.frame.as_ref().filter(|frame| frame.last_pose.is_some());
        frame.map_or(Sheet::Bloom(Sheet::BLOOMS - 1), |frame| Sheet::Ratio(1 - frame.turn))
    }

    /// Each pixel's need of paths. Until they are allotted, a small sheet stands in.
    pub(crate) fn needs(&self) -> Sheet {
        if self.tally.is_allotted { Sheet::Needs } else { Sheet::Rate }
    }

    pub(crate) fn sheet(&mut self, sheet: Sheet) -> TextureView {
        let size = sheet.size(self.size, self.band.len() as u32);
        let made = || texture(&self.device, size, sheet.format(), self.shading);
        self.sheets.entry(sheet).or_insert_with(made).clone()
    }

    /// Where these `pixels` of the picture are on the sheets.
    pub(crate) fn texels_of(&self, pixels: URect) -> URect {
        let above = UVec2::new(0, self.band.start);
        URect { min: pixels.min - above, max: pixels.max - above }
    }
}
