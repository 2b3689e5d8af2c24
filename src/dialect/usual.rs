//! The names that shaders everywhere give to the same things.

mod corners;
mod cover;

use super::{Clues, Global, Shaders, Units};
use crate::plan::{
    Attribute, Binding, Blend, Cull, Draw, Filter, Geometry, ImageSource, Input, MeshSource, Primitive, RenderState,
    Scalar, Shape, Stage, Texture, Wrap,
};
use crate::source::{Diagnostic, Place};
use crate::syntax::{SymbolKind, Type};
use rustc_hash::FxHashMap;

/// `u_modelMatrix`, `uModelMatrix` and `model_matrix` are all `modelmatrix`.
pub fn plain_name(name: &str) -> String {
    let ends_prefix = |rest: &&str| rest.starts_with(|next: char| next == '_' || next.is_ascii_uppercase());
    let bare =
        ["u", "a", "v", "i", "f", "in", "v2"].iter().find_map(|prefix| name.strip_prefix(prefix).filter(ends_prefix));
    bare.unwrap_or(name).replace('_', "").to_lowercase()
}

/// `uRGBNoiseScale2` has `u`, `rgb`, `noise` and `scale`.
pub fn words(name: &str) -> Vec<String> {
    let (letters, mut spaced) = (name.as_bytes(), String::new());
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(u8::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase().into() } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

pub fn uniform(name: &str, ty: &Type) -> Option<Binding> {
    use Type::{Matrix, Vector};
    let input = match (name, &*plain_name(name), ty) {
        // The names of our own preludes.
        ("_fe_ambient", ..) => Input::Ambient,
        ("_fe_clip", ..) => Input::CameraClip,
        (_, "instancematrix", Matrix(4, 4)) => Input::InstanceMatrix,
        (own, ..) if own.starts_with("_fe_") => return uniform(own.trim_start_matches("_fe_"), ty),
        ("t", _, &Type::FLOAT) | (_, "time" | "globaltime" | "elapsedtime" | "elapsed" | "seconds", &Type::FLOAT) => {
            Input::Time
        }
        (_, "delta" | "deltatime" | "timedelta", &Type::FLOAT) => Input::Delta,
        (_, "frame" | "framecount" | "frameindex", Vector(Scalar::Float | Scalar::Int | Scalar::Uint, 1)) => {
            Input::Frame
        }
        (_, "framerate", &Type::FLOAT) => Input::FrameRate,
        ("iSampleRate", ..) => return Some(Binding::Value(vec![44_100.0])),
        (_, "date", Vector(_, 4)) => Input::Date,
        ("r", _, Vector(_, 2)) => Input::Resolution,
        (_, "resolution" | "res" | "window" | "windowsize" | "screensize" | "viewportsize", Vector(_, 2 | 3)) => {
            Input::Resolution
        }
        (_, "mouse", Vector(Scalar::Float, 4)) => Input::MouseDrag,
        ("u_mouse" | "iMouse", _, Vector(Scalar::Float, 2 | 3)) => Input::Mouse,
        ("m", _, Vector(Scalar::Float, 2)) | (_, "mouse", Vector(Scalar::Float, 2)) => Input::MouseUnit,
        (_, "modelmatrix" | "model" | "mmatrix" | "worldmatrix", Matrix(4, 4)) => Input::Model,
        (_, "viewmatrix" | "view" | "vmatrix", Matrix(4, 4)) => Input::View,
        (_, "projectionmatrix" | "projection" | "projmatrix" | "proj" | "pmatrix", Matrix(4, 4)) => Input::Projection,
        (_, "modelviewmatrix" | "modelview" | "mvmatrix", Matrix(4, 4)) => Input::ModelView,
        (_, "modelviewprojectionmatrix" | "modelviewprojection" | "mvpmatrix" | "mvp", Matrix(4, 4)) => {
            Input::ModelViewProjection
        }
        (_, "inverseviewmatrix" | "viewmatrixinverse", Matrix(4, 4)) => Input::ViewInverse,
        (_, "inverseprojectionmatrix" | "projectionmatrixinverse", Matrix(4, 4)) => Input::ProjectionInverse,
        (_, "normalmatrix" | "nmatrix", Matrix(3, 3) | Matrix(4, 4)) => Input::NormalMatrix,
        (_, "cameraposition" | "camerapos" | "eyeposition", Vector(Scalar::Float, 3)) => Input::CameraPosition,
        (_, "lightposition", Vector(Scalar::Float, 3)) => Input::LightPosition(0),
        (_, "lightcolor" | "lightcolour", Vector(Scalar::Float, 3)) => Input::LightColour(0),
        (_, "ambientlight" | "ambientlightcolor", Vector(Scalar::Float, 3)) => Input::Ambient,
        _ => return None,
    };
    Some(input.into())
}

pub fn attribute(name: &str) -> Option<Attribute> {
    let plain = plain_name(name.trim_start_matches("_fe_"));
    let bare = plain.strip_prefix("vertex").filter(|rest| rest.len() > 1 && !matches!(*rest, "id" | "index"));
    Some(match bare.unwrap_or(&plain) {
        "position" | "pos" | "vertex" => Attribute::Position,
        "normal" => Attribute::Normal,
        "uv" | "uv0" | "texcoord" | "texcoords" | "texcoord0" | "texturecoord" => Attribute::Uv,
        "uv1" | "texcoord1" => Attribute::UvSet(1),
        "uv2" | "texcoord2" => Attribute::UvSet(2),
        "uv3" | "texcoord3" => Attribute::UvSet(3),
        "color" | "colour" | "customcolor" => Attribute::Colour,
        "tangent" => Attribute::Tangent,
        "targetposition" => Attribute::TargetPosition,
        "targetcolor" | "targetcolour" => Attribute::TargetColour,
        "vertexid" | "vertexindex" => Attribute::VertexIndex,
        "instanceindex" | "instanceid" => Attribute::InstanceIndex,
        "instancerandom" => Attribute::InstanceRandom,
        _ => return None,
    })
}

/// `input * scale + offset`, the same for every component.
pub fn scaled(input: Input, scale: f32, offset: f32) -> Binding {
    Binding::Input { input, scale: [scale; 4], offset: [offset; 4] }
}

pub fn repeating(image: ImageSource) -> Texture {
    Texture { wrap: Wrap::Repeat, ..image.into() }
}

/// With no mipmaps, which would show as seams where an effect makes its coordinates jump.
pub fn linear(image: ImageSource) -> Texture {
    Texture { filter: Filter::Linear, ..image.into() }
}

/// A note at the first use of each of these names, where the code leaves it to the host.
pub fn notes(clues: &Clues, table: &[(&[&str], &str)]) -> Vec<Diagnostic> {
    let note = |(names, message): &(&[&str], &str)| {
        let name = names.iter().find(|name| clues.expects(name))?;
        Some(Diagnostic::note(format!("`{name}` {message}")).at(clues.first_place(name)))
    };
    table.iter().filter_map(note).collect()
}

/// The user's uniforms that are named again after their declarations, each with the first place where it is.
pub fn uniforms_in_use(clues: &Clues) -> Vec<(&str, Option<Place>)> {
    let mut found = Vec::new();
    for stage in clues.written.values() {
        let mut unused: FxHashMap<_, _> = stage.globals(SymbolKind::Uniform).map(|it| (&*it.name, it.token)).collect();
        for (at, token) in stage.code.tokens.iter().enumerate() {
            if unused.get(&*token.text).is_some_and(|declared| *declared < at) {
                unused.remove(&*token.text);
                found.push((&*token.text, stage.place(at)));
            }
        }
    }
    found
}

/// A note for code that is read as another stage than its own.
pub fn other_stages(clues: &Clues) -> Vec<Diagnostic> {
    let compute = ["local_size_x", "gl_GlobalInvocationID", "gl_LocalInvocationID", "gl_WorkGroupID"];
    let table: [(Stage, (&[&str], &str)); 2] = [
        (
            Stage::Geometry,
            (&["EmitVertex", "max_vertices"], "belongs to a geometry shader, which goes in a .geom file"),
        ),
        (Stage::Compute, (&compute, "belongs to a compute shader, which goes in a .comp file")),
    ];
    table
        .into_iter()
        .filter(|(stage, _)| !clues.written.has(*stage))
        .flat_map(|(_, row)| notes(clues, &[row]))
        .collect()
}

/// A fragment shader alone covers the screen. So does a vertex shader that means to.
/// Any other gets a sphere, or points if it sizes them.
pub fn furnish(clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
    let on_screen = draw.geometry == Geometry::FullScreen;
    if clues.written.has_middle() {
        // What such a stage makes, such as a blade of grass, often has one side only.
        draw.geometry = MeshSource::from(Shape::Sphere).into();
        draw.state = RenderState { blend: Some(Blend::ALPHA), cull: Cull::Off, ..RenderState::SOLID };
    } else if !clues.written.has(Stage::Vertex) || (on_screen && draw.shaders.stated.geometry) {
        draw.state =
            if on_screen { RenderState::FLAT } else { RenderState { blend: Some(Blend::ALPHA), ..RenderState::SOLID } };
    } else if clues.expects("gl_PointSize") {
        let is_resolution = |it: &Global| uniform(&it.name, &it.ty) == Some(Input::Resolution.into());
        let pixel_units = clues.globals(SymbolKind::Uniform).any(is_resolution);
        draw.geometry = MeshSource::SamplePoints { pixel_units }.into();
        draw.state =
            RenderState { blend: Some(Blend::ALPHA), primitive: Some(Primitive::Points), ..RenderState::SOLID };
    } else if !draw.shaders.stated.geometry
        && let Some(cover) = cover::find(units, draw)
    {
        cover.apply(draw);
    } else {
        draw.geometry = MeshSource::from(Shape::Sphere).into();
        draw.state = RenderState { blend: Some(Blend::ALPHA), ..RenderState::SOLID };
    }
}
