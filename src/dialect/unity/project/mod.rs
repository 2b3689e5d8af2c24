//! What the Unity project or package round a shader gives it: materials, pictures, includes and other shaders.

mod includes;
mod mat;
mod pictures;
mod scenes;
mod script;
mod search;

pub use includes::find_includes;
pub use mat::Mat;
pub use pictures::{picture_of, stand_in};
pub use script::{Declaration, Script};
pub use search::Search;

use super::lab;
use crate::dialect::hosts::nearby::files_near;
use crate::dialect::project_files;
use crate::source::{Files, extension, folders_above, in_any_case, normalize};
use crate::syntax::Snippet;
use std::path::{Path, PathBuf};

pub fn assets_folder(file: &Path) -> Option<PathBuf> {
    let whole = std::path::absolute(file).unwrap_or_default();
    file.ancestors().chain(whole.ancestors()).find(|folder| folder.ends_with("Assets")).map(Path::to_owned)
}

fn is_package(folder: &Path, files: &dyn Files) -> bool {
    files.stamp(&folder.join("package.json")).is_some()
}

/// The files of the shader's `Assets`, package or repository, the nearest first. With none of those, its own folder's.
fn neighbours<'a>(shader: &Path, files: &'a dyn Files) -> impl Iterator<Item = PathBuf> + use<'a> {
    let is_assets = |folder: &PathBuf| {
        std::path::absolute(Path::new(".").join(folder)).is_ok_and(|it| normalize(&it).ends_with("Assets"))
    };
    let is_whole = |folder: &PathBuf| is_package(folder, files) || files.list(&folder.join(".git")).is_ok();
    let root = folders_above(shader).find(|folder| is_assets(folder) || is_whole(folder));
    files_near(shader, &root.unwrap_or_else(|| shader.with_file_name("")), files)
}

/// What Unity keeps about an asset, in a file beside it.
fn meta_of(asset: &Path, files: &dyn Files) -> PathBuf {
    let mut name = asset.as_os_str().to_owned();
    name.push(".meta");
    in_any_case(name.into(), files)
}

fn guid_of(asset: &Path, files: &dyn Files) -> Option<String> {
    field(&files.text(&meta_of(asset, files)).ok()?, "guid").map(String::from)
}

/// What follows the first `key:` that starts a line.
fn field<'a>(yaml: &'a str, key: &str) -> Option<&'a str> {
    yaml.split(['\n', '\r']).find_map(|line| Some(line.trim_start().strip_prefix(key)?.strip_prefix(':')?.trim()))
}

/// For `UsePass`. Looks in the user's own folder first, and then in the rest of its `Assets` or its package.
pub fn find_shader(name: &str, user: &Snippet, files: &dyn Files) -> Option<Snippet> {
    let own = user.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let paths = project_files(own, files).into_iter().chain(neighbours(&user.path, files));
    paths.filter(|path| extension(path) == "shader").find_map(|path| {
        let text = files.text(&path).ok().filter(|text| lab::shader_name(text) == Some(name))?;
        Some(Snippet::whole(path.strip_prefix(".").unwrap_or(&path), text))
    })
}
