//! The comment that tells a host what to bind.

use super::Job;
use crate::export::glsl::vulkan::{Interface, Member, TARGET_HEIGHT};
use crate::plan::{Binding, Draw, DrawId, Geometry, ImageSource, Input, Plan, Texture, TextureSource};
use naga::common::wgsl::TypeContext;
use naga::{AddressSpace, Module, TypeInner};

/// WGSL ends a comment at any kind of line break, and a user's name for something may hold one.
pub fn lines(listing: &str) -> impl Iterator<Item = String> {
    listing.lines().map(|line| line.replace(|it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}'), " "))
}

pub fn opening(job: &Job) -> String {
    let mut text = format!(
        "{}, exported by Fescue.\n\n\
         The shaders keep OpenGL's conventions and convert for themselves: pass OpenGL's matrices,\n\
         and upload images with their bottom row first.\n",
        job.title
    );
    if !job.plan.buffers.is_empty() {
        text += "A buffer is drawn bottom row first too, so there the front faces are the clockwise ones.\n\n";
    }
    for buffer in &job.plan.buffers {
        text += &format!("Buffer {}: {} bits a channel, {:?}\n", buffer.name, buffer.bits, buffer.size);
        if buffer.is_cube() {
            text +=
                "It is drawn as three faces by two, +x -x +y and then -y +z -z. Copy them into a cube to read it.\n";
        }
    }
    text
}

pub fn draw(plan: &Plan, id: DrawId, draw: &Draw, number: usize) -> String {
    let targets: Vec<_> = plan.passes[id.pass].targets.iter().map(|at| &*plan.buffers[*at].name).collect();
    let target = if targets.is_empty() { "the picture".into() } else { targets.join(" and ") };
    let what = match &draw.geometry {
        Geometry::FullScreen => "triangles that cover -1 to 1".into(),
        Geometry::Vertices(count) | Geometry::Arrays(crate::plan::Arrays { vertices: count, .. }) => {
            format!("{count} vertices")
        }
        Geometry::Mesh { .. } => "a mesh".into(),
    };
    let copies = draw.instances.as_ref().map(|it| format!(", {} instances,", it.count)).unwrap_or_default();
    let blend = draw.state.blend.map(|it| format!(", blended {:?}", it.colour)).unwrap_or_default();
    format!("\nDraw {number}: {what}{copies} into {target}{blend}\n")
}

/// `module` is the stage alone, for its final names and offsets.
pub fn stage(job: &Job, draw: &Draw, interface: &Interface, module: &Module) -> String {
    let mut text: String = module.entry_points.iter().map(|entry| format!("  fn {}\n", entry.name)).collect();
    for (name, ty, location) in &interface.attributes {
        let source = draw.attributes.iter().find(|(known, _)| known == name).map(|(_, it)| format!(" = {it:?}"));
        text += &format!("    @location({location}) {name}: {ty}{}\n", source.unwrap_or_default());
    }
    let mut globals: Vec<_> =
        module.global_variables.iter().filter_map(|(_, it)| Some((it.binding?.binding, it))).collect();
    globals.sort_by_key(|(binding, _)| *binding);
    for (binding, global) in globals {
        let spell = |ty| module.to_ctx().type_to_string(ty);
        text += &format!(
            "    @group(0) @binding({binding}) {}: {}",
            global.name.as_deref().unwrap_or_default(),
            spell(global.ty)
        );
        if let (AddressSpace::Uniform, TypeInner::Struct { members, span }) =
            (global.space, &module.types[global.ty].inner)
        {
            text += &format!(", {} bytes", span.next_multiple_of(16));
            for (member, ours) in members.iter().zip(&interface.members) {
                let name = member.name.as_deref().unwrap_or_default();
                text += &format!(
                    "\n      at {:>4}  {name}: {} = {}",
                    member.offset,
                    spell(member.ty),
                    value(job, draw, ours)
                );
            }
        }
        let texture =
            interface.textures.iter().find(|(_, at)| *at == binding).map(|(name, _)| name.trim_end_matches("[0]"));
        if let Some((_, texture)) = draw.textures.iter().find(|(name, _)| Some(&**name) == texture) {
            text += &format!(" = {}", describe(&job.plan, texture));
        }
        text += "\n";
    }
    text
}

fn value(job: &Job, draw: &Draw, Member { origin, initialiser, .. }: &Member) -> String {
    let is_it = |name: &str| origin.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('['));
    let tuned = draw
        .own_values(&job.settings.inputs.values)
        .find(|(name, _)| is_it(name))
        .map(|(name, it)| (name, Binding::Value(it.clone())));
    let bound = draw.uniforms.iter().filter(|(name, _)| is_it(name) || name.starts_with(&format!("{origin}[")));
    let said: Vec<_> = match tuned {
        Some(tuned) => vec![tuned],
        None => bound.map(|(name, binding)| (name.as_str(), binding.clone())).collect(),
    };
    let say = |(name, binding): (&str, Binding)| {
        let value = match binding {
            Binding::Value(numbers) => numbers.iter().map(|it| (*it as f32).to_string()).collect::<Vec<_>>().join(", "),
            Binding::Input { input, scale: [1.0, 1.0, 1.0, 1.0], offset: [0.0, 0.0, 0.0, 0.0] } => meaning(&input),
            Binding::Input { input, scale, offset } => format!("({}) * {scale:?} + {offset:?}", meaning(&input)),
        };
        if name == origin { value } else { format!("{name}: {value}") }
    };
    match initialiser {
        _ if origin == TARGET_HEIGHT => "the target's height in pixels".into(),
        _ if !said.is_empty() => said.into_iter().map(say).collect::<Vec<_>>().join("; "),
        Some(initialiser) => initialiser.replace('\n', " "),
        None => "0".into(),
    }
}

fn meaning(input: &Input) -> String {
    match input {
        Input::Time => "seconds",
        Input::Delta => "seconds since the last frame",
        Input::Frame => "the frame's number, from 0",
        Input::Date => "year, month from 0, day, seconds since midnight",
        Input::Resolution => "the target's width and height in pixels, 1",
        Input::Mouse | Input::MouseFromBottom => "the pointer, in pixels from the bottom left",
        Input::MouseHeight => "the pointer's height, 0 to 1 from the bottom",
        Input::MouseFromTop => "the pointer, in pixels from the top left",
        Input::MouseUnit | Input::MouseCentred => "the pointer, 0 to 1 from the bottom left",
        Input::MouseDrag => "Shadertoy's iMouse",
        Input::Audio(value) => return format!("of the sound: {}", value.name()),
        Input::Video(name, fact) => return format!("of the video in {name}: {fact:?}"),
        Input::TextureSize(name) => return format!("the size of {name}"),
        Input::Keyed(curve) => {
            let keys: Vec<_> = curve.keys.iter().map(|it| format!("{:?} at {} s", it.value, it.time)).collect();
            return format!("keys: {}", keys.join(", "));
        }
        other => return format!("{other:?}"),
    }
    .into()
}

fn describe(plan: &Plan, Texture { source, filter, wrap, .. }: &Texture) -> String {
    let what = match source {
        TextureSource::Buffer(at) => format!("buffer {}", plan.buffers[*at].name),
        TextureSource::Depth(at) => format!("the depth of buffer {}", plan.buffers[*at].name),
        TextureSource::Keyboard => "the keyboard".into(),
        TextureSource::Audio(texture) => {
            let [width, height] = texture.size();
            format!("the sound's {}, {width} by {height}", texture.title())
        }
        TextureSource::Image(ImageSource::Files { files, flip, .. }) => {
            let names: Vec<_> =
                files.iter().map(|it| it.path.file_name().unwrap_or_default().to_string_lossy()).collect();
            names.join(", ") + if *flip { "" } else { " (top row first)" }
        }
        TextureSource::Image(stand_in) => format!("{stand_in:?}"),
    };
    format!("{what}; {filter:?}, {wrap:?}")
}
