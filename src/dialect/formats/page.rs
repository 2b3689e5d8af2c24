//! An HTML page with `x-shader` scripts. Its JavaScript is not run.

use super::Opening;
use crate::dialect::Shaders;
use crate::syntax::Snippet;
use html5gum::{DefaultEmitter, Token, Tokenizer};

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

pub fn open(page: &Snippet, opening: &mut Opening) {
    let scripts = scripts(page);
    let of_kind = |kind: &str| {
        scripts.iter().filter(|it| it.kind.starts_with("x-shader") && it.kind.contains(kind)).collect::<Vec<_>>()
    };
    let (vertices, fragments) = (of_kind("vertex"), of_kind("fragment"));
    let pairs = vertices.len().max(fragments.len());
    if pairs == 0 {
        return opening.refuse(&page.path, "this page has no <script type=\"x-shader/x-fragment\">");
    } else if pairs > 1 {
        opening.choices =
            if fragments.len() == pairs { &fragments } else { &vertices }.iter().map(|it| it.id.clone()).collect();
    }
    let chosen =
        |all: &[&Script]| all.get(opening.choice).or(all.last()).map(|it| it.code.clone()).into_iter().collect();
    opening.take_bare(Shaders { vertex: chosen(&vertices), fragment: chosen(&fragments), ..Shaders::default() });
}
