//! The cell under the pointer, its neighbours, and what will become of it.

use bevy::math::{I64Vec3, IVec3, Vec3};
use bevy_egui::egui::{
    Area, Context, CursorIcon, Grid, Id, Label, Order, Pos2, Rect, RichText, Ui, Vec2, vec2,
};
use cellarium_engine::{Inspection, Switch, Universe};
use cellarium_gpu::Shot;
use cellarium_session::{tools::Tool, words};

use super::{
    PanelContext,
    canvas::{Projection, is_over_world},
    theme,
    wireframe::Wireframe,
};
use crate::view::aim::aim;

const COLUMN_WIDTH: f32 = 230.0;
const ROW_HEIGHT: f32 = 15.0;
/// What a card takes beside its rows and columns, with its distance from the pointer.
const SURROUND: Vec2 = vec2(86.0, 110.0);

#[derive(Default)]
pub(super) struct Inspector {
    /// The last answer, since one of a long range takes a while.
    known: Option<(Universe, I64Vec3, Option<Inspection>)>,
}

impl Inspector {
    /// Returns the switch that decides the cell's fate. The pointer may be on a cell of the flat slice.
    pub(super) fn show(
        &mut self,
        clear: Rect,
        shot: &Shot,
        in_slice: Option<IVec3>,
        cx: &PanelContext,
    ) -> Option<Switch> {
        let known = self.known.take();
        let pointer = cx.egui.pointer_hover_pos().filter(|&point| {
            cx.tools.tool() == Tool::Inspect
                && cx.scene.takes_tools()
                && (in_slice.is_some() || is_over_world(cx.egui, point))
        })?;
        let wires = Wireframe::new(cx.egui, shot);
        let flat = cx.scene.is_2d().then(|| Projection::new(cx.egui, cx.scene, cx.rig));
        let (place, cell) = match &flat {
            Some(flat) => {
                let (place, board) = (flat.cell_at(pointer), cx.tools.board(cx.scene));
                let wrapped = board.repeats.then(|| place.rem_euclid(board.size.as_i64vec2()));
                (place.extend(0), wrapped.unwrap_or(place).extend(0))
            }
            None => {
                let place = in_slice.or_else(|| aim(cx.tools, shot, wires.ray(pointer)))?;
                (place.as_i64vec3(), shot.cell_shown_at(place).as_i64vec3())
            }
        };
        let world = Some(&shot.world).filter(|world| world.ask_for_cells())?;
        let known = known.filter(|(old, at, _)| {
            *at == cell
                && old.shares_cells_with(world)
                && (old.rule(), old.boundary()) == (world.rule(), world.boundary())
        });
        let known = known.unwrap_or_else(|| (world.clone(), cell, world.inspect(cell)));
        let inspection = self.known.insert(known).2.as_ref()?;
        let neighbours = |counted: bool, colour| {
            let matching = inspection.neighbours.iter().filter(move |&&(_, is)| is == counted);
            matching.map(move |&(offset, _)| (offset, colour))
        };
        let quiet = neighbours(false, theme::colours().muted.gamma_multiply(0.6))
            .filter(|_| flat.is_some());
        let counting = neighbours(true, theme::colours().right);
        for (offset, colour) in quiet.chain(counting).chain([(IVec3::ZERO, theme::colours().text)])
        {
            let other = place + offset.as_i64vec3();
            match &flat {
                Some(flat) => flat.light(other.truncate(), colour),
                None => wires.frame(other.as_vec3(), Vec3::ONE, colour),
            }
        }
        cx.egui.set_cursor_icon(CursorIcon::Crosshair);
        let place =
            cell.to_array().map(|along| along.to_string())[..world.dimensions().axes()].join(", ");
        card(cx.egui, clear, pointer, &place, inspection);
        inspection.switch
    }
}

/// Stands on the roomier side of the pointer if it must, and has as many columns as fit there.
fn card(context: &Context, clear: Rect, pointer: Pos2, place: &str, inspection: &Inspection) {
    let values = &inspection.values;
    let rows = (((clear.height() - SURROUND.y) / (ROW_HEIGHT + 1.0)) as usize).max(1);
    let window = context.viewport_rect();
    let room = f32::max(pointer.x - window.left(), window.right() - pointer.x) - SURROUND.x;
    let columns = values.len().div_ceil(rows).min((room / COLUMN_WIDTH) as usize).max(1);
    let (shown, hidden) = values.split_at(values.len().min(rows * columns));
    let (width, bounds) = match columns {
        1 => (COLUMN_WIDTH, clear),
        _ => (
            columns as f32 * COLUMN_WIDTH,
            Rect::from_x_y_ranges(window.x_range(), clear.y_range()),
        ),
    };
    let leftwards = pointer.x + width + SURROUND.x > bounds.right();
    let corner = pointer + vec2(if leftwards { -width - SURROUND.x } else { 60.0 }, 24.0);
    let heading = format!("{}, at {place}", words::capitalised(&inspection.state));
    let area = Area::new(Id::new("inspected")).order(Order::Tooltip).interactable(false);
    area.fade_in(false).fixed_pos(corner).constrain_to(bounds).show(context, |ui| {
        theme::card().show(ui, |ui| {
            ui.set_width(width);
            ui.label(RichText::new(heading).color(theme::colours().accent));
            if !shown.is_empty() {
                let chunks = shown.chunks(shown.len().div_ceil(columns)).enumerate();
                ui.horizontal_top(|ui| chunks.for_each(|(at, values)| column(ui, at, values)));
            }
            if !hidden.is_empty() {
                ui.weak(format!("and {} more", hidden.len()));
            }
            if !inspection.sentence.is_empty() {
                ui.label(&inspection.sentence);
            }
        });
    });
}

fn column(ui: &mut Ui, number: usize, values: &[(String, String)]) {
    let grid = Grid::new(("values", number)).min_row_height(ROW_HEIGHT);
    grid.spacing([theme::GUTTER, 1.0]).min_col_width(COLUMN_WIDTH / 2.0 - theme::GUTTER).show(
        ui,
        |ui| {
            for (name, value) in values {
                ui.add(Label::new(RichText::new(name).monospace().size(12.0).weak()).extend());
                ui.add(Label::new(RichText::new(value).monospace().size(12.0)).extend());
                ui.end_row();
            }
        },
    );
}
