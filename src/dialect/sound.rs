//! Shadertoy's and twigl's sound shaders: `vec2 mainSound(int samp, float time)`, or with the time alone.

use super::hosts::shadertoy::Shadertoy;
use super::{Clues, Host, Opening, Shaders, Wrapping, passes};
use crate::plan::sound::{BLOCK_SIZE, DRAW, FIRST, HOP};
use crate::plan::{Binding, BufferSize, Draw, Filter, Input, Plan, Stage, StageMap, Texture, TextureSource};
use crate::source::Diagnostic;
use crate::syntax::{Preprocessed, Snippet, Token, Type, Unit};

const ENTRY: &str = "mainSound";

/// The sound pass's draw, for [`Opening::sound`].
pub fn draw(code: Vec<Snippet>) -> Draw<Shaders> {
    let stages = StageMap::only(Stage::Fragment, code);
    Draw::full_screen(Shaders { stages, host: Some(&Sound), ..Shaders::default() })
}

/// The same, from a Shadertoy's Sound tab. `None` where its author has commented the sound out.
pub fn of_tab(mut tab: Draw<Shaders>) -> Option<Draw<Shaders>> {
    tab.shaders.host = Some(&Sound);
    let is_named = |code: &Snippet| Token::generated(code.code()).any(|it| it.is(ENTRY));
    tab.shaders.code(Stage::Fragment).iter().any(is_named).then_some(tab)
}

/// Finds the sound shader among the files that are opened together, and gives back those that draw the picture.
/// Pasted Shadertoy code may be both.
pub fn take_from(mut files: Vec<Snippet>, opening: &mut Opening) -> Vec<Snippet> {
    files.retain(|file| {
        if opening.sound.is_some() || !file.code().contains(ENTRY) || !Opening::is_shader_file(&file.path) {
            return true;
        }
        let tokens: Vec<Token> = Token::generated(file.code()).collect();
        let defines = |name: &str| tokens.windows(2).any(|it| it[0].is(name) && it[1].is("("));
        if parameters(&tokens).is_none() || defines("main") {
            return true;
        }
        opening.sound = Some(draw(vec![file.clone()]));
        defines("mainImage")
    });
    files
}

/// How many `mainSound` has, if it is declared in either form. Where it is in both, the newer counts.
fn parameters(tokens: &[Token]) -> Option<usize> {
    let is_declared = |at: &usize| tokens[at - 2].is("vec2") && tokens[at - 1].is(ENTRY) && tokens[*at].is("(");
    let counts = (2..tokens.len()).filter(is_declared).filter_map(|at| {
        let list = tokens[at..].iter().take_while(|it| !it.is(")")).take(16);
        let types: Vec<&str> = list.map(|it| &*it.text).filter(|it| matches!(*it, "int" | "float" | ",")).collect();
        [&["float"][..], &["int", ",", "float"]].iter().position(|form| *form == types).map(|form| form + 1)
    });
    counts.max()
}

/// Makes the sound shader a finished plan's first pass. A plan that draws nothing else shows the wave.
pub fn add_pass(plan: &mut Plan<Shaders>, mut sound: Draw<Shaders>, clues: impl FnOnce(&Shaders) -> Clues) {
    // The preprocessor may have taken it out of a file that is there for its picture.
    let is_shared = plan.draws().any(|(_, draw)| draw.shaders.stages == sound.shaders.stages);
    if is_shared && !clues(&sound.shaders).mentions(ENTRY) {
        return;
    }
    sound.keep_to_what_is_known_ahead();
    let buffer = passes::add_buffer(plan, "Sound", 32, BufferSize::Pixels(BLOCK_SIZE[0], BLOCK_SIZE[1]));
    if let Some(picture) = plan.passes.last_mut().filter(|pass| pass.draws.is_empty()) {
        let mut wave = Draw::full_screen(Shaders { host: Some(&Wave), ..Shaders::default() });
        let block = Texture { filter: Filter::Nearest, ..TextureSource::Buffer(buffer).into() };
        wave.textures.push(("_fe_wave".into(), block));
        picture.draws.push(wave);
    }
    plan.passes.insert(DRAW.pass, passes::pass([buffer], sound));
    plan.sound = Some(buffer);
}

/// It gives all that Shadertoy gives a picture, so that code which the two share compiles in both.
struct Sound;

impl Host for Sound {
    fn name(&self) -> &'static str {
        "sound"
    }

    fn title(&self) -> &'static str {
        "Sound"
    }

    fn recognise(&self, _: &Clues) -> bool {
        false
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let count = clues.written.get(stage).and_then(|written| parameters(&written.code.tokens));
        let arguments = if count == Some(1) { "_fe_t" } else { "_fe_s, _fe_t" };
        let [columns, rows] = BLOCK_SIZE;
        let epilogue = format!(
            "void main() {{ ivec2 _fe_p = ivec2(gl_FragCoord.xy); \
             int _fe_s = _fe_sample_at(_fe_p.x / {columns} * {HOP} + _fe_p.x % {columns} * {rows} + _fe_p.y); \
             float _fe_t = _fe_seconds(_fe_s); gl_FragColor = vec4(vec2({ENTRY}({arguments})), 0.0, 1.0); }}"
        );
        let prelude = Shadertoy.wrap(stage, clues).prelude + prelude!("sound.glsl");
        Wrapping { prelude, epilogue, epilogue_sees: &[ENTRY] }
    }

    fn translate(&self, code: Preprocessed, stage: Stage) -> Preprocessed {
        Shadertoy.translate(code, stage)
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        if name == FIRST { Some(Input::Sample.into()) } else { Shadertoy.uniform(name, ty) }
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        Shadertoy.texture(name)
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        Shadertoy.remarks(unit)
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let mut found = Shadertoy.review(clues, draw);
        if !clues.mentions(ENTRY) && !clues.defines_macro(ENTRY) {
            let error = Diagnostic::error(format!("a sound shader needs `vec2 {ENTRY}(int samp, float time)`"));
            found.push(error.at(draw.shaders.code(Stage::Fragment).last().map(|code| code.place(0..0))));
        }
        found
    }
}

/// The host of the picture that a sound shader has when it is opened alone.
struct Wave;

impl Host for Wave {
    fn name(&self) -> &'static str {
        "wave"
    }

    fn title(&self) -> &'static str {
        "Sound"
    }

    fn recognise(&self, _: &Clues) -> bool {
        false
    }

    fn wrap(&self, _: Stage, _: &Clues) -> Wrapping {
        let [columns, rows] = BLOCK_SIZE;
        Wrapping::before(format!("#define _FE_BLOCK ivec2({columns}, {rows})\n{}", prelude!("wave.frag")))
    }
}
