//! Shader files that hold more than one stage's code: Markdown round it, a line that starts each stage, or
//! a test of `VERTEX`.

use super::{Opening, choice, pair};
use crate::plan::Stage;
use crate::source::{Diagnostic, Fix};
use crate::syntax::Snippet;
use crate::syntax::lexer::{Lexeme, lex};
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A shader within a file.
pub struct Section {
    /// `None` where nothing but the file's name can tell.
    pub stage: Option<Stage>,
    pub code: Snippet,
}

/// A block of code in Markdown.
struct Fenced {
    opener: Range<usize>,
    code: Range<usize>,
}

/// The lines that start, outside any comment, with one of these characters. They come without their line ends.
fn lines_starting_with(text: &str, first: char) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut is_at_start = true;
    for (lexeme, range) in lex(text).filter(|(lexeme, _)| *lexeme != Lexeme::Space) {
        let rest = &text[range.start..];
        if is_at_start && rest.starts_with(first) {
            lines.push(range.start..range.start + rest.find(['\r', '\n']).unwrap_or(rest.len()));
        }
        is_at_start = lexeme == Lexeme::Newline;
    }
    lines
}

/// A block that is never closed runs to the end.
fn fenced_blocks(text: &str) -> Vec<Fenced> {
    let Some(fence) = ["```", "~~~"].into_iter().find(|fence| text.contains(fence)) else { return Vec::new() };
    let mut lines = lines_starting_with(text, char::from(fence.as_bytes()[0]));
    lines.retain(|line| text[line.clone()].starts_with(fence));
    let block = |pair: &[Range<usize>]| Fenced {
        opener: pair[0].clone(),
        code: pair[0].end..pair.get(1).map_or(text.len(), |closer| closer.start),
    };
    let blocks: Vec<Fenced> = lines.chunks(2).map(block).collect();
    match &blocks[..] {
        // A copy that began inside the block has only its closing fence.
        [only] if lines.len() == 1 && choice::is_shader(&text[..only.opener.start]) => {
            vec![Fenced { opener: only.opener.clone(), code: 0..only.opener.start }]
        }
        _ => blocks,
    }
}

/// The blocks that hold an entry point, or else the first.
fn shader_blocks(text: &str) -> Vec<Fenced> {
    let mut blocks = fenced_blocks(text);
    if blocks.iter().any(|block| choice::is_shader(&text[block.code.clone()])) {
        blocks.retain(|block| choice::is_shader(&text[block.code.clone()]));
    } else {
        blocks.truncate(1);
    }
    blocks
}

/// Pasted text, less the Markdown round it. Text with several shaders stays whole.
pub fn unfenced(text: &str) -> &str {
    match &shader_blocks(text)[..] {
        [only] => text[only.code.clone()].trim_start_matches(['\r', '\n']),
        _ => text,
    }
}

/// The code after each `#shader vertex` or `#type fragment`, as many engines and tutorials mark their stages.
fn marked_stages(text: &str) -> Vec<(Stage, Range<usize>)> {
    if !text.contains("#shader") && !text.contains("#type") {
        return Vec::new();
    }
    let mut found: Vec<(Stage, Range<usize>)> = Vec::new();
    for line in lines_starting_with(text, '#') {
        let words: Vec<&str> = text[line.clone()].split_whitespace().take(2).collect();
        let stage = match words[..] {
            ["#shader" | "#type", "vertex"] => Stage::Vertex,
            ["#shader" | "#type", "geometry"] => Stage::Geometry,
            ["#shader" | "#type", "fragment" | "pixel"] => Stage::Fragment,
            _ => continue,
        };
        if let Some((_, earlier)) = found.last_mut() {
            earlier.end = line.start;
        }
        found.push((stage, line.end..text.len()));
    }
    found
}

/// Whether the whole text is compiled for each stage, as glsl-canvas does where it finds `#if defined(VERTEX)`.
pub fn branches_by_stage(text: &str) -> bool {
    static TEST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^#\s*(ifdef|(el)?if\s+defined)[\s(]*VERTEX\b").expect("a valid pattern"));
    let has_both = text.contains("VERTEX") && (text.contains("#else") || text.contains("FRAGMENT"));
    has_both && lines_starting_with(text, '#').into_iter().any(|line| TEST.is_match(&text[line]))
}

pub fn holds_both_stages(text: &str) -> bool {
    marked_stages(text).len() > 1 || branches_by_stage(text)
}

/// The shaders in a file; there is always one. Most files are one, whole.
pub fn split(file: &Snippet, opening: &mut Opening) -> Vec<Section> {
    let text = file.code();
    let part = |range: Range<usize>| Snippet { range: file.place(range).range, ..file.clone() };
    let blocks = shader_blocks(text);
    if let Some(first) = blocks.first() {
        let message = "this is Markdown, which no compiler takes: only the code within its fences is read";
        let mut warning = Diagnostic::warning(message).at(file.place(first.opener.clone()));
        if blocks.len() == 1 {
            let (label, place) = ("Keep only the code".into(), file.place(0..text.len()));
            warning.fix = Some(Fix { label, place, text: unfenced(text).into(), also: Vec::new() });
        }
        opening.diagnostics.push(warning);
    }
    let mut pieces: Vec<Range<usize>> = blocks.into_iter().map(|block| block.code).collect();
    if pieces.is_empty() {
        pieces.push(0..text.len());
    }
    let mut sections = Vec::new();
    for piece in &pieces {
        let code = &text[piece.clone()];
        let marked = marked_stages(code);
        if marked.is_empty() && branches_by_stage(code) {
            let both = [Stage::Vertex, Stage::Fragment];
            sections.extend(both.map(|stage| Section { stage: Some(stage), code: part(piece.clone()) }));
        } else if marked.is_empty() {
            let stage = (pieces.len() > 1).then(|| pair::stage_by_code(code).unwrap_or(Stage::Fragment));
            sections.push(Section { stage, code: part(piece.clone()) });
        }
        for (stage, range) in marked {
            sections
                .push(Section { stage: Some(stage), code: part(piece.start + range.start..piece.start + range.end) });
        }
    }
    sections
}

/// The code that a file has for a stage.
pub fn code_for(stage: Stage, sections: &[Section]) -> Snippet {
    sections.iter().find(|it| it.stage == Some(stage)).unwrap_or(&sections[0]).code.clone()
}
