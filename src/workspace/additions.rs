//! What is added to a scene together with new shader files. Those are unsaved until the user saves, as the scene is.

use super::project::Project;
use super::scenes::{self, SceneError};
use super::{Documents, file_name};
use crate::dialect::partner_names;
use crate::project::read_text;
use crate::scene::VERSION;
use crate::scene::edit::{self, Address, Edit, Outline, fields, free_name, map, pass_of, quoted};
use crate::source::{extension, normalize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/additions/", $name))
    };
}

#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    /// One of [`edit::SHAPES`].
    Shape(&'static str),
    Model(PathBuf),
    /// A shader that covers the screen, behind the other objects.
    Backdrop,
    /// A buffer, with a shader that fills it.
    Pass,
    /// These two read all that the picture had.
    PostProcess,
    Bloom,
}

/// The edits to a scene and the files that they name, before either is made.
struct PendingEdit<'a> {
    scene: &'a Path,
    outline: &'a Outline<'a>,
    documents: &'a Documents,
    files: Vec<(PathBuf, String)>,
}

impl PendingEdit<'_> {
    /// For an object and its files. A file of the other stage would be taken for a partner, so that must be free too.
    fn free_stem(&self, folder: &Path, wish: &str) -> String {
        let wish: String = wish.chars().map(|it| if it.is_alphanumeric() || it == '_' { it } else { '-' }).collect();
        let is_there = |path: PathBuf| scenes::is_taken(&path, self.documents);
        free_name(if wish.trim_matches('-').is_empty() { "object" } else { wish.trim_matches('-') }, |stem| {
            ["vert", "frag"].iter().any(|it| is_there(folder.join(format!("{stem}.{it}"))))
        })
    }

    fn stem(&self, wish: &str) -> String {
        self.free_stem(&self.scene.with_file_name(""), wish)
    }

    /// Gives the file's name as the scene writes it.
    fn file(&mut self, path: PathBuf, code: &str) -> String {
        let name = quoted(&edit::file_name(self.scene, &path));
        self.files.push((path, code.into()));
        name
    }

    /// Its name, and its shaders by their stages.
    fn object(&mut self, wish: &str, vertex: Option<&str>, fragment: &str) -> Vec<(&'static str, String)> {
        let stem = self.stem(wish);
        let mut object = vec![("name", quoted(&free_name(&stem, |name| self.outline.has_object_named(name))))];
        let path = |extension: &str| self.scene.with_file_name(format!("{stem}.{extension}"));
        let (vertex_path, fragment_path) = (path("vert"), path("frag"));
        object.extend(vertex.map(|code| ("vertex", self.file(vertex_path, code))));
        object.push(("fragment", self.file(fragment_path, fragment)));
        object
    }

    fn screen(&mut self, wish: &str, code: &str, textures: &[(&str, String)], uniforms: &[(&str, String)]) -> String {
        let mut object = self.object(wish, None, code);
        let maps = [("textures", textures), ("uniforms", uniforms)];
        object.extend(maps.into_iter().filter(|(_, all)| !all.is_empty()).map(|(name, all)| (name, map(all))));
        fields(&object)
    }

    fn surface(&mut self, wish: &str, mesh: String, is_gltf: bool) -> String {
        let fragment = if is_gltf { shader!("model.frag") } else { shader!("surface.frag") };
        let mut object = self.object(wish, Some(shader!("surface.vert")), fragment);
        // Most planes are ground or water.
        let lies_flat = mesh == "Plane";
        object.push(("mesh", mesh));
        object.extend(lies_flat.then(|| ("rotation", "(-90, 0, 0)".into())));
        object.extend((!is_gltf).then(|| ("uniforms", map(&[("colour", "(0.55, 0.7, 0.45)".into())]))));
        // A line for each field, since more will follow.
        format!("(\n{})", object.iter().map(|(name, value)| format!("    {name}: {value},\n")).collect::<String>())
    }

    fn edits(&mut self, addition: &Addition, pass: Option<usize>) -> Vec<Edit> {
        let (outline, objects) = (self.outline, Address::target(pass).field("objects"));
        let read = |buffer: &str| format!("Buffer({})", quoted(buffer));
        let scene = outline.free_buffer("scene");
        match addition {
            Addition::Shape(shape) => {
                let mut edits = vec![Edit::Push(objects, self.surface(&shape.to_lowercase(), (*shape).into(), false))];
                // The usual camera would see a plane that lies flat from its edge.
                let camera = Address::root().field("camera");
                if *shape == "Plane"
                    && ["position", "direction"].iter().all(|it| outline.get(&camera.field(it)).is_none())
                {
                    edits.push(Edit::Set(camera.field("direction"), "(0, 0.4, 1)".into()));
                }
                edits
            }
            Addition::Model(file) => {
                let (stem, mesh) = (file.file_stem().unwrap_or_default(), quoted(&edit::file_name(self.scene, file)));
                let is_gltf = matches!(&*extension(file), "gltf" | "glb");
                vec![Edit::Push(objects, self.surface(&stem.to_string_lossy(), mesh, is_gltf))]
            }
            Addition::Backdrop => {
                let colours = [("topColour", "(0.15, 0.3, 0.55)".into()), ("bottomColour", "(0.6, 0.7, 0.75)".into())];
                vec![Edit::Insert(objects.item(0), self.screen("backdrop", shader!("backdrop.frag"), &[], &colours))]
            }
            Addition::Pass => {
                // It goes first, so that all others read this frame's result.
                let buffer = outline.free_buffer("buffer");
                let object = self.screen(&buffer, shader!("pass.frag"), &[], &[]);
                vec![Edit::Insert(Address::target(Some(0)), pass_of(&buffer, 1.0, object))]
            }
            Addition::PostProcess => {
                let object = self.screen("post", shader!("post.frag"), &[("picture", read(&scene))], &[]);
                outline.post_process(&scene, Vec::new(), object)
            }
            Addition::Bloom => {
                let [bright, glow] = ["bright", "glow"].map(|wish| outline.free_buffer(wish));
                let (picture, blurred) =
                    (("picture", read(&scene)), format!("Buffer(buffer: {}, filter: Mipmap)", quoted(&bright)));
                let threshold = [("bloomThreshold", "0.65".into())];
                let first = self.screen(
                    "bloom-bright",
                    shader!("bloom-bright.frag"),
                    std::slice::from_ref(&picture),
                    &threshold,
                );
                let radius = [("bloomRadius", "0.12".into())];
                let second = self.screen("bloom-blur", shader!("bloom-blur.frag"), &[("bright", blurred)], &radius);
                let strength = [("bloomStrength", "1.2".into())];
                let last = self.screen("bloom", shader!("bloom.frag"), &[picture, ("glow", read(&glow))], &strength);
                outline.post_process(&scene, vec![pass_of(&bright, 0.5, first), pass_of(&glow, 0.25, second)], last)
            }
        }
    }

    /// Copies of the shaders that an object or one of its parts has now, beside them so that their includes hold.
    fn own_shaders(&mut self, object: &Address, part: Option<&str>) -> Result<Vec<Edit>, SceneError> {
        let outline = self.outline;
        let owner = part.map_or(object.clone(), |name| object.field("parts").key(name));
        let named = |stage: &str| outline.word(&owner.field(stage)).or_else(|| outline.word(&object.field(stage)));
        let [vertex, fragment] =
            ["vertex", "fragment"].map(|stage| Some(normalize(&self.scene.with_file_name(named(stage)?))));
        let partner = |file: &Option<PathBuf>| {
            let file = file.as_ref()?;
            partner_names(file)
                .iter()
                .map(|name| file.with_file_name(name))
                .find(|it| scenes::is_taken(it, self.documents))
        };
        let files = [vertex.clone().or_else(|| partner(&fragment)), fragment.or_else(|| partner(&vertex))];
        let first = files.iter().flatten().next().ok_or(SceneError::NoShaderFiles)?;
        let own_name = first.file_stem().unwrap_or_default().to_string_lossy();
        let wish = part.or(outline.word(&object.field("name"))).unwrap_or(&own_name);
        let stem = self.free_stem(&first.with_file_name(""), wish);
        let mut shaders = Vec::new();
        for ((stage, ending), file) in [("vertex", "vert"), ("fragment", "frag")].into_iter().zip(&files) {
            let Some(file) = file else { continue };
            let text = self.documents.files.text(file).map_or_else(|| read_text(file), |text| Ok(text.to_string()));
            let text = text.map_err(|_| SceneError::NoShaderFiles)?;
            let ending = ["shader", "gdshader"].into_iter().find(|own| extension(file) == *own).unwrap_or(ending);
            let copy = file.with_file_name(format!("{stem}.{ending}"));
            if self.files.iter().all(|(known, _)| *known != copy) && scenes::is_taken(&copy, self.documents) {
                return Err(SceneError::InTheWay(copy));
            }
            self.files.retain(|(known, _)| *known != copy);
            shaders.push((stage, self.file(copy, &text)));
        }
        let mut edits = Vec::from_iter(part.map(|_| Edit::Set(Address::root().field("version"), VERSION.to_string())));
        if outline.keys(&owner).is_empty() {
            edits.push(Edit::Set(owner, fields(&shaders)));
        } else {
            edits.extend(shaders.into_iter().map(|(stage, file)| Edit::Set(owner.field(stage), file)));
        }
        Ok(edits)
    }
}

/// Makes the files and the edits, or neither, and shows the last of the files.
fn carry_out(
    project: &mut Project,
    documents: &mut Documents,
    plan: impl FnOnce(&mut PendingEdit) -> Result<Vec<Edit>, SceneError>,
) -> Result<String, SceneError> {
    let (scene, text) = scenes::open(project, documents)?;
    let outline = Outline::new(&text).ok_or(edit::EditError::Unreadable)?;
    let mut pending = PendingEdit { scene: &scene, outline: &outline, documents, files: Vec::new() };
    let (edits, files) = (plan(&mut pending)?, pending.files);
    scenes::edit(project, documents, &edits, None)?;
    for (path, code) in &files {
        documents.files.create(path, code);
    }
    files.last().inspect(|(path, _)| documents.show_file(path));
    documents.files.set_checkpoint();
    let names: Vec<_> = files.iter().map(|(path, _)| file_name(path)).collect();
    project.added.files.retain(|(old, _)| files.iter().all(|(new, _)| old != new));
    project.added.files.extend(files);
    Ok(format!("Added {}.", names.join(", ")))
}

/// The shaders that came with additions, for as long as the user has neither changed nor saved them.
#[derive(Default)]
pub(super) struct Added {
    files: Vec<(PathBuf, String)>,
    /// The scene's text, when they were last made to agree with it.
    scene: Option<Arc<str>>,
}

/// Such a file goes when the scene no longer names it, as after Undo, and comes back when it does.
pub(super) fn follow_undo(project: &mut Project, documents: &mut Documents) {
    if project.added.files.is_empty() {
        return;
    }
    let scene = scenes::current(project, documents).map(|(_, text)| text);
    if scene.as_ref().map(Arc::as_ptr) == project.added.scene.as_ref().map(Arc::as_ptr) {
        return;
    }
    project.added.files.retain(|(path, code)| {
        let is_named = scene.as_ref().is_some_and(|text| text.contains(&format!("{}\"", file_name(path))));
        let Some(file) = documents.files.find(path) else {
            let is_free = !scenes::is_taken(path, documents);
            if is_named && is_free {
                documents.files.create(path, code);
            }
            return is_free;
        };
        let is_untouched =
            documents.files.document(file).is_some_and(|it| it.lost().is_some() && **it.buffer.text() == **code);
        if is_untouched && !is_named {
            documents.files.close(|other| other == file);
        }
        is_untouched
    });
    project.added.scene = scene;
}

/// `pass` is where an object goes: with `None`, into the picture. Gives a line for the user.
pub(super) fn add(
    addition: &Addition,
    pass: Option<usize>,
    project: &mut Project,
    documents: &mut Documents,
) -> Result<String, SceneError> {
    let is_object = matches!(addition, Addition::Shape(_) | Addition::Model(_) | Addition::Backdrop);
    if is_object && let Some(folder) = project.empty_folder() {
        let scene = folder.join("scene.ron");
        scenes::start(&scene, &format!("(\n    version: {VERSION},\n    objects: [\n    ],\n)\n"), project, documents);
    }
    carry_out(project, documents, |pending| Ok(pending.edits(addition, pass)))
}

/// Gives an object, or a part of its model, shaders that nothing else has. Gives a line for the user.
pub(super) fn own_shaders(
    object: &Address,
    part: Option<&str>,
    project: &mut Project,
    documents: &mut Documents,
) -> Result<String, SceneError> {
    carry_out(project, documents, |pending| pending.own_shaders(object, part))
}
