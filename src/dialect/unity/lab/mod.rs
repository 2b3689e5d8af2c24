//! Reads ShaderLab into the passes that a forward renderer would draw.
//!
//! Reading stops at the first fault.

mod commands;
mod fixed;
mod listing;
mod passes;
mod properties;
mod purpose;
mod words;

pub use commands::{GEOMETRY_QUEUE, LAST_OPAQUE_QUEUE};
pub use passes::{LightMode, Pass, adding};
pub use properties::{Property, Value};
pub use purpose::Purpose;

use super::Outcome;
use crate::source::Diagnostic;
use crate::syntax::Snippet;
use crate::syntax::lexer::{Lexeme, lex};
use commands::{Commands, Settings};
use listing::Listing;
use std::ops::Range;
use words::{Word, Words};

pub struct Material {
    pub properties: Vec<Property>,
    pub passes: Vec<Pass>,
    pub queue: i32,
    /// Commands that have no effect here.
    pub warnings: Vec<Diagnostic>,
    pub is_urp: bool,
    /// It has SubShaders for both pipelines.
    pub has_both: bool,
    /// It has a pass for shadows, or a fallback that gives one.
    pub casts_shadows: bool,
    pub purpose: Purpose,
}

/// Whether the text starts as ShaderLab does, whatever the file is called.
pub fn is_shader_lab(text: &str) -> bool {
    shader_name(text).is_some()
}

/// What follows the first word, `Shader`.
pub fn shader_name(text: &str) -> Option<&str> {
    let mut lexemes = lex(text).filter(|(lexeme, _)| !lexeme.is_blank());
    lexemes.next().filter(|(_, first)| text[first.clone()].eq_ignore_ascii_case("Shader"))?;
    lexemes.next().filter(|(lexeme, _)| *lexeme == Lexeme::Text).map(|(_, name)| text[name].trim_matches('"'))
}

/// What a property has been set to, in place of its default, by its name and whether it is an `Integer`.
pub type Given<'a> = &'a dyn Fn(&str, bool) -> Option<f64>;

pub struct Context<'a> {
    pub given: Given<'a>,
    /// The file of the shader with this name, for `UsePass`.
    pub find: &'a dyn Fn(&str) -> Option<Snippet>,
    /// The passes that add lights are drawn too.
    pub further_lights: bool,
    /// Of a shader for both pipelines, URP's SubShader is taken.
    pub prefers_urp: bool,
}

pub fn read(file: &Snippet, context: &Context) -> Outcome<Material> {
    let reader = Reader::of(file, context.given)?;
    let start = &reader.words.all[0];
    let first_for = |is_urp| reader.sub_shaders.iter().find(|it| it.foreign.is_none() && it.is_urp == is_urp);
    let (preferred, other) = (first_for(context.prefers_urp), first_for(!context.prefers_urp));
    let has_both = preferred.is_some() && other.is_some();
    let Some(sub_shader) = preferred.or(other) else {
        let foreign = reader.sub_shaders.first().and_then(|it| it.foreign.clone());
        return Err(foreign.unwrap_or_else(|| reader.words.error(start, "this shader has no SubShader")));
    };
    let list = |takes_any| {
        let mut listing = Listing::new(context.find, takes_any);
        listing.add(&reader, sub_shader, None).map(|()| listing)
    };
    let Listing { mut passes, mut warnings, settings, .. } = list(false)?;
    let (queue, is_urp) = (sub_shader.queue, sub_shader.is_urp);
    if is_urp {
        passes::keep_for_urp(&mut passes, &mut warnings);
    } else {
        let drawn = LightMode::drawn(passes.iter().map(|pass| pass.mode), context.further_lights);
        passes.retain(|pass| drawn.contains(&pass.mode));
    }
    if passes.is_empty() {
        // A renderer feature or a script would draw them. Passes for shadows and depth are the last resort.
        passes = list(false)?.passes;
        if passes.is_empty() {
            passes = list(true)?.passes;
        }
        passes.iter_mut().for_each(|pass| pass.mode = LightMode::Custom);
        let first = passes.first().ok_or_else(|| reader.words.error(start, "this shader has no pass to draw"))?;
        let message = "forward rendering draws none of this shader's passes, so they are shown as they are";
        warnings.push(Diagnostic::note(message).at(first.place.clone()));
    }
    let casts_shadows = reader.has_fallback || sub_shader.items.iter().any(Item::casts_shadows);
    let purpose = passes.first().map_or(Purpose::Mesh, |first| purpose::purpose(first, queue, is_urp, file.code()));
    let mut properties = reader.properties;
    for hint in properties.iter_mut().map(|property| &mut property.hint).filter(|hint| !hint.rebuilds) {
        if let Some(setting) = settings.iter().find(|it| it.name == hint.name) {
            (hint.rebuilds, hint.menu) = (true, setting.menu.clone());
        }
    }
    Ok(Material { properties, passes, queue, warnings, is_urp, has_both, casts_shadows, purpose })
}

enum Item<'a> {
    /// By its program, or by the word `Pass` if it has none.
    Pass(Word<'a>, Box<Settings>),
    /// With the name of its texture, if it gives one.
    Grab(Word<'a>, Option<&'a str>),
    /// `UsePass "Shader/PASS"`
    Use(Word<'a>, &'a str),
}

#[derive(Default)]
struct SubShader<'a> {
    items: Vec<Item<'a>>,
    queue: i32,
    is_urp: bool,
    /// Why it is for a pipeline that Fescue does not run.
    foreign: Option<Box<Diagnostic>>,
}

impl<'a> SubShader<'a> {
    fn add(&mut self, word: Word<'a>, settings: Settings) {
        self.foreign = self.foreign.take().or(settings.foreign.clone());
        self.is_urp |= settings.is_urp || word.includes_pipeline;
        self.items.push(Item::Pass(word, Box::new(settings)));
    }
}

struct Reader<'a> {
    words: Words<'a>,
    given: Given<'a>,
    properties: Vec<Property>,
    sub_shaders: Vec<SubShader<'a>>,
    /// Every `HLSLPROGRAM` gets a pipeline's library from the shared code.
    shares_pipeline: bool,
    has_fallback: bool,
}

impl<'a> Reader<'a> {
    fn of(file: &'a Snippet, given: Given<'a>) -> Outcome<Self> {
        let words = Words::of(file)?;
        let shares_pipeline = words.all.iter().any(|word| word.text == "HLSLINCLUDE" && word.includes_pipeline);
        let mut reader = Reader {
            words,
            given,
            properties: Vec::new(),
            sub_shaders: Vec::new(),
            shares_pipeline,
            has_fallback: false,
        };
        reader.words.expect("Shader")?;
        reader.words.quoted()?;
        reader.shader(Settings::default(), true)?;
        Ok(reader)
    }

    /// The first word of a block's next item, or `None` at its end. Shared code is found later.
    fn item(&mut self) -> Outcome<Option<Word<'a>>> {
        loop {
            let word = self.words.take("`}`", |_| true)?;
            if word.code.is_some() && word.text.starts_with("GLSL") {
                let message = "Fescue reads Cg and HLSL within ShaderLab; put GLSL in a .vert and a .frag file";
                return Err(self.words.error(&word, message));
            } else if word.code.is_none() || word.text.ends_with("PROGRAM") {
                return Ok(Some(word).filter(|word| !word.is("}")));
            }
        }
    }

    fn command(&mut self, word: &Word, settings: &mut Settings) -> Outcome<()> {
        Commands { words: &mut self.words, properties: &mut self.properties }.read(word, settings)
    }

    /// The block of the shader, or of a Category in it.
    fn shader(&mut self, mut settings: Settings, outermost: bool) -> Outcome<()> {
        self.words.expect("{")?;
        while let Some(word) = self.item()? {
            match &*word.text.to_lowercase() {
                "properties" => self.properties.extend(properties::read(&mut self.words, self.given)?),
                "category" if outermost => self.shader(settings.clone(), false)?,
                "subshader" => self.sub_shader(settings.clone())?,
                "fallback" if self.words.eat("Off") => {}
                "fallback" => {
                    self.has_fallback = !self.words.quoted()?.is_empty();
                    if self.words.eat(",") {
                        self.words.number()?;
                    }
                }
                "customeditor" => drop(self.words.quoted()?),
                "dependency" | "customeditorforrenderpipeline" => {
                    self.words.quoted()?;
                    self.words.eat("=");
                    self.words.quoted()?;
                }
                _ => self.command(&word, &mut settings)?,
            }
        }
        Ok(())
    }

    fn sub_shader(&mut self, mut settings: Settings) -> Outcome<()> {
        let mut sub_shader = SubShader::default();
        self.words.expect("{")?;
        while let Some(word) = self.item()? {
            match &*word.text.to_lowercase() {
                _ if word.code.is_some() => {
                    let program = &self.words.file.code()[word.code.clone().unwrap_or_default()];
                    for own in passes::of_surface(program, &settings) {
                        sub_shader.add(word.clone(), own);
                    }
                }
                "pass" => {
                    let (word, own) = self.pass(word, settings.clone())?;
                    sub_shader.is_urp |= self.shares_pipeline && word.text == "HLSLPROGRAM";
                    sub_shader.add(word, own);
                }
                "grabpass" => sub_shader.items.push(Item::Grab(word, self.grab()?)),
                "usepass" => sub_shader.items.push(Item::Use(word, self.words.quoted()?)),
                _ => self.command(&word, &mut settings)?,
            }
        }
        sub_shader.foreign = settings.foreign.or(sub_shader.foreign);
        self.sub_shaders.push(SubShader {
            queue: settings.queue,
            is_urp: settings.is_urp || sub_shader.is_urp,
            ..sub_shader
        });
        Ok(())
    }

    /// The block of a `GrabPass`, for the name of its texture.
    fn grab(&mut self) -> Outcome<Option<&'a str>> {
        let mut texture = None;
        self.words.expect("{")?;
        while let Some(word) = self.item()? {
            if word.lexeme == Lexeme::Text {
                texture = Some(word.text.trim_matches('"'));
            } else {
                self.command(&word, &mut Settings::default())?;
            }
        }
        Ok(texture.filter(|name| !name.is_empty()))
    }

    fn pass(&mut self, mut program: Word<'a>, mut settings: Settings) -> Outcome<(Word<'a>, Settings)> {
        self.words.expect("{")?;
        while let Some(word) = self.item()? {
            match (&word.code, &program.code) {
                (Some(_), Some(_)) => {
                    return Err(self.words.error(&word, "a pass has one program; start another Pass for this one"));
                }
                (Some(_), None) => program = word,
                _ => self.command(&word, &mut settings)?,
            }
        }
        Ok((program, settings))
    }

    /// A program takes every include block of its language, wherever in the file that stands.
    fn code_of(&self, program: &Word) -> Vec<Snippet> {
        let file = self.words.file;
        let snippet = |range: Range<usize>| Snippet { range: file.place(range).range, ..file.clone() };
        let Some(own) = program.code.clone() else { return vec![snippet(program.range.start..program.range.start)] };
        let include = program.text.replace("PROGRAM", "INCLUDE");
        let shared = self.words.all.iter().filter(|word| word.text == include).filter_map(|word| word.code.clone());
        shared.chain([own]).map(snippet).collect()
    }
}
