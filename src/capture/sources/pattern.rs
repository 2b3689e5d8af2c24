//! What a piece of the user's code may have become by the time that the page compiled it.

use super::tokens::{Line, Token, lines};
use crate::dialect::named::Hole;
use crate::syntax::Snippet;
use crate::syntax::lexer::is_word;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::path::PathBuf;

/// Starts the word that stands for a hole. Its number and a `_` follow.
const PLACEHOLDER: &str = "_fe_hole_";
/// Includes past these limits are taken as unknown.
const DEEPEST_INCLUDE: usize = 32;
const MOST_STEPS: usize = 500_000;
/// What libraries write when they turn WebGL 1 code into WebGL 2.
const MODERNISED: [(&str, &[&str]); 6] = [
    ("attribute", &["in"]),
    ("varying", &["in", "out"]),
    ("texture2D", &["texture"]),
    ("textureCube", &["texture"]),
    ("texture2DLodEXT", &["textureLod"]),
    ("gl_FragColor", &["glFragColor", "fragColor", "finalColor", "fragmentColor"]),
];

pub enum Step {
    Token {
        text: SmolStr,
        is_users: bool,
    },
    /// Holes that touch each other, with the letters and digits that touch them: one more of those than of holes.
    Holes {
        holes: Vec<Hole>,
        glue: Vec<String>,
    },
    /// The steps of what it is known to bring in come next, up to an [`Step::EndOfInclude`] before `after`.
    Include {
        name: String,
        origin: IncludeKind,
        after: usize,
        /// Its file has been included before, so a bundler may have dropped it.
        is_repeat: bool,
    },
    EndOfInclude,
    /// One that three.js unrolls, from `first` up to `bound`.
    Loop {
        first: usize,
        bound: SmolStr,
        body: Vec<SmolStr>,
        is_users: bool,
    },
}

#[derive(Clone, PartialEq)]
pub enum IncludeKind {
    /// A file that Fescue's preprocessor finds too.
    File(PathBuf),
    /// One of the library's chunks.
    Chunk,
    Unknown,
}

pub struct Included {
    pub name: String,
    pub origin: IncludeKind,
    pub code: Option<Snippet>,
}

/// Tells what a directive, which is all of the snippet, brings in.
pub type Resolver<'a> = &'a dyn Fn(&Snippet) -> Option<Included>;

#[derive(Default)]
pub struct Pattern {
    pub steps: Vec<Step>,
    /// The words of its `require` lines, which glslify replaces. Empty unless glslify has a hand in it.
    pub aliases: FxHashSet<SmolStr>,
}

/// What to write in a hole of code that is to become a pattern.
pub fn placeholder(index: usize) -> String {
    format!("{PLACEHOLDER}{index}_")
}

impl Pattern {
    pub fn new(code: &Snippet, holes: &[Hole], resolve: Resolver) -> Self {
        let mut builder = Builder { pattern: Self::default(), resolve, holes, depth: 0, files: FxHashSet::default() };
        builder.add(code, true);
        builder.pattern
    }

    /// Whether a library or a bundler may have written `compiled` in place of the user's `word`.
    pub fn may_become(&self, word: &str, compiled: &str) -> bool {
        let starts_a_word = |text: &str| text.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
        if !starts_a_word(word) {
            return false;
        }
        if compiled.starts_with(|it: char| it.is_ascii_digit()) {
            // three.js's NUM_DIR_LIGHTS, or a script's own `.replace("SIZE", size)`.
            return word.len() > 1 && !word.contains(|it: char| it.is_ascii_lowercase());
        }
        let has_suffix = || compiled.strip_prefix(word).is_some_and(|suffix| suffix.starts_with('_'));
        let is_modern = || MODERNISED.iter().any(|(old, new)| *old == word && new.contains(&compiled));
        starts_a_word(compiled)
            && (has_effect_prefix(word, compiled)
                || has_suffix()
                || is_modern()
                || (word == "main" && compiled.contains("Main"))
                || self.aliases.contains(word))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Token { text, .. } if text == word))
    }

    /// Whether it has a `main`, or an effect's `mainImage` or `mainUv`.
    pub fn has_entry_point(&self) -> bool {
        ["main", "mainImage", "mainUv"].iter().any(|word| self.mentions(word))
    }

    /// A quick test: whether each of its tokens, or what it may become, is among these.
    pub fn fits(&self, vocabulary: &FxHashSet<SmolStr>) -> bool {
        let mut missing = FxHashSet::default();
        for step in &self.steps {
            if let Step::Token { text, .. } = step
                && !vocabulary.contains(text)
                && missing.insert(text)
                && !vocabulary.iter().any(|compiled| self.may_become(text, compiled))
            {
                return false;
            }
        }
        true
    }
}

/// postprocessing calls its first effect's `mainImage` `e0MainImage`.
fn has_effect_prefix(word: &str, compiled: &str) -> bool {
    let Some(numbered) = compiled.strip_prefix('e') else { return false };
    let name = numbered.trim_start_matches(|it: char| it.is_ascii_digit());
    name.len() < numbered.len() && name.eq_ignore_ascii_case(word)
}

struct Builder<'a> {
    pattern: Pattern,
    resolve: Resolver<'a>,
    holes: &'a [Hole],
    depth: usize,
    files: FxHashSet<PathBuf>,
}

impl Builder<'_> {
    fn add(&mut self, code: &Snippet, is_users: bool) {
        let mut lines = lines(code.code()).into_iter();
        while let Some(line) = lines.next() {
            let pragma = if line.directive() == Some("pragma") { line.text(2) } else { "" };
            let is_module = pragma == "glslify" && line.text(4) != "export";
            if pragma == "unroll_loop_start" {
                let inner = lines.by_ref().take_while(|line| line.text(2) != "unroll_loop_end");
                self.add_loop(&inner.flat_map(|line| line.0).collect::<Vec<_>>(), is_users);
            } else if is_module {
                let words = line.0[4.min(line.0.len())..].iter().filter(|token| is_word(&token.text));
                self.pattern.aliases.extend(words.map(|token| token.text.clone()));
                self.add_include(&line, code, is_users);
            } else if line.directive().is_some() && !line.is_webgl() && !line.is_movable() {
                self.add_include(&line, code, is_users);
            } else if !line.is_movable() {
                self.add_tokens(&line.0, is_users);
            }
        }
    }

    fn add_tokens(&mut self, tokens: &[Token], is_users: bool) {
        let can_fuse =
            |token: &Token| token.text.starts_with(|it: char| it.is_ascii_alphanumeric() || "_.".contains(it));
        for run in tokens.chunk_by(|a, b| a.range.end == b.range.start && can_fuse(a) && can_fuse(b)) {
            if run.iter().any(|token| token.text.contains(PLACEHOLDER)) {
                self.add_holes(&run.iter().map(|token| &*token.text).collect::<String>());
            } else {
                self.pattern.steps.extend(run.iter().map(|token| Step::Token { text: token.text.clone(), is_users }));
            }
        }
    }

    fn add_holes(&mut self, text: &str) {
        let mut parts = text.split(PLACEHOLDER);
        let mut glue = vec![parts.next().unwrap_or_default().to_owned()];
        let mut holes = Vec::new();
        for (index, after) in parts.filter_map(|part| part.split_once('_')) {
            if let Some(hole) = index.parse().ok().and_then(|index: usize| self.holes.get(index)) {
                holes.push(hole.clone());
                glue.push(after.to_owned());
            }
        }
        self.pattern.steps.push(Step::Holes { holes, glue });
    }

    fn add_include(&mut self, line: &Line, within: &Snippet, is_users: bool) {
        let directive = Snippet::whole(&within.path, within.code()[line.range()].into());
        let Included { name, mut origin, code } = (self.resolve)(&directive).unwrap_or(Included {
            name: String::new(),
            origin: IncludeKind::Unknown,
            code: None,
        });
        let is_repeat = matches!(&origin, IncludeKind::File(path) if !self.files.insert(path.clone()));
        let at = self.pattern.steps.len();
        self.pattern.steps.push(Step::EndOfInclude);
        match code {
            Some(code) if self.depth < DEEPEST_INCLUDE && at < MOST_STEPS => {
                self.depth += 1;
                self.add(&code, is_users && origin != IncludeKind::Chunk);
                self.depth -= 1;
                self.pattern.steps.push(Step::EndOfInclude);
            }
            _ => origin = IncludeKind::Unknown,
        }
        self.pattern.steps[at] = Step::Include { name, origin, after: self.pattern.steps.len(), is_repeat };
    }

    /// `for (int i = FIRST; i < BOUND; i++) { BODY }`
    fn add_loop(&mut self, tokens: &[Token], is_users: bool) {
        let texts: Vec<SmolStr> = tokens.iter().map(|token| token.text.clone()).collect();
        match &texts[..] {
            [_, _, _, _, _, first, _, _, _, bound, _, _, _, _, open, body @ .., _]
                if open == "{" && !body.is_empty() =>
            {
                let first = first.parse().unwrap_or_default();
                self.pattern.steps.push(Step::Loop { first, bound: bound.clone(), body: body.to_vec(), is_users });
            }
            _ => self.add_tokens(tokens, is_users),
        }
    }
}
