//! Whether a script is a sketch, and which release of p5.js its page loads.

use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::paths::find_asset;
use crate::dialect::formats::script::sketch::record::Release;
use oxc_ast::ast::{BindingIdentifier, CallExpression, IdentifierName, IdentifierReference, Program};
use oxc_ast_visit::{Visit, walk};
use regex::Regex;
use std::sync::LazyLock;

/// As in `p5@1.9.0`, `p5.js/1.9.0` and the `p5.js v1.9.0` that its file opens with.
static RELEASE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"p5(?:\.js)?(?:@|/| v)(\d+)\.(\d+)").expect("a valid pattern"));

/// What a script's code has. Its comments and its strings do not count.
#[derive(Default)]
pub struct Traits {
    creates_canvas: bool,
    has_setup_or_shader: bool,
    has_exports: bool,
}

impl Traits {
    pub fn of(program: &Program) -> Self {
        let mut traits = Self::default();
        // Most scripts are spared the walk.
        if program.source_text.contains("createCanvas") {
            traits.visit_program(program);
            traits.has_exports |= program.body.iter().any(|it| it.is_module_declaration());
        }
        traits
    }

    pub fn is_sketch(&self) -> bool {
        self.creates_canvas && self.has_setup_or_shader
    }

    /// A sketch with no imports or exports is a page's classic script, whose functions p5.js finds by name.
    pub fn is_classic(&self) -> bool {
        self.creates_canvas && !self.has_exports
    }

    fn see(&mut self, name: &str) {
        self.has_setup_or_shader |= matches!(name, "setup" | "loadShader");
        self.has_exports |= name == "exports";
    }
}

impl<'a> Visit<'a> for Traits {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.creates_canvas |= call.callee_name() == Some("createCanvas");
        walk::walk_call_expression(self, call);
    }

    fn visit_binding_identifier(&mut self, name: &BindingIdentifier<'a>) {
        self.see(&name.name);
    }

    fn visit_identifier_name(&mut self, name: &IdentifierName<'a>) {
        self.see(&name.name);
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        self.see(&name.name);
    }
}

fn release_in(text: &str) -> Option<Release> {
    let found = RELEASE.captures(text)?;
    Some(Release(found[1].parse().ok()?, found[2].parse().ok()?))
}

impl Evaluator<'_> {
    /// `address` is that of p5.js, as the page gives it.
    pub(in super::super) fn notice_release(&mut self, address: &str) -> Option<()> {
        let (files, page) = (self.environment.files, &self.environment.file.path);
        let release = release_in(address).or_else(|| {
            let text = files.text(&find_asset(address, page, files)?).ok()?;
            release_in(text.get(..text.floor_char_boundary(64))?)
        })?;
        self.p5.as_mut()?.record.layout.release = release;
        Some(())
    }
}
