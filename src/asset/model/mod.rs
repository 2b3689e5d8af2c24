//! Model files. Each reader checks its own indices and limits; a picture counts as a model of points.

mod gltf;
mod obj;
mod ply;
mod three;

pub use self::gltf::{Alpha, Material, Outline, Part, Picture, PictureSource, embedded_picture};

use super::{Error, Mesh, ParseError, image, points, read};
use crate::plan::Model;
use crate::source::extension;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Obj,
    Ply,
    Gltf,
    ThreeJson,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "obj" => Some(Self::Obj),
            "ply" => Some(Self::Ply),
            "gltf" | "glb" => Some(Self::Gltf),
            "js" | "json" => Some(Self::ThreeJson),
            _ => None,
        }
    }
}

pub fn load(model: &Model) -> Result<Mesh, Error> {
    let path = &model.file.path;
    let format = Format::of(path);
    let mesh = match format {
        Some(Format::Gltf) => gltf::load(&model.file, model.parts.as_deref(), &model.playback)?,
        Some(Format::Obj) => read(path, |bytes| obj::parse(&text(bytes)?))?,
        Some(Format::Ply) => read(path, ply::parse)?,
        Some(Format::ThreeJson) => read(path, |bytes| three::parse(&text(bytes)?))?,
        None => read(path, |bytes| match image::Encoding::of(bytes) {
            Some(_) => Ok(points::picture(&image::decode(bytes)?)?),
            None => Err("this is not an OBJ, PLY, glTF or three.js JSON model, nor a picture".into()),
        })?,
    };
    let title = path.display().to_string();
    let mesh = check(Mesh { format, title, ..mesh }).map_err(|error| error.within(path))?;
    Ok(if model.baked { mesh.baked() } else { mesh })
}

/// The other files that go with this one: its buffers and pictures. None for a broken model, which will not load.
pub fn files_named_by(path: &Path) -> Vec<PathBuf> {
    if Format::of(path) != Some(Format::Gltf) {
        return Vec::new();
    }
    read(path, |bytes| gltf::named_files(bytes, gltf::folder_of(path))).unwrap_or_default()
}

fn check(mut mesh: Mesh) -> Result<Mesh, ParseError> {
    if mesh.positions.is_empty() {
        return Err("the model has no vertices".into());
    }
    if let Some(position) = mesh.positions.iter().find(|position| !position.is_finite()) {
        return Err(format!("a vertex is at {position}, which is no place").into());
    }
    // Scanners write NaN where they could not find a normal.
    if !mesh.normals.iter().all(|normal| normal.is_finite()) {
        let computed = mesh.smooth_normals();
        mesh.normals.iter_mut().zip(computed).filter(|(own, _)| !own.is_finite()).for_each(|(own, new)| *own = new);
    }
    Ok(mesh)
}

/// Its lines end in LF or CRLF.
fn text(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _) = crate::project::decode(bytes).map_err(|error| error.to_string())?;
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n").into() })
}

fn json_error(error: serde_json::Error) -> ParseError {
    let message = error.to_string();
    let what = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
    ParseError::at(error.line(), format!("the model's JSON cannot be read at column {}: {what}", error.column()))
}

/// Those that name a vertex twice only join one strip to the next, and are left out.
fn strip_triangles(strip: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let triangles = strip.windows(3).enumerate().map(|(at, three)| [three[at % 2], three[1 - at % 2], three[2]]);
    triangles.filter(|[a, b, c]| a != b && b != c && c != a)
}

fn no_such(what: &str, index: impl std::fmt::Display, count: usize) -> String {
    format!("a face uses {what} {index}, and there are {count}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn a_normal_that_is_no_number_is_computed() {
        let mesh = obj::parse("v 0 0 0\nv 0 1 0\nv 0 0 1\nvn nan nan nan\nvn 0 1 0\nf 1//1 2//2 3//2").unwrap();
        assert_eq!(check(mesh).unwrap().normals, [Vec3::X, Vec3::Y, Vec3::Y]);
    }
}
