//! Directives: conditions, definitions and includes.
//!
//! The driver never sees a macro, so none can reach into generated code.

mod captured;
mod condition;
mod expand;
mod glslify;
mod include;
mod search;
mod shader_toy;
mod version;

pub use captured::{Fills, Selection, Selector};
pub use condition::evaluate;
pub use expand::Macro;

use super::lexer::{Lexeme, lex};
use super::{Snippet, SourceFile, Sources, Span, Token};
use crate::source::{Diagnostic, Files, Place};
use expand::Macros;
use rustc_hash::{FxHashMap, FxHashSet};
use search::Search;
use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

/// All but `#include`.
const DIRECTIVES: [&str; 14] = [
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "define",
    "undef",
    "version",
    "extension",
    "pragma",
    "error",
    "line",
    "warning",
];
/// Nobody reads more.
const MOST_ERRORS: usize = 100;

#[derive(Clone, Debug)]
pub enum Piece {
    User(Snippet),
    /// The `#define` lines of macros that are given from outside. Each wins over a later `#define` of its name, until
    /// an `#undef`. One that is `false` counts as not defined.
    Given(Arc<str>),
    /// A host's code. The user's macros do not apply to it, but for those named.
    Host {
        code: Arc<str>,
        sees: &'static [&'static str],
    },
}

impl Piece {
    pub fn host(code: impl Into<Arc<str>>) -> Self {
        Self::Host { code: code.into(), sees: &[] }
    }
}

/// The text of a host's own include, or why it cannot be had.
pub type HostFile = Result<Arc<str>, String>;

/// All that the preprocessor knows beyond the code.
pub struct PreprocessOptions<'a> {
    pub files: &'a dyn Files,
    /// Where includes are looked for, after the including file's own folder.
    pub folders: &'a [PathBuf],
    /// `None` if the host has no file of this name.
    pub built_in: &'a dyn Fn(&str) -> Option<HostFile>,
    /// Finds the code that `file#part` names.
    pub select: Selector<'a>,
    /// Whether a file that is included twice is read only the first time.
    pub includes_once: bool,
    /// The driver's, which desktop code sees as macros.
    pub extensions: &'a [String],
}

impl<'a> PreprocessOptions<'a> {
    /// With no host, and no driver.
    pub fn of(files: &'a dyn Files) -> Self {
        Self {
            files,
            folders: &[],
            built_in: &|_| None,
            select: &|_, _, _| Selection::default(),
            includes_once: false,
            extensions: &[],
        }
    }
}

/// Code to read as if it stood at an offset of a user's file, which must lie between tokens.
#[derive(Clone, Debug)]
pub struct Injection {
    pub at: Place,
    pub code: Snippet,
}

#[derive(Clone, Debug, Default)]
pub struct Directives {
    /// The number, and whether it is OpenGL ES.
    pub version: Option<(u32, bool)>,
    pub extensions: Vec<SmolStr>,
    pub pragmas: Vec<Vec<Token>>,
    /// Those of VS Code's Shader Toy, each from its name on.
    pub shader_toy: Vec<Vec<Token>>,
    /// Every definition, in order.
    pub macros: Vec<Arc<Macro>>,
    /// Each use of a macro: its name there, and in its definition.
    pub macro_uses: Vec<(Span, Span)>,
    /// The words of the user's conditions, in skipped branches too.
    pub tested: BTreeSet<SmolStr>,
    /// Each include as written, with its directive's span and the user's file that it led to.
    pub included: Vec<(String, Span, Option<PathBuf>)>,
    /// The code that a capture's includes lead to, and those that name a part of a file, each with its directive's span.
    pub parts: Vec<(Span, Snippet)>,
    /// The files that hold a library's code, as a capture saved it.
    pub captured: BTreeSet<PathBuf>,
    /// Where missing includes were looked for.
    pub missing: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Preprocessed {
    pub sources: Sources,
    pub tokens: Vec<Token>,
    /// For each expansion, the outermost macro call that it comes from. The first is unused.
    pub expansions: Vec<Span>,
    pub directives: Directives,
    pub diagnostics: Vec<Diagnostic>,
    /// The code as the user wrote it, where these tokens are a translation.
    pub original: Option<Arc<super::Unit>>,
    /// For a language other than GLSL: its keywords, and its functions with their signatures.
    pub vocabulary: &'static [(&'static str, String)],
}

impl Preprocessed {
    /// Where a token stands in running code: for a macro's body, the whole call.
    pub fn outer_span(&self, token: &Token) -> Span {
        if token.expansion == 0 { token.span } else { self.expansions[token.expansion as usize] }
    }
}

pub fn preprocess(pieces: &[Piece], options: &PreprocessOptions, injections: &[Injection]) -> Preprocessed {
    let out = Preprocessed { expansions: vec![Span::NONE], ..Default::default() };
    let mut reader = Reader {
        out,
        options,
        injections,
        search: Search::new(options.files, options.folders),
        macros: Macros::default(),
        modules: glslify::Modules::default(),
        captured: captured::Captured::default(),
        waiting: Vec::new(),
        open: Vec::new(),
        file_ids: FxHashMap::default(),
        once: FxHashSet::default(),
        included_bytes: 0,
    };
    reader.predefine_for_webgl_1();
    for piece in pieces {
        let read = match piece {
            Piece::User(snippet) => reader.read(snippet, true),
            Piece::Given(code) => {
                let first = reader.out.directives.macros.len();
                let read = reader.read(&Snippet::whole("", code.clone()), false);
                reader.macros.mark_as_given(&reader.out.directives.macros[first..]);
                read
            }
            Piece::Host { code, sees } => {
                let hidden = reader
                    .macros
                    .hide(|it| reader.out.sources.user_file(it.name.span).is_some() && !sees.contains(&&*it.name.text));
                let read = reader.read(&Snippet::whole("", code.clone()), false);
                reader.macros.restore(hidden);
                read
            }
        };
        if let Err((span, message)) = read {
            reader.error(span, message);
            break;
        }
    }
    glslify::link(&reader.modules, &mut reader.out);
    reader.out
}

/// A fault after which reading on would be useless or endless.
type Fatal = (Span, String);

struct Reader<'a> {
    out: Preprocessed,
    options: &'a PreprocessOptions<'a>,
    injections: &'a [Injection],
    search: Search<'a>,
    macros: Macros,
    modules: glslify::Modules,
    captured: captured::Captured,
    /// Tokens not yet expanded. A macro's arguments may span lines and conditions.
    waiting: Vec<Token>,
    /// The chain of files being read.
    open: Vec<PathBuf>,
    /// The user's files among the sources. Bytes are much quicker to compare than paths.
    file_ids: FxHashMap<OsString, u32>,
    /// The files that have said `#pragma once`.
    once: FxHashSet<OsString>,
    included_bytes: usize,
}

struct Branch {
    span: Span,
    active: bool,
    /// No later branch of this condition can be active.
    settled: bool,
}

impl Reader<'_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        if self.out.diagnostics.len() < MOST_ERRORS {
            self.out.diagnostics.push(Diagnostic::error(message).at(self.out.sources.place(span)));
        }
    }

    /// A file's index among the sources. One of the user's is there only once.
    fn file_id(&mut self, snippet: &Snippet, user: bool) -> u32 {
        let next = self.out.sources.0.len() as u32;
        let id = if user { *self.file_ids.entry(snippet.path.clone().into()).or_insert(next) } else { next };
        if id == next {
            self.out.sources.0.push(SourceFile { path: snippet.path.clone(), text: snippet.text.clone(), user });
        }
        id
    }

    fn read(&mut self, snippet: &Snippet, user: bool) -> Result<(), Fatal> {
        let file = self.file_id(snippet, user);
        self.open.push(snippet.path.clone());
        let code = snippet.code();
        let injections: Vec<_> = self.injections.iter().filter(|it| user && it.at.path == snippet.path).collect();
        let mut branches: Vec<Branch> = Vec::new();
        let (mut line, mut skipping) = (Vec::new(), false);
        for (lexeme, range) in lex(code).chain([(Lexeme::Newline, code.len()..code.len())]) {
            let span = Span { file, start: snippet.offset(range.start) as u32, end: snippet.offset(range.end) as u32 };
            let text = &code[range];
            let is_skipped = line.is_empty() && text != "#" && branches.last().is_some_and(|branch| !branch.active);
            if is_skipped && !lexeme.is_blank() {
                // A library's guarded files are passed over many times, so no tokens are made of them.
                skipping = true;
            } else if let Some(token) = Token::new(lexeme, text, span).filter(|_| !skipping) {
                line.push(token);
                for injection in injections.iter().filter(|it| it.at.range.start == span.end as usize) {
                    line.extend(self.injected(&injection.code));
                }
            } else if lexeme == Lexeme::BlockComment && (text.len() < 4 || !text.ends_with("*/")) {
                self.error(Span { end: span.start + 2, ..span }, "this comment is never closed with */");
            } else if lexeme == Lexeme::Newline {
                self.line(&mut line, &mut branches, snippet, user)?;
                line.clear();
                skipping = false;
            }
        }
        if let Some(branch) = branches.pop() {
            self.error(branch.span, "this condition has no #endif");
        }
        self.open.pop();
        self.flush()
    }

    fn line(
        &mut self,
        line: &mut Vec<Token>,
        branches: &mut Vec<Branch>,
        within: &Snippet,
        user: bool,
    ) -> Result<(), Fatal> {
        let is_active = branches.last().is_none_or(|branch| branch.active);
        match &line[..] {
            [hash] if hash.is("#") => {}
            [hash, name, ..] if hash.is("#") && !(is_active && self.is_include(name)) => {
                self.directive(line, branches, within, user)?;
            }
            _ if !is_active => {}
            _ if !line.iter().any(|token| token.is("#")) => self.waiting.append(line),
            // A bundler replaces an include wherever it stands, so code may share its line.
            mut rest => {
                while let Some(at) = rest.windows(2).position(|it| it[0].is("#") && self.is_include(&it[1])) {
                    self.waiting.extend_from_slice(&rest[..at]);
                    let span = rest[at].span.join(rest[rest.len() - 1].span);
                    rest = self.include(&rest[at + 2..], span, within)?;
                }
                self.waiting.extend_from_slice(rest);
            }
        }
        Ok(())
    }

    fn injected(&mut self, code: &Snippet) -> Vec<Token> {
        let file = self.file_id(code, true);
        let span = |range: &std::ops::Range<usize>| Span { file, start: range.start as u32, end: range.end as u32 };
        lex(&code.text)
            .filter_map(|(lexeme, range)| Token::new(lexeme, &code.text[range.clone()], span(&range)))
            .collect()
    }

    fn flush(&mut self) -> Result<(), Fatal> {
        let mut expanded = self.macros.expand(std::mem::take(&mut self.waiting), &mut self.out)?;
        self.out.tokens.append(&mut expanded);
        Ok(())
    }

    fn directive(
        &mut self,
        line: &[Token],
        branches: &mut Vec<Branch>,
        within: &Snippet,
        user: bool,
    ) -> Result<(), Fatal> {
        let [hash, name, rest @ ..] = line else { return Ok(()) };
        let span = hash.span.join(line[line.len() - 1].span);
        let active = branches.last().is_none_or(|branch| branch.active);
        if user && matches!(&*name.text, "if" | "ifdef" | "ifndef" | "elif") {
            self.out.directives.tested.extend(rest.iter().filter(|it| it.is_word()).map(|it| it.text.clone()));
        }
        match &*name.text {
            "if" | "ifdef" | "ifndef" => {
                let holds = active && self.holds(name, rest, span)?;
                branches.push(Branch { span, active: holds, settled: holds || !active });
            }
            "elif" | "else" | "endif" if branches.is_empty() => self.error(span, format!("#{} has no #if", name.text)),
            "elif" | "else" => {
                if let Some(branch) = branches.last_mut() {
                    branch.active = !branch.settled && (name.is("else") || self.holds(name, rest, span)?);
                    branch.settled |= branch.active;
                }
            }
            "endif" => drop(branches.pop()),
            _ if !active => {}
            "define" => {
                self.flush()?;
                match Macro::parse(rest) {
                    Ok(defined) => self.define(defined, span, user),
                    Err(message) => self.error(span, message),
                }
            }
            "undef" => {
                self.flush()?;
                rest.iter().take(1).for_each(|name| self.macros.undefine(&name.text));
            }
            "version" => self.version(rest),
            "extension" => self.out.directives.extensions.extend(rest.first().map(|it| it.text.clone())),
            "pragma" => self.pragma(rest, span, within)?,
            "error" => self.error(span, format!("#error {}", as_spaced(rest))),
            "line" | "warning" => {}
            known if shader_toy::is_directive(known) => {
                self.out.directives.shader_toy.push(line[1..].to_vec());
                match name.is("iUniform").then(|| shader_toy::declaration(name, rest)) {
                    Some(Some(declaration)) => self.waiting.extend(declaration),
                    Some(None) => self.error(span, shader_toy::UNIFORM_FORM),
                    None => {}
                }
            }
            unknown => self.error(span, format!("there is no directive #{unknown}")),
        }
        Ok(())
    }

    fn pragma(&mut self, tokens: &[Token], span: Span, within: &Snippet) -> Result<(), Fatal> {
        match tokens {
            [word, ..] if word.is("once") => drop(self.once.insert(within.path.clone().into())),
            // As openFrameworks writes it, and glslViewer after it.
            [word, rest @ ..] if word.is("include") => drop(self.include(rest, span, within)?),
            [word, colon, rest @ ..] if word.is("glslify") && colon.is(":") => self.glslify(rest, span, within)?,
            [word, rest @ ..] if word.is("fescue") => self.own_pragma(rest, span, within),
            _ => self.out.directives.pragmas.push(tokens.to_vec()),
        }
        Ok(())
    }

    fn define(&mut self, defined: Macro, span: Span, user: bool) {
        let name = &defined.name.text;
        match self.macros.given(name) {
            Some(given) if given.parameters.is_some() || defined.parameters.is_none() => {}
            Some(_) if user => {
                self.error(span, format!("-D or `defines` gives {name} a value, but this {name} takes arguments"));
            }
            _ => {
                let defined = Arc::new(defined);
                self.out.directives.macros.push(defined.clone());
                self.macros.define(defined);
            }
        }
    }

    fn holds(&mut self, directive: &Token, rest: &[Token], span: Span) -> Result<bool, Fatal> {
        let outcome = match (&*directive.text, rest.first()) {
            (_, None) => Err(format!("#{} needs something to test", directive.text)),
            ("ifdef", Some(name)) => Ok(self.macros.counts_as_defined(&name.text)),
            ("ifndef", Some(name)) => Ok(!self.macros.counts_as_defined(&name.text)),
            _ => {
                let tested = condition::replace_defined(rest, |name| self.macros.counts_as_defined(name));
                let expanded = self.macros.expand(tested, &mut self.out)?;
                let mut plain = condition::replace_defined(&expanded, |name| self.macros.counts_as_defined(name));
                // In the user's own code, `true` is a word like any other, and so 0.
                for token in
                    plain.iter_mut().filter(|it| it.is("true") && self.out.sources.user_file(it.span).is_none())
                {
                    *token = Token { kind: super::TokenKind::Number, text: "1".into(), ..token.clone() };
                }
                let value = evaluate(&plain).map(|value| value != 0);
                value.ok_or_else(|| "this condition is not a whole-number expression".into())
            }
        };
        Ok(outcome.unwrap_or_else(|message| {
            self.error(span, message);
            false
        }))
    }
}

/// Their text, with a space wherever the file has any.
fn as_spaced(tokens: &[Token]) -> String {
    let gaps = tokens.windows(2).map(|pair| if pair[0].span.end == pair[1].span.start { "" } else { " " });
    tokens.iter().zip(gaps.chain([""])).flat_map(|(token, gap)| [&*token.text, gap]).collect()
}
