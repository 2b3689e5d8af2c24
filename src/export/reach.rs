//! Which files a page or a translation would carry off from outside its project.
//!
//! A stranger's scene can name any file of the user's, by `..`, a whole path or a link.

use super::{Format, Job, Kind};
use crate::build::{Build, Options};
use crate::plan::{AssetFile, Layout, MeshSource, Plan, TextureSource};
use crate::project::is_example;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// By their real names.
#[derive(Debug, Default, PartialEq)]
pub struct Reach {
    /// Outside files that the user chose, with `--texture` or `--mesh`.
    pub chosen: Vec<PathBuf>,
    /// Outside files that only the project names.
    pub unasked: Vec<PathBuf>,
}

impl Reach {
    /// Nothing, for a picture or a film.
    pub fn of(job: &Job, build: &Build, paths: &[PathBuf], options: &Options) -> Self {
        let Some(format) = Format::named(&job.settings.format).ok().filter(|it| it.kind() == Kind::Code) else {
            return Self::default();
        };
        let plan = format.embeds_assets.then_some(&job.plan);
        let real = |path: &Path| if is_example(path) { None } else { Path::new(".").join(path).canonicalize().ok() };
        let is_asset = |path: &Path| {
            let extension = crate::source::extension(path);
            crate::asset::IMAGE_EXTENSIONS.contains(&&*extension)
                || ["obj", "ply", "gltf", "glb"].contains(&&*extension)
        };
        let projects = paths.iter().filter(|path| !is_example(path) && !is_asset(path));
        let folders = projects.filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() });
        let folders: Vec<_> = folders.chain(options.include_folders.iter().map(|it| &**it)).filter_map(real).collect();
        let named = paths.iter().chain(options.textures.iter().map(|(_, file)| file)).map(|it| &**it);
        let named: Vec<_> = named.chain(options.mesh.as_ref().map(Path::new)).filter_map(real).collect();

        let assets = plan.into_iter().flat_map(assets).map(|file| &file.path);
        let embedded: BTreeSet<_> = build.documents.iter().chain(assets).filter_map(|path| real(path)).collect();
        let outside = embedded.into_iter().filter(|file| !folders.iter().any(|folder| file.starts_with(folder)));
        let (chosen, unasked) = outside.partition(|file| named.contains(file));
        Self { chosen, unasked }
    }
}

fn assets(plan: &Plan) -> Vec<&AssetFile> {
    let mut files = Vec::new();
    for (_, draw) in plan.draws() {
        files.extend(draw.geometry.files());
        if let Some(Layout::Surface(MeshSource::File(file))) = draw.instances.as_ref().map(|it| &it.layout) {
            files.push(file);
        }
        for (_, texture) in &draw.textures {
            if let TextureSource::Image(image) = &texture.source {
                files.extend(image.files());
            }
        }
    }
    files
}
