//! Opens the paths, applies the options, and lets each draw's host fill in the rest.

use super::{Build, Pair};
use crate::asset::IMAGE_EXTENSIONS;
use crate::dialect::{Clues, HOSTS, Host, Opening, Recipe, Shaders, Wrapping, host_named};
use crate::plan::{AssetFile, Binding, Draw, Geometry, ImageSource, MeshSource, Plan, Shape, Stage, TextureSource};
use crate::scene;
use crate::source::{Diagnostic, Files, extension};
use glam::Vec3;
use std::path::{Path, PathBuf};

/// The options that go with paths.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub set: Vec<(String, Vec<f64>)>,
    /// Widgets' values, of which only those that [rebuild](Build::value_rebuilds) count. They change no default.
    pub tuned: Vec<(String, Vec<f64>)>,
    /// Uniforms that the user has tied to an input, by their controls' names. They keep their controls and defaults.
    pub tied: Vec<(String, Binding)>,
    pub textures: Vec<(String, PathBuf)>,
    pub mesh: Option<String>,
    pub dialect: Option<String>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// Which of a page's shader pairs: an index into [`Build::choices`].
    pub choice: usize,
    /// Put a vertex and fragment pair on the built-in grass field.
    pub on_grass: bool,
}

impl Options {
    /// Takes images and models out of the paths: they become `u_tex0`, `u_tex1`... and the mesh.
    fn absorb(&mut self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let (mut rest, mut images) = (Vec::new(), 0..);
        for path in paths {
            match &*extension(path) {
                image if IMAGE_EXTENSIONS.contains(&image) && paths.len() > 1 => {
                    self.textures.extend(images.next().map(|index| (format!("u_tex{index}"), path.clone())));
                }
                "obj" | "ply" | "gltf" | "glb" if paths.len() > 1 => self.mesh = Some(path.to_string_lossy().into()),
                _ => rest.push(path.clone()),
            }
        }
        if rest.is_empty() { paths.to_vec() } else { rest }
    }
}

impl Build {
    pub(super) fn outline(&mut self, paths: &[PathBuf], options: &Options, files: &dyn Files) -> Option<Plan<Pair>> {
        let mut options = options.clone();
        let values = [&options.set[..], &options.tuned].concat();
        let mut opening =
            Opening { choice: options.choice, values, ..Opening::new(files) }.open(&options.absorb(paths));
        self.fits_grass =
            opening.bare && opening.plan.iter().flat_map(Plan::draws).all(|(_, it)| !it.shaders.vertex.is_empty());
        if self.fits_grass && options.on_grass {
            plant_on_grass(&mut opening);
        }
        let Opening { plan, bare, .. } = opening;
        (self.diagnostics, self.documents, self.dependencies) =
            (opening.diagnostics, opening.documents, opening.dependencies);
        (self.choices, self.scene) = (opening.choices, opening.scene);
        let mut plan = plan.filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error))?;
        let forced = options.dialect.as_deref().and_then(|name| self.or_report(host_named(name)));
        self.apply_mesh(&options, files, &mut plan);
        if plan.camera.left_handed {
            plan.passes.iter_mut().flat_map(|pass| &mut pass.draws).for_each(mirror_shape);
        }

        // Clues are gathered once for a draw, and again only for the passes that its host adds.
        let mut known: Vec<Clues> = Vec::new();
        for draw in plan.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
            draw.shaders.defines.extend(options.defines.iter().cloned());
            let clues = Clues::gather(&draw.shaders, &options.include_folders, files);
            let recognised = || HOSTS.iter().copied().find(|host| host.recognise(&clues));
            let host = forced.or(draw.shaders.host).or_else(recognised)?;
            draw.shaders.host = Some(host);
            furnish(host, &clues, draw);
            known.push(clues);
        }
        let first = plan.draws().next().and_then(|(_, draw)| draw.shaders.host)?;
        self.host = first.title();
        if bare {
            first.arrange(&known[0], &mut plan);
        }
        self.apply_textures(&options, files, &mut plan);
        Some(plan.map(|_, draw| {
            let source = &draw.shaders;
            let same = |it: &Clues| {
                (&it.shaders.vertex, &it.shaders.fragment, &it.shaders.defines)
                    == (&source.vertex, &source.fragment, &source.defines)
            };
            let at = known.iter().position(same).unwrap_or_else(|| {
                known.push(Clues::gather(source, &options.include_folders, files));
                known.len() - 1
            });
            let host = source.host.unwrap_or(first);
            self.diagnostics.extend(host.review(&known[at], draw));
            draw.with_shaders(self.add_pair(draw, host, &known[at], &options, files))
        }))
    }

    fn or_report<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|reason| self.diagnostics.push(Diagnostic::error(reason))).ok()
    }

    /// `--mesh` goes to the first draw that has a vertex shader, or else to the last.
    fn apply_mesh(&mut self, options: &Options, files: &dyn Files, plan: &mut Plan<Shaders>) {
        let Some(name) = &options.mesh else { return };
        self.dependencies.extend(Some(PathBuf::from(name)).filter(|path| path.extension().is_some()));
        self.dependencies.extend(scene::buffers_of(Path::new(name), files));
        let Some(mesh) = self.or_report(scene::mesh_named(name, Path::new(""), files)) else { return };
        let chosen = plan.draws().find(|(_, draw)| !draw.shaders.vertex.is_empty()).or_else(|| plan.draws().last());
        let Some((pass, geometry, transform)) = chosen.map(|(id, it)| (id.pass, it.geometry.clone(), it.transform))
        else {
            return;
        };
        // The passes of one Unity material share its mesh.
        for draw in plan.passes[pass].draws.iter_mut().filter(|it| it.geometry == geometry && it.transform == transform)
        {
            draw.geometry = mesh.clone().into();
            draw.shaders.stated.geometry = true;
        }
    }

    fn apply_textures(&mut self, options: &Options, files: &dyn Files, plan: &mut Plan<Shaders>) {
        for (name, path) in &options.textures {
            self.dependencies.push(path.clone());
            let Some(file) = self.or_report::<AssetFile>(scene::asset_file(path, files)) else { continue };
            let source = TextureSource::Image(ImageSource::Files { files: vec![file], flip: true, srgb: false });
            for draw in plan.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
                let earlier = draw.textures.iter().position(|(it, _)| it == name).map(|at| draw.textures.remove(at).1);
                let earlier = earlier.or_else(|| draw.shaders.host?.texture(name));
                let mut texture = crate::plan::Texture::from(source.clone());
                // A new picture is sampled as the old one was.
                if let Some(earlier) = earlier {
                    (texture.wrap, texture.filter) = (earlier.wrap, earlier.filter);
                }
                draw.textures.push((name.clone(), texture));
            }
        }
    }

    fn add_pair(
        &mut self,
        draw: &Draw<Shaders>,
        host: &'static dyn Host,
        clues: &Clues,
        options: &Options,
        files: &dyn Files,
    ) -> Pair {
        let source = &draw.shaders;
        let recipe = |stage: Stage, wrapping: Wrapping| Recipe {
            stage,
            host,
            code: source.code(stage).to_vec(),
            wrapping,
            defines: source.defines.clone(),
            include_folders: options.include_folders.clone(),
        };
        let order =
            if source.vertex.is_empty() { [Stage::Fragment, Stage::Vertex] } else { [Stage::Vertex, Stage::Fragment] };
        let written = self.add_shader(recipe(order[0], host.wrap(order[0], clues)), files);
        let wrapping = if source.code(order[1]).is_empty() {
            let prelude = host.stand_in(&self.shaders[written].unit, draw.geometry == Geometry::FullScreen);
            Wrapping { prelude, ..Wrapping::default() }
        } else {
            host.wrap(order[1], clues)
        };
        let other = self.add_shader(recipe(order[1], wrapping), files);
        Pair {
            stages: if order[0] == Stage::Vertex { [written, other] } else { [other, written] },
            source: source.clone(),
        }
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

/// Takes the host's choices for all that is left open.
fn furnish(host: &dyn Host, clues: &Clues, draw: &mut Draw<Shaders>) {
    let mut offered = draw.clone();
    host.furnish(clues, &mut offered);
    let (stated, state) = (draw.shaders.stated, &mut draw.state);
    if !stated.geometry {
        draw.geometry = offered.geometry;
    }
    if !stated.blend {
        state.blend = offered.state.blend;
    }
    if !stated.depth {
        (state.depth_test, state.depth_write) = (offered.state.depth_test, offered.state.depth_write);
    }
    if !stated.cull {
        state.cull = offered.state.cull;
    }
    if !stated.primitive {
        state.primitive = offered.state.primitive;
    }
    // The first of a name wins, and the draw's own come first.
    (draw.uniforms, draw.textures, draw.attributes) = (offered.uniforms, offered.textures, offered.attributes);
    draw.shaders.hints = offered.shaders.hints;
}

/// Gives the built-in field's tufts the user's shaders.
fn plant_on_grass(opening: &mut Opening) {
    let Some(mut field) = Opening::new(opening.files).open(&["example:grass".into()]).plan else { return };
    let Some(users) = opening.plan.iter().flat_map(Plan::draws).next().map(|(_, draw)| draw.shaders.clone()) else {
        return;
    };
    let mut draws: Vec<_> = field.passes.iter_mut().flat_map(|pass| &mut pass.draws).collect();
    draws.iter_mut().for_each(|draw| draw.shaders.names.clear());
    if let Some(tufts) = draws.iter_mut().find(|draw| draw.instances.is_some()) {
        tufts.shaders = Shaders { stated: tufts.shaders.stated, ..users };
    }
    (opening.plan, opening.bare) = (Some(field), false);
}
