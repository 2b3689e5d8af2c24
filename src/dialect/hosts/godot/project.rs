//! What a Godot project gives a shader: global uniforms, and the values, pictures and mesh of the nearest material.

use super::outline::{Outline, Uniform};
use super::resource::{Resources, Section, numbers};
use crate::asset::IMAGE_EXTENSIONS;
use crate::dialect::Opening;
use crate::dialect::hosts::nearby::files_near;
use crate::plan::{Fill, Gradient, ImageSource, MeshSource, Motif, Shape, Wrap};
use crate::scene::asset_file;
use crate::source::{extension, folders_above, in_any_case, normalize, relative};
use crate::syntax::Type;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// How much of a project's scenes and resources is searched in a build.
const MOST_FILES: usize = 400;
const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Material {
    /// The scene or the resource that holds it.
    pub file: Option<PathBuf>,
    /// Of the uniforms that have no default.
    pub numbers: FxHashMap<String, Vec<f64>>,
    pub pictures: FxHashMap<String, ImageSource>,
    pub mesh: Option<MeshSource>,
    /// The node's `TEXTURE` is not smoothed.
    pub is_pixel_art: bool,
    /// Of the node's `TEXTURE`.
    pub wrap: Option<Wrap>,
}

/// What a sampler's name says that it is for.
pub fn stand_in(sampler: &str) -> Option<ImageSource> {
    let name = sampler.to_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if has_any(&["noise", "dissolve", "cloud"]) {
        Some(Motif::Smoke.plain())
    } else {
        has_any(&["gradient", "ramp", "curve"]).then(|| Motif::Gradient(Gradient::new(&GRAYS)).plain())
    }
}

const GRAYS: [(f64, [f64; 4]); 2] = [(0.0, [0.0, 0.0, 0.0, 1.0]), (1.0, [1.0; 4])];

pub fn material_for(shader: &Path, outline: &Outline, opening: &mut Opening) -> Material {
    let files = opening.files;
    let project = folders_above(shader).find(|folder| files.stamp(&folder.join("project.godot")).is_some());
    let searched = project.clone().unwrap_or_else(|| shader.with_file_name(""));
    let mut reader = Reader { root: searched.clone(), outline, opening, material: Material::default() };
    reader.settings();
    // A folder that was copied out of its project still has its own materials.
    let roots: Vec<_> = project.map_or_else(|| folders_above(shader).collect(), |root| vec![root]);
    let whole = |path: &Path| normalize(&std::path::absolute(Path::new(".").join(path)).unwrap_or_default());
    let name_in = |root: &Path| format!("res://{}", relative(&whole(root), &whole(shader))).to_lowercase();
    let names: Vec<_> = roots.iter().map(|root| (root, name_in(root))).collect();
    let resources = files_near(shader, &searched, files).filter(|it| matches!(&*extension(it), "tres" | "tscn"));
    let mut bytes = 0;
    for path in resources.take(MOST_FILES) {
        let text = files.text(&path).unwrap_or_default();
        bytes += text.len();
        // A project from Windows or macOS may spell a path in any case.
        let lower = text.to_lowercase();
        if let Some((root, name)) = names.iter().find(|(_, name)| lower.contains(name)) {
            reader.root = root.to_path_buf();
            reader.material.file = reader.take_material(&Resources::of(&text), name).map(|()| path.clone());
            reader.opening.dependencies.push(path);
        }
        if reader.material.file.is_some() || bytes > MOST_BYTES {
            break;
        }
    }
    reader.material
}

struct Reader<'a, 'b> {
    root: PathBuf,
    outline: &'a Outline<'a>,
    opening: &'a mut Opening<'b>,
    material: Material,
}

impl Reader<'_, '_> {
    /// A global uniform is `name={"type": "color", "value": Color(...)}`, over several lines.
    fn settings(&mut self) {
        let path = self.root.join("project.godot");
        let Ok(text) = self.opening.files.text(&path) else { return };
        self.opening.dependencies.push(path);
        self.material.is_pixel_art = text.contains("canvas_textures/default_texture_filter=0");
        self.material.wrap = match text.split_once("canvas_textures/default_texture_repeat=") {
            Some((_, value)) if value.starts_with('1') => Some(Wrap::Repeat),
            Some((_, value)) if value.starts_with('2') => Some(Wrap::Mirror),
            _ => None,
        };
        let globals = text.split_once("[shader_globals]").map_or("", |(_, rest)| rest);
        let entries = globals.split('}').filter_map(|entry| {
            let (name, fields) = entry.split_once("={")?;
            Some((name.trim(), fields.split_once("\"value\":")?.1.trim()))
        });
        let (values, outline): (FxHashMap<_, _>, _) = (entries.collect(), self.outline);
        for uniform in outline.uniforms.iter().filter(|it| it.is_global) {
            let Some(value) = values.get(uniform.name) else { continue };
            match self.picture_file(value.trim_matches('"')) {
                Some(picture) => _ = self.material.pictures.insert(uniform.name.into(), picture),
                None => self.take_numbers(uniform, value),
            }
        }
    }

    /// `None` if no material here has the shader, whose path is in lower case.
    fn take_material(&mut self, resources: &Resources, shader: &str) -> Option<()> {
        let has_shader = |it: &&Section| {
            let path = resources.follow(it, "shader").and_then(|it| it.attribute("path"));
            path.is_some_and(|path| path.to_lowercase() == shader)
        };
        let (material, outline) = (resources.sections.iter().find(has_shader)?, self.outline);
        for uniform in outline.uniforms.iter().filter(|it| !it.is_global) {
            let given = |list: &str| material.get(&format!("{list}/{}", uniform.name));
            let Some(value) = given("shader_parameter").or_else(|| given("shader_param")) else { continue };
            match resources.named(value) {
                Some(texture) => {
                    let picture = self.picture(resources, texture, 2).or_else(|| stand_in(uniform.name));
                    self.material.pictures.insert(uniform.name.into(), picture.unwrap_or(Motif::Pattern.plain()));
                }
                None => self.take_numbers(uniform, value),
            }
        }
        let is_user = |it: &&Section| {
            let keys = ["material", "material_override", "surface_material_override/0"];
            keys.iter().any(|key| resources.follow(it, key).is_some_and(|used| std::ptr::eq(used, material)))
        };
        if let Some(user) = resources.sections.iter().find(is_user) {
            self.take_node(resources, user);
        }
        Some(())
    }

    /// The node or the mesh that has the material.
    fn take_node(&mut self, resources: &Resources, node: &Section) {
        self.material.mesh = mesh(resources.follow(node, "mesh").unwrap_or(node));
        for uniform in &self.outline.uniforms {
            if let Some(value) = node.get(&format!("instance_shader_parameters/{}", uniform.name)) {
                self.take_numbers(uniform, value);
            }
        }
        self.material.is_pixel_art |= node.get("texture_filter") == Some("1");
        self.material.wrap = match node.get("texture_repeat") {
            Some("1") => Some(Wrap::Clamp),
            Some("2") => Some(Wrap::Repeat),
            Some("3") => Some(Wrap::Mirror),
            _ => self.material.wrap,
        };
        let texture = resources.follow(node, "texture").and_then(|texture| self.picture(resources, texture, 2));
        self.material.pictures.extend(texture.map(|picture| ("TEXTURE".into(), picture)));
    }

    fn take_numbers(&mut self, uniform: &Uniform, value: &str) {
        let (Type::Vector(_, size), mut numbers) = (uniform.ty.element(), numbers(value)) else { return };
        if *size == 3 && value.contains("Color") {
            numbers = numbers.chunks_exact(4).flat_map(|colour| &colour[..3]).copied().collect();
        }
        let fits = matches!(uniform.ty, Type::Array(..)) || numbers.len() == usize::from(*size);
        if fits && uniform.default.is_empty() && !numbers.is_empty() {
            self.material.numbers.insert(uniform.name.into(), numbers);
        }
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(in_any_case(normalize(&self.root.join(name.strip_prefix("res://")?)), self.opening.files))
    }

    fn picture_file(&mut self, name: &str) -> Option<ImageSource> {
        let path = self.path(name).filter(|path| IMAGE_EXTENSIONS.contains(&&*extension(path)))?;
        let file = asset_file(&path, self.opening.files).ok();
        self.opening.dependencies.push(path);
        Some(ImageSource::Files { files: vec![file?], flip: true, srgb: false })
    }

    /// Runs `read` on a section, or on the resource in the file that it names.
    fn within<T>(
        &mut self,
        resources: &Resources,
        section: &Section,
        read: impl FnOnce(&mut Self, &Resources, &Section) -> Option<T>,
    ) -> Option<T> {
        if section.kind != "ext_resource" {
            return read(self, resources, section);
        }
        let path = self.path(section.attribute("path")?).filter(|path| extension(path) == "tres")?;
        let text = self.opening.files.text(&path).ok()?;
        self.opening.dependencies.push(path);
        let inner = Resources::of(&text);
        read(self, &inner, inner.sections.iter().find(|it| it.kind == "resource")?)
    }

    /// `None` for one that only Godot can make, such as a viewport's or an SVG. `depth` is how many more may be followed.
    fn picture(&mut self, resources: &Resources, texture: &Section, depth: u8) -> Option<ImageSource> {
        if let Some(picture) = texture.attribute("path").and_then(|name| self.picture_file(name)) {
            return Some(picture);
        }
        self.within(resources, texture, |reader, resources, texture| {
            let part = |key| resources.follow(texture, key);
            let motif = match texture.class() {
                "NoiseTexture2D" | "NoiseTexture" if texture.get("as_normal_map") == Some("true") => Motif::Bumps,
                "NoiseTexture2D" | "NoiseTexture3D" | "NoiseTexture" => Motif::Smoke,
                "GradientTexture1D" | "GradientTexture2D" | "GradientTexture" => {
                    let stops = reader.within(resources, part("gradient")?, |_, _, it| Some(gradient(it)))?;
                    Motif::Gradient(filled(stops, texture))
                }
                "CurveTexture" => Motif::Gradient(reader.within(resources, part("curve")?, |_, _, it| curve(it))?),
                "CanvasTexture" => return reader.picture(resources, part("diffuse_texture")?, depth.checked_sub(1)?),
                _ => return None,
            };
            Some(motif.plain())
        })
    }
}

fn gradient(section: &Section) -> Gradient {
    let offsets = section.get("offsets").map_or_else(|| GRAYS.map(|it| it.0).into(), numbers);
    let colours = section.get("colors").map_or_else(|| GRAYS.map(|it| it.1).concat(), numbers);
    let mut stops: Vec<_> = offsets.into_iter().zip(colours.as_chunks::<4>().0.iter().copied()).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    Gradient { is_stepped: section.get("interpolation_mode") == Some("1"), ..Gradient::new(&stops) }
}

fn filled(gradient: Gradient, texture: &Section) -> Gradient {
    let point =
        |key, usual| texture.numbers(key, usual).map(|it: f64| (it * f64::from(Gradient::WHOLE)).round() as i16);
    let fill = match texture.get("fill") {
        Some("1") => Fill::Radial,
        Some("2") => Fill::Square,
        _ => Fill::Linear,
    };
    Gradient { fill, from: point("fill_from", [0.0, 0.0]), to: point("fill_to", [1.0, 0.0]), ..gradient }
}

/// Each point is its place, its slopes to the left and the right, and their two modes.
fn curve(section: &Section) -> Option<Gradient> {
    let data = numbers(section.get("_data")?);
    let points = data.as_chunks::<6>().0;
    let height = |x: f64| {
        let next = points.iter().position(|point| point[0] > x);
        let (a, b) = match next {
            Some(at @ 1..) => (points[at - 1], points[at]),
            Some(_) => return points.first().map(|point| point[1]),
            None => return points.last().map(|point| point[1]),
        };
        let (t, third) = ((x - a[0]) / (b[0] - a[0]), (b[0] - a[0]) / 3.0);
        let (u, leaving, arriving) = (1.0 - t, a[1] + third * a[3], b[1] - third * b[2]);
        Some(u * u * u * a[1] + 3.0 * u * t * (u * leaving + t * arriving) + t * t * t * b[1])
    };
    let places = (0..Gradient::MOST_STOPS).map(|at| at as f64 / (Gradient::MOST_STOPS - 1) as f64);
    let stops: Option<Vec<_>> = places.map(|x| height(x).map(|y| (x, [y, y, y, 1.0]))).collect();
    Some(Gradient::new(&stops?))
}

fn mesh(section: &Section) -> Option<MeshSource> {
    let (shape, segments, size) = match section.class() {
        "PlaneMesh" => {
            let [width, depth] = section.numbers("size", [2.0; 2]);
            // Unity's is ten units a side, and its u runs the other way.
            (Shape::UnityPlane, Some((128, 128)), [-width / 10.0, 1.0, depth / 10.0])
        }
        "QuadMesh" => {
            let [width, height] = section.numbers("size", [1.0; 2]);
            (Shape::Plane, None, [width, height, 1.0])
        }
        "BoxMesh" => (Shape::Box, None, section.numbers("size", [1.0; 3])),
        "SphereMesh" => {
            let ([radius], [height]) = (section.numbers("radius", [0.5]), section.numbers("height", [1.0]));
            (Shape::Sphere, None, [radius, height / 2.0, radius])
        }
        _ => return None,
    };
    let size = Some(Vec3::from(size.map(|it| it as f32))).filter(|size| size.is_finite());
    Some(MeshSource::Shape { shape, segments, size })
}
