//! The uniforms that are the host's own.

use crate::plan::{Binding, Input, VideoFact};
use crate::syntax::Type;
use glam::{DVec3, Mat3, dvec3};

/// The host passes this to a function that takes radians.
pub const FIELD_OF_VIEW: f32 = 45.0;

const APERTURE: f64 = 16.0;
const SHUTTER_SECONDS: f64 = 1.0 / 125.0;
/// 2 to the power of the exposure value, at a sensitivity of 100.
const LIGHT_STOPPED: f64 = APERTURE * APERTURE / SHUTTER_SECONDS;
const EXPOSURE: f64 = 1.0 / (1.2 * LIGHT_STOPPED);

pub fn binding(name: &str, ty: &Type) -> Option<Binding> {
    let number = |value: f64| Binding::Value(vec![value]);
    if let Some(input) = of_video(name) {
        return Some(input.into());
    }
    Some(match name {
        "u_camera" => Input::CameraPosition.into(),
        "u_cameraTarget" => Input::CameraTarget.into(),
        "u_cameraDistance" => Input::CameraDistance.into(),
        "u_cameraNearClip" => Input::CameraClip.into(),
        "u_cameraFarClip" => Input::CameraFarClip.into(),
        "u_cameraChange" | "u_resolutionChange" => Input::FirstFrame.into(),
        "u_cameraFov" => number(FIELD_OF_VIEW.into()),
        "u_cameraAperture" => number(APERTURE),
        "u_cameraShutterSpeed" => number(SHUTTER_SECONDS),
        "u_cameraSensitivity" => number(100.0),
        "u_cameraEv100" => number(LIGHT_STOPPED.log2()),
        "u_cameraExposure" => number(EXPOSURE),
        "u_iblLuminance" => number(30_000.0 * EXPOSURE),
        "u_light" => Input::LightPosition(0).into(),
        "u_pixelDensity" | "u_lightIntensity" | "u_play" => number(1.0),
        "u_view2d" => Binding::Value(Mat3::IDENTITY.to_cols_array().map(f64::from).into()),
        "u_ssaoSamples" => vectors(&occlusion_vectors()[..64], ty),
        "u_ssaoNoise" => vectors(&occlusion_vectors()[64..], ty),
        _ => {
            let sampler = name.strip_suffix("Resolution")?;
            if !sampler.starts_with("u_") || sampler == "u_" || *ty != Type::vec(2) {
                return None;
            }
            Input::TextureSize(sampler.into()).into()
        }
    })
}

/// Such as `u_tex0Time`.
fn of_video(name: &str) -> Option<Input> {
    let suffix = name.strip_prefix("u_tex")?.trim_start_matches(|it: char| it.is_ascii_digit());
    let fact = match suffix {
        "Time" => VideoFact::Time,
        "Duration" => VideoFact::Seconds,
        "CurrentFrame" => VideoFact::Frame,
        "TotalFrames" => VideoFact::Frames,
        "Fps" => VideoFact::Rate,
        _ => return None,
    };
    Some(Input::Video(name.strip_suffix(suffix).filter(|sampler| *sampler != "u_tex")?.into(), fact))
}

/// As many as the array has room for.
fn vectors(all: &[DVec3], ty: &Type) -> Binding {
    let room = ty.scalars().map_or(0, |(_, count)| count);
    Binding::Value(all.iter().flat_map(DVec3::to_array).take(room).collect())
}

/// For ambient occlusion: 64 points in the upper half of the unit ball, which crowd towards its centre,
/// then 16 in the square from -1 to 1. The numbers are Park and Miller's sequence, last component first.
fn occlusion_vectors() -> Vec<DVec3> {
    const MODULUS: u64 = 0x7fff_ffff;
    let mut state = 1;
    let mut unit = || {
        state = state * 16_807 % MODULUS;
        state as f64 / MODULUS as f64
    };
    let vector = |index: u32| {
        let z = if index < 64 { unit() } else { 0.0 };
        let y = 2.0 * unit() - 1.0;
        let point = dvec3(2.0 * unit() - 1.0, y, z);
        if index < 64 { point.normalize() * (0.1 + 0.9 * (f64::from(index) / 64.0).powi(2)) } else { point }
    };
    (0..80).map(vector).collect()
}
