//! Scripts as wholes: a page's, and the files that they import. An import is read when its name is first used.

use super::p5::recognition::Traits;
use super::{Evaluator, Frame, GLOBAL, Moment, Timing};
use crate::dialect::formats::script::parse::{parse, source_type};
use crate::dialect::formats::script::paths::{find_module, without_site};
use crate::dialect::formats::script::value::{Kind, ObjectId, Value};
use crate::dialect::formats::script::{ENTRY_POINT, EXTENSIONS, Role, sketch, stack};
use crate::dialect::formats::text::Text;
use crate::dialect::three_project::is_three;
use crate::source::{Diagnostic, extension};
use crate::syntax::Snippet;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{GetSpan, Span};
use oxc_syntax::symbol::SymbolId;
use regex::Regex;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How many files a script may bring in.
const MOST_FILES: usize = 256;
const BUNDLE_SIZE: usize = 64 << 10;
const ASSETS: [&str; 12] = ["png", "jpg", "jpeg", "webp", "gif", "avif", "svg", "exr", "hdr", "glb", "gltf", "mp4"];

/// Code without any of these has no bearing on a shader.
static RELEVANT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"void\s+main|vec4\s+transition|[uU]niform|[sS]haderMaterial|[fF]ragmentShader|\.value\b|createCanvas|(load|create)\w*Shader|function (draw|preload)")
        .expect("a valid pattern")
});

pub struct Module<'a> {
    pub program: &'a Program<'a>,
    pub scoping: Scoping,
    /// Where its text starts, among all sources.
    pub start: u32,
    pub frame: usize,
    /// A page's script that is no module, and so shares its top level with the others.
    pub is_classic: bool,
    path: PathBuf,
    /// `module`, which holds `exports`.
    record: ObjectId,
    imports: FxHashMap<SymbolId, Import<'a>>,
    /// Where it has relevant words, in order.
    relevant: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Import<'a> {
    source: &'a StringLiteral<'a>,
    local: &'a str,
    /// `None` for the whole module.
    name: Option<&'a str>,
}

impl Module<'_> {
    /// Whether a function that nothing calls is worth following. In a bundle, most are some library's.
    pub fn may_matter(&self, span: Span) -> bool {
        let is_bundle = self.program.source_text.len() > BUNDLE_SIZE;
        if is_bundle { holds_any(&self.relevant, span) } else { !self.relevant.is_empty() }
    }
}

fn holds_any(positions: &[u32], span: Span) -> bool {
    positions.get(positions.partition_point(|at| *at < span.start)).is_some_and(|at| *at < span.end)
}

impl<'a> Evaluator<'a> {
    pub(super) fn run_scripts(&mut self) {
        let environment = self.environment;
        let is_sketch = environment.scripts.iter().any(|it| it.source.as_deref().is_some_and(sketch::is_library));
        if is_sketch {
            self.expect_sketch();
        }
        for script in environment.scripts {
            let is_classic = script.role == Role::Classic;
            match &script.source {
                _ if script.role == Role::Data => {}
                None => self.run_module(environment.file, script.range.clone(), &script.language, script.role),
                Some(address) if is_three(address) || sketch::is_named(address, "p5.sound") => {}
                Some(address) if sketch::is_named(address, "p5") => {
                    self.notice_release(address);
                }
                Some(address) => {
                    let path = self.find(&environment.file.path, &format!("./{address}"));
                    let path = path.or_else(|| self.find(&environment.file.path, address));
                    let Some(file) = path.and_then(|path| self.read_file(&path)) else { continue };
                    // A sketch's helpers and settings lie in scripts of their own.
                    let may_help = is_sketch && file.text.len() < BUNDLE_SIZE;
                    // Of p5.js's add-ons, only a collection of shaders is of use.
                    let is_wanted = match sketch::is_library(address) {
                        true => may_help && ENTRY_POINT.is_match(&file.text),
                        false => !is_classic || may_help || RELEVANT.is_match(&file.text),
                    };
                    if is_wanted {
                        self.run_module(&file, file.range.clone(), &extension(&file.path), script.role);
                    }
                }
            }
        }
    }

    fn run_module(&mut self, file: &Snippet, range: Range<usize>, language: &str, role: Role) {
        let text = &file.text[range.clone()];
        let Some(file_start) = self.out.sources.add(file) else { return };
        let start = file_start + range.start as u32;
        if file_start != 0 && stack::needed_for(text) > self.environment.stack {
            return;
        }
        let Some(parsed) = parse(self.allocator, text, source_type(language)) else { return };
        if let Some(error) = parsed.error {
            let message = format!("the script has a syntax error, so some of it is not read: {}", error.message);
            let place = self.out.sources.place(Span::empty(start + error.at as u32));
            self.out.diagnostics.push(Diagnostic::warning(message).at(place));
        }
        let program = parsed.program;
        let traits = Traits::of(program);
        if traits.is_sketch() {
            self.expect_sketch();
        }
        let is_classic = role == Role::Classic || role == Role::Alone && traits.is_classic();
        let exports = self.object(Kind::Plain, [], Span::empty(start));
        let record = self.object(Kind::Plain, [("exports", exports.into())], Span::empty(start));
        let (frame, module) = (self.frames.len(), self.modules.len());
        self.modules.push(Module {
            program,
            scoping: SemanticBuilder::new().build(program).semantic.into_scoping(),
            start,
            frame,
            is_classic,
            path: file.path.clone(),
            record,
            imports: imports_of(program),
            relevant: RELEVANT.find_iter(text).map(|it| start + it.start() as u32).collect(),
        });
        self.frames.push(Frame::new(None, module, GLOBAL.into(), None));
        self.loaded.insert(file.path.clone(), exports.into());

        // A module runs at the start, whatever first asks for it.
        let outer = (self.frame, self.timing, self.branch.take(), self.trial.take());
        self.frame = frame;
        self.timing = Timing::AtStart;
        self.hoist_variables();
        self.statements(&program.body);
        for statement in &program.body {
            self.export_names(statement);
        }
        (self.frame, self.timing, self.branch, self.trial) = outer;
        self.loaded.insert(file.path.clone(), self.out.heap[record].get("exports"));
    }

    /// A `var` of the top level is `undefined` from the start, for functions that are called before its line.
    fn hoist_variables(&mut self) {
        let module = &self.modules[self.frames[self.frame].module];
        let scoping = &module.scoping;
        let top_level = scoping.iter_bindings_in(scoping.root_scope_id());
        for symbol in top_level.filter(|it| scoping.symbol_flags(*it).is_function_scoped_declaration()) {
            let name = scoping.symbol_name(symbol);
            if !module.is_classic {
                self.frames[self.frame].variables.insert(symbol, Value::Undefined);
            } else if self.out.heap[GLOBAL].property(name).is_none() {
                self.out.heap[GLOBAL].set(name, Value::Undefined, Span::empty(module.start));
            }
        }
    }

    /// CommonJS's `module` or `exports`.
    pub(super) fn common_js(&self, name: &str) -> Value {
        let record = self.module().record;
        if name == "module" { record.into() } else { self.out.heap[record].get(name) }
    }

    fn add_export(&mut self, name: &str, value: Value, span: Span) {
        if let Some(exports) = self.common_js("exports").object() {
            let span = self.span(span);
            self.out.heap[exports].set(name, value, span);
        }
    }

    pub(super) fn export(&mut self, declaration: &'a ModuleDeclaration<'a>) {
        match declaration {
            ModuleDeclaration::ExportDeclaration(it) => self.declaration(&it.declaration),
            ModuleDeclaration::ExportDefaultDeclaration(it) => {
                let value = match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => function
                        .id
                        .as_ref()
                        .and_then(|name| self.declared(name))
                        .unwrap_or_else(|| self.function(function)),
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => self.class(class),
                    other => self.optional(other.as_expression()).into(),
                };
                self.add_export("default", value, it.span);
            }
            _ => {}
        }
    }

    /// Exports variables as the module has left them.
    fn export_names(&mut self, statement: &'a Statement<'a>) {
        let is_entry = self.out.sources.file_at(self.module().start).0 == 0;
        match statement {
            Statement::ExportDeclaration(it) => {
                let names = match &it.declaration {
                    Declaration::VariableDeclaration(it) => {
                        it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).collect()
                    }
                    other => Vec::from_iter(other.id()),
                };
                for name in names {
                    self.add_export(&name.name, self.declared(name).into(), name.span);
                }
            }
            _ if is_entry => {}
            Statement::ExportNamedDeclaration(it) => {
                for specifier in &it.specifiers {
                    if let ModuleExportName::IdentifierReference(local) = &specifier.local {
                        let value = self.read(local);
                        self.add_export(&specifier.exported.name(), value, specifier.span);
                    }
                }
            }
            Statement::ExportFromDeclaration(it) => {
                let module = self.import(&it.source.value, self.span(it.source.span));
                for specifier in &it.specifiers {
                    let value = self.export_of(&module, &specifier.local.name(), self.span(specifier.span));
                    self.add_export(&specifier.exported.name(), value, specifier.span);
                }
            }
            Statement::ExportAllDeclaration(it) => {
                let module = self.import(&it.source.value, self.span(it.source.span));
                match (&it.exported, self.common_js("exports").object()) {
                    (Some(name), _) => self.add_export(&name.name(), module, it.span),
                    (None, Some(exports)) => self.spread(exports, &module),
                    (None, None) => {}
                }
            }
            _ => {}
        }
    }

    /// The value of a variable that no statement has given one.
    pub(super) fn imported(&mut self, symbol: SymbolId) -> Value {
        let Some(import) = self.module().imports.get(&symbol).copied() else { return Value::Unknown };
        let span = self.span(import.source.span);
        let value = match (self.import(&import.source.value, span), import.name) {
            (Value::Unknown, None | Some("default")) => Value::external("", import.local),
            (module, Some(name)) => self.export_of(&module, name, span),
            (module, None) => module,
        };
        self.christen(&value, import.local);
        let frame = self.module().frame;
        self.frames[frame].variables.insert(symbol, value.clone());
        value
    }

    fn export_of(&mut self, module: &Value, name: &str, span: Span) -> Value {
        match module.object().and_then(|id| self.inherited(id, name)) {
            None if name == "default" => module.clone(),
            _ => self.get(module, name, span),
        }
    }

    fn find(&mut self, from: &Path, specifier: &str) -> Option<PathBuf> {
        find_module(specifier, from, self.environment.files, &mut self.out.dependencies)
    }

    fn read_file(&mut self, path: &Path) -> Option<Snippet> {
        let text = self.environment.files.text(path).ok().filter(|_| self.loaded.len() < MOST_FILES)?;
        Some(Snippet::whole(path, text))
    }

    /// The text of a file that the script loads from its server.
    pub(super) fn fetch(&mut self, address: &str) -> Option<Value> {
        let (from, rest) = (self.module().path.clone(), address.strip_prefix('/').unwrap_or(address));
        let path = self.find(&from, &format!("./{rest}")).or_else(|| self.find(&from, &format!("/{rest}")));
        let path = path.or_else(|| self.find(&from, without_site(address)?))?;
        self.text_of(&path)
    }

    pub(super) fn text_of(&mut self, path: &Path) -> Option<Value> {
        let file = self.read_file(path).filter(|_| !self.is_spent() || !self.loaded.contains_key(path))?;
        let start = self.out.sources.add(&file)?;
        self.steps += file.text.len() / 64;
        let text = self.string(Text::verbatim(&file.text, start));
        self.loaded.entry(path.into()).or_insert(text.clone());
        Some(text)
    }

    /// A module's exports. A shader file gives its text, and a picture its path.
    pub(super) fn import(&mut self, specifier: &str, span: Span) -> Value {
        if is_three(specifier) {
            return Value::external("", "THREE");
        }
        if specifier == "@react-three/fiber" {
            self.use_fiber_defaults(span);
        }
        // As in `raw-loader!./a.glsl` and `./a.glsl?raw`.
        let bare = specifier.rsplit('!').next().unwrap_or(specifier);
        let (name, query) = bare.split_once('?').unwrap_or((bare, ""));
        let kind = extension(Path::new(name));
        if ASSETS.contains(&&*kind) || query == "url" {
            return Text::computed(name, span).into();
        }
        let Some(path) = self.find(&self.module().path.clone(), name) else { return Value::Unknown };
        if let Some(exports) = self.loaded.get(&path) {
            return exports.clone();
        }
        let language = extension(&path);
        if query == "raw" || !(EXTENSIONS.contains(&&*language) || language == "json") {
            return self.text_of(&path).into();
        }
        let Some(file) = self.read_file(&path) else { return Value::Unknown };
        if language == "json" {
            let value = serde_json::from_str(&file.text).ok().map(|json| self.json(&json, span));
            self.loaded.insert(path.clone(), value.into());
        } else {
            self.loaded.insert(path.clone(), Value::Unknown);
            self.run_module(&file, file.range.clone(), &language, Role::Module);
        }
        self.loaded[&path].clone()
    }

    /// Evaluates the shaders of the opened file that stand in code that was not followed.
    pub(super) fn find_passed_strings(&mut self) {
        self.timing = Timing::Later;
        self.began = Moment { objects: usize::MAX, frames: usize::MAX };
        for index in 0..self.modules.len() {
            let Module { program, start, frame, .. } = self.modules[index];
            let entry_points = ENTRY_POINT.find_iter(program.source_text).map(|it| it.end() as u32 - 1);
            let passed: Vec<_> = entry_points.filter(|at| !self.out.strings.contains_key(&(start + at))).collect();
            if self.out.sources.file_at(start).0 == 0 && !passed.is_empty() {
                let mut finder = StringFinder { passed, found: Vec::new() };
                finder.visit_program(program);
                self.frame = frame;
                finder.found.into_iter().for_each(|it| drop(self.expression(it)));
            }
        }
    }
}

struct StringFinder<'a> {
    passed: Vec<u32>,
    found: Vec<&'a Expression<'a>>,
}

impl<'a> Visit<'a> for StringFinder<'a> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let is_string = match expression {
            Expression::CallExpression(call) => call.callee_name() == Some("join"),
            other => {
                other.is_string_literal()
                    || matches!(other, Expression::BinaryExpression(_) | Expression::TaggedTemplateExpression(_))
            }
        };
        match holds_any(&self.passed, expression.span()) {
            true if is_string => self.found.push(self.alloc(expression)),
            true => walk::walk_expression(self, expression),
            false => {}
        }
    }
}

fn imports_of<'a>(program: &'a Program<'a>) -> FxHashMap<SymbolId, Import<'a>> {
    let mut imports = FxHashMap::default();
    for statement in &program.body {
        let Statement::ImportDeclaration(declaration) = statement else { continue };
        for specifier in declaration.specifiers.iter().flatten() {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => Some(it.imported.name().as_str()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            let local = specifier.local();
            let import = Import { source: &declaration.source, local: local.name.as_str(), name };
            imports.extend(local.symbol_id.get().map(|symbol| (symbol, import)));
        }
    }
    imports
}
