//! A shader with the directives of VS Code's Shader Toy. Each file that a channel names is a pass of its own.

use super::Opening;
use crate::asset::IMAGE_EXTENSIONS;
use crate::dialect::hosts::shadertoy::{photograph, sampler_macro};
use crate::dialect::hosts::vscode::{CHANNEL_COUNT, VsCode};
use crate::dialect::passes::{self, WHOLE};
use crate::dialect::{Clues, Environment, Shaders};
use crate::media::AUDIO_EXTENSIONS;
use crate::plan::{AudioTexture, Draw, Filter, ImageSource, Plan, Stage, StageMap, Texture, TextureSource, Wrap};
use crate::scene::asset_file;
use crate::source::{Diagnostic, Place, extension, file_name, folders_above, normalize};
use crate::syntax::{Snippet, TokenKind};
use glam::Vec3;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const MOST_PASSES: usize = 32;
const SHADER_EXTENSIONS: [&str; 6] = ["glsl", "frag", "fs", "fsh", "shader", "txt"];

/// What `{}` may stand for in the name of a cube's faces, in the order +x -x +y -y +z -z.
const FACE_NAMES: [[&str; 6]; 4] = [
    ["e", "w", "u", "d", "n", "s"],
    ["east", "west", "up", "down", "north", "south"],
    ["px", "nx", "py", "ny", "pz", "nz"],
    ["posx", "negx", "posy", "negy", "posz", "negz"],
];

const FILTERS: [(&str, Filter); 6] = [
    ("Nearest", Filter::Nearest),
    ("Linear", Filter::Linear),
    ("NearestMipMapNearest", Filter::NearestMipmapNearest),
    ("NearestMipMapLinear", Filter::NearestMipmapLinear),
    ("LinearMipMapNearest", Filter::LinearMipmapNearest),
    ("LinearMipMapLinear", Filter::Mipmap),
];
const WRAPS: [(&str, Wrap); 3] = [("Repeat", Wrap::Repeat), ("Clamp", Wrap::Clamp), ("Mirror", Wrap::Mirror)];
const TYPES: [(&str, bool); 2] = [("Texture2D", false), ("CubeMap", true)];

pub fn has_directives(code: &str) -> bool {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t\u{feff}]*#i(Channel[0-9]|Uniform|Keyboard|Vertex|FirstPersonControls)")
            .expect("a valid pattern")
    });
    DIRECTIVE.is_match(code)
}

/// `#name "value"`, or `#name::setting "value"`.
struct Directive {
    name: String,
    setting: Option<String>,
    value: Option<String>,
    place: Place,
}

/// Those of a file, and of the files that it includes.
fn directives(shaders: &Shaders, opening: &Opening) -> Vec<Directive> {
    let clues = Clues::gather(shaders, &Environment::default(), opening.files);
    let code = &clues.written[Stage::Fragment].code;
    let read = code.directives.shader_toy.iter().filter_map(|tokens| {
        let value = tokens.iter().find(|it| it.kind == TokenKind::Text);
        Some(Directive {
            name: tokens[0].text.to_string(),
            setting: tokens.get(3).filter(|_| tokens[1].is(":")).map(|it| it.text.to_string()),
            value: value.map(|it| it.text.trim_matches('"').into()),
            place: code.sources.place(value.unwrap_or(&tokens[0]).span)?,
        })
    });
    read.collect()
}

pub fn open(file: &Snippet, opening: &mut Opening) {
    let mut project = Project { opening, plan: Plan { opaque: true, ..Plan::single(Vec::new()) }, paths: Vec::new() };
    let draw = project.draw(file);
    let Project { opening, mut plan, paths } = project;
    let mut picture = plan.passes.remove(0);
    if let Some(own) = paths.iter().position(|it| *it == normalize(&file.path)) {
        plan.passes.extend([passes::pass([own], draw), passes::show(own)]);
    } else {
        picture.draws.push(draw);
        plan.passes.push(picture);
    }
    plan.camera.pose = Some((Vec3::ZERO, Vec3::NEG_Z));
    opening.plan = Some(plan);
}

struct Project<'a, 'f> {
    opening: &'a mut Opening<'f>,
    plan: Plan<Shaders>,
    /// The file of each buffer.
    paths: Vec<PathBuf>,
}

impl Project<'_, '_> {
    fn error(&mut self, message: String, directive: &Directive) {
        self.opening.diagnostics.push(Diagnostic::error(message).at(directive.place.clone()));
    }

    /// Adds the passes that a file reads, and gives its own draw.
    fn draw(&mut self, file: &Snippet) -> Draw<Shaders> {
        let stages = StageMap::only(Stage::Fragment, vec![file.clone()]);
        let mut draw = Draw::full_screen(Shaders { stages, host: Some(&VsCode), ..Shaders::default() });
        let all = directives(&draw.shaders, self.opening);
        for directive in all.iter().filter(|it| it.setting.is_none()) {
            let channel = directive.name.strip_prefix("iChannel").and_then(|it| it.parse::<usize>().ok());
            match (channel, &directive.value) {
                (None, _) if directive.name != "iVertex" => {}
                (_, None) => self.error(format!("#{} needs a file's name in quotes", directive.name), directive),
                (Some(CHANNEL_COUNT..), _) => self.error("the channels go from 0 to 9".into(), directive),
                (Some(channel), Some(address)) => {
                    let (mut texture, is_cube) = self.sampling(&all, &directive.name);
                    texture.source = self.source(address, directive, is_cube, file);
                    draw.shaders.defines.extend(is_cube.then(|| (sampler_macro(channel), "samplerCube".into())));
                    draw.textures.insert(0, (directive.name.clone(), texture));
                }
                (None, Some(address)) if address == "default" => {}
                (None, Some(address)) => {
                    if let Some(code) = self.existing(address, directive).and_then(|it| self.opening.read(&it)) {
                        draw.shaders.stages.insert(Stage::Vertex, vec![code]);
                    }
                }
            }
        }
        draw
    }

    /// A channel's texture with no source yet, and whether it is a cube.
    fn sampling(&mut self, all: &[Directive], channel: &str) -> (Texture, bool) {
        let mut texture = Texture { filter: Filter::Linear, wrap: Wrap::Repeat, ..ImageSource::Unbound.into() };
        let (mut magnify, mut is_cube) = (Filter::Linear, false);
        for directive in all.iter().filter(|it| it.name == channel) {
            match directive.setting.as_deref() {
                Some("MinFilter") => self.choose(&mut texture.filter, &FILTERS, directive),
                Some("MagFilter") => self.choose(&mut magnify, &FILTERS[..2], directive),
                Some("WrapMode") => self.choose(&mut texture.wrap, &WRAPS, directive),
                Some("Type") => self.choose(&mut is_cube, &TYPES, directive),
                Some(other) => {
                    self.error(
                        format!("a channel has MinFilter, MagFilter, WrapMode and Type, and no {other}"),
                        directive,
                    );
                }
                None => {}
            }
        }
        texture.details.magnify = Some(magnify).filter(|it| *it != texture.filter.within_a_level());
        (texture, is_cube)
    }

    /// The extension too carries on past a value that it does not know.
    fn choose<T: Copy>(&mut self, setting: &mut T, choices: &[(&str, T)], directive: &Directive) {
        match choices.iter().find(|(name, _)| directive.value.as_deref() == Some(name)) {
            Some((_, value)) => *setting = *value,
            None => {
                let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
                let warning = Diagnostic::warning(format!("this is none of {}, so it is ignored", names.join(", ")));
                self.opening.diagnostics.push(warning.at(directive.place.clone()));
            }
        }
    }

    fn source(&mut self, address: &str, directive: &Directive, is_cube: bool, reader: &Snippet) -> TextureSource {
        let is_on_the_web = address.contains("://") && !address.starts_with("file://");
        let kind = extension(Path::new(address));
        let found = if is_on_the_web {
            Err("Fescue fetches nothing from the web".into())
        } else if matches!(address, "self" | "file://self") {
            Ok(self.buffer(normalize(&reader.path), directive, true))
        } else if SHADER_EXTENSIONS.contains(&&*kind) {
            let path = self.existing(address, directive);
            Ok(path.map_or(TextureSource::Image(ImageSource::Unbound), |it| self.buffer(it, directive, false)))
        } else if AUDIO_EXTENSIONS.contains(&&*kind) {
            let file = self.find(address, directive).and_then(|it| asset_file(&it, self.opening.files).ok());
            self.plan.audio = self.plan.audio.take().or(file);
            Ok(TextureSource::Audio(AudioTexture::Shadertoy))
        } else if IMAGE_EXTENSIONS.contains(&&*kind) {
            self.picture(address, directive, is_cube).ok_or_else(|| format!("there is no {address}"))
        } else {
            Err(format!("{address} is of a kind that Fescue does not read"))
        };
        found.unwrap_or_else(|reason| {
            let note = Diagnostic::note(format!("{reason}, so `{}` reads a generated stand-in", directive.name));
            self.opening.diagnostics.push(note.at(directive.place.clone()));
            TextureSource::Image(photograph(directive.name.bytes().fold(0, u8::wrapping_add), 256).plain())
        })
    }

    fn picture(&mut self, address: &str, directive: &Directive, is_cube: bool) -> Option<TextureSource> {
        let sets: Vec<Vec<String>> = if is_cube && address.contains("{}") {
            FACE_NAMES.iter().map(|set| set.iter().map(|face| address.replace("{}", face)).collect()).collect()
        } else {
            vec![vec![address.into()]]
        };
        let mut file = |address: &String| asset_file(&self.find(address, directive)?, self.opening.files).ok();
        let files: Vec<_> = sets.iter().find_map(|set| set.iter().map(&mut file).collect::<Option<_>>())?;
        Some(TextureSource::Image(ImageSource::Files { flip: files.len() == 1, files, srgb: false }))
    }

    /// A file that is already being drawn, as `self` is, gives its last frame.
    fn buffer(&mut self, path: PathBuf, directive: &Directive, is_self: bool) -> TextureSource {
        if let Some(known) = self.paths.iter().position(|it| *it == path) {
            return TextureSource::Buffer(known);
        } else if self.paths.len() == MOST_PASSES {
            self.error(format!("this passes the limit of {MOST_PASSES} passes"), directive);
            return TextureSource::Image(ImageSource::Unbound);
        }
        let is_free = |name: &String| self.plan.buffers.iter().all(|it| it.name != *name);
        let name = Some(file_name(&path)).filter(is_free).unwrap_or_else(|| path.display().to_string());
        let buffer = passes::add_buffer(&mut self.plan, &name, 32, WHOLE);
        self.paths.push(path.clone());
        let is_main = is_self || self.opening.documents.first().is_some_and(|it| normalize(it) == path);
        if !is_main && let Some(file) = self.opening.read(&path) {
            let draw = self.draw(&file);
            self.plan.passes.push(passes::pass([buffer], draw));
        }
        TextureSource::Buffer(buffer)
    }

    /// An address counts from the file that names it, or from the workspace, which may be any folder above.
    fn find(&mut self, address: &str, directive: &Directive) -> Option<PathBuf> {
        let name = address.trim_start_matches("file://").replace('\\', "/");
        let paths: Vec<_> = folders_above(&directive.place.path).map(|folder| normalize(&folder.join(&name))).collect();
        let found = paths.iter().find(|path| self.opening.files.stamp(path).is_some());
        self.opening.dependencies.extend(found.or(paths.first()).cloned());
        found.cloned()
    }

    fn existing(&mut self, address: &str, directive: &Directive) -> Option<PathBuf> {
        let found = self.find(address, directive);
        if found.is_none() {
            self.error(format!("there is no file {}", address.trim_start_matches("file://")), directive);
        }
        found
    }
}
