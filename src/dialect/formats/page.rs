//! An HTML page with shaders in `x-shader` scripts, or in the strings of its JavaScript.

use super::Opening;
use super::choice::{is_shader, stage_of};
use super::script::{self, Role, Script};
use crate::plan::Stage;
use crate::syntax::Snippet;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub const EXTENSIONS: [&str; 4] = ["html", "htm", "vue", "svelte"];

/// A script element that holds a shader.
pub struct Block {
    pub id: String,
    pub stage: Stage,
    pub code: Snippet,
}

/// An `<input>`, as it starts.
pub struct Input {
    pub kind: String,
    pub value: Option<String>,
    pub is_checked: bool,
}

fn tokens(page: &Snippet) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(&*page.text, emitter).flatten()
}

fn attribute(tag: &StartTag<usize>, name: &[u8]) -> Option<String> {
    tag.attributes.get(name).map(|it| String::from_utf8_lossy(it).into_owned())
}

/// By their ids.
pub fn inputs(page: &Snippet) -> FxHashMap<String, Input> {
    let mut found = FxHashMap::default();
    for token in tokens(page) {
        if let Token::StartTag(tag) = token
            && *tag.name == b"input"
            && let Some(id) = attribute(&tag, b"id")
        {
            let kind = attribute(&tag, b"type").unwrap_or_default().to_lowercase();
            let is_checked = attribute(&tag, b"checked").is_some();
            found.entry(id).or_insert(Input { kind, value: attribute(&tag, b"value"), is_checked });
        }
    }
    found
}

/// Each script element, with its type.
fn scripts(page: &Snippet) -> Vec<(Script, String)> {
    let (mut found, mut opened) = (Vec::new(), None);
    for token in tokens(page) {
        match token {
            Token::StartTag(tag) if *tag.name == b"script" => opened = Some(tag),
            Token::EndTag(end) if *end.name == b"script" => {
                let Some(tag) = opened.take() else { continue };
                let attribute = |name: &[u8]| attribute(&tag, name);
                let kind = attribute(b"type").unwrap_or_default().to_lowercase();
                let role = match &*kind {
                    "module" => Role::Module,
                    _ if kind.is_empty() || kind.contains("javascript") || kind.contains("babel") => Role::Classic,
                    _ => Role::Data,
                };
                let script = Script {
                    id: attribute(b"id").unwrap_or_default(),
                    role,
                    language: attribute(b"lang").unwrap_or_default().to_lowercase(),
                    source: attribute(b"src"),
                    range: tag.span.end..end.span.start,
                };
                found.push((script, kind));
            }
            _ => {}
        }
    }
    found
}

/// The scripts that are shaders, and all scripts.
pub fn contents(page: &Snippet) -> (Vec<Block>, Vec<Script>) {
    let scripts = scripts(page);
    let mut blocks = Vec::new();
    for (script, kind) in scripts.iter().filter(|(script, _)| script.role == Role::Data) {
        let code = Snippet { range: script.range.clone(), ..page.clone() };
        if kind.starts_with("x-shader") || is_shader(code.code()) {
            blocks.push(Block { id: script.id.clone(), stage: stage_of(code.code(), &script.id, kind), code });
        }
    }
    // A script with no entry point is a library, unless it is all that there is of its stage.
    let whole: BTreeSet<_> = blocks.iter().filter(|it| is_shader(it.code.code())).map(|it| it.stage).collect();
    blocks.retain(|it| is_shader(it.code.code()) || !whole.contains(&it.stage));
    (blocks, scripts.into_iter().map(|(script, _)| script).collect())
}

pub fn open(page: &Snippet, opening: &mut Opening) {
    let (blocks, scripts) = contents(page);
    script::open_scripts(page, &scripts, &blocks, opening);
}
