//! Shadertoy's export, from the site or its API, with its passes and channels.

use super::{Opening, list, strings_named, word};
use crate::dialect::hosts::shadertoy::{CHANNELS, CUBE_MACRO, Shadertoy, photograph, sampler_macro, time_uniform};
use crate::dialect::passes::{self, WHOLE};
use crate::dialect::{Shaders, sound, usual};
use crate::plan::{
    AudioTexture, Binding, BufferSize, Draw, Filter, ImageSource, Input, Motif, Plan, Stage, StageMap, Texture,
    TextureSource, Wrap,
};
use crate::source::Diagnostic;
use crate::syntax::Snippet;
use serde_json::Value;

/// Buffers A to D, by the ids of the site and of its API.
const BUFFER_IDS: [[&str; 2]; 4] = [["4dXGR8", "257"], ["XsXGR8", "258"], ["4sXGR8", "259"], ["XdfGR8", "260"]];

const CUBE_IDS: [&str; 2] = ["4dX3Rr", "41"];
const CUBE_SIDE: u32 = 1024;

/// The site's stock pictures, by the ids of the site and of its API.
const STOCK: [([&str; 2], Motif); 24] = [
    (["4sf3Rn", "15"], Motif::Noise { side: 64 }),
    (["4dXGzn", "17"], Motif::Noise { side: 256 }),
    (["XdXGzn", "16"], Motif::Noise { side: 64 }),
    (["Xsf3zn", "30"], Motif::Noise { side: 256 }),
    (["XsBSR3", "14854"], Motif::BlueNoise),
    (["Xdf3zn", "28"], Motif::Bayer),
    (["4sfGRr", "39"], Motif::Volume { side: 32 }),
    (["XdX3Rr", "40"], Motif::Volume { side: 32 }),
    (["4dXGRn", "1"], photograph(1, 512)),
    (["XsXGRn", "2"], photograph(2, 1024)),
    (["4sXGRn", "3"], photograph(3, 512)),
    (["XdfGRn", "4"], photograph(4, 512)),
    (["4dfGRn", "5"], photograph(5, 512)),
    (["XsfGRn", "6"], photograph(6, 1024)),
    (["4sfGRn", "7"], photograph(7, 1024)),
    (["XdX3Rn", "8"], photograph(8, 1024)),
    (["4dX3Rn", "9"], photograph(9, 512)),
    (["XsX3Rn", "10"], photograph(10, 1024)),
    (["Xsf3Rn", "14"], Motif::Clouds { seed: 14, size: [256, 32] }),
    (["4df3Rr", "45"], photograph(45, 1024)),
    (["Xsf3Rr", "46"], photograph(46, 1024)),
    (["4sf3Rr", "47"], photograph(47, 512)),
    (["XdXGzr", "48"], photograph(48, 1024)),
    (["4dXGzr", "49"], photograph(49, 1024)),
];

/// Those that the site loads with one channel.
const RED_ONLY: [&str; 5] = ["4sf3Rn", "4dXGzn", "Xdf3zn", "4sfGRr", "4sf3Rr"];

/// A pass, with its code.
type Pass<'a> = (&'a Value, Snippet);

pub fn open(file: &Snippet, json: &Value, opening: &mut Opening) {
    let listed = json.get("shaders").unwrap_or(json);
    let all = listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice);
    let toys: Vec<_> =
        all.iter().map(|it| it.get("Shader").unwrap_or(it)).filter(|it| it["renderpass"].is_array()).collect();
    if toys.is_empty() {
        return opening.refuse(&file.path, "this is not a Shadertoy export, which has a list called `renderpass`");
    } else if toys.len() > 1 {
        opening.choices = toys.iter().map(|it| it["info"]["name"].as_str().unwrap_or("Untitled").into()).collect();
    }
    let index = opening.choice.min(toys.len() - 1);
    // The parser does not say where a string is, but the passes' code comes in the order of the passes.
    let earlier = toys[..index].iter().flat_map(|toy| written_passes(toy)).count();
    let passes: Vec<_> = written_passes(toys[index]).zip(strings_named(file, "code").skip(earlier)).collect();
    open_toy(file, &passes, opening);
}

fn written_passes(toy: &Value) -> impl Iterator<Item = &Value> {
    list(&toy["renderpass"]).iter().filter(|pass| pass["code"].is_string())
}

fn channel_of(input: &Value) -> Option<usize> {
    word(&input["channel"]).parse().ok().filter(|channel| *channel < CHANNELS.len())
}

fn kind_of(input: &Value) -> String {
    word(input.get("type").unwrap_or(&input["ctype"])).to_lowercase()
}

fn open_toy(file: &Snippet, all: &[Pass], opening: &mut Opening) {
    let of_type = |kind: &'static str| all.iter().filter(move |(pass, _)| pass["type"] == kind);
    let Some(image) =
        of_type("image").next().or(all.first().filter(|(pass, _)| all.len() == 1 && pass["type"].is_null()))
    else {
        return opening.refuse(&file.path, "this export has no Image pass");
    };
    if let Some((_, code)) =
        all.iter().find(|(pass, _)| list(&pass["inputs"]).iter().any(|it| channel_of(it).is_none()))
    {
        let error = Diagnostic::error("an input of this pass has no `channel` from 0 to 3");
        return opening.diagnostics.push(error.at(code.place(0..0)));
    }
    let cube = of_type("cubemap").next();
    let id = |pass: &Value| word(&pass["outputs"][0]["id"]);
    let letter = |id: &str| BUFFER_IDS.iter().position(|ids| ids.contains(&id));
    let mut buffers: Vec<_> = of_type("buffer").take(BUFFER_IDS.len()).collect();
    buffers.sort_by_key(|(pass, _)| letter(&id(pass)));
    let ids: Vec<_> = buffers.iter().map(|(pass, _)| id(pass)).collect();
    for (pass, code) in all {
        let is_lost = |input: &&Value| kind_of(input) == "buffer" && !ids.contains(&word(&input["id"]));
        for channel in list(&pass["inputs"]).iter().filter(is_lost).filter_map(channel_of) {
            let message = format!("`iChannel{channel}` names a buffer that this export lacks, so it reads as black");
            opening.diagnostics.push(Diagnostic::warning(message).at(code.place(0..0)));
        }
    }

    let draw = |(pass, code): &Pass| {
        let fragment = of_type("common").map(|(_, common)| common).chain([code]).cloned().collect();
        let mut draw = Draw::full_screen(Shaders {
            stages: StageMap::only(Stage::Fragment, fragment),
            host: Some(&Shadertoy),
            ..Shaders::default()
        });
        for (channel, name) in CHANNELS.iter().enumerate() {
            let input = list(&pass["inputs"]).iter().find(|it| channel_of(it) == Some(channel));
            let (sampler, texture) =
                input.map_or_else(|| ("sampler2D", unbound()), |input| channel_texture(input, &ids, cube.is_some()));
            draw.shaders.defines.push((sampler_macro(channel), sampler.into()));
            draw.textures.push((name.to_string(), texture));
            if !input.is_some_and(|it| matches!(&*kind_of(it), "music" | "musicstream" | "video")) {
                draw.uniforms.push((time_uniform(channel), Binding::Value(vec![0.0])));
            }
        }
        draw
    };
    let mut plan = Plan { opaque: true, ..Plan::single(vec![draw(image)]) };
    let mut free_letters = (0..BUFFER_IDS.len()).filter(|free| ids.iter().all(|id| letter(id) != Some(*free)));
    for (index, buffer) in buffers.iter().enumerate() {
        let letter = letter(&ids[index]).or_else(|| free_letters.next()).unwrap_or(index);
        let name = format!("Buffer {}", char::from(b'A' + letter as u8));
        passes::add_buffer(&mut plan, &name, 32, WHOLE);
        plan.passes.insert(index, into_buffer(index, draw(buffer)));
    }
    if let Some(cube) = cube {
        let buffer = passes::add_buffer(&mut plan, "Cube A", 16, BufferSize::Cube(CUBE_SIDE));
        plan.passes.insert(buffer, into_buffer(buffer, for_cube(draw(cube))));
    }
    opening.plan = Some(plan);
    opening.sound = of_type("sound").next().map(draw).and_then(sound::of_tab);
}

/// A pixel that is discarded keeps what it had, which is how many shaders fill a buffer only once.
fn into_buffer(buffer: usize, draw: Draw<Shaders>) -> crate::plan::Pass<Shaders> {
    let discards = draw.shaders.code(Stage::Fragment).iter().any(|it| it.code().contains("discard"));
    let mut pass = passes::pass([buffer], draw);
    pass.clear.take_if(|_| discards);
    pass
}

/// All six faces are one draw, which is told the size of one.
fn for_cube(mut draw: Draw<Shaders>) -> Draw<Shaders> {
    let side = CUBE_SIDE as f32;
    let face = Binding::Input { input: Input::Resolution, scale: [0.0; 4], offset: [side, side, 1.0, 0.0] };
    draw.uniforms.push(("iResolution".into(), face));
    draw.shaders.defines.push((CUBE_MACRO.into(), "1".into()));
    draw
}

fn unbound() -> Texture {
    usual::repeating(ImageSource::Unbound)
}

/// It has the size and the channels of the site's own picture, where that is known.
fn stand_in(input: &Value) -> ImageSource {
    let id = word(&input["id"]);
    let is_set = |key: &str| input["sampler"][key] == "true" || input["sampler"][key] == true;
    let stock = STOCK.iter().find(|(ids, _)| ids.contains(&&*id));
    let motif = match (&*kind_of(input), stock) {
        ("video", _) => Motif::Sample,
        ("webcam", _) => return ImageSource::Camera { flip: is_set("vflip"), srgb: is_set("srgb") },
        ("volume", _) => Motif::Volume { side: 32 },
        (_, Some((_, motif))) => *motif,
        (_, None) => photograph(id.bytes().fold(0, u8::wrapping_add), 256),
    };
    let red_only = stock.is_some_and(|([id, _], _)| RED_ONLY.contains(id));
    ImageSource::StandIn { motif, red_only, flip: is_set("vflip"), srgb: is_set("srgb") }
}

/// A channel's sampler type, and what it reads. Cube A comes after the other buffers.
fn channel_texture(input: &Value, buffers: &[String], has_cube: bool) -> (&'static str, Texture) {
    let (kind, id) = (kind_of(input), word(&input["id"]));
    let source = match &*kind {
        "buffer" => buffers.iter().position(|it| *it == id).map_or(unbound().source, TextureSource::Buffer),
        "cubemap" if CUBE_IDS.contains(&&*id) && has_cube => TextureSource::Buffer(buffers.len()),
        "cubemap" if CUBE_IDS.contains(&&*id) => unbound().source,
        "keyboard" => TextureSource::Keyboard,
        "music" | "musicstream" | "mic" => TextureSource::Audio(AudioTexture::Shadertoy),
        _ => TextureSource::Image(stand_in(input)),
    };
    let is_picture = matches!(&*kind, "texture" | "volume");
    let filter = match input["sampler"]["filter"].as_str() {
        Some("nearest") => Filter::Nearest,
        Some("mipmap") => Filter::Mipmap,
        None if is_picture => Filter::Mipmap,
        _ => Filter::Linear,
    };
    let repeats = input["sampler"]["wrap"].as_str().map_or(is_picture, |wrap| wrap == "repeat");
    let sampler = match &*kind {
        "cubemap" => "samplerCube",
        "volume" => "sampler3D",
        _ => "sampler2D",
    };
    (sampler, Texture { filter, wrap: if repeats { Wrap::Repeat } else { Wrap::Clamp }, ..source.into() })
}
