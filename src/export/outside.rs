//! Which files a page or a translation would carry off from outside its project.
//!
//! A stranger's scene can name any file of the user's, by `..`, a whole path or a link.

use super::{Format, Job, Kind};
use crate::asset::files_named_by;
use crate::build::{Build, Options};
use crate::plan::{Layout, MeshSource, Plan, TextureSource};
use crate::project::is_example;
use crate::source::split_part;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// By their real names.
#[derive(Debug, Default, PartialEq)]
pub struct OutsideFiles {
    /// Outside files that the user chose, with `--texture`, `--mesh` or `--audio`.
    pub chosen: Vec<PathBuf>,
    /// Outside files that only the project names.
    pub unasked: Vec<PathBuf>,
}

impl OutsideFiles {
    /// Nothing, for a picture or a video.
    pub fn of(job: &Job, build: &Build, paths: &[PathBuf], options: &Options) -> Self {
        let Some(format) = Format::named(&job.settings.format).ok().filter(|it| it.kind() == Kind::Code) else {
            return Self::default();
        };
        let plan = format.embeds_assets.then_some(&job.plan);
        let real = |path: &Path| if is_example(path) { None } else { Path::new(".").join(path).canonicalize().ok() };
        let is_asset = |path: &Path| {
            let extension = crate::source::extension(path);
            crate::asset::IMAGE_EXTENSIONS.contains(&&*extension)
                || crate::asset::is_model_by_name(path)
                || crate::media::is_audio_by_name(path)
        };
        let projects = paths.iter().filter(|path| !is_example(path) && !is_asset(path));
        let folders = projects.filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() });
        let folders: Vec<_> = folders.chain(options.include_folders.iter().map(|it| &**it)).filter_map(real).collect();
        let named =
            paths.iter().chain(options.textures.iter().map(|(_, file)| file)).chain(&options.audio).map(|it| &**it);
        let with_parts = |path: &Path| {
            // Choosing a model chooses its buffers, but not what they link to beyond its folder.
            let home = path.parent().and_then(real);
            let is_at_home = move |part: &PathBuf| home.as_ref().is_some_and(|home| part.starts_with(home));
            files_named_by(path)
                .into_iter()
                .filter_map(|part| real(&part))
                .filter(is_at_home)
                .chain(real(path))
                .collect::<Vec<_>>()
        };
        let mesh = options.mesh.as_ref().map(|mesh| split_part(mesh, |whole| Path::new(whole).is_file()).0);
        let named: Vec<_> = named.chain(mesh.map(Path::new)).flat_map(with_parts).collect();

        let assets = plan.map(assets).unwrap_or_default();
        let embedded: BTreeSet<_> = build.documents.iter().chain(&assets).filter_map(|path| real(path)).collect();
        let outside = embedded.into_iter().filter(|file| !folders.iter().any(|folder| file.starts_with(folder)));
        let (chosen, unasked) = outside.partition(|file| named.contains(file));
        Self { chosen, unasked }
    }
}

/// Every file that the plan's meshes, images and sound are read from.
pub(super) fn assets(plan: &Plan) -> Vec<PathBuf> {
    let mut files: Vec<_> = plan.audio.iter().collect();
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
    let paths: BTreeSet<_> = files.into_iter().map(|file| &file.path).collect();
    paths.into_iter().flat_map(|path| files_named_by(path).into_iter().chain([path.clone()])).collect()
}
