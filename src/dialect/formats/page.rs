//! An HTML page with shaders in `x-shader` scripts, or in the strings of its inline JavaScript.

use super::choice::{Found, is_shader};
use super::{Opening, script};
use crate::syntax::Snippet;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use std::collections::BTreeSet;
use std::ops::Range;

struct Script {
    kind: String,
    id: String,
    code: Snippet,
}

fn scripts(page: &Snippet) -> Vec<Script> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (mut found, mut opened) = (Vec::new(), None);
    for token in Tokenizer::new_with_emitter(&*page.text, emitter).flatten() {
        match token {
            Token::StartTag(tag) if *tag.name == b"script" => opened = Some(tag),
            Token::EndTag(end) if *end.name == b"script" => {
                let Some(tag) = opened.take() else { continue };
                let attribute = |name: &[u8]| {
                    tag.attributes.get(name).map(|it| String::from_utf8_lossy(it).into_owned()).unwrap_or_default()
                };
                let code = Snippet { range: tag.span.end..end.span.start, ..page.clone() };
                found.push(Script { kind: attribute(b"type").to_lowercase(), id: attribute(b"id"), code });
            }
            _ => {}
        }
    }
    found
}

/// The scripts that are shaders, and the bytes of those that are JavaScript.
pub fn contents(page: &Snippet) -> (Vec<Found>, Vec<Range<usize>>) {
    let is_program = |it: &Script| {
        matches!(&*it.kind, "" | "module") || ["javascript", "babel"].iter().any(|word| it.kind.contains(word))
    };
    let (programs, data): (Vec<_>, Vec<_>) = scripts(page).into_iter().partition(is_program);
    // A script with no entry point is a library, unless it is all that there is of its stage.
    let marked = data.iter().filter(|it| it.kind.starts_with("x-shader") || is_shader(it.code.code()));
    let mut found: Vec<_> = marked.map(|it| Found::new(&it.id, &it.kind, it.code.clone())).collect();
    let whole: BTreeSet<_> = found.iter().filter(|it| is_shader(it.code.code())).map(|it| it.stage).collect();
    found.retain(|it| is_shader(it.code.code()) || !whole.contains(&it.stage));
    (found, programs.into_iter().map(|it| it.code.range).collect())
}

pub fn open(page: &Snippet, opening: &mut Opening) {
    let (shaders, programs) = contents(page);
    script::open_parts(page, &programs, shaders, opening);
}
