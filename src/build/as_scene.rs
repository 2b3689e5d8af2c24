//! Shaders that came with no scene, as the text of one that gives the same picture.

use super::{Build, ControlKind, Material, Options};
use crate::dialect::Opening;
use crate::plan::{
    Binding, Camera, Draw, Geometry, ImageSource, Input, Instances, Layout, Lights, Plan, Shape, Stage, Texture,
    TextureSource, Wrap, uniform_of,
};
use crate::scene::edit::{self, SHAPES, file_name, numbers, quoted};
use crate::source::{extension, is_example, normalize};
use glam::Vec3;
use std::path::{Path, PathBuf};

/// These add no passes of their own, so their shaders are an object as they stand.
const PLAIN_HOSTS: [&str; 3] = ["glsl", "three", "webgl"];
/// What the grass field has behind its tufts.
const LAND: &str = r#"(
    fragment: "example:grass/land.frag",
    textures: { "clouds": Image(file: "example:grass/clouds.png", wrap: Repeat) },
)"#;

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
        let paths = options.absorb(paths);
        let tufts = plan.draws().map(|(_, draw)| draw).find(|draw| options.on_grass && draw.instances.is_some());
        let mut object = self.shader_fields(&paths, scene, &options)?;
        object.extend(options.dialect.as_ref().map(|name| ("dialect", quoted(name))));
        object.extend(mesh(plan, scene, &options).or(tufts.map(|_| "Grass".into())).map(|mesh| ("mesh", mesh)));
        object.extend(tufts.into_iter().flat_map(field_of_tufts));
        let defines = options.defines.iter().map(|(name, value)| (name.clone(), quoted(value)));
        object.extend(map_field("defines", defines));
        object.extend(map_field("uniforms", self.uniforms(plan, &options, values)));
        object.extend(map_field("textures", self.textures(plan, tufts, scene, &options)));

        let mut fields = vec![("version", crate::scene::VERSION.to_string())];
        let folders: Vec<_> = options.include_folders.iter().map(|folder| quoted(&name(scene, folder))).collect();
        fields.extend((!folders.is_empty()).then(|| ("include", edit::list(folders))));
        fields.extend(plan.audio.as_ref().map(|file| ("audio", quoted(&name(scene, &file.path)))));
        let sound = self.sound_file().filter(|file| Opening::is_shader_file(file));
        fields.extend(sound.map(|file| ("sound", quoted(&name(scene, file)))));
        fields.extend(surroundings(plan));
        let mappings = &self.controllers.mappings;
        fields.extend((!mappings.is_empty()).then(|| ("controllers", crate::scene::spell_mappings(mappings))));
        let objects = [edit::fields(&object)].into_iter().chain(tufts.map(|_| LAND.into()));
        let objects: String = objects.map(|object| format!("    {},\n", object.replace('\n', "\n    "))).collect();
        fields.push(("objects", format!("[\n{objects}]")));
        let lines = fields.iter().map(|(name, value)| format!("    {name}: {},\n", value.replace('\n', "\n    ")));
        Some(format!("(\n{})\n", lines.collect::<String>()))
    }

    fn shader_fields(&self, paths: &[PathBuf], scene: &Path, options: &Options) -> Option<Fields> {
        // As it is before any host, model or field has added to it.
        let opened = Opening { choice: options.choice, ..Opening::new(&self.files) }.open(paths);
        let (main, first) = (opened.documents.first()?, opened.plan.as_ref()?.draws().next());
        // A sound shader alone draws nothing of its own.
        let Some((_, draw)) = first else { return Some(vec![("from", quoted(&name(scene, main)))]) };
        // A `.shader` may be half of a pair.
        let is_shader_lab = self.materials().any(|it| it.source.host().name() == "unity");
        if is_shader_lab || (!Opening::is_shader_file(main) && extension(main) != "shader") {
            let choices = Opening::new(&self.files).open(std::slice::from_ref(main)).choices;
            let index = if paths == std::slice::from_ref(main) {
                options.choice.min(choices.len().saturating_sub(1))
            } else {
                0
            };
            let is_telling =
                |title: &String| !title.contains('#') && choices.iter().filter(|it| *it == title).count() == 1;
            let part = choices
                .get(index)
                .map(|title| if is_telling(title) { format!("#{title}") } else { format!("#{}", index + 1) });
            return Some(vec![("from", quoted(&(name(scene, main) + &part.unwrap_or_default())))]);
        }
        let named = |stage: Stage| Some((stage.field(), quoted(&name(scene, &draw.shaders.code(stage).last()?.path))));
        let stages: Fields = Stage::ALL.into_iter().filter_map(named).collect();
        let is_plain = self.materials().all(|it| PLAIN_HOSTS.contains(&it.source.host().name()));
        if (is_plain || options.on_grass) && draw.textures.is_empty() {
            return Some(stages);
        }
        let mut files: Vec<_> = stages.into_iter().map(|(_, file)| file).collect();
        files.dedup();
        Some(vec![("from", if files.len() == 1 { files.remove(0) } else { edit::list(files) })])
    }

    /// Those that were given, and those that the grass field gives its tufts.
    fn textures(
        &self,
        plan: &Plan<Material>,
        tufts: Option<&Draw<Material>>,
        scene: &Path,
        options: &Options,
    ) -> Vec<(String, String)> {
        let is_given = |(name, _): &&(String, Texture)| options.textures.iter().any(|(given, _)| given == name);
        let is_declared =
            |(name, _): &&(String, Texture)| self.controls.iter().any(|control| uniform_of(&control.name) == name);
        let all = plan.draws().flat_map(|(_, draw)| &draw.textures).filter(is_given);
        let all: Vec<_> = all.chain(tufts.into_iter().flat_map(|draw| &draw.textures)).filter(is_declared).collect();
        // Here the first of a name wins.
        let written = all.into_iter().rev().filter_map(|(sampler, texture)| {
            let TextureSource::Image(source) = &texture.source else { return None };
            let file = || Some(image(texture, name(scene, &source.files().first()?.path)));
            Some((sampler.clone(), if source.is_camera() { "Camera".into() } else { file()? }))
        });
        let heard =
            |sampler: &String| (sampler.clone(), crate::scene::audio_texture_text(self.audio_texture_for(sampler)));
        written.chain(options.audio_samplers.iter().map(heard)).collect()
    }

    fn uniforms(
        &self,
        plan: &Plan<Material>,
        options: &Options,
        values: &[(String, Binding)],
    ) -> Vec<(String, String)> {
        let set = options.set.iter().map(|(name, value)| (name.clone(), numbers(value)));
        // A constant's own text takes its numbers, but no tie.
        let needs_scene = |(name, value): &&(String, Binding)| {
            let is_tied = matches!(value, Binding::Input { .. });
            self.controls
                .iter()
                .any(|it| it.name == *name && (is_tied || matches!(it.kind, ControlKind::Uniform { .. })))
        };
        let tuned = values.iter().filter(needs_scene).filter_map(|(control, value)| {
            let name = plan.draws().find_map(|(draw, _)| self.uniform_name(draw, uniform_of(control)));
            let shape = self.controls.iter().find(|it| it.name == *control)?.shape()?;
            Some((name.unwrap_or(control).to_owned(), binding(value, shape.components)?))
        });
        set.chain(tuned).collect()
    }
}

/// How the scene names a file. The command line's paths may count from the working folder.
fn name(scene: &Path, file: &Path) -> String {
    match (is_example(file), file.parent() == scene.parent()) {
        (true, false) => file.to_string_lossy().replace('\\', "/"),
        (true, true) => file_name(scene, file),
        (false, _) => file_name(scene, &normalize(&std::path::absolute(file).unwrap_or_default())),
    }
}

fn field_of_tufts(tufts: &Draw<Material>) -> Fields {
    let mut fields = Fields::new();
    if let Some(Instances { count, layout: Layout::Scatter(size), seed, scale, .. }) = &tufts.instances {
        let scatter = [
            ("count", count.to_string()),
            ("scatter", vector(*size)),
            ("scale", floats(&[scale.0, scale.1])),
            ("seed", seed.to_string()),
        ];
        fields.push(("instances", edit::fields(&scatter)));
    }
    fields.extend([("blend", "Alpha".into()), ("cull", format!("{:?}", tufts.state.cull))]);
    fields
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
fn binding(binding: &Binding, components: usize) -> Option<String> {
    let floats = |four: &[f32; 4]| floats(&four[..components.min(4)]);
    match binding {
        Binding::Value(values) => Some(numbers(values)),
        Binding::Input { input: input @ (Input::Time | Input::MouseCentred), scale, offset } => {
            Some(format!("{input:?}(scale: {}, offset: {})", floats(scale), floats(offset)))
        }
        Binding::Input { input: Input::Audio(level), scale, offset } => {
            Some(format!("{}(scale: {}, offset: {})", level.name(), floats(scale), floats(offset)))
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
    let path = &file?.path;
    let animation = options.mesh.as_ref().and_then(|mesh| mesh.rsplit_once('#'));
    let animation = animation.filter(|(model, _)| normalize(Path::new(model)) == *path);
    Some(quoted(&(name(scene, path) + &animation.map(|(_, name)| format!("#{name}")).unwrap_or_default())))
}

/// With the settings that differ from a scene's usual ones.
fn image(texture: &Texture, file: String) -> String {
    let mut fields = vec![("file", quoted(&file))];
    if let TextureSource::Image(ImageSource::Files { flip, srgb, .. }) = &texture.source {
        fields.extend((!flip).then(|| ("flip", "false".into())));
        fields.extend(srgb.then(|| ("srgb", "true".into())));
    }
    let usual = Texture::from(texture.source.clone());
    fields.extend((texture.filter != usual.filter).then(|| ("filter", format!("{:?}", texture.filter))));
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
