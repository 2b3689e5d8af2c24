//! What can be written at the caret in a scene.
//!
//! There is no list of fields here. A word that nothing knows is put at the caret, and the scene's own reader says
//! which words can stand there.

use super::completion::{best, is_in_name, item, last_word};
use super::paths::complete_path;
use super::{Completion, CompletionKind, Completions};
use crate::build::{Build, ControlKind, dialects};
use crate::source::{Files, Place};
use crate::syntax::lexer::{Lexeme, lex};

const UNKNOWN: &str = "at_the_caret";

/// What the text before a word says of it.
#[derive(Default)]
struct Context<'a> {
    /// The bracket that closes each open one, and the field that it is in. The innermost is last.
    open: Vec<(char, &'a str)>,
    /// The name whose value the word is in.
    key: Option<&'a str>,
    /// Where the text starts that the word is in, after its quotation mark.
    quoted_from: Option<usize>,
    is_in_comment: bool,
}

impl<'a> Context<'a> {
    fn after(head: &'a str) -> Self {
        let (mut context, mut last) = (Self::default(), "");
        for (lexeme, range) in lex(head) {
            let token = &head[range.clone()];
            context.is_in_comment = lexeme.is_comment() && context.quoted_from.is_none();
            match token {
                _ if lexeme == Lexeme::Newline => context.quoted_from = None,
                _ if context.quoted_from.is_some() || lexeme.is_blank() => continue,
                _ if lexeme == Lexeme::Stray && token.starts_with('"') => context.quoted_from = Some(range.start + 1),
                "(" => context.enter(')'),
                "[" => context.enter(']'),
                "{" => context.enter('}'),
                ")" | "]" | "}" => context.key = context.open.pop().map(|(_, field)| field),
                ":" => context.key = Some(last),
                "," => context.key = None,
                _ => last = token,
            }
        }
        context
    }

    fn enter(&mut self, closer: char) {
        self.open.push((closer, self.field()));
        self.key = None;
    }

    fn field(&self) -> &'a str {
        self.key.or(self.open.last().map(|(_, field)| *field)).unwrap_or_default()
    }

    fn quote(&self, name: &str) -> String {
        if self.quoted_from.is_some() { name.into() } else { format!("\"{name}\"") }
    }

    /// Whether a name goes here, within brackets that end with `closer`.
    fn wants_key(&self, closer: char) -> bool {
        self.key.is_none() && self.open.last().is_some_and(|(own, _)| *own == closer)
    }
}

/// `text` is the scene's. `build` is the last that could run, for the names that its shaders declare.
pub fn complete_scene(at: &Place, text: &str, files: &dyn Files, build: Option<&Build>) -> Option<Completions> {
    let head = text.get(..at.range.start)?;
    let context = Context::after(head);
    if context.is_in_comment {
        return None;
    }
    let start = context.quoted_from.unwrap_or(head.len() - last_word(head).len());
    let items = if context.wants_key('}') {
        declared(build?, &context)
    } else if context.key == Some("dialect") {
        dialects()
            .into_iter()
            .map(|(name, title)| item(&context.quote(name), CompletionKind::Keyword, title, ""))
            .collect()
    } else {
        known_words(at, text, start, &context, files)
    };
    let typed = &head[start..];
    if context.quoted_from.is_some() && items.is_empty() && !context.wants_key('}') {
        return Some(complete_path(at, typed, files));
    }
    let items = best(items, typed, |it| it.label.trim_start_matches('"'));
    Some(Completions { replace: Place::new(&at.path, start..head.len()), items })
}

/// The shaders' own names, for the keys of `uniforms` and `textures`.
fn declared(build: &Build, context: &Context) -> Vec<Completion> {
    let wanted = build.controls.iter().filter(|control| match control.kind {
        ControlKind::Texture(_) => context.field() == "textures",
        _ => context.field() == "uniforms",
    });
    wanted.map(|it| item(&context.quote(&it.variable), CompletionKind::Variable, "", it.help.as_str())).collect()
}

/// The line is half typed, so it is tried as it stands, with a comma, and with all that is open closed.
fn known_words(at: &Place, text: &str, start: usize, context: &Context, files: &dyn Files) -> Vec<Completion> {
    let rest = text[at.range.start..].trim_start_matches(is_in_name);
    let closers: String = context.open.iter().rev().map(|(closer, _)| *closer).collect();
    let (words, rest, kind) = match context.quoted_from {
        // A mesh's shapes are words, and between quotation marks a file is meant.
        Some(_) if context.key == Some("mesh") => return Vec::new(),
        Some(_) => (vec![format!("{UNKNOWN}\"")], rest.strip_prefix('"').unwrap_or(rest), CompletionKind::Keyword),
        None if context.wants_key(')') => (vec![format!("{UNKNOWN}: 0"), UNKNOWN.into()], rest, CompletionKind::Member),
        None => (vec![UNKNOWN.into()], rest, CompletionKind::Keyword),
    };
    let node = start - usize::from(context.quoted_from.is_some());
    for word in &words {
        for tail in [rest, format!(",{rest}").as_str(), closers.as_str()] {
            let scene = crate::scene::read(&at.path, &format!("{}{word}{tail}", &text[..start]), None, files);
            if let Some(choices) = scene.choices.get(&node) {
                return choices.iter().map(|choice| item(choice, kind, "", "")).collect();
            }
        }
    }
    Vec::new()
}
