//! What to show and measure, in terms that outlast any one plan.

use super::Built;
use crate::engine::{Look, Mapping, Point, Queries, Show, Thumbnail, View};
use crate::plan::Reading;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Viewing {
    pub look: Look,
    /// A buffer to show, by name, unless a probe has the picture.
    pub buffer: Option<String>,
    pub statistics: bool,
    pub hover: Option<[u32; 2]>,
    pub row: Option<u32>,
    pub point: Option<Point>,
    pub pins: Vec<(u32, Look)>,
    /// Of the pins' pictures, in pixels.
    pub pin_height: u32,
    /// Of X-ray's pictures, while it is on.
    pub line_height: Option<u32>,
}

impl Viewing {
    pub fn line_thumbnail(&self, reading: Reading) -> Option<Thumbnail> {
        // Few values stay within 0..1, and so small a picture has no legend to tell of the rest.
        // A vector's components share one range, and fitting it would turn any colour into a pure one.
        let mapping = if reading.kind.components > 1 { Mapping::Widened } else { Mapping::Fitted };
        Some(Thumbnail { reading, look: Look { mapping, ..Look::default() }, height: self.line_height? })
    }

    pub fn pin_thumbnail(&self, id: u32, reading: Reading) -> Option<Thumbnail> {
        let &(_, look) = self.pins.iter().find(|(pin, _)| *pin == id)?;
        Some(Thumbnail { reading, look, height: self.pin_height })
    }

    pub(super) fn of(&self, built: &Built) -> (View, Queries) {
        let granted = &built.granted;
        let focus = granted.focus.as_ref().and_then(|focus| Some(focus.as_ref().ok()?.reading));
        let buffers = built.prepared.iter().flat_map(|prepared| &prepared.plan.buffers);
        let buffer = buffers.map(|buffer| Some(&buffer.name)).position(|name| name == self.buffer.as_ref());
        let show = focus.map(Show::Value).or(buffer.map(Show::Buffer)).unwrap_or_default();
        let values = show != Show::Colour;

        let pins = || granted.pins.iter().filter_map(|(id, pin)| Some((*id, pin.as_ref().ok()?.reading)));
        let lines = || granted.lines.iter().map(|line| line.reading);
        let pin_thumbnails = pins().filter_map(|(id, reading)| self.pin_thumbnail(id, reading));
        let queries = Queries {
            statistics: self.statistics && values,
            hover: self.hover.filter(|_| values),
            row: self.row.filter(|_| values),
            pinned: self.point.map(|point| (point, focus.into_iter().chain(lines()).collect())),
            thumbnails: pin_thumbnails.chain(lines().filter_map(|reading| self.line_thumbnail(reading))).collect(),
        };
        (View { show, look: self.look }, queries)
    }
}
