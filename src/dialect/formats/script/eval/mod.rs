//! Works out what a script's values must be, without running any of it for real.
//!
//! Statements are followed in order, through calls and short loops, with a value for each variable and a heap of
//! objects. What comes from outside the project is unknown, but for the parts of the browser, three.js, React and p5.js that
//! are modelled here. Where a condition is unknown, both branches are followed, and what they change becomes a guess.
//! Then come the callbacks that the script has registered, and last the functions that nothing has called.
//!
//! The work is bounded: past its budget, no call is entered and no loop is repeated.

mod arrays;
mod assignment;
mod browser;
mod calls;
mod expression;
mod members;
mod modules;
mod operators;
mod p5;
mod react;
mod recurrence;
mod standard;
mod statement;
mod strings;
mod three;
mod vectors;

pub use vectors::component_names;

use super::live::{FRAME_RATE, Live, Source};
use super::value::{Doubt, External, Heap, Kind, Object, ObjectId, Value};
use super::{ENTRY_POINT, Script};
use crate::dialect::formats::text::{SourceMap, Text};
use crate::source::{Diagnostic, Files};
use crate::syntax::Snippet;
use assignment::Reset;
use calls::Closure;
use modules::Module;
use oxc_allocator::Allocator;
use oxc_ast::ast::{BindingIdentifier, Expression, IdentifierReference};
use oxc_span::Span;
use oxc_syntax::symbol::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

/// How many expressions may be evaluated in all, in one outermost call, and in one loop.
const TOTAL_STEPS: usize = 400_000;
const CALL_STEPS: usize = 100_000;
const LOOP_STEPS: usize = 20_000;
/// How deep expressions, statements and calls may nest, together.
const DEPTH_LIMIT: usize = 1000;
/// How many bytes may be copied into strings, in all.
pub const GROWTH_LIMIT: usize = 16 << 20;

/// `window`.
const GLOBAL: ObjectId = ObjectId(0);
/// What the script sets on its renderer and its scene, whichever objects those are.
pub const RENDERER: ObjectId = ObjectId(1);

/// The variables of a module, or of one call.
struct Frame {
    variables: FxHashMap<SymbolId, Value>,
    parent: Option<usize>,
    module: usize,
    this: Value,
    /// The class whose constructor or method this is, among the closures.
    class: Option<usize>,
    /// A `return` was passed that may have been taken.
    may_have_returned: Option<Span>,
    /// What the first of those gave that is taken if each guess is right.
    likely_result: Option<Value>,
}

impl Frame {
    fn new(parent: Option<usize>, module: usize, this: Value, class: Option<usize>) -> Self {
        let variables = FxHashMap::default();
        Self { variables, parent, module, this, class, may_have_returned: None, likely_result: None }
    }
}

/// How many objects and frames there were at some moment. Those are older than it.
#[derive(Clone, Copy)]
struct Moment {
    objects: usize,
    frames: usize,
}

/// What holds a value that is being changed.
#[derive(Clone, Copy)]
enum Holder {
    Object(ObjectId),
    Frame(usize),
}

impl Moment {
    fn is_after(self, holder: Holder) -> bool {
        match holder {
            Holder::Object(id) => id.0 < self.objects,
            Holder::Frame(index) => index < self.frames,
        }
    }
}

#[derive(Clone, Copy)]
struct Branch {
    began: Moment,
    condition: Span,
    chance: Chance,
}

impl Branch {
    fn is_likely(self) -> bool {
        self.chance == Chance::Likely
    }
}

/// What is known of whether a branch is taken.
#[derive(Clone, Copy, PartialEq)]
enum Chance {
    /// The condition's guessed value leads here, so what it assigns is the better guess.
    Likely,
    Unknown,
    /// It is not taken until an event or a caller changes something.
    Unlikely,
    /// It is taken while the button is held.
    WhileHeld,
}

impl Chance {
    /// Of the branch that is taken where a condition with this value is `wanted`.
    fn of(value: &Value, wanted: bool) -> Self {
        match (value.likely().truth(), value) {
            (Some(truth), _) if truth == wanted => Self::Likely,
            (Some(_), Value::Guess(guess)) if guess.doubt == Doubt::MayChange => Self::Unlikely,
            _ => Self::Unknown,
        }
    }

    /// The same, unless the branch is for when this condition holds, and that is a test of the button.
    fn unless_held(self, condition: &Expression) -> Self {
        if self != Self::Likely && p5::signs::tests_button(condition) { Self::WhileHeld } else { self }
    }
}

/// When the code that is being followed runs.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    AtStart,
    /// At a click, a key or some other moment.
    AtEvent,
    /// Whenever something elsewhere calls it, which may be in each frame.
    Later,
    EachFrame,
}

/// What is held after an assignment that may not have happened: the old value or the new, perhaps in doubt.
enum Merged {
    Old(Value),
    New(Value),
}

impl Merged {
    fn value(self) -> Value {
        let (Self::Old(value) | Self::New(value)) = self;
        value
    }
}

struct Callback {
    function: Value,
    arguments: Vec<Value>,
    timing: Timing,
}

/// A string that holds an entry point.
pub struct ShaderString {
    pub text: Rc<Text>,
    pub name: SmolStr,
}

/// What a script has made.
#[derive(Default)]
pub struct Outcome {
    pub heap: Heap,
    pub sources: SourceMap,
    /// By the position of the entry point. Of the strings that share one, the last is the whole shader.
    pub strings: BTreeMap<u32, ShaderString>,
    /// What it has assigned to members of libraries, such as `THREE.ShaderChunk.mine`.
    pub patches: FxHashMap<External, Value>,
    /// What it assigns to `.uniforms.NAME.value` of objects that are not known.
    pub stray_updates: FxHashMap<SmolStr, Value>,
    /// Objects that only served to make a material.
    pub spent: FxHashSet<ObjectId>,
    /// The functions that other code has called, by their positions.
    pub called: FxHashSet<u32>,
    /// The literals that counters start from. They steer the script, so no slider may change them.
    pub counters: FxHashSet<Span>,
    /// What it draws, if it is a p5.js sketch.
    pub sketch: Option<super::sketch::record::Record>,
    pub grown: usize,
    pub dependencies: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Environment<'a> {
    pub files: &'a dyn Files,
    pub file: &'a Snippet,
    pub scripts: &'a [Script],
    /// The release of three.js.
    pub revision: u32,
    /// The most stack that one script's parse may need.
    pub stack: usize,
}

struct Evaluator<'a> {
    allocator: &'a Allocator,
    environment: &'a Environment<'a>,
    out: Outcome,
    modules: Vec<Module<'a>>,
    /// The exports of each file that has been asked for.
    loaded: FxHashMap<PathBuf, Value>,
    frames: Vec<Frame>,
    frame: usize,
    closures: Vec<Closure<'a>>,
    callbacks: VecDeque<Callback>,
    /// The positions of the functions that have been queued, each with whether that was for every frame.
    queued: FxHashSet<(u32, bool)>,
    /// The positions of those that have been entered.
    entered: FxHashSet<u32>,
    /// The classes that JSX knows by a tag.
    tags: FxHashMap<SmolStr, Value>,
    /// The entry point of each string in `out.strings`, by its address.
    entry_points: FxHashMap<*const Text, u32>,
    /// Once a script has shown itself to be a sketch.
    p5: Option<p5::State>,
    timing: Timing,
    /// When the current callback began.
    began: Moment,
    /// How often it runs in a second, if it repeats.
    frequency: f64,
    reset: Reset,
    /// The functions that listen for events, and those that timers repeat so often in a second, by their positions.
    listeners: FxHashSet<u32>,
    timers: FxHashMap<u32, f64>,
    /// The innermost branch of an unknown condition.
    branch: Option<Branch>,
    /// Both branches of an `if` are followed even where its condition is known.
    tries_every_branch: bool,
    /// The function that is being tried with no caller.
    trial: Option<u32>,
    steps: usize,
    /// The step after which no call is entered.
    deadline: usize,
    depth: usize,
    calls: usize,
}

pub fn evaluate(environment: &Environment) -> Outcome {
    let allocator = Allocator::default();
    let open = Object::new(Kind::Plain, Span::default());
    let mut out = Outcome { sources: SourceMap::of(environment.file), ..Outcome::default() };
    out.heap.0 = vec![open.clone(), open];
    out.heap[GLOBAL].open = true;
    let mut evaluator = Evaluator {
        allocator: &allocator,
        environment,
        out,
        modules: Vec::new(),
        loaded: FxHashMap::default(),
        frames: Vec::new(),
        frame: 0,
        closures: Vec::new(),
        callbacks: VecDeque::new(),
        queued: FxHashSet::default(),
        entered: FxHashSet::default(),
        tags: FxHashMap::default(),
        entry_points: FxHashMap::default(),
        p5: None,
        timing: Timing::AtStart,
        began: Moment { objects: 0, frames: 0 },
        frequency: FRAME_RATE,
        reset: Reset::default(),
        listeners: FxHashSet::default(),
        timers: FxHashMap::default(),
        branch: None,
        tries_every_branch: false,
        trial: None,
        steps: 0,
        deadline: TOTAL_STEPS,
        depth: 0,
        calls: 0,
    };
    evaluator.run_scripts();
    if evaluator.p5.is_some() {
        evaluator.run_sketch(&GLOBAL.into());
    }
    evaluator.run_the_rest();
    evaluator.close_sketch();
    evaluator.find_passed_strings();
    evaluator.out
}

/// Where a string spells its entry point.
pub fn entry_point(text: &Text) -> Option<u32> {
    text.position(ENTRY_POINT.find(&text.text)?.end() - 1)
}

impl<'a> Evaluator<'a> {
    fn module(&self) -> &Module<'a> {
        &self.modules[self.frames[self.frame].module]
    }

    /// A span of the current script, among all sources.
    fn span(&self, span: Span) -> Span {
        let start = self.module().start;
        Span::new(start + span.start, start + span.end)
    }

    fn now(&self) -> Moment {
        Moment { objects: self.out.heap.0.len(), frames: self.frames.len() }
    }

    /// Starts to follow a callback.
    fn begin(&mut self) {
        self.began = self.now();
        self.frequency = FRAME_RATE;
        self.reset.truncate(0);
    }

    fn is_spent(&self) -> bool {
        self.steps > self.deadline
    }

    fn allocate(&mut self, mut object: Object) -> ObjectId {
        self.steps += 1 + object.size();
        object.trial = self.trial;
        self.out.heap.0.push(object);
        ObjectId(self.out.heap.0.len() - 1)
    }

    fn object<const N: usize>(&mut self, kind: Kind, properties: [(&str, Value); N], span: Span) -> ObjectId {
        let mut object = Object::new(kind, span);
        for (name, value) in properties {
            object.set(name, value, span);
        }
        self.allocate(object)
    }

    /// An object of a library's, of which only these properties are known.
    fn open_object<const N: usize>(&mut self, properties: [(&str, Value); N], span: Span) -> ObjectId {
        let id = self.object(Kind::Plain, properties, span);
        self.out.heap[id].open = true;
        id
    }

    fn array(&mut self, elements: Vec<Value>, span: Span) -> Value {
        let mut array = Object::new(Kind::Array, span);
        array.elements = elements;
        self.allocate(array).into()
    }

    /// Makes a string, and notes it if it is a shader.
    fn string(&mut self, text: impl Into<Rc<Text>>) -> Value {
        let text: Rc<Text> = text.into();
        if let Some(position) = entry_point(&text) {
            let old = self.out.strings.get(&position);
            // A finished shader may go on into an error message.
            let is_spoilt =
                old.is_some_and(|old| !old.name.is_empty() && old.text.unknown.is_none() && text.unknown.is_some());
            if !is_spoilt {
                let name = old.map(|old| old.name.clone()).unwrap_or_default();
                self.entry_points.insert(Rc::as_ptr(&text), position);
                self.out.strings.insert(position, ShaderString { text: text.clone(), name });
            }
        }
        Value::Text(text)
    }

    /// Gives an object or a shader the name of the first thing that holds it.
    fn christen(&mut self, value: &Value, name: &str) {
        let unnamed = match value {
            Value::Object(id) => Some(&mut self.out.heap[*id].name),
            Value::Text(text) => {
                let string = self.entry_points.get(&Rc::as_ptr(text)).and_then(|at| self.out.strings.get_mut(at));
                string.filter(|it| Rc::ptr_eq(&it.text, text)).map(|it| &mut it.name)
            }
            _ => None,
        };
        if let Some(unnamed) = unnamed.filter(|it| it.is_empty()) {
            *unnamed = name.into();
        }
    }

    /// Whether the code that is being followed runs, if each guess is right.
    fn is_sure(&self) -> bool {
        self.branch.is_none_or(Branch::is_likely)
    }

    /// Follows code that runs only if an unknown condition holds.
    fn perhaps<T>(&mut self, condition: Span, follow: impl FnOnce(&mut Self) -> T) -> T {
        self.in_branch(condition, Chance::Unknown, follow)
    }

    fn in_branch<T>(&mut self, condition: Span, chance: Chance, follow: impl FnOnce(&mut Self) -> T) -> T {
        let chance = match self.branch.map(|outer| outer.chance) {
            Some(outer) if chance == Chance::Likely || outer == Chance::Unlikely => outer,
            _ => chance,
        };
        let inner = Branch { began: self.now(), condition, chance };
        let outer = self.branch.replace(inner);
        let result = follow(self);
        self.branch = outer;
        result
    }

    /// What a variable or a property holds after an assignment that may not have happened by the first frame.
    fn merge(&self, holder: Holder, old: Value, new: Value, span: Span) -> Merged {
        use Merged::{New, Old};
        let is_later = self.timing != Timing::AtStart && self.began.is_after(holder);
        let condition = self.branch.filter(|it| it.began.is_after(holder)).map(|it| it.condition);
        let is_likely = self.branch.is_some_and(Branch::is_likely);
        let is_variable = matches!(holder, Holder::Frame(_));
        let fills_in = old.is_nullish() && (new.object().is_some() || (is_variable && condition.is_none()));
        let is_same = old.spelled().is_some_and(|it| Some(it) == new.spelled()) && !matches!(new, Value::Guess(_));
        // What a sketch adds up while a key is held does not follow the clock.
        let is_at_rest = self.p5.is_some() && is_later && condition.is_some() && !is_likely && old.number().is_some();
        // A sketch's window has one size, so what only another window would give it never comes.
        let is_passed_by = condition.is_some() && self.branch.is_some_and(|it| it.chance == Chance::Unlikely);
        if self.p5.is_some() && is_passed_by && matches!(new, Value::Live(Live { source: Source::Size(_), .. })) {
            return Old(old);
        }
        if (!is_later && condition.is_none()) || fills_in || (matches!(new, Value::Live(_)) && !is_at_rest) {
            return New(new);
        }
        match condition {
            _ if is_same => Old(old),
            // A flag that nothing has certainly set is most likely off.
            Some(condition) if !is_later && !is_likely && old.is_nullish() && matches!(new, Value::Bool(_)) => {
                Old(Value::Bool(false).doubted(Doubt::Depends, condition))
            }
            Some(condition) if !is_later && (old.is_nullish() || is_likely) => {
                New(new.doubted(Doubt::Depends, condition))
            }
            Some(condition) if !is_later => Old(old.doubted(Doubt::Depends, condition)),
            None if self.timing == Timing::EachFrame && self.is_known(&new) => New(new),
            Some(_) if self.timing == Timing::EachFrame && self.p5.is_some() && is_likely && self.is_known(&new) => {
                New(new)
            }
            None if self.timing == Timing::EachFrame => Old(old.doubted(Doubt::Changes, span)),
            _ => Old(old.doubted(Doubt::MayChange, span)),
        }
    }

    fn is_known(&self, value: &Value) -> bool {
        let is_vector = matches!(self.out.heap.kind(value), Some(Kind::Vector(_) | Kind::Colour));
        let parts = self.out.heap.of(value).filter(|_| is_vector).map(Object::entries).unwrap_or_default();
        !value.is_opaque()
            && parts.iter().all(|(_, part)| matches!(part.value, Value::Live(_)) || !part.value.is_opaque())
    }

    /// `None` for a global: a name that nothing declares, or one at the top of a page's classic script.
    fn local(&self, symbol: Option<SymbolId>) -> Option<SymbolId> {
        let module = self.module();
        symbol.filter(|it| !module.is_classic || module.scoping.symbol_scope_id(*it) != module.scoping.root_scope_id())
    }

    fn symbol_of(&self, reference: &IdentifierReference) -> Option<SymbolId> {
        self.local(self.module().scoping.get_reference(reference.reference_id.get()?).symbol_id())
    }

    fn frame_of(&self, symbol: SymbolId) -> Option<usize> {
        let mut frames = std::iter::successors(Some(self.frame), |frame| self.frames[*frame].parent);
        frames.find(|frame| self.frames[*frame].variables.contains_key(&symbol))
    }

    fn read(&mut self, reference: &IdentifierReference) -> Value {
        let Some(symbol) = self.symbol_of(reference) else {
            return self.global(&reference.name, self.span(reference.span));
        };
        match self.frame_of(symbol) {
            Some(frame) => self.frames[frame].variables[&symbol].clone(),
            None => self.imported(symbol),
        }
    }

    fn write(&mut self, reference: &IdentifierReference, value: Value, span: Span) {
        self.christen(&value, &reference.name);
        let Some(symbol) = self.symbol_of(reference) else {
            return self.set(&GLOBAL.into(), &reference.name, value, span);
        };
        // A `var` may be given a value before its declaration is reached.
        let frame = self.frame_of(symbol).unwrap_or(self.module().frame);
        let old = self.frames[frame].variables.get(&symbol).cloned().unwrap_or_default();
        let merged = self.merge(Holder::Frame(frame), old, value, span);
        self.frames[frame].variables.insert(symbol, merged.value());
    }

    fn declare(&mut self, binding: &BindingIdentifier, value: Value) {
        self.christen(&value, &binding.name);
        match self.local(binding.symbol_id.get()) {
            Some(symbol) => drop(self.frames[self.frame].variables.insert(symbol, value)),
            None => {
                let span = self.span(binding.span);
                self.out.heap[GLOBAL].set(&binding.name, value, span);
            }
        }
    }

    /// What a declaration's variable holds now, if it has been given anything.
    fn declared(&self, binding: &BindingIdentifier) -> Option<Value> {
        match self.local(binding.symbol_id.get()) {
            Some(symbol) => self.frames[self.frame].variables.get(&symbol).cloned(),
            None => self.out.heap[GLOBAL].property(&binding.name).map(|it| it.value.clone()),
        }
    }
}
