//! One object of a scene, as a draw.

use super::reader::Reader;
use super::syntax::{Entry, Mistake, Node, Value};
use super::textures::states;
use super::value::{Result, unknown};
use super::{Shaders, keys, raster, state};
use crate::plan::{Draw, DrawMotion, Geometry, Shape, Stage, StageMap};
use crate::source::{Place, split_part};
use std::path::PathBuf;

const FIELDS: &[&str] = &[
    "vertex",
    "fragment",
    "mesh",
    "from",
    "morph_to",
    "parts",
    "animation",
    "position",
    "rotation",
    "scale",
    "instances",
    "uniforms",
    "textures",
    "attributes",
    "blend",
    "depth",
    "cull",
    "primitive",
    "defines",
    "dialect",
    "name",
    "like",
    "colour_mask",
    "viewport",
    "scissor",
    "stencil",
    "back_stencil",
    "clockwise",
    "alpha_to_coverage",
    "geometry",
    "tess_control",
    "tess_evaluation",
    "patch",
    "compute",
    "invocations",
    "bind",
];

impl Reader<'_> {
    /// The file of a stage. The name of a part of it goes into `parts`.
    pub(super) fn shader(
        &mut self,
        node: &Node,
        stage: Stage,
        parts: &mut StageMap<(String, Place)>,
    ) -> Result<PathBuf> {
        let (file, part) = split_part(node.text()?, |whole| self.is_file(whole));
        if !part.is_empty() {
            parts.insert(stage, (part.into(), self.place(&node.range)));
        }
        Ok(self.file_named(node, file)?.path)
    }

    pub(super) fn object(&mut self, node: &Node) -> Result<Draw<Shaders>> {
        let fields = node.fields("an object", FIELDS)?;
        let mut parts = StageMap::default();
        let vertex = fields.get("vertex", |file| self.shader(file, Stage::Vertex, &mut parts))?;
        let fragment = fields.get("fragment", |file| self.shader(file, Stage::Fragment, &mut parts))?;
        let from = fields.node("from").map_or(&[][..], Node::items).iter();
        let from = from.map(|file| self.shader(file, Stage::Fragment, &mut parts)).collect::<Result<Vec<_>>>()?;
        let staging = self.staging(&fields, &mut parts)?;
        let has_shader = vertex.is_some() || fragment.is_some() || staging.files.iter().next().is_some();
        if !from.is_empty() && has_shader {
            return Err(node.wrong("`from` brings its own shaders, so leave out `vertex` and `fragment`"));
        } else if !has_shader && from.is_empty() {
            return Err(node.wrong("an object needs a shader: `vertex: \"a.vert\"`, `fragment: \"a.frag\"` or both"));
        }
        let needs_mesh = ["mesh", "morph_to", "instances"].iter().any(|name| fields.node(name).is_some());
        let mut geometry = match fields.node("mesh") {
            Some(mesh) => self.geometry(mesh)?,
            None if vertex.is_some() || needs_mesh || staging.files.has_middle() => {
                Geometry::Mesh { mesh: Shape::Sphere.into(), target: None }
            }
            None => Geometry::FullScreen,
        };
        if let Some(node) = fields.node("morph_to") {
            let Geometry::Mesh { target, .. } = &mut geometry else {
                return Err(node.wrong("only a mesh with positions can morph"));
            };
            *target = Some(self.mesh(node)?);
        }
        if let Some(node) = fields.node("animation") {
            super::parts::animate(node, &mut geometry)?;
        }
        let (state, mut stated) = state::read(&fields, &geometry)?;
        stated.geometry = needs_mesh;

        let [uniforms, textures, attributes, defines] = ["uniforms", "textures", "attributes", "defines"]
            .map(|name| fields.or(name, &[][..], |it| it.entries(|a, b| a == b)));
        let (uniforms, textures, attributes) = (uniforms?, textures?, attributes?);
        let names = uniforms.iter().chain(textures).chain(attributes);
        let shaders = Shaders {
            name: fields.get("name", Node::text)?.map(String::from),
            vertex,
            fragment,
            staging,
            inherited: None,
            from,
            parts,
            dialect: fields.node("dialect").map(|dialect| dialect.word().to_lowercase()),
            dialect_place: fields.node("dialect").map(|dialect| self.place(&dialect.range)),
            defines: by_name(defines?, |entry| define(entry, self.text))?,
            stated,
            place: self.place(&node.range),
            colours: uniforms.iter().filter(|it| it.value.has_text_colour()).map(|it| it.key.clone()).collect(),
            upright: textures.iter().filter(|it| !states(&it.value, "flip")).map(|it| it.key.clone()).collect(),
            flip_stated: textures.iter().filter(|it| states(&it.value, "flip")).map(|it| it.key.clone()).collect(),
            srgb_stated: textures.iter().filter(|it| states(&it.value, "srgb")).map(|it| it.key.clone()).collect(),
            names: names.map(|entry| (entry.key.clone(), self.place(&entry.key_range))).collect(),
        };
        let has_arrays = matches!(geometry, Geometry::Arrays(_));
        let place = keys::place(&fields)?;
        let mut draw = Draw {
            shaders,
            transform: place.at(keys::START),
            motion: DrawMotion { place: Some(place).filter(|it| it.moves()), ..DrawMotion::default() },
            instances: fields.get("instances", |instances| self.instances(instances, &geometry))?,
            geometry,
            state,
            raster: raster::read(&fields)?,
            sort: None,
            stores: Vec::new(),
            assembly: None,
            dispatch: None,
            controls: Vec::new(),
            uniforms: by_name(uniforms, |entry| self.binding(&entry.value))?,
            textures: by_name(textures, |entry| self.texture(&entry.value))?,
            attributes: by_name(attributes, |entry| self.attribute(&entry.key, &entry.value, has_arrays))?,
        };
        fields.get("like", |name| self.inherit(&mut draw, name))?;
        if let Some(name) = &draw.shaders.name {
            self.named.insert(name.clone(), draw.clone());
        }
        Ok(draw)
    }

    /// Gives a draw the values of an earlier one, under its own.
    fn inherit(&self, draw: &mut Draw<Shaders>, node: &Node) -> Result<()> {
        fn add<T: Clone>(own: &mut Vec<(String, T)>, others: &[(String, T)]) {
            let lacking: Vec<_> = others.iter().filter(|other| own.iter().all(|it| it.0 != other.0)).cloned().collect();
            own.extend(lacking);
        }
        let name = node.text()?;
        let Some(earlier) = self.named.get(name) else {
            return Err(unknown(name, &node.range, "an earlier object's name", self.named.keys().map(String::as_str)));
        };
        let is_taken = |sampler: &&String| draw.textures.iter().all(|(own, _)| own != *sampler);
        draw.shaders.upright.extend(earlier.shaders.upright.iter().filter(is_taken).cloned());
        draw.shaders.flip_stated.extend(earlier.shaders.flip_stated.iter().filter(is_taken).cloned());
        draw.shaders.srgb_stated.extend(earlier.shaders.srgb_stated.iter().filter(is_taken).cloned());
        add(&mut draw.uniforms, &earlier.uniforms);
        add(&mut draw.textures, &earlier.textures);
        add(&mut draw.attributes, &earlier.attributes);
        draw.shaders.colours.extend(earlier.shaders.colours.iter().cloned());
        Ok(())
    }
}

fn by_name<T>(entries: &[Entry], mut read: impl FnMut(&Entry) -> Result<T>) -> Result<Vec<(String, T)>> {
    entries.iter().map(|entry| Ok((entry.key.clone(), read(entry)?))).collect()
}

fn define(entry: &Entry, source: &str) -> Result<String> {
    if entry.key.is_empty() || !entry.key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        return Err(Mistake::new(&entry.key_range, "a macro's name is made of letters, digits and _"));
    }
    match &entry.value.value {
        Value::Text(text) if !text.contains(['\n', '\r']) => Ok(text.clone()),
        // As written, since 2 and 2.0 differ in GLSL.
        Value::Number(_) | Value::Word => Ok(source[entry.value.range.clone()].into()),
        _ => Err(entry.value.wrong("a macro's value is a number, a word or one line of text")),
    }
}
