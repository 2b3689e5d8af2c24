//! The numbers in `layout(...)`, which the parser passes over.

use super::preprocess::evaluate;
use super::{Symbol, SymbolId, Token, Unit};
use std::ops::Range;

impl Unit {
    /// The number after `name =` among a variable's own qualifiers. It may be an expression of constants.
    pub fn layout_value(&self, variable: SymbolId, name: &str) -> Option<i64> {
        let specifier = self.tree[variable].specifier.clone();
        // The members of a block have their own.
        let end = specifier.clone().find(|at| self.text(*at) == "{").unwrap_or(specifier.end);
        self.number_after(name, specifier.start..end)
    }

    /// Whether a word stands before a variable's name.
    pub fn is_qualified(&self, variable: &Symbol, word: &str) -> bool {
        variable.specifier.clone().any(|at| self.text(at) == word)
    }

    /// What each `layout(...)` has between its brackets.
    pub fn layouts(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.code.tokens.len()).filter(|at| self.text(*at) == "layout" && self.text(at + 1) == "(");
        starts.map(|start| {
            let (mut end, mut depth) = (start + 2, 0);
            while !matches!((self.text(end), depth), (")", 0) | ("" | ";" | "layout", _)) {
                depth += i32::from(self.text(end) == "(") - i32::from(self.text(end) == ")");
                end += 1;
            }
            start + 2..end
        })
    }

    /// Those that are of the whole stage: `layout(...) in;` or `layout(...) out;`, as `way` says.
    fn stage_layouts(&self, way: &str) -> impl Iterator<Item = Range<usize>> {
        self.layouts().filter(move |it| self.text(it.end + 1) == way && self.text(it.end + 2) == ";")
    }

    /// The token of such a layout that is one of these words.
    pub fn stage_layout(&self, way: &str, words: &[&str]) -> Option<usize> {
        self.stage_layouts(way).flatten().find(|at| words.contains(&self.text(*at)))
    }

    pub fn stage_layout_value(&self, way: &str, name: &str) -> Option<i64> {
        self.stage_layouts(way).find_map(|tokens| self.number_after(name, tokens))
    }

    /// What a geometry shader takes: the token that says so, and how many vertices that is.
    pub fn input_primitive(&self) -> Option<(usize, u8)> {
        let kinds = [("points", 1), ("lines", 2), ("triangles", 3), ("lines_adjacency", 4), ("triangles_adjacency", 6)];
        kinds.into_iter().find_map(|(word, vertices)| Some((self.stage_layout("in", &[word])?, vertices)))
    }

    /// Whether a geometry or an evaluation shader makes points.
    pub fn makes_points(&self) -> bool {
        self.stage_layout("out", &["points"]).or(self.stage_layout("in", &["point_mode"])).is_some()
    }

    fn number_after(&self, name: &str, tokens: Range<usize>) -> Option<i64> {
        let key = tokens.clone().rfind(|at| self.text(*at) == name && self.text(at + 1) == "=")?;
        let (mut expression, mut depth) = (Vec::new(), 0);
        for token in self.code.tokens.get(key + 2..tokens.end)? {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            if depth < 0 || (depth == 0 && token.is(",")) {
                break;
            } else if token.is_word() {
                expression.extend(Token::generated(&self.constant_named(&token.text)?.to_string()));
            } else {
                expression.push(token.clone());
            }
        }
        evaluate(&expression)
    }

    fn constant_named(&self, name: &str) -> Option<f64> {
        let (_, constant) = self.tree.globals().find(|(_, it)| it.constant && it.name == name)?;
        self.tree[constant.initialiser?].value
    }

    /// Whether `gl_FragCoord` counts rows from the top.
    pub fn has_origin_at_top(&self) -> bool {
        self.mentions("origin_upper_left")
    }

    /// Whether `gl_FragCoord` gives whole numbers for the centres of pixels.
    pub fn has_whole_pixel_centres(&self) -> bool {
        self.mentions("pixel_center_integer")
    }
}
