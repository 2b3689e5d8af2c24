//! Directives: conditions, definitions and includes.
//!
//! An include is looked for beside the including file, then in the given folders, then among the
//! host's own. The driver never sees a macro, so none can reach into generated code.

mod condition;
mod expand;

pub use expand::Macro;

use super::lexer::{Lexeme, lex};
use super::{NESTING_LIMIT, Snippet, Sources, Span, Token, TokenKind};
use crate::source::{Diagnostic, Files, Place, normalize};
use expand::Macros;
use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How much text all includes together may bring in, in bytes.
const INCLUDED_LIMIT: usize = 64 << 20;
/// Nobody reads more, and each costs a pass over its file to show.
const MOST_ERRORS: usize = 100;

#[derive(Clone, Debug)]
pub enum Piece {
    User(Snippet),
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

pub struct Includes<'a> {
    pub files: &'a dyn Files,
    pub folders: &'a [PathBuf],
    /// `None` if the host has no file of this name.
    pub built_in: &'a dyn Fn(&str) -> Option<HostFile>,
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
    /// Every definition, in order.
    pub macros: Vec<Arc<Macro>>,
    /// Each use of a macro: its name there, and in its definition.
    pub macro_uses: Vec<(Span, Span)>,
    /// The words of the user's conditions, in skipped branches too.
    pub tested: BTreeSet<SmolStr>,
    /// Each include as written, with its directive's span and the user's file that it led to.
    pub included: Vec<(String, Span, Option<PathBuf>)>,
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

pub fn preprocess(pieces: &[Piece], includes: &Includes, injections: &[Injection]) -> Preprocessed {
    let out = Preprocessed { expansions: vec![Span::NONE], ..Default::default() };
    let mut reader = Reader {
        out,
        includes,
        injections,
        macros: Macros::default(),
        waiting: Vec::new(),
        open: Vec::new(),
        once: Vec::new(),
        included_bytes: 0,
    };
    for piece in pieces {
        let read = match piece {
            Piece::User(snippet) => reader.read(snippet, true),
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
    reader.out
}

/// A fault after which reading on would be useless or endless.
type Fatal = (Span, String);

struct Reader<'a> {
    out: Preprocessed,
    includes: &'a Includes<'a>,
    injections: &'a [Injection],
    macros: Macros,
    /// Tokens not yet expanded. A macro's arguments may span lines and conditions.
    waiting: Vec<Token>,
    /// The chain of files being read.
    open: Vec<PathBuf>,
    once: Vec<PathBuf>,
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

    fn read(&mut self, snippet: &Snippet, user: bool) -> Result<(), Fatal> {
        let file = self.out.sources.add(&snippet.path, &snippet.text, user);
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
                if line.first().is_some_and(|first| first.is("#")) {
                    self.directive(&line, &mut branches, snippet, user)?;
                } else if branches.last().is_none_or(|branch| branch.active) {
                    self.waiting.append(&mut line);
                }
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

    fn injected(&mut self, code: &Snippet) -> Vec<Token> {
        let file = self.out.sources.add(&code.path, &code.text, true);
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
                    Ok(defined) => self.define(defined),
                    Err(message) => self.error(span, message),
                }
            }
            "undef" => {
                self.flush()?;
                rest.iter().take(1).for_each(|name| self.macros.undefine(&name.text));
            }
            "include" => {
                self.flush()?;
                self.include(rest, span, within)?;
            }
            "version" => self.version(rest),
            "extension" => self.out.directives.extensions.extend(rest.first().map(|it| it.text.clone())),
            "pragma" if rest.first().is_some_and(|it| it.is("once")) => self.once.push(within.path.clone()),
            "pragma" => self.out.directives.pragmas.push(rest.to_vec()),
            "error" => self.error(span, format!("#error {}", as_spaced(rest))),
            "line" | "warning" => {}
            unknown => self.error(span, format!("there is no directive #{unknown}")),
        }
        Ok(())
    }

    fn define(&mut self, defined: Macro) {
        let defined = Arc::new(defined);
        self.out.directives.macros.push(defined.clone());
        self.macros.define(defined);
    }

    fn version(&mut self, rest: &[Token]) {
        let Some(number) = rest.first().and_then(|it| it.text.parse::<u32>().ok()) else { return };
        let embedded = number == 100 || rest.get(1).is_some_and(|it| it.is("es"));
        self.out.directives.version = Some((number, embedded));
        self.macros.undefine("GL_ES");
        let profile = if embedded { Some("GL_ES 1") } else { (number >= 150).then_some("GL_core_profile 1") };
        for definition in [&*format!("__VERSION__ {number}")].into_iter().chain(profile) {
            if let Ok(defined) = Macro::parse(&Token::generated(definition).collect::<Vec<_>>()) {
                self.macros.define(Arc::new(defined));
            }
        }
    }

    fn holds(&mut self, directive: &Token, rest: &[Token], span: Span) -> Result<bool, Fatal> {
        let outcome = match (&*directive.text, rest.first()) {
            (_, None) => Err(format!("#{} needs something to test", directive.text)),
            ("ifdef", Some(name)) => Ok(self.macros.has(&name.text)),
            ("ifndef", Some(name)) => Ok(!self.macros.has(&name.text)),
            _ => {
                let tested = condition::replace_defined(rest, |name| self.macros.has(name));
                let expanded = self.macros.expand(tested, &mut self.out)?;
                condition::evaluate(&condition::replace_defined(&expanded, |name| self.macros.has(name)))
            }
        };
        Ok(outcome.unwrap_or_else(|message| {
            self.error(span, message);
            false
        }))
    }

    fn include(&mut self, rest: &[Token], span: Span, within: &Snippet) -> Result<(), Fatal> {
        let name = match rest {
            [quoted, ..] if quoted.kind == TokenKind::Text => quoted.text.trim_matches('"').replace('\\', "/"),
            [open, inner @ .., close] if open.is("<") && close.is(">") => as_spaced(inner).replace('\\', "/"),
            _ => {
                self.error(span, "#include needs a file name in quotes");
                return Ok(());
            }
        };
        let beside = within.path.parent().unwrap_or(Path::new(""));
        let folders = [beside].into_iter().chain(self.includes.folders.iter().map(PathBuf::as_path));
        let built_in = (self.includes.built_in)(&name);
        // TouchDesigner names an include without its extension.
        let guesses = built_in.is_none() && Path::new(&name).extension().is_none();
        let endings = &["", ".glsl", ".frag"][..if guesses { 3 } else { 1 }];
        let candidates: Vec<_> = folders
            .flat_map(|folder| endings.iter().map(|ending| normalize(&folder.join(name.clone() + ending))))
            .collect();
        // A host's own file includes only its siblings.
        let from_user = self.out.sources.user_file(span).is_some();
        let found = candidates.iter().find(|path| from_user && self.includes.files.stamp(path).is_some()).cloned();
        self.out.directives.included.push((name.clone(), span, found.clone()));
        let text = match &found {
            Some(path) => self.includes.files.text(path).map_err(|error| format!("cannot read {name}: {error}")),
            None => built_in.unwrap_or_else(|| {
                self.out.directives.missing.extend(candidates);
                Err(format!("cannot find {name} beside this file or in an include folder"))
            }),
        };
        let text = match text {
            Ok(text) => text,
            Err(message) => {
                self.error(span, message);
                return Ok(());
            }
        };
        let user = found.is_some();
        let path = found.unwrap_or_else(|| name.clone().into());
        if self.once.contains(&path) {
            return Ok(());
        }
        // A guarded file is entered a second time and then skips itself; an unguarded one never does.
        if self.open.iter().filter(|open| **open == path).count() >= 4 {
            let start = self.open.iter().rposition(|open| *open == path).unwrap_or(0);
            let chain: Vec<_> = self.open[start..].iter().chain([&path]).map(|it| it.display().to_string()).collect();
            return Err((span, format!("these files include each other without a guard: {}", chain.join(" > "))));
        }
        self.included_bytes += text.len() + 256;
        if self.open.len() >= NESTING_LIMIT || self.included_bytes > INCLUDED_LIMIT {
            let limits = format!("{NESTING_LIMIT} deep and {} MiB in all", INCLUDED_LIMIT >> 20);
            return Err((span, format!("includes pass their limit of {limits}")));
        }
        self.read(&Snippet::whole(path, text), user)
    }
}

/// Their text, with a space wherever the file has any.
fn as_spaced(tokens: &[Token]) -> String {
    let gaps = tokens.windows(2).map(|pair| if pair[0].span.end == pair[1].span.start { "" } else { " " });
    tokens.iter().zip(gaps.chain([""])).flat_map(|(token, gap)| [&*token.text, gap]).collect()
}
