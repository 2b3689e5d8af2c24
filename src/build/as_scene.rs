//! Shaders that came with no scene, as the text of one that gives the same picture.

use super::{Build, ControlKind, Material, Options};
use crate::dialect::Opening;
use crate::plan::{
    Binding, Camera, Draw, Filter, Geometry, ImageSource, Input, Lights, Plan, Shape, Texture, TextureSource, Wrap,
    uniform_of,
};
use crate::scene::edit::{self, SHAPES, file_name, numbers, quoted};
use crate::source::is_example;
use glam::Vec3;
use std::path::{Path, PathBuf};

/// These add no passes of their own, so their shaders are an object as they stand.
const PLAIN_HOSTS: [&str; 3] = ["glsl", "three", "webgl"];

type Fields = Vec<(&'static str, String)>;

impl Build {
    /// The text of a scene at `scene`, whose first object is all that this build runs. `paths` and `options` are the
    /// build's own, and `values` lie over those, by their controls' names. `None` if nothing runs.
    pub fn as_scene(
        &self,
        scene: &Path,
        paths: &[PathBuf],
        options: &Options,
        values: &[(String, Binding)],
    ) -> Option<String> {
        let (plan, mut options) = (self.plan.as_ref()?, options.clone());
        options.absorb(paths);
        let mut object = self.shader_fields(plan, scene, &options)?;
        object.extend(options.dialect.as_ref().map(|name| ("dialect", quoted(name))));
        object.extend(mesh(plan, scene, &options).map(|mesh| ("mesh", mesh)));
        let defines = options.defines.iter().map(|(name, value)| (name.clone(), quoted(value)));
        let textures = options.textures.iter().filter_map(|(name, file)| {
            let (_, texture) = plan.draws().flat_map(|(_, draw)| &draw.textures).find(|(it, _)| it == name)?;
            Some((name.clone(), image(texture, file_name(scene, &whole(file)))))
        });
        object.extend(map_field("defines", defines));
        object.extend(map_field("uniforms", self.uniforms(plan, &options, values)));
        object.extend(map_field("textures", textures));

        let mut fields = vec![("version", crate::scene::VERSION.to_string())];
        fields.extend(surroundings(plan));
        let mut text = String::from("(\n");
        fields.iter().for_each(|(name, value)| text += &format!("    {name}: {},\n", value.replace('\n', "\n    ")));
        let object = edit::fields(&object).replace('\n', "\n        ");
        Some(text + &format!("    objects: [\n        {object},\n    ],\n)\n"))
    }

    fn shader_fields(&self, plan: &Plan<Material>, scene: &Path, options: &Options) -> Option<Fields> {
        let (main, name) = (self.documents.first()?, |file: &Path| file_name(scene, &whole(file)));
        // A `.shader` may be half of a pair.
        if !Opening::is_shader_file(main) && crate::source::extension(main) != "shader" {
            let chosen = self.choices.get(options.choice.min(self.choices.len().saturating_sub(1)));
            let is_telling =
                |title: &String| !title.contains('#') && self.choices.iter().filter(|it| *it == title).count() == 1;
            let part = chosen
                .map(|title| if is_telling(title) { format!("#{title}") } else { format!("#{}", options.choice + 1) });
            return Some(vec![("from", quoted(&(name(main) + &part.unwrap_or_default())))]);
        }
        let stages =
            [0, 1].map(|stage| self.stage_files().find_map(|files| files[stage]).map(|file| quoted(&name(file))));
        let is_plain = |draw: &Draw<Material>| {
            let is_given = |name: &String| options.textures.iter().any(|(given, _)| given == name);
            PLAIN_HOSTS.contains(&draw.shaders.source.host().name())
                && draw.textures.iter().all(|(name, _)| is_given(name))
        };
        if plan.draws().all(|(_, draw)| is_plain(draw)) {
            return Some(
                ["vertex", "fragment"]
                    .into_iter()
                    .zip(stages)
                    .filter_map(|(stage, file)| Some((stage, file?)))
                    .collect(),
            );
        }
        let mut files: Vec<_> = stages.into_iter().flatten().collect();
        files.dedup();
        Some(vec![("from", if files.len() == 1 { files.remove(0) } else { edit::list(files) })])
    }

    fn uniforms(
        &self,
        plan: &Plan<Material>,
        options: &Options,
        values: &[(String, Binding)],
    ) -> Vec<(String, String)> {
        let set = options.set.iter().map(|(name, value)| (name.clone(), numbers(value)));
        let is_uniform = |name: &str| {
            self.controls.iter().any(|it| it.name == name && matches!(it.kind, ControlKind::Uniform { .. }))
        };
        let tuned = values.iter().filter(|(control, _)| is_uniform(control)).filter_map(|(control, value)| {
            let name = plan.draws().find_map(|(draw, _)| self.uniform_name(draw, uniform_of(control)));
            Some((name.unwrap_or(control).to_owned(), binding(value)?))
        });
        set.chain(tuned).collect()
    }
}

/// The command line's paths may count from the working folder.
fn whole(path: &Path) -> PathBuf {
    if is_example(path) {
        path.to_owned()
    } else {
        crate::source::normalize(&std::path::absolute(path).unwrap_or_default())
    }
}

/// The last of a name wins.
fn map_field(
    name: &'static str,
    entries: impl IntoIterator<Item = (String, String)>,
) -> Option<(&'static str, String)> {
    let entries: Vec<_> = entries.into_iter().collect();
    let is_last = |at: usize| entries[at + 1..].iter().all(|later| later.0 != entries[at].0);
    let kept: Vec<_> =
        (0..entries.len()).filter(|at| is_last(*at)).map(|at| (&*entries[at].0, entries[at].1.clone())).collect();
    (!kept.is_empty()).then(|| (name, edit::map(&kept)))
}

fn floats(values: &[f32]) -> String {
    numbers(&values.iter().copied().map(f64::from).collect::<Vec<_>>())
}

fn vector(vector: Vec3) -> String {
    floats(&vector.to_array())
}

/// `None` for an input that the window cannot tie a value to.
fn binding(binding: &Binding) -> Option<String> {
    match binding {
        Binding::Value(values) => Some(numbers(values)),
        Binding::Input { input: input @ (Input::Time | Input::MouseCentred), scale, offset } => {
            Some(format!("{input:?}(scale: {}, offset: {})", floats(scale), floats(offset)))
        }
        _ => None,
    }
}

/// The one that was asked for, or the model that was found beside a page.
fn mesh(plan: &Plan<Material>, scene: &Path, options: &Options) -> Option<String> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let shape = |name: &String| Shape::NAMED.iter().position(|(known, _)| letters(known) == letters(name));
    if let Some(index) = options.mesh.as_ref().and_then(shape) {
        return Some(SHAPES[index].into());
    }
    let file = plan.draws().find_map(|(_, draw)| match &draw.geometry {
        Geometry::Mesh { mesh, .. } => mesh.file(),
        _ => None,
    });
    Some(quoted(&file_name(scene, &whole(&file?.path))))
}

/// With the settings that differ from a scene's usual ones.
fn image(texture: &Texture, file: String) -> String {
    let mut fields = vec![("file", quoted(&file))];
    if let TextureSource::Image(ImageSource::Files { flip, srgb, .. }) = &texture.source {
        fields.extend((!flip).then(|| ("flip", "false".into())));
        fields.extend(srgb.then(|| ("srgb", "true".into())));
    }
    fields.extend((texture.filter != Filter::Mipmap).then(|| ("filter", format!("{:?}", texture.filter))));
    match texture.details.other_wraps {
        Some([t, r]) => fields.push(("wrap", format!("[{:?}, {t:?}, {r:?}]", texture.wrap))),
        None if texture.wrap != Wrap::Clamp => fields.push(("wrap", format!("{:?}", texture.wrap))),
        None => {}
    }
    fields.extend(texture.details.magnify.map(|filter| ("magnify", format!("{filter:?}"))));
    fields.extend(
        (texture.details.anisotropy > 1).then(|| ("anisotropy", texture.details.anisotropy.min(16).to_string())),
    );
    if fields.len() == 1 { quoted(&file) } else { format!("Image{}", edit::fields(&fields)) }
}

/// The background, the camera and the lights, where the host has chosen other than the usual ones.
fn surroundings(plan: &Plan<Material>) -> Fields {
    let mut fields = Fields::new();
    let clear = plan.passes.last().and_then(|pass| pass.clear);
    fields.extend(clear.filter(|colour| *colour != [0.0, 0.0, 0.0, 1.0]).map(|colour| ("background", floats(&colour))));

    let (own, usual, mut camera) = (&plan.camera, Camera::default(), Fields::new());
    if let Some((eye, target)) = own.pose {
        camera.extend([("position", vector(eye)), ("look_at", vector(target))]);
    }
    camera.extend((own.direction != usual.direction).then(|| ("direction", vector(own.direction))));
    camera.extend((own.margin != usual.margin).then(|| ("margin", floats(&[own.margin]))));
    camera.extend((own.fov != usual.fov).then(|| ("fov", floats(&[own.fov]))));
    camera.extend(own.clip.map(|(near, far)| ("clip", floats(&[near, far]))));
    camera.extend(own.left_handed.then(|| ("left_handed", "true".into())));
    fields.extend((!camera.is_empty()).then(|| ("camera", edit::fields(&camera))));

    let (own, usual) = (&plan.lights, Lights::default());
    if own.lights != usual.lights {
        let lights = own
            .lights
            .iter()
            .map(|it| edit::fields(&[("position", vector(it.position)), ("colour", vector(it.colour))]));
        fields.push(("lights", edit::list(lights.collect())));
    }
    fields.extend((own.ambient != usual.ambient).then(|| ("ambient", vector(own.ambient))));
    fields
}
