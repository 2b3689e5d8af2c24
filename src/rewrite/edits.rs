//! Edits on a unit's tokens, and the text that comes of them.

use super::Pipeline;
use super::names::type_name;
use crate::plan::PixelPosition;
use crate::syntax::{Role, StmtId, StmtKind, SymbolId, Unit};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// What the user's `main` is called, so that ours can run round it.
pub const INNER_MAIN: &str = "_fe_main";

/// Text that wraps or replaces tokens must hold no line break.
pub struct Edits<'a> {
    pub unit: &'a Unit,
    /// Whole lines, before everything but the extensions.
    pub header: String,
    /// Statements that run before and after the user's `main`.
    pub main_start: String,
    pub main_end: String,
    pub guarded: bool,
    pub(super) pipeline: Pipeline,
    /// Statements round each `EmitVertex`.
    pub(super) before_emit: String,
    pub(super) after_emit: String,
    /// Whole lines, after the user's code.
    pub(super) footer: String,
    /// The user's `main` has its own name, and calls `_fe_begin` and `_fe_end`.
    pub(super) keeps_main: bool,
    /// `gl_FragCoord` is read through [`abi::PIXEL_STEP`](crate::plan::abi::PIXEL_STEP).
    pub(super) sparse: bool,
    /// Variables that are read in place of others.
    pub(super) stand_ins: FxHashMap<SymbolId, String>,
    /// What is read in place of a built-in name.
    built_ins: FxHashMap<String, String>,
    /// The iterations of loops that are not the user's, with the statement that runs them.
    pub(super) added_iterations: Vec<(StmtId, u64)>,
    wraps: Vec<Wrap>,
    replaced: FxHashMap<usize, String>,
    /// For each token that is cut, the end of the cut.
    cut_until: Vec<usize>,
}

struct Wrap {
    tokens: Range<usize>,
    open: String,
    close: String,
}

#[derive(Clone, Debug)]
pub struct Emitted {
    pub text: String,
    pub guarded: bool,
    pub pixel_position: PixelPosition,
    header_lines: usize,
    /// The token on each line after the header.
    line_tokens: Vec<u32>,
}

impl Emitted {
    /// The token on a line of the text, counted from 1.
    pub fn token_on(&self, line: usize) -> Option<usize> {
        self.line_tokens.get(line.checked_sub(self.header_lines + 1)?).map(|token| *token as usize)
    }

    /// The reverse.
    pub fn line_of(&self, token: usize) -> Option<usize> {
        Some(self.header_lines + 1 + self.line_tokens.binary_search(&(token as u32)).ok()?)
    }

    pub fn has_token(&self, token: usize) -> bool {
        self.line_of(token).is_some()
    }
}

impl<'a> Edits<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        let (header, main_start, main_end, stand_ins, wraps, replaced) = Default::default();
        Self {
            unit,
            header,
            main_start,
            main_end,
            guarded: false,
            pipeline: Pipeline::default(),
            before_emit: String::new(),
            after_emit: String::new(),
            footer: String::new(),
            keeps_main: false,
            sparse: false,
            stand_ins,
            built_ins: FxHashMap::default(),
            added_iterations: Vec::new(),
            wraps,
            replaced,
            cut_until: vec![0; unit.code.tokens.len()],
        }
    }

    /// Of two wraps on the same tokens, the later is outside.
    pub fn wrap(&mut self, tokens: Range<usize>, open: impl Into<String>, close: impl Into<String>) {
        if !tokens.is_empty() {
            self.wraps.push(Wrap { tokens, open: open.into(), close: close.into() });
        }
    }

    /// Puts code round a statement, in braces where the grammar allows only one.
    pub fn wrap_statement(&mut self, statement: StmtId, before: &str, after: &str) {
        let tree = &self.unit.tree;
        let alone = tree[statement].parent.is_some_and(|parent| !matches!(tree[parent].kind, StmtKind::Block(_)));
        let (open, close) = if alone { ("{ ", " }") } else { ("", "") };
        self.wrap(tree[statement].tokens.clone(), format!("{open}{before}"), format!("{after}{close}"));
    }

    /// Adds statements just inside a block's opening brace.
    pub fn open_block_with(&mut self, block: StmtId, code: &str) {
        let brace = self.unit.tree[block].tokens.start;
        self.wrap(brace..brace + 1, "", code);
    }

    pub fn replace(&mut self, token: usize, text: impl Into<String>) {
        if self.cut_until[token] == 0 {
            self.replaced.insert(token, text.into());
        }
    }

    /// Replaces each use of a built-in name.
    pub fn replace_word(&mut self, word: &str, text: &str) {
        self.built_ins.insert(word.into(), text.into());
        for at in 0..self.cut_until.len() {
            if self.unit.text(at) == word && !matches!(self.unit.tree.roles[at], Role::Symbol(_)) {
                self.replace(at, text);
            }
        }
    }

    /// Code that reads a built-in input as the user's code does.
    pub(super) fn built_in(&self, name: &str) -> String {
        self.built_ins.get(name).map_or(name, String::as_str).into()
    }

    /// Makes every use of a uniform read a variable of the same type, which starts with this value.
    pub(super) fn read_in_place_of(&mut self, uniform: SymbolId, value: &str) {
        let unit = self.unit;
        let symbol = &unit.tree[uniform];
        let ty = type_name(unit, &symbol.ty);
        let variable = format!("_fe_each{}", uniform.0);
        self.wrap_statement(symbol.statement, "", &format!("{ty} {variable} = {ty}({value});"));
        for token in symbol.token + 1..unit.tree.roles.len() {
            if unit.tree.roles[token] == Role::Symbol(uniform) {
                self.replace(token, &variable);
            }
        }
        self.stand_ins.insert(uniform, variable);
    }

    /// Puts `text` in place of tokens. Every other edit within them is dropped.
    pub fn cut(&mut self, tokens: Range<usize>, text: &str) {
        if tokens.is_empty() || self.cut_until[tokens.start] >= tokens.end {
            return;
        }
        for token in tokens.clone() {
            self.cut_until[token] = tokens.end;
            self.replaced.remove(&token);
        }
        if !text.is_empty() {
            self.replaced.insert(tokens.start, text.into());
        }
    }

    fn token_text(&self, token: usize) -> &str {
        match self.replaced.get(&token) {
            Some(text) => text,
            None if self.cut_until[token] == 0 => self.unit.text(token),
            None => "",
        }
    }

    /// A copy of tokens, with their replacements and without their wraps.
    pub fn copy(&self, tokens: Range<usize>) -> String {
        tokens.map(|token| self.token_text(token)).collect::<Vec<_>>().join(" ")
    }

    pub fn emit(&self) -> Emitted {
        let kept = || self.wraps.iter().enumerate().filter(|(_, it)| self.cut_until[it.tokens.start] < it.tokens.end);
        let (mut opens, mut closes): (Vec<_>, Vec<_>) = (kept().collect(), kept().collect());
        // Both are taken from the back.
        opens.sort_by_key(|(order, it)| (std::cmp::Reverse(it.tokens.start), it.tokens.len(), *order));
        closes.sort_by_key(|(order, it)| std::cmp::Reverse((it.tokens.end, it.tokens.len(), *order)));

        // WebGL's extensions are core here, and one that the driver lacks only warns.
        let desktop =
            |name: &&smol_str::SmolStr| !["GL_OES_", "GL_GOOGLE_", "all"].iter().any(|it| name.starts_with(it));
        let extensions = self.unit.code.directives.extensions.iter().filter(desktop);
        let mut text: String =
            extensions.map(|name| format!("#ifdef {name}\n#extension {name} : enable\n#endif\n")).collect();
        text += &self.header;
        let header_lines = text.lines().count();
        let mut line_tokens = Vec::with_capacity(self.cut_until.len());
        for token in 0..self.cut_until.len() {
            let start = text.len();
            while let Some((_, wrap)) = opens.pop_if(|(_, it)| it.tokens.start == token) {
                text.extend([&wrap.open, " "]);
            }
            text += self.token_text(token);
            while let Some((_, wrap)) = closes.pop_if(|(_, it)| it.tokens.end == token + 1) {
                text.extend([" ", &wrap.close]);
            }
            if text.len() > start {
                text.push('\n');
                line_tokens.push(token as u32);
            }
        }
        let (start, end) = (&self.main_start, &self.main_end);
        text += &self.footer;
        text += &if self.keeps_main {
            format!("void _fe_begin() {{\n{start}}}\nvoid _fe_end() {{\n{end}}}\n")
        } else {
            format!("void main() {{\n{start}{INNER_MAIN}();\n{end}}}\n")
        };
        let pixel_position = match line_tokens.iter().any(|token| self.unit.text(*token as usize) == "gl_FragCoord") {
            false => PixelPosition::Unread,
            true if self.sparse => PixelPosition::Sparse,
            true => PixelPosition::Plain,
        };
        Emitted { text, guarded: self.guarded, pixel_position, header_lines, line_tokens }
    }
}
