//! Model files. Each reader checks its own indices and limits; a picture counts as a model of points.

mod gltf;
mod obj;
mod ply;
mod three;

use super::{Flaw, Mesh, image, points, read};
use crate::source::extension;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub fn load(path: &Path) -> Result<Mesh, String> {
    read(path, |bytes| {
        let mesh = match extension(path).as_str() {
            "obj" => obj::parse(&text(bytes)?)?,
            "ply" => ply::parse(bytes)?,
            "gltf" | "glb" => gltf::parse(bytes, path.parent().unwrap_or(path))?,
            "js" | "json" => three::parse(&text(bytes)?)?,
            _ if ::image::guess_format(bytes).is_ok() => points::picture(&image::decode(bytes)?)?,
            _ => return Err("this is not an OBJ, PLY, glTF or three.js JSON model, nor a picture".into()),
        };
        check(mesh)
    })
}

/// The other files that loading this one reads. None for a broken model, which will not load.
pub fn parts_of(path: &Path) -> Vec<PathBuf> {
    match extension(path).as_str() {
        "gltf" | "glb" => {
            read(path, |bytes| gltf::buffer_files(bytes, path.parent().unwrap_or(path))).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

fn check(mut mesh: Mesh) -> Result<Mesh, Flaw> {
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

fn json_flaw(error: serde_json::Error) -> Flaw {
    let message = error.to_string();
    let what = message.rsplit_once(" at line ").map_or(message.as_str(), |(what, _)| what);
    Flaw::at(error.line(), format!("the model's JSON cannot be read at column {}: {what}", error.column()))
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
