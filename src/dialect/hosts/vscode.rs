//! The Shader Toy extension for VS Code: Shadertoy's names, with ten channels, and directives that fill them.

use super::shadertoy::{Shadertoy, declare_channel};
use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Hint, Host, Shaders, Units, Wrapping, usual};
use crate::plan::{
    AudioTexture, Binding, Draw, Filter, Geometry, ImageSource, Input, Primitive, Stage, Texture, TextureSource,
};
use crate::source::Diagnostic;
use crate::syntax::{Preprocessed, Token, TokenKind, Type, Unit};
use glam::Mat4;

pub const CHANNEL_COUNT: usize = 10;

/// Runs of JavaScript's key codes: the first, and the keys' names from there on.
const KEYS: [(u8, &str); 11] = [
    (8, "Backspace Tab"),
    (13, "Enter"),
    (16, "Shift Ctrl Alt Pause Caps"),
    (27, "Escape"),
    (32, "Space PageUp PageDown End Home LeftArrow UpArrow RightArrow DownArrow"),
    (45, "Insert Delete"),
    (48, "0 1 2 3 4 5 6 7 8 9"),
    (
        65,
        "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z LeftWindow RightWindows Select - - \
         Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadMultiply NumpadAdd - \
         NumpadSubtract NumpadPeriod NumpadDivide F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12",
    ),
    (144, "NumLock ScrollLock"),
    (186, "SemiColon Equal Comma Dash Period ForwardSlash GraveAccent"),
    (219, "OpenBracket BackSlash CloseBraket SingleQuote"),
];

/// The constants of the keys that the code names.
fn declare_keys(clues: &Clues) -> String {
    let keys = KEYS.iter().flat_map(|(first, names)| names.split_whitespace().zip(usize::from(*first)..));
    let named = keys.filter(|(name, _)| clues.expects(&format!("Key_{name}")));
    named.map(|(name, code)| format!("const int Key_{name} = {code};\n")).collect()
}

/// The tokens of each directive, from its name on.
fn directives(clues: &Clues) -> impl Iterator<Item = &[Token]> {
    clues.written.values().flat_map(|it| &it.code.directives.shader_toy).map(Vec::as_slice)
}

pub fn has_directive(clues: &Clues, name: &str) -> bool {
    directives(clues).any(|it| it[0].is(name))
}

fn numbers(tokens: &[Token]) -> Vec<f64> {
    let each = tokens.windows(2).filter(|pair| pair[1].kind == TokenKind::Number);
    each.filter_map(|pair| Some(pair[1].text.parse::<f64>().ok()? * if pair[0].is("-") { -1.0 } else { 1.0 })).collect()
}

/// The widget of an `#iUniform`. Where each component has a range, the widget's holds them all.
fn hint(directive: &[Token]) -> Option<Hint> {
    let [name, ty, uniform, rest @ ..] = directive else { return None };
    let braces = rest.iter().position(|it| it.is("{")).zip(rest.iter().position(|it| it.is("}")));
    let ends = braces.and_then(|(open, close)| rest.get(open..close)).map(numbers).unwrap_or_default();
    let range = ends.iter().copied().reduce(f64::min).zip(ends.iter().copied().reduce(f64::max));
    name.is("iUniform").then(|| Hint {
        name: uniform.text.to_string(),
        colour: ty.is("color3"),
        range: range.filter(|(low, high)| low < high),
        ..Hint::default()
    })
}

pub struct VsCode;

impl Host for VsCode {
    fn name(&self) -> &'static str {
        "vscode"
    }

    fn title(&self) -> &'static str {
        "Shader Toy for VS Code"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        directives(clues).next().is_some() || clues.expects_any(&["iMouseButton", "iViewMatrix"])
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let mut prelude = String::from(if stage == Stage::Vertex { "#define _FE_VERTEX\n" } else { "" });
        prelude += prelude!("shadertoy.glsl", "vscode.glsl");
        prelude += &declare_keys(clues);
        prelude.extend((0..CHANNEL_COUNT).map(|channel| declare_channel(channel, &clues.shaders)));
        let sizes: Vec<_> = (0..CHANNEL_COUNT).map(|channel| format!("_fe_size{channel}")).collect();
        prelude +=
            &format!("vec3 iChannelResolution[{CHANNEL_COUNT}] = vec3[{CHANNEL_COUNT}]({});\n", sizes.join(", "));
        Wrapping { prelude, ..Shadertoy.wrap(stage, clues) }
    }

    fn translate(&self, code: Preprocessed, stage: Stage) -> Preprocessed {
        Shadertoy.translate(code, stage)
    }

    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        if clues.written.get(Stage::Vertex).is_some_and(|it| it.mentions("gl_VertexID")) {
            draw.geometry = Geometry::Vertices(3);
            draw.state.primitive = Some(Primitive::Triangles);
        } else {
            usual::furnish(clues, units, draw);
        }
        for directive in directives(clues) {
            let Some(hint) = hint(directive) else { continue };
            // With no value, it starts at the low end of its range.
            if let Some((low, _)) = hint.range.filter(|_| !directive.iter().any(|it| it.is("="))) {
                draw.uniforms.push((hint.name.clone(), Binding::Value(vec![low])));
            }
            draw.shaders.hints.push(hint);
        }
        if !has_directive(clues, "iFirstPersonControls") {
            let identity = Mat4::IDENTITY.to_cols_array().map(f64::from);
            draw.uniforms.push(("iViewMatrix".into(), Input::Material(identity.into()).into()));
        }
        // What the user declares is theirs to set, whatever its name suggests.
        let own = units.values().flat_map(|unit| unit.tree.globals().map(move |(_, it)| (unit, it)));
        for (unit, uniform) in own.filter(|(_, it)| draw.shaders.hints.iter().any(|hint| hint.name == it.name)) {
            let is_known = usual::uniform(&uniform.name, &uniform.ty).is_some();
            if let Some(value) = uniform.initialiser.filter(|_| is_known) {
                let tokens = &unit.tree[value].tokens;
                let value = numbers(&unit.code.tokens[tokens.start - 1..tokens.end]);
                draw.uniforms.push((uniform.name.to_string(), Binding::Value(value)));
            }
        }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        match name {
            "_fe_mouseDown" => Some(Input::MouseDown.into()),
            "iViewMatrix" => Some(Input::ViewInverse.into()),
            _ => Shadertoy.uniform(name, ty),
        }
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        match name {
            "iKeyboard" => Some(Texture { filter: Filter::Nearest, ..TextureSource::Keyboard.into() }),
            _ => name.starts_with("iChannel").then(|| usual::repeating(ImageSource::Unbound)),
        }
    }

    fn audio_texture(&self) -> AudioTexture {
        AudioTexture::Shadertoy
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        let lines = unit.code.directives.shader_toy.iter();
        let lines: Vec<_> = lines.filter_map(|it| unit.code.sources.place(it[0].span.join(it.last()?.span))).collect();
        // A browser never sees those lines.
        let mut found = browser::remarks(unit, Platform::Web);
        found.retain(|it| !it.place.as_ref().is_some_and(|place| lines.iter().any(|line| line.covers(place))));
        found
    }

    fn review(&self, clues: &Clues, _: &Draw<Shaders>) -> Vec<Diagnostic> {
        usual::notes(clues, &[(&["isKeyReleased"], "is always false")])
    }
}
