//! Says what kind of thing the next piece of a file is: in GLSL or Cg, a scene, or a page or script with shaders in it.

use crate::source::extension;
use crate::syntax::lexer::{Lexeme, lex};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Keyword,
    Type,
    Function,
    /// A name that the language or a format gives: `gl_FragCoord`, an attribute of a tag, a field of a scene.
    Given,
    Number,
    Text,
    Comment,
    Directive,
    Sign,
    /// A space or a character that looks harmless and is not ASCII.
    Odd,
}

/// All that the scanner remembers from one piece to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Shader,
    Scene,
    Script,
    /// Between backticks in a script.
    Template,
    Page,
    Tag,
    ScriptTag,
    ShaderTag,
    PageShader,
    PageScript,
    PageTemplate,
}

impl Mode {
    pub fn of(path: &Path) -> Self {
        match extension(path).as_str() {
            "ron" | "json" => Self::Scene,
            "html" | "htm" | "xhtml" => Self::Page,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "tsx" => Self::Script,
            _ => Self::Shader,
        }
    }

    pub fn is_shader(self) -> bool {
        matches!(self, Self::Shader | Self::Template | Self::PageShader | Self::PageTemplate)
    }

    pub fn is_markup(self) -> bool {
        matches!(self, Self::Page | Self::Tag | Self::ScriptTag | Self::ShaderTag)
    }

    fn is_in_page(self) -> bool {
        matches!(self, Self::PageShader | Self::PageScript | Self::PageTemplate)
    }

    fn across_backtick(self) -> Option<Self> {
        match self {
            Self::Script => Some(Self::Template),
            Self::Template => Some(Self::Script),
            Self::PageScript => Some(Self::PageTemplate),
            Self::PageTemplate => Some(Self::PageScript),
            _ => None,
        }
    }
}

/// The length of the first piece of `rest`, which must not be empty, its kind, and the mode after it.
pub fn scan(rest: &str, mode: Mode) -> (usize, Kind, Mode) {
    if mode == Mode::Page || (mode.is_in_page() && begins(rest.as_bytes(), "</script")) {
        page(rest)
    } else if mode.is_markup() {
        tag(rest, mode)
    } else if rest.starts_with('`')
        && let Some(next) = mode.across_backtick()
    {
        (1, Kind::Text, next)
    } else {
        let (length, kind) = code(rest, mode);
        // The page or the script ends a shader even in the middle of its comment.
        let ends = |&at: &usize| match rest.as_bytes()[at] {
            b'<' => mode.is_in_page() && begins(&rest.as_bytes()[at..], "</script"),
            b'`' => matches!(mode, Mode::Template | Mode::PageTemplate),
            _ => false,
        };
        ((1..length).find(ends).unwrap_or(length), kind, mode)
    }
}

fn begins(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

/// The length of the first character and all after it that pass the test.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.char_indices().skip(1).find(|&(_, next)| !belongs(next)).map_or(text.len(), |(at, _)| at)
}

fn quoted(text: &str) -> usize {
    let inside = run(text, |next| !text.starts_with(next) && !matches!(next, '\r' | '\n'));
    inside + usize::from(text[inside..].starts_with(&text[..1]))
}

fn page(rest: &str) -> (usize, Kind, Mode) {
    if rest.starts_with("<!--") {
        (rest.find("-->").map_or(rest.len(), |at| at + 3), Kind::Comment, Mode::Page)
    } else if rest.starts_with('<') {
        let length = run(rest, |next| next.is_ascii_alphanumeric() || matches!(next, '/' | '!' | '-'));
        (
            length,
            Kind::Keyword,
            if rest[..length].eq_ignore_ascii_case("<script") { Mode::ScriptTag } else { Mode::Tag },
        )
    } else {
        (run(rest, |next| !matches!(next, '<' | '\n')), Kind::Plain, Mode::Page)
    }
}

fn tag(rest: &str, mode: Mode) -> (usize, Kind, Mode) {
    let (length, kind) = match rest.as_bytes()[0] {
        b'>' if mode == Mode::ScriptTag => return (1, Kind::Keyword, Mode::PageScript),
        b'>' if mode == Mode::ShaderTag => return (1, Kind::Keyword, Mode::PageShader),
        b'>' => return (1, Kind::Keyword, Mode::Page),
        b'"' | b'\'' => (quoted(rest), Kind::Text),
        b'=' | b' ' | b'\t' | b'\r' | b'\n' => (1, Kind::Sign),
        _ => (run(rest, |next| !next.is_whitespace() && !matches!(next, '=' | '>')), Kind::Given),
    };
    let names_shader = || ["x-shader", "glsl"].iter().any(|word| rest[..length].to_ascii_lowercase().contains(word));
    (length, kind, if mode == Mode::ScriptTag && names_shader() { Mode::ShaderTag } else { mode })
}

fn code(rest: &str, mode: Mode) -> (usize, Kind) {
    let is_script = matches!(mode, Mode::Script | Mode::PageScript);
    if is_script && rest.starts_with('\'') {
        return (quoted(rest), Kind::Text);
    }
    let (lexeme, length) = lex(rest).next().map_or((Lexeme::Stray, rest.len()), |(lexeme, range)| (lexeme, range.end));
    let length = rest.ceil_char_boundary(length.max(1));
    let (piece, after) = rest.split_at(length);
    let kind = match lexeme {
        Lexeme::LineComment | Lexeme::BlockComment => Kind::Comment,
        Lexeme::Number => Kind::Number,
        Lexeme::Text => Kind::Text,
        Lexeme::Punctuation if piece == "#" && mode.is_shader() => {
            return (run(rest, |next| next.is_ascii_alphabetic()), Kind::Directive);
        }
        Lexeme::Punctuation => Kind::Sign,
        Lexeme::Word if matches!(piece, "true" | "false") => Kind::Number,
        Lexeme::Word if mode == Mode::Scene && after.starts_with(':') => Kind::Given,
        Lexeme::Word if mode == Mode::Scene => Kind::Type,
        Lexeme::Word if is_script && is_script_keyword(piece) => Kind::Keyword,
        Lexeme::Word if !is_script && is_keyword(piece) => Kind::Keyword,
        Lexeme::Word if !is_script && is_type(piece) => Kind::Type,
        Lexeme::Word if after.trim_start_matches(' ').starts_with('(') => Kind::Function,
        Lexeme::Word if ["gl_", "GL_", "SV_", "UNITY_", "hint_"].iter().any(|start| piece.starts_with(start)) => {
            Kind::Given
        }
        Lexeme::Space | Lexeme::Stray if mode.is_shader() && !piece.is_ascii() => Kind::Odd,
        _ => Kind::Plain,
    };
    (length, kind)
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "attribute" | "break" | "buffer" | "case" | "centroid" | "const" | "continue" | "default" | "discard" | "do"
            | "else" | "flat" | "for" | "highp" | "if" | "in" | "inline" | "inout" | "invariant" | "layout" | "lowp"
            | "mediump" | "noperspective" | "out" | "precise" | "precision" | "return" | "smooth" | "static" | "struct"
            | "switch" | "uniform" | "varying" | "while"
            // ShaderLab
            | "Shader" | "Properties" | "SubShader" | "Pass" | "Tags" | "LOD" | "Blend" | "BlendOp" | "Cull" | "ZWrite"
            | "ZTest" | "ColorMask" | "Fallback" | "FallBack" | "CGPROGRAM" | "CGINCLUDE" | "ENDCG" | "HLSLPROGRAM"
            | "HLSLINCLUDE" | "ENDHLSL"
            // Godot
            | "shader_type" | "render_mode" | "stencil_mode" | "group_uniforms" | "source_color"
    )
}

#[rustfmt::skip]
fn is_script_keyword(word: &str) -> bool {
    matches!(
        word,
        "async" | "await" | "break" | "case" | "catch" | "class" | "const" | "continue" | "default" | "else" | "export"
            | "for" | "from" | "function" | "if" | "import" | "let" | "new" | "null" | "of" | "return" | "switch"
            | "this" | "try" | "typeof" | "var" | "while"
    )
}

fn is_type(word: &str) -> bool {
    let (stem, size) = word.split_at(word.find(|digit: char| digit.is_ascii_digit()).unwrap_or(word.len()));
    let is_sized = matches!(size.as_bytes(), [b'2'..=b'4'] | [b'2'..=b'4', b'x', b'2'..=b'4']);
    match stem {
        "float" | "int" | "uint" | "bool" | "double" | "half" | "fixed" => size.is_empty() || is_sized,
        "vec" | "ivec" | "uvec" | "bvec" | "dvec" | "mat" | "dmat" => is_sized,
        "sampler" | "isampler" | "usampler" => !size.is_empty(),
        _ => matches!(word, "void" | "samplerCube" | "samplerCUBE" | "samplerCubeShadow" | "samplerBuffer"),
    }
}
