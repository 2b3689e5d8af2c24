//! The first step: what to run. It opens the paths and finds each draw's host, and parses nothing.

mod grass;
mod model;

use super::Options;
use crate::dialect::{Clues, HOSTS, Opening, Shaders, host_named};
use crate::plan::{Draw, Geometry, MeshSource, Plan, Shape, Stage};
use crate::scene;
use crate::source::{Diagnostic, Files, split_part};
use glam::Vec3;
use std::path::{Path, PathBuf};

pub struct Resolved<'a> {
    /// With no plan, where an error leaves nothing to run. Each draw of its plan has a host.
    pub opening: Opening<'a>,
    /// With the pictures and the model that were among the paths.
    pub options: Options,
    pub fits_grass: bool,
    pub clues: ClueCache,
}

/// Draws that share their code share its clues.
#[derive(Default)]
pub struct ClueCache(Vec<Clues>);

impl ClueCache {
    pub fn about(&mut self, shaders: &Shaders, options: &Options, files: &dyn Files) -> Clues {
        let same_code = |it: &&Clues| it.shaders.stages == shaders.stages && it.shaders.defines == shaders.defines;
        if let Some(known) = self.0.iter().find(same_code) {
            return Clues {
                shaders: shaders.clone(),
                written: known.written.clone(),
                environment: known.environment.clone(),
            };
        }
        let clues = Clues::gather(shaders, &options.environment(), files);
        self.0.push(clues.clone());
        clues
    }

    /// What a host adds to a draw, once it is known, does not call for new clues. It may have read the code again.
    fn add(&mut self, clues: Clues) {
        self.0.retain(|it| it.shaders.stages != clues.shaders.stages || it.shaders.defines != clues.shaders.defines);
        self.0.push(clues);
    }
}

pub fn resolve<'a>(paths: &[PathBuf], options: &Options, files: &'a dyn Files) -> Resolved<'a> {
    let mut options = options.clone();
    let paths = options.absorb(paths);
    let values = [&options.set[..], &options.tuned].concat();
    let preset = options.preset.clone();
    let mut opening = Opening { choice: options.choice, values, preset, ..Opening::new(files) }.open(&paths);
    options.include_folders.append(&mut opening.include_folders);
    let mut clues = ClueCache::default();
    let mut fits_grass = false;
    if let Some(pair) = bare_pair(&opening, &options, &mut clues) {
        fits_grass = grass::suits(&pair);
        if options.mesh.is_none() && !pair.shaders.stated.geometry && model::is_for_a_model(&pair) {
            model::put_in_place(&mut opening);
        }
        // It stays on the field through edits after which it would not be offered.
        if options.on_grass {
            grass::plant(&mut opening);
        }
    }
    if let Some(mut plan) = opening.plan.take()
        && !opening.diagnostics.iter().any(Diagnostic::is_error)
    {
        if let Some(name) = &options.mesh {
            apply_mesh(name, &mut plan, &mut opening);
        }
        if plan.camera.left_handed {
            plan.draws_mut().for_each(mirror_shape);
        }
        choose_hosts(&mut plan, &options, &mut clues, &mut opening);
        opening.plan = Some(plan);
    }
    Resolved { opening, options, fits_grass, clues }
}

/// The clues of shaders that come with no scene, if one of them is a vertex shader.
fn bare_pair(opening: &Opening, options: &Options, known: &mut ClueCache) -> Option<Clues> {
    let (_, draw) = opening.plan.as_ref().filter(|_| opening.bare)?.draws().next()?;
    let mut shaders = draw.shaders.clone();
    shaders.defines.extend(options.defines.iter().cloned());
    shaders.stages.has(Stage::Vertex).then(|| known.about(&shaders, options, opening.files))
}

fn choose_hosts(plan: &mut Plan<Shaders>, options: &Options, known: &mut ClueCache, opening: &mut Opening) {
    let forced = options.dialect.as_deref().map(host_named).transpose().unwrap_or_else(|reason| {
        opening.diagnostics.push(Diagnostic::error(reason));
        None
    });
    for draw in plan.draws_mut() {
        draw.shaders.defines.extend(options.defines.iter().cloned());
        draw.shaders.instanced = draw.instances.is_some();
        let mut clues = known.about(&draw.shaders, options, opening.files);
        let recognised = || HOSTS.iter().copied().find(|host| host.recognise(&clues));
        clues.shaders.host = forced.or(draw.shaders.host).or_else(recognised);
        clues.shaders.host().survey(&mut clues, opening);
        draw.shaders = clues.shaders.clone();
        if draw.shaders.host().bakes_nodes() {
            draw.geometry.bake_nodes();
        }
        known.add(clues);
    }
}

/// `--mesh` goes to the first draw that has a vertex shader, or else to the last.
fn apply_mesh(name: &str, plan: &mut Plan<Shaders>, opening: &mut Opening) {
    let (name, animation) = split_part(name, |whole| opening.files.stamp(Path::new(whole)).is_some());
    let path = Path::new(name);
    if path.extension().is_some() {
        opening.dependencies.push(path.to_owned());
    }
    opening.dependencies.extend(scene::buffers_of(path, opening.files));
    let mut mesh: Geometry = match scene::mesh_named(name, Path::new(""), opening.files) {
        Ok(mesh) => mesh.into(),
        Err(reason) => return opening.diagnostics.push(Diagnostic::error(reason)),
    };
    if let Err(error) = scene::play_named(&mut mesh, animation) {
        return opening.diagnostics.push(Diagnostic::error(format!("--mesh: {error}")));
    }
    let chosen = plan.draws().find(|(_, draw)| draw.shaders.stages.has(Stage::Vertex)).or_else(|| plan.draws().last());
    let Some((pass, geometry, transform)) = chosen.map(|(id, it)| (id.pass, it.geometry.clone(), it.transform)) else {
        return;
    };
    // The other parts of the model that is replaced go with it.
    let is_other_part = |it: &Draw<Shaders>| {
        it.geometry.is_gltf()
            && it.geometry != geometry
            && it.geometry.files() == geometry.files()
            && it.transform == transform
    };
    plan.passes[pass].draws.retain(|draw| !is_other_part(draw));
    // The passes of one Unity material share its mesh.
    for draw in plan.passes[pass].draws.iter_mut().filter(|it| it.geometry == geometry && it.transform == transform) {
        draw.geometry = mesh.clone();
        draw.shaders.stated.geometry = true;
    }
}

/// The built-in shapes are right-handed: in Unity's world, their textures would read backwards.
fn mirror_shape(draw: &mut Draw<Shaders>) {
    if let Geometry::Mesh { mesh: MeshSource::Shape { shape, size, .. }, .. } = &mut draw.geometry
        && *shape != Shape::UnityPlane
    {
        *size = Some(size.unwrap_or(Vec3::ONE) * Vec3::new(-1.0, 1.0, 1.0));
    }
}
