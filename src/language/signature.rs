//! The parameters of the call that the caret is in.

use super::{Caret, comment_on, declaration};
use crate::build::Build;
use crate::source::Place;
use crate::syntax::lexer::lex;
use crate::syntax::{SymbolKind, builtins};
use std::ops::Range;

/// How far back the call's bracket may be, in bytes.
const REACH: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    /// The first signature that has this many parameters.
    pub active: usize,
    /// Which argument the caret is in, from 0.
    pub argument: usize,
    pub help: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub label: String,
    /// Bytes of the label.
    pub parameters: Vec<Range<usize>>,
}

impl Signature {
    fn new(head: &str, parameters: impl Iterator<Item = String>) -> Self {
        let (mut label, mut ranges) = (format!("{head}("), Vec::new());
        for parameter in parameters {
            label += if ranges.is_empty() { "" } else { ", " };
            ranges.push(label.len()..label.len() + parameter.len());
            label += &parameter;
        }
        Self { label: label + ")", parameters: ranges }
    }
}

/// In plain words, where the table has letters.
pub(super) fn built_in_signatures(function: &builtins::Function) -> Vec<Signature> {
    let plain = |word: &'static str| match word {
        "T" => "floatN",
        "I" => "intN",
        "U" => "uintN",
        "B" => "boolN",
        "texel" | "texels" => "vec4",
        "size" => "ivecN",
        "transposed" => "mat",
        other => other,
    };
    let parameter = |text: &&'static str| {
        text.split(' ').filter(|word| !matches!(*word, "any" | "const")).map(plain).collect::<Vec<_>>().join(" ")
    };
    function
        .signatures
        .iter()
        .map(|it| {
            Signature::new(&format!("{} {}", plain(it.result), function.name), it.parameters.iter().map(parameter))
        })
        .collect()
}

/// Found in the text, since a half-typed call has no tree, and a macro's leaves none.
fn open_call(head: &str) -> Option<(&str, usize)> {
    let (mut open, mut last) = (Vec::new(), "");
    for (_, range) in lex(head).filter(|(lexeme, _)| !lexeme.is_blank()) {
        match (&head[range.clone()], open.last_mut()) {
            ("(", _) => open.push((last, 0)),
            (")", _) => drop(open.pop()),
            (",", Some((_, argument))) => *argument += 1,
            (";" | "{" | "}", _) => open.clear(),
            _ => {}
        }
        last = &head[range];
    }
    open.into_iter().rfind(|(name, _)| name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_'))
}

pub fn signature_help(build: &Build, at: &Place) -> Option<SignatureHelp> {
    let (unit, text) = (Caret::new(build, at)?.unit, build.text(&at.path)?);
    let (name, argument) =
        open_call(text.get(text.floor_char_boundary(at.range.start.saturating_sub(REACH))..at.range.start)?)?;
    let (mut signatures, mut help) = (Vec::new(), String::new());
    for (id, symbol) in unit
        .tree
        .all_symbols()
        .filter(|(_, it)| it.name == name && matches!(it.kind, SymbolKind::Function | SymbolKind::Struct))
    {
        let head = if symbol.kind == SymbolKind::Struct {
            name.into()
        } else {
            format!("{} {name}", unit.tree.type_name(&symbol.ty))
        };
        signatures.push(Signature::new(&head, symbol.members.iter().map(|it| declaration(unit, *it))));
        help = comment_on(unit, id);
    }
    if let Some(parameters) =
        unit.code.directives.macros.iter().rfind(|it| it.name.is(name)).and_then(|it| it.parameters.as_ref())
    {
        signatures.push(Signature::new(name, parameters.iter().map(|it| it.to_string())));
    }
    for (_, written) in unit.code.vocabulary.iter().filter(|(word, _)| *word == name) {
        if let Some((head, parameters)) = written.trim_end_matches(')').split_once('(') {
            signatures.push(Signature::new(head, parameters.split(", ").map(String::from)));
        }
    }
    if let (Some(function), []) = (builtins::function(name), &signatures[..]) {
        (signatures, help) = (built_in_signatures(function), function.help.into());
    }
    let active = signatures.iter().position(|it| argument < it.parameters.len()).unwrap_or(0);
    (!signatures.is_empty()).then_some(SignatureHelp { signatures, active, argument, help })
}
