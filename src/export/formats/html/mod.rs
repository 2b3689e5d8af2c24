//! One self-contained page that plays the scene with WebGL 2.
//!
//! All that does not change as it plays is worked out here: meshes, instances and textures. The page follows
//! the keys itself. assets/player/scene.js gives the form of the data, which is only ever read as JSON.

mod audio;
mod images;
mod limits;
mod motion;
mod rig;
mod shapes;
mod state;
mod uniforms;

use super::{Error, Format, Job, Translation, Writer};
use crate::asset::camera::View;
use crate::export::glsl::{Source, web};
use crate::plan::{BufferSize, Draw, DrawId, Filter, Stage, TextureSource};
use images::Images;
use serde_json::{Value as Json, json};
use shapes::{Blobs, Shape};

pub const FORMAT: Format =
    Format { embeds_assets: true, ..Format::new("html", "Web page", &["html", "htm"], Writer::Code(write)) };

const PAGE: &str = include_str!("../../../../assets/player/page.html");
/// Modules, each after those that it imports.
const PLAYER: [&str; 12] = [
    include_str!("../../../../assets/player/formulas.js"),
    include_str!("../../../../assets/player/inputs.js"),
    include_str!("../../../../assets/player/motion.js"),
    include_str!("../../../../assets/player/view.js"),
    include_str!("../../../../assets/player/world.js"),
    include_str!("../../../../assets/player/textures.js"),
    include_str!("../../../../assets/player/listening.js"),
    include_str!("../../../../assets/player/audio.js"),
    include_str!("../../../../assets/player/uniforms.js"),
    include_str!("../../../../assets/player/rig.js"),
    include_str!("../../../../assets/player/draw.js"),
    include_str!("../../../../assets/player/player.js"),
];
/// About the longest string that a browser holds.
const PAGE_LIMIT: usize = 500 << 20;

struct Page<'a> {
    job: &'a Job,
    /// At the start, for the order of instances.
    view: View,
    blobs: Blobs,
    images: Images,
}

fn write(job: &Job) -> Translation {
    let (plan, inputs) = (&job.plan, &job.settings.inputs);
    if let Some(what) = limits::unplayable(plan) {
        return Err(format!("a page cannot carry {what}, which this scene has; export a picture or a video").into());
    }
    let shapes: Vec<_> = plan.draws().map(|(_, draw)| Shape::load(draw)).collect::<Result<_, _>>()?;
    let boxes = plan.draws().zip(&shapes).filter_map(|((_, draw), shape)| Some(shape.bounds()?.along_keys(draw)));
    let bounds = boxes.reduce(|all, next| all.union(next));
    let aspect = inputs.size[0] as f32 / inputs.size[1] as f32;
    let view = inputs.orbit.view(&plan.camera, bounds, aspect);
    let mut page = Page { job, view, blobs: Blobs::default(), images: Images::new(plan) };

    let mut loaded = plan.draws().zip(&shapes);
    let mut passes = Vec::new();
    for (index, pass) in plan.passes.iter().enumerate() {
        let draws = loaded.by_ref().take(pass.draws.len()).map(|((id, draw), shape)| page.draw(id, draw, shape));
        let draws: Vec<_> = draws.collect::<Result<_, _>>()?;
        let targets = if pass.targets.is_empty() { vec![plan.buffers.len()] } else { pass.targets.clone() };
        let clear = motion::clear(plan, index);
        passes.push(json!({"targets": targets, "clear": clear, "depth": pass.uses_depth(), "draws": draws}));
    }
    let layers = (0..=plan.buffers.len()).map(|index| page.layer(index)).collect::<Vec<_>>();
    let audio = audio::describe(plan, &mut page.blobs)?;
    let scene = json!({
        "audio": audio,
        "layers": layers,
        "passes": passes,
        "images": page.images.descriptions,
        "blobs": page.blobs.0,
        "camera": motion::camera(plan, inputs, bounds),
        "lights": motion::lights(plan),
        "ambient": motion::ambient(plan),
        "pointer": inputs.mouse.position,
    });

    let player: Vec<_> =
        PLAYER.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import ")).collect();
    let mut text = String::new();
    // The template is split first, so that nothing put into it is searched for the next mark.
    for (part, is_mark) in PAGE.split('§').zip([false, true].into_iter().cycle()) {
        text += &match part {
            "title" if is_mark => job.title.replace('&', "&amp;").replace('<', "&lt;"),
            "images" if is_mark => page.images.elements(),
            // With no `<` in it, nothing can end the element or open a comment.
            "scene" if is_mark => scene.to_string().replace('<', "\\u003c"),
            "player" if is_mark => player.join("\n"),
            _ => part.into(),
        };
    }
    check_size(text.len())?;
    Ok((text.into(), Vec::new()))
}

fn check_size(bytes: usize) -> Result<(), String> {
    let (size, limit) = (bytes >> 20, PAGE_LIMIT >> 20);
    if bytes > PAGE_LIMIT {
        Err(format!("the page would be at least {size} MiB, and browsers open no more than {limit}"))
    } else {
        Ok(())
    }
}

impl Page<'_> {
    /// A buffer, or after the last of them the picture.
    fn layer(&self, index: usize) -> Json {
        let plan = &self.job.plan;
        let textures = || plan.draws().flat_map(|(_, draw)| &draw.textures).map(|(_, texture)| texture);
        let mipmaps = textures().any(|it| it.source == TextureSource::Buffer(index) && it.filter == Filter::Mipmap);
        let buffer = plan.buffers.get(index);
        let size = buffer.map_or(&BufferSize::Scale(1.0, 1.0), |it| &it.size).formulas();
        json!({"bits": buffer.map_or(8, |it| it.bits), "size": size, "mipmaps": mipmaps})
    }

    fn draw(&mut self, id: DrawId, draw: &Draw, shape: &Shape) -> Result<Json, Error> {
        let job = self.job;
        let uniforms = uniforms::describe(job, draw, shape);
        let is_set = |name: &str| uniforms.iter().any(|(known, _)| known.split(['[', '.']).next() == Some(name));
        let sources = Source::of_program(&draw.shaders.colour, id)?;
        let translate =
            |source: &Source| web::translate(&source.unit, &is_set).map_err(|refusal| source.fault(refusal));
        let vertex = translate(&sources[Stage::Vertex])?;
        let fragment = translate(&sources[Stage::Fragment])?;

        let mut textures = Vec::new();
        for (name, texture) in &draw.textures {
            let sampler = vertex.samplers.iter().chain(&fragment.samplers).find(|(known, _)| known == name);
            if sampler.is_some() || uniforms::measures(draw, name) {
                textures.push(self.images.texture(name, texture, sampler.map(|(_, ty)| ty), &mut self.blobs)?);
            }
        }
        let centre = shape.bounds().unwrap_or_default().centre();
        let shape = shape.describe(draw, &vertex.text, &self.view, &job.plan, &mut self.blobs);
        // Refused now, before more draws are added and the arrays are copied into the page.
        check_size(self.blobs.0.iter().map(String::len).sum())?;
        Ok(json!({
            "vertex": vertex.text,
            "fragment": fragment.text,
            "outputs": fragment.outputs,
            "uniforms": uniforms.iter().map(|(name, it)| json!([web::name(name), it])).collect::<Json>(),
            "textures": textures,
            "shape": shape,
            "transform": draw.transform,
            "place": draw.motion.place,
            "instanced": draw.instances.is_some(),
            "sort": draw.sort,
            "centre": centre,
            "depthOffset": draw.raster.depth_offset,
            "state": state::describe(&draw.state),
        }))
    }
}
