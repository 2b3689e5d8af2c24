//! What a uniform can be set from.

use super::{AudioValue, Curve, Formula, Light, Orbiting, Resting, Track, VideoFact};
use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// The engine converts the numbers to the uniform's own type, drops extra ones and pads with 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    /// Matrices go by column, arrays by element. `f64` holds every 32-bit integer exactly.
    Value(Vec<f64>),
    /// `input * scale + offset`, for each of the first four components.
    Input { input: Input, scale: [f32; 4], offset: [f32; 4] },
}

impl From<Input> for Binding {
    fn from(input: Input) -> Self {
        Self::Input { input, scale: [1.0; 4], offset: [0.0; 4] }
    }
}

/// Pixels are those of the pass's target, as `gl_FragCoord` counts them: from the bottom left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// Seconds, in all four components.
    Time,
    /// Seconds since the last frame, in all four components.
    Delta,
    /// The same, but 0 in the first frame.
    Elapsed,
    FrameRate,
    /// 1 in the first frame, and then 0.
    FirstFrame,
    /// From 0.
    Frame,
    /// Year, month from 0, day from 1, seconds since midnight.
    Date,
    /// Width, height, 1.
    Resolution,
    /// One over the width, and one over the height.
    PixelSize,
    /// Worked out from the size of the picture, in all four components.
    Formula(Formula),
    /// Width over height, in all four components.
    Aspect,
    /// The pointer, in pixels.
    Mouse,
    /// The pointer, in 0..1.
    MouseUnit,
    /// The same, but in the middle until the pointer has been over the picture.
    MouseCentred,
    /// Its second component alone, in all four.
    MouseHeight,
    /// [`Input::MouseCentred`] in pixels, from the bottom left or from the top left.
    MouseFromBottom,
    MouseFromTop,
    /// Shadertoy's `iMouse`.
    MouseDrag,
    /// 1 while the button is held.
    MouseDown,
    /// The number of clicks so far, and the seconds since the last one (or since the start).
    Clicks,
    /// Of the sound, in all four components.
    Audio(AudioValue),
    /// The number of the sound sample at this time, in all four components.
    Sample,
    /// Of the video that this sampler reads, in all four components.
    Video(String, VideoFact),
    /// Width, height and depth of the texture bound to this sampler. 0 for one that is unbound.
    TextureSize(String),
    VertexCount,
    InstanceCount,
    Model,
    ModelInverse,
    /// Each instance's own matrix, or else the identity. A program that reads it gets model matrices without it.
    InstanceMatrix,
    View,
    ViewInverse,
    Projection,
    ProjectionInverse,
    ModelView,
    ModelViewProjection,
    /// The inverse transpose of the model-view matrix, 3 by 3.
    NormalMatrix,
    /// In world space.
    CameraPosition,
    /// The point that the camera looks at, and turns round.
    CameraTarget,
    /// From the camera to its target, in all four components.
    CameraDistance,
    /// The near and far planes.
    CameraClip,
    /// The far one alone, in all four components.
    CameraFarClip,
    LightPosition(u8),
    /// Towards the light, in view space, with a length of 1.
    LightDirectionInView(u8),
    LightColour(u8),
    Ambient,
    /// Numbers from a model's material. They never change, but unlike a value they get no control.
    Material(Vec<f64>),
    /// These three have any number of components, and take no scale or offset.
    Keyed(Curve),
    Recorded(Track),
    Orbiting(Orbiting),
}

impl Input {
    /// Whether it changes as the clock runs.
    pub fn follows_clock(&self) -> bool {
        use Input::*;
        matches!(self, Time | Delta | Elapsed | FrameRate | FirstFrame | Frame | Date | Clicks | Audio(_) | Keyed(_))
            || matches!(self, Sample | Video(_, VideoFact::Time | VideoFact::Frame))
            || self.track().is_some()
    }

    pub fn track(&self) -> Option<&Track> {
        match self {
            Self::Recorded(track) | Self::Orbiting(Orbiting { at_rest: Resting::Recorded(track), .. }) => Some(track),
            _ => None,
        }
    }

    pub fn follows_mouse(&self) -> bool {
        matches!(
            self,
            Self::Mouse | Self::MouseUnit | Self::MouseCentred | Self::MouseDrag | Self::MouseDown | Self::Clicks
        ) || matches!(self, Self::MouseHeight | Self::MouseFromBottom | Self::MouseFromTop)
    }

    pub fn follows_camera(&self) -> bool {
        use Input::*;
        matches!(
            self,
            View | ViewInverse
                | Projection
                | ProjectionInverse
                | ModelView
                | ModelViewProjection
                | NormalMatrix
                | CameraPosition
                | CameraTarget
                | CameraDistance
                | CameraClip
                | CameraFarClip
                | LightDirectionInView(_)
                | Orbiting(_)
        )
    }
}

impl Light {
    /// The value of [`Input::LightDirectionInView`].
    pub fn direction_in(&self, view: Mat4) -> Vec3 {
        view.transform_vector3(self.position).normalize_or_zero()
    }
}
