//! Faults in the Cg, in its own words and at the user's token.

use super::Lowering;
use super::code::Code;
use crate::dialect::unity::intrinsics;
use crate::source::{Diagnostic, did_you_mean, likely_spelling};
use crate::syntax::{SymbolKind, Type};

/// More would bury the first, and each search for a likely spelling reads every name.
const MOST_FAULTS: usize = 20;

impl Lowering<'_> {
    pub fn cg_name(&self, ty: &Type) -> String {
        self.unit.tree.type_name(ty)
    }

    /// The list for the statement that is being lowered.
    fn faults(&mut self) -> &mut Vec<Diagnostic> {
        if self.spare.contains(&self.item) { &mut self.spare_errors } else { &mut self.errors }
    }

    pub fn fault(&mut self, at: usize, message: impl Into<String>) -> Code {
        if self.faults().len() < MOST_FAULTS {
            let place = self.unit.blame(at).or_else(|| self.pragma.clone());
            self.faults().push(Diagnostic::error(message.into().replace("a int", "an int")).at(place));
        }
        Code::default()
    }

    /// A fault in a name, with the candidate that it is likely a slip for.
    fn misspelt<'a>(&mut self, at: usize, mut message: String, candidates: impl Iterator<Item = &'a str>) -> Code {
        if self.faults().len() >= MOST_FAULTS
            || self.faults().iter().any(|earlier| earlier.message.starts_with(&message))
        {
            return Code::default();
        }
        let near = likely_spelling(self.unit.text(at), candidates);
        if near.is_none() && self.unit.text(at).to_lowercase().starts_with("unity") {
            message += "; either an #include is missing, or this is not among the parts of Unity that Fescue has";
        }
        // Only what the user has spelled can be fixed.
        if self.unit.spelling(at).is_none() {
            return self.fault(at, message + &did_you_mean(near));
        }
        self.fault(at, message);
        let error = self.faults().pop().map(|error| error.with_spelling(near));
        self.faults().extend(error);
        Code::default()
    }

    pub fn undeclared(&mut self, at: usize) -> Code {
        let unit = self.unit;
        let in_scope =
            unit.tree.symbols.iter().filter(|it| it.token < at && at < it.scope_end && it.kind != SymbolKind::Field);
        let macros = unit.code.directives.macros.iter().map(|it| &*it.name.text);
        let built_in = intrinsics::VOCABULARY.iter().map(|(name, _)| -> &str { name });
        let candidates = in_scope.rev().map(|it| &*it.name).chain(macros).chain(built_in);
        self.misspelt(
            at,
            format!("`{}` is not declared", unit.text(at)),
            candidates.filter(|name| !name.to_lowercase().starts_with("fescue")),
        )
    }

    pub fn no_member(&mut self, at: usize, of: &Type) -> Code {
        let tree = &self.unit.tree;
        let fields = if let Type::Struct(id) = of { &tree[*id].members[..] } else { &[] };
        let message = format!("a {} has no member `{}`", self.cg_name(of), self.unit.text(at));
        self.misspelt(at, message, fields.iter().map(|field| &*tree[*field].name))
    }
}
