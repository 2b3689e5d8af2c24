//! What changes from frame to frame without a new plan.

use crate::asset::camera::Orbit;
use crate::media::{CameraFrame, Live};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    /// Of the whole picture, in pixels.
    pub size: [u32; 2],
    /// Seconds.
    pub time: f64,
    /// Seconds from one frame to the next.
    pub delta: f64,
    /// The number that shaders see: how many steps feedback has taken since it was cleared.
    pub frame: u32,
    /// Year, month from 0, day from 1, seconds since midnight.
    pub date: [f32; 4],
    pub mouse: Mouse,
    pub keys: Keys,
    pub orbit: Orbit,
    /// By uniform name. They take the place of the plan's bindings, in every draw.
    pub values: BTreeMap<String, Vec<f64>>,
    pub wireframe: bool,
    pub grid: bool,
    /// A recording that audio inputs hear, in place of the plan's sound.
    pub live: Option<Live>,
    /// The newest, while the camera is on.
    pub camera: Option<CameraFrame>,
}

impl Inputs {
    /// A moment of a video that runs at `rate` frames a second. The date is fixed, so that the
    /// same command gives the same pixels.
    pub fn at_time(size: [u32; 2], time: f64, rate: f64) -> Self {
        Self {
            size,
            time,
            delta: 1.0 / rate,
            frame: (time * rate).round() as u32,
            date: [2000.0, 0.0, 1.0, time as f32],
            mouse: Mouse::default(),
            keys: Keys::default(),
            orbit: Orbit::default(),
            values: BTreeMap::new(),
            wireframe: false,
            grid: false,
            live: None,
            camera: None,
        }
    }

    pub fn at_frame(size: [u32; 2], frame: u32, rate: f64) -> Self {
        Self { frame, ..Self::at_time(size, f64::from(frame) / rate, rate) }
    }
}

/// Positions are shares of the picture, 0..1 from the bottom left, so they hold at any scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mouse {
    pub position: [f32; 2],
    /// Where the button last went down.
    pub pressed_at: [f32; 2],
    /// Where the pointer last was with the button held.
    pub dragged_to: [f32; 2],
    pub down: bool,
    pub clicks: u32,
    /// The value of [`Inputs::time`] at the last click.
    pub click_time: f64,
}

impl Mouse {
    /// Follows the pointer and its button. `time` is the shader's clock.
    pub fn update(&mut self, position: [f32; 2], down: bool, time: f64) {
        self.position = position;
        if down && !self.down {
            self.pressed_at = position;
            self.click_time = time;
            self.clicks += 1;
        }
        if down {
            self.dragged_to = position;
        }
        self.down = down;
    }
}

/// The keyboard, by JavaScript key code. Presses are counted, so that none is lost with a dropped frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keys(BTreeMap<u8, Key>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Key {
    held: bool,
    presses: u32,
}

impl Keys {
    pub fn set(&mut self, code: u8, held: bool) {
        let key = self.0.entry(code).or_default();
        key.presses += u32::from(held && !key.held);
        key.held = held;
    }

    /// For when the picture loses the keyboard.
    pub fn release_all(&mut self) {
        self.0.values_mut().for_each(|key| key.held = false);
    }

    /// The keyboard texture's three rows: held, pressed since `before`, toggled.
    pub fn texels(&self, before: &Self) -> [[u8; 256]; 3] {
        let mut rows = [[0; 256]; 3];
        for (code, key) in &self.0 {
            let pressed = key.presses != before.0.get(code).map_or(0, |key| key.presses);
            for (row, on) in rows.iter_mut().zip([key.held, pressed, key.presses % 2 == 1]) {
                row[usize::from(*code)] = if on { 255 } else { 0 };
            }
        }
        rows
    }
}
