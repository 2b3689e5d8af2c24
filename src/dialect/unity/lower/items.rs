//! Declarations and statements. They are copied token by token, less what only Cg says, so nothing recurses.

use super::Lowering;
use super::code::{generated, join_macros, respell};
use crate::dialect::unity::cg::{Cg, is_unbound, is_uniform};
use crate::dialect::unity::globals;
use crate::dialect::unity::library::PIXELS;
use crate::dialect::unity::samplers::InlineSampler;
use crate::syntax::{Language, Role, StmtId, StmtKind, SymbolId, SymbolKind, Token, Type};
use std::ops::Range;

/// How GLSL holds a global variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Plain,
    Uniform,
    /// Cg lets code write to a uniform, so it works on a copy.
    Copied,
    /// `_Name_TexelSize`, which is worked out from the texture's size.
    TexelSize,
    /// An attribute or a varying of the generated `main`.
    Interface,
}

impl Lowering<'_> {
    /// A name or a type, in GLSL.
    pub fn word(&self, at: usize) -> Token {
        let token = self.token(at);
        match (self.unit.tree.roles[at], Cg.type_named(&token.text)) {
            (Role::Symbol(symbol), _) => respell(token, &self.names[symbol.0]),
            (Role::None, Some(ty)) => respell(token, &self.type_name(&ty)),
            _ => token.clone(),
        }
    }

    /// The token after the group that opens at `at`, or `at` if none does.
    fn past_group(&self, at: usize, open: &str, close: &str) -> usize {
        let mut depth = 0;
        let closes = |token: &usize| {
            depth += i32::from(self.unit.text(*token) == open) - i32::from(self.unit.text(*token) == close);
            depth == 0
        };
        if self.unit.text(at) == open { (at..self.unit.code.tokens.len()).find(closes).unwrap_or(at) + 1 } else { at }
    }

    fn copy(&self, range: Range<usize>, out: &mut Vec<Token>) {
        let mut at = range.start;
        while at < range.end {
            let (token, roles) = (self.token(at), &self.unit.tree.roles);
            let follows_name =
                out.last().is_some_and(|last| last.is("]") || (last.is_word() && !last.is("else") && !last.is("do")));
            let mut next = at + 1;
            match (self.replaced.get(&at), &*token.text) {
                (Some((end, tokens)), _) => {
                    out.extend_from_slice(tokens);
                    next = next.max(*end);
                }
                // A semantic, an attribute, and a texture's element type.
                (_, ":") => next = self.past_group(at + 2, "(", ")"),
                (_, "[") if !follows_name => next = self.past_group(at, "[", "]"),
                (_, "<") => next = self.past_group(at, "<", ">"),
                (_, "in") if self.unit.text(next) == "out" => {
                    out.push(respell(token, "inout"));
                    next += 1;
                }
                (_, "out" | "inout") => out.push(token.clone()),
                (_, word) if roles[at] == Role::None && Cg.is_qualifier(word) => {}
                _ => out.push(self.word(at)),
            }
            at = next;
        }
    }

    /// Notes what differs within functions, beyond their expressions.
    pub fn mark_statements(&mut self) {
        let tree = &self.unit.tree;
        for (id, statement) in tree.all_statements() {
            let (Range { start, end }, Some(parent)) = (statement.tokens.clone(), statement.parent) else { continue };
            match &statement.kind {
                StmtKind::Case => drop(self.replaced.insert(end - 1, (end, vec![self.token(end - 1).clone()]))),
                // What is left of a macro that stands for nothing.
                StmtKind::Other if matches!(tree[parent].kind, StmtKind::Block(_)) => {
                    drop(self.replaced.insert(start, (end, Vec::new())))
                }
                StmtKind::Declaration { .. } if tree.variables(id).first().is_some_and(|it| self.is_constant(*it)) => {
                    self.replaced.insert(start, (start + 1, vec![respell(self.token(start), "const")]));
                }
                _ => {}
            }
        }
        // Each call gives its defaults itself.
        for parameter in tree.symbols.iter().filter(|it| matches!(it.kind, SymbolKind::Parameter { .. })) {
            if let Some(default) = parameter.initialiser.map(|it| &tree[it].tokens) {
                self.replaced.insert(default.start - 1, (default.end, Vec::new()));
            }
        }
    }

    /// A top-level statement, with those of its variables that are wanted.
    pub fn item(&self, id: StmtId, is_wanted: impl Fn(SymbolId) -> bool, out: &mut Vec<Token>) {
        let (tree, start) = (&self.unit.tree, out.len());
        let (statement, variables) = (&tree[id], tree.variables(id));
        if let StmtKind::Function { symbol, .. } = statement.kind {
            if is_wanted(symbol) {
                self.copy(statement.tokens.clone(), out);
                join_macros(&mut out[start..], &self.unit.code);
            }
            return;
        }
        let semicolon = self.token(statement.tokens.end - 1);
        let end = variables.first().map_or(statement.tokens.end - 1, |first| tree[*first].specifier.end);
        let defined = (statement.tokens.start..end).find(|at| self.unit.text(*at) == "struct");
        if let Some(at) = defined.filter(|at| {
            matches!(tree.roles[at + 1], Role::Symbol(it) if is_wanted(it)) || variables.iter().any(|it| is_wanted(*it))
        }) {
            self.copy(at..end, out);
            out.push(semicolon.clone());
        }
        for &variable in variables.iter().filter(|it| is_wanted(**it)) {
            self.global(variable, semicolon, out);
        }
    }

    pub fn storage(&self, id: SymbolId, is_written: bool) -> Storage {
        let symbol = &self.unit.tree[id];
        let has = |word: &str| symbol.specifier.clone().any(|at| self.unit.text(at) == word);
        if !self.unit.is_users(id) && (has("in") || has("out")) {
            Storage::Interface
        } else if !is_uniform(self.unit, id) {
            Storage::Plain
        } else if symbol.name.ends_with("_TexelSize") && matches!(symbol.ty, Type::Vector(_, 2..)) {
            Storage::TexelSize
        } else if is_written {
            Storage::Copied
        } else {
            Storage::Uniform
        }
    }

    /// What stands in for a part of a buffer's element. `room` counts down the parts that it may have.
    fn instance(&self, name: &str, ty: &Type, depth: usize, room: &mut usize) -> Option<String> {
        *room = room.checked_sub(1).filter(|_| depth < 16)?;
        let mut part = |name: &str, ty: &Type| self.instance(name, ty, depth + 1, room);
        let parts: Vec<_> = match ty {
            Type::Vector(..) => globals::in_buffer(name, ty).iter().map(|number| format!("{number:?}")).collect(),
            // GLSL fills the diagonal.
            Type::Matrix(..) => vec!["1.0".into()],
            Type::Array(element, Some(length)) => (0..*length).map(|_| part(name, element)).collect::<Option<_>>()?,
            Type::Struct(id) => {
                let fields = self.unit.tree[*id].members.iter().map(|field| &self.unit.tree[*field]);
                fields.map(|field| part(&field.name, &field.ty)).collect::<Option<_>>()?
            }
            _ => return None,
        };
        Some(format!("{}({})", self.type_name(ty), parts.join(", ")))
    }

    fn global(&self, id: SymbolId, semicolon: &Token, out: &mut Vec<Token>) {
        let symbol = &self.unit.tree[id];
        let storage = self.storage(id, self.written.contains(&id));
        let is_uniform = matches!(storage, Storage::Uniform | Storage::Copied);
        let (name, ty) = (&self.names[id.0], self.type_name(&symbol.ty));
        let texture = symbol.name.trim_end_matches("_TexelSize");
        let size = format!("fescue{texture}{PIXELS}");
        let qualifiers = match storage {
            Storage::Interface => (symbol.specifier.start..symbol.specifier.end - 1)
                .map(|at| self.unit.text(at).replace("nointerpolation", "flat").replace("fescue_", "") + " ")
                .collect(),
            Storage::TexelSize => format!("uniform vec2 {size};"),
            _ if is_uniform => "uniform".into(),
            _ if self.is_constant(id) => "const".into(),
            _ => String::new(),
        };
        let held = match symbol.ty {
            Type::Vector(_, size) if self.truncated.contains(&id) => &Type::vec(size),
            _ => symbol.ty.element(),
        };
        out.extend(generated(&format!("{qualifiers} {}", self.type_name(held))));
        let name_at;
        if storage != Storage::Plain && symbol.initialiser.is_some() {
            // Unity ignores a uniform's initialiser, though that may be all that gives an array its length.
            name_at = out.len();
            out.push(self.word(symbol.token));
            out.extend(generated(ty.find('[').map_or("", |at| &ty[at..])));
        } else {
            // A `typedef` leaves its lengths beside the type.
            let lengths = symbol.specifier.clone().rev().take_while(|at| !matches!(self.unit.text(*at), "}" | ">"));
            if let Some(first) = lengths.filter(|at| self.unit.text(*at) == "[").last() {
                self.copy(first..symbol.specifier.end, out);
            }
            name_at = out.len();
            self.copy(symbol.declarator.clone(), out);
        }
        if storage == Storage::TexelSize {
            out.extend(generated(&format!("= {ty}(vec4(1.0 / {size}, {size}))")));
        } else if is_unbound(self.unit, id) {
            let element = self.instance(&symbol.name, &symbol.ty, 0, &mut 4096);
            out.extend(element.iter().flat_map(|element| generated(&format!("= {element}"))));
        } else if let Some(state) = InlineSampler::of(self.unit, id).filter(|_| symbol.initialiser.is_none()) {
            out.extend(generated(&format!("= {}", state.glsl())));
        }
        out.push(semicolon.clone());
        if storage == Storage::Copied {
            out[name_at].text = symbol.name.clone();
            let given = &symbol.name;
            let value = match symbol.ty {
                _ if self.truncated.contains(&id) => format!("{ty}({given})"),
                _ if !self.decoded.contains(&id) => given.to_string(),
                Type::Vector(_, 4) => format!("vec4(_fe_to_linear({given}.rgb), {given}.a)"),
                Type::Vector(_, 2) => format!("_fe_to_linear({given}.rgg).rg"),
                _ => format!("{ty}(_fe_to_linear(vec3({given})))"),
            };
            out.extend(generated(&format!("{ty} {name} = {value};")));
        }
    }
}
