//! What to show and measure, in terms that outlast any one plan.

use super::plans::PlanEntry;
use super::{PictureCommand, Probing};
use crate::asset::camera::Orbit;
use crate::engine::{Keys, Look, Mapping, Mouse, Point, Queries, Show, TableQuery, Thumbnail, View};
use crate::plan::Reading;

/// How many rows of a storage buffer are read at a time.
pub const TABLE_ROWS: u32 = 50;

/// What the window has room for, and what the user is holding in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Presentation {
    /// Of the picture, in pixels.
    pub size: [u32; 2],
    pub is_hidden: bool,
    /// Of the pins' and X-ray's pictures in pixels, where they can be shown.
    pub pin_height: Option<u32>,
    pub line_height: Option<u32>,
    /// The same, of the buffers' thumbnails.
    pub buffer_height: Option<u32>,
    /// The index of the storage buffer whose table is shown, and the first of its [`TABLE_ROWS`].
    pub table: Option<(usize, u32)>,
    pub shows_row: bool,
    pub shows_code: bool,
    pub shows_sliders: bool,
    pub holds_slider: bool,
    pub holds_clock: bool,
}

/// How the picture is seen and touched.
#[derive(Default)]
pub struct Viewpoint {
    pub orbit: Orbit,
    pub mouse: Mouse,
    pub keys: Keys,
    pub wireframe: bool,
    pub grid: bool,
    /// Frames are profiled.
    pub cost: bool,
    pub hides_heat: bool,
    /// NaN, infinite and out-of-range colour is painted over.
    pub marks: bool,
    /// The locked share of the full resolution.
    pub scale: Option<f32>,
    /// A buffer to show, by name, unless a probe has the picture.
    pub buffer: Option<String>,
    /// The pixel under the pointer.
    pub hover: Option<[u32; 2]>,
    /// A clicked pixel, until the engine has said what is there.
    pub(super) pick: Option<[u32; 2]>,
}

impl Viewpoint {
    /// `time` is the shader's clock.
    pub(super) fn apply(&mut self, command: PictureCommand, time: f64) {
        match command {
            PictureCommand::Mouse { position, down } => self.mouse.update(position, down, time),
            PictureCommand::Hover(pixel) => self.hover = pixel,
            PictureCommand::Pick(pixel) => self.pick = Some(pixel),
            PictureCommand::Key { code, down } => self.keys.set(code, down),
            PictureCommand::ReleaseKeys => self.keys.release_all(),
            PictureCommand::Orbit(orbit) => self.orbit = orbit,
            PictureCommand::ToggleWireframe => self.wireframe = !self.wireframe,
            PictureCommand::ToggleGrid => self.grid = !self.grid,
            PictureCommand::ToggleCost => self.cost = !self.cost,
            PictureCommand::ToggleHeat => self.hides_heat = !self.hides_heat,
            PictureCommand::ToggleMarks => self.marks = !self.marks,
            PictureCommand::LockScale(scale) => self.scale = scale,
            PictureCommand::ShowBuffer(name) => self.buffer = name,
        }
    }
}

/// Turns what the user wants to see into what the engine is asked of one plan.
pub(super) struct Viewing<'a> {
    pub presentation: &'a Presentation,
    pub viewpoint: &'a Viewpoint,
    pub probing: &'a Probing,
}

impl Viewing<'_> {
    pub fn line_thumbnail(&self, reading: Reading) -> Option<Thumbnail> {
        if !self.probing.xray {
            return None;
        }
        // Few values stay within 0..1, and so small a picture has no legend to tell of the rest.
        // A vector's components share one range, and fitting it would turn any colour into a pure one.
        let mapping = if reading.kind.components > 1 { Mapping::Widened } else { Mapping::Fitted };
        Some(Thumbnail { reading, look: Look { mapping, ..Look::default() }, height: self.presentation.line_height? })
    }

    pub fn pin_thumbnail(&self, id: u32, reading: Reading) -> Option<Thumbnail> {
        let pin = self.probing.pins.iter().find(|pin| pin.id == id)?;
        Some(Thumbnail { reading, look: pin.look, height: self.presentation.pin_height? })
    }

    pub fn of(&self, entry: &PlanEntry) -> (View, Queries) {
        let (probes, viewpoint) = (&entry.probes, self.viewpoint);
        let focus = probes.focus.as_ref().and_then(|focus| Some(focus.as_ref().ok()?.reading));
        let mut buffers = entry.prepared.iter().flat_map(|prepared| &prepared.plan.buffers);
        let buffer = buffers.position(|buffer| Some(&buffer.name) == viewpoint.buffer.as_ref());
        let show = focus.map(Show::Value).or(buffer.map(Show::Buffer)).unwrap_or_default();

        let pins = probes.pins.iter().filter_map(|(id, pin)| self.pin_thumbnail(*id, pin.as_ref().ok()?.reading));
        let lines = || probes.lines.iter().map(|line| line.reading);
        let mut queries = Queries {
            pinned: self.probing.point.map(|point| (point, focus.into_iter().chain(lines()).collect())),
            thumbnails: pins.chain(lines().filter_map(|reading| self.line_thumbnail(reading))).collect(),
            pick: viewpoint.pick,
            buffers: self.presentation.buffer_height,
            table: self.table(entry),
            ..Queries::default()
        };
        if show != Show::Colour {
            queries.statistics = true;
            queries.hover = viewpoint.hover;
            let is_wave = entry.prepared.as_ref().is_some_and(|prepared| show.is_sound(&prepared.plan));
            queries.row = (self.presentation.shows_row || is_wave).then(|| self.row());
        }
        (View { show, look: self.probing.look }, queries)
    }

    fn table(&self, entry: &PlanEntry) -> Option<TableQuery> {
        let (index, first) = self.presentation.table?;
        let storage = entry.prepared.as_ref()?.plan.storage.get(index)?.name.clone();
        Some(TableQuery { storage, rows: first..first.saturating_add(TABLE_ROWS) })
    }

    fn row(&self) -> u32 {
        match (self.viewpoint.hover, self.probing.point) {
            (Some([_, y]), _) | (None, Some(Point::Pixel([_, y]))) => y,
            _ => self.presentation.size[1] / 2,
        }
    }
}
