//! Works out what a C# script hands to its materials, and what it blits, by following it through some frames.
//!
//! Only numbers, strings, lists, materials and render textures have values. All else is unknown, and so is whatever is
//! made of it. A statement that cannot be followed is passed over. Nothing here reaches outside the script's own text.

mod engine;
mod expressions;
mod graphics;
mod outline;
mod recording;
mod statements;
mod value;
mod words;

pub use recording::{Asset, Blit, DESTINATION, Frame, MAIN_TEXTURE, Recording, SOURCE, Settings, TextureValue};

use outline::{Member, Outline};
use recording::FRAME_SECONDS;
use rustc_hash::{FxHashMap, FxHashSet};
use statements::Flow;
use value::Value;

/// Of calls, blocks and brackets within each other.
const MOST_DEPTH: u8 = 48;
/// Of operands and statements, over all frames.
const MOST_STEPS: usize = 400_000;
/// They last 4π seconds, after which `Sin(Time.time)` starts again with no jump.
const MOST_FRAMES: usize = 257;

const AT_START: [&str; 4] = ["Awake", "OnValidate", "OnEnable", "Start"];
/// The last is the Post Processing package's.
const EACH_FRAME: [&str; 8] = [
    "FixedUpdate",
    "Update",
    "LateUpdate",
    "OnPreCull",
    "OnWillRenderObject",
    "OnPreRender",
    "OnRenderImage",
    "Render",
];

/// What the inspector has set one of a component's fields to.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Numbers(Vec<f64>),
    Guid(String),
    Empty,
    /// Classes within the script have fields of this name, with different values.
    Ambiguous,
}

pub type Fields = FxHashMap<String, Field>;

/// `code` is a script, followed by those of its base classes.
pub fn record(code: &str, fields: &Fields) -> Recording {
    let outline = Outline::of(code);
    let mut machine = Machine::new(&outline, fields);
    AT_START.iter().for_each(|name| _ = machine.call_own(name, Vec::new()));
    // A command buffer that is filled once is run in each frame.
    let standing = machine.frame.blits.iter().any(|blit| blit.target == DESTINATION);
    let standing = if standing { machine.frame.blits.clone() } else { Vec::new() };
    let mut frames: Vec<Frame> = Vec::new();
    while frames.len() < MOST_FRAMES {
        machine.time = frames.len() as f64 * FRAME_SECONDS;
        machine.frame.blits.clone_from(&standing);
        machine.steps += standing.iter().map(|blit| blit.settings.weight()).sum::<usize>();
        for name in EACH_FRAME {
            machine.call_own(name, vec![Value::Target(SOURCE), Value::Target(DESTINATION)]);
        }
        let is_still = !machine.may_vary && matches!(&frames[..], [_, second] if *second == machine.frame);
        if is_still || (machine.steps > MOST_STEPS && !frames.is_empty()) {
            break;
        }
        machine.frame.is_incomplete |= machine.steps > MOST_STEPS;
        machine.steps += machine.frame.weight();
        frames.push(machine.frame.clone());
    }
    if frames.iter().skip(2).all(|frame| *frame == frames[1]) {
        frames.truncate(2);
    }
    Recording { on_request: machine.call_the_rest(), frames }
}

/// The state of a script that is being followed.
struct Machine<'a> {
    outline: &'a Outline<'a>,
    fields: &'a Fields,
    /// The next word.
    at: usize,
    depth: u8,
    steps: usize,
    /// Within the side of `?:`, `&&` or `||` that is not taken, where nothing has an effect.
    is_skipping: bool,
    /// The fields that have been read or written.
    members: FxHashMap<&'a str, Value<'a>>,
    /// Of the method that is running, the innermost last.
    locals: Vec<(&'a str, Value<'a>)>,
    lists: Vec<Vec<Value<'a>>>,
    /// The methods that have run, by where their bodies start.
    called: FxHashSet<usize>,
    /// A command buffer's render textures.
    named_targets: FxHashMap<String, usize>,
    released_targets: Vec<usize>,
    random: u32,
    time: f64,
    /// It has read the clock or a random number, so two frames that are alike say nothing of the rest.
    may_vary: bool,
    frame: Frame,
}

impl<'a> Machine<'a> {
    fn new(outline: &'a Outline<'a>, fields: &'a Fields) -> Self {
        Self {
            outline,
            fields,
            at: 0,
            depth: 0,
            steps: 0,
            is_skipping: false,
            members: FxHashMap::default(),
            locals: Vec::new(),
            lists: Vec::new(),
            called: FxHashSet::default(),
            named_targets: FxHashMap::default(),
            released_targets: Vec::new(),
            random: 1,
            time: 0.0,
            may_vary: false,
            frame: Frame::new(),
        }
    }

    /// Empty at the end.
    fn peek(&self, ahead: usize) -> &'a str {
        self.outline.word(self.at + ahead)
    }

    fn word(&mut self) -> &'a str {
        self.at += 1;
        self.outline.word(self.at - 1)
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found = self.peek(0) == wanted;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, wanted: &str) -> Option<()> {
        self.eat(wanted).then_some(())
    }

    /// Every recursion goes through here.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.steps += 1;
        if self.depth >= MOST_DEPTH || self.steps > MOST_STEPS {
            return None;
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Runs a method's body or an initialiser, and comes back.
    fn run(&mut self, start: usize, locals: Vec<(&'a str, Value<'a>)>, is_block: bool) -> Value<'a> {
        let resume = (std::mem::replace(&mut self.at, start), std::mem::replace(&mut self.locals, locals));
        let was_skipping = std::mem::take(&mut self.is_skipping);
        let value = if !is_block {
            self.expression()
        } else if let Flow::Return(value) = self.statement() {
            Some(value)
        } else {
            None
        };
        (self.at, self.locals) = resume;
        self.is_skipping = was_skipping;
        value.unwrap_or(Value::UNKNOWN)
    }

    /// `None` if the script has no such method.
    fn call_own(&mut self, name: &str, arguments: Vec<Value<'a>>) -> Option<Value<'a>> {
        let overloads = self.outline.methods.get(name)?;
        let method = overloads.iter().find(|it| it.parameters.len() == arguments.len()).unwrap_or(&overloads[0]);
        Some(self.invoke(method, arguments))
    }

    fn invoke(&mut self, method: &outline::Method<'a>, arguments: Vec<Value<'a>>) -> Value<'a> {
        self.called.insert(method.body);
        self.steps += method.parameters.len();
        let (mut arguments, mut locals) = (arguments.into_iter(), Vec::new());
        for parameter in &method.parameters {
            let default = || parameter.default.map(|start| self.run(start, Vec::new(), false));
            let value = arguments.next().or_else(default).unwrap_or(Value::UNKNOWN);
            locals.push((parameter.name, value.converted(parameter.ty)));
        }
        self.run(method.body, locals, self.outline.word(method.body) == "{").converted(method.ty)
    }

    /// A field or a property. `None` if the script has none of this name.
    fn member(&mut self, name: &'a str) -> Option<Value<'a>> {
        if let Some(value) = self.members.get(name) {
            return Some(value.clone());
        }
        let (ty, initialiser, is_serialised) = match *self.outline.members.get(name)? {
            Member::Property { ty, getter, .. } => {
                return Some(self.run(getter, Vec::new(), self.outline.word(getter) == "{").converted(ty));
            }
            Member::Field { ty, initialiser, is_serialised } => (ty, initialiser, is_serialised),
        };
        // An initialiser may name its own field.
        self.members.insert(name, Value::UNKNOWN);
        let saved = self.fields.get(name).filter(|_| is_serialised);
        let value = match (ty, saved, initialiser) {
            // The fields of a class of settings are among the script's own.
            _ if self.outline.classes.contains(ty) => Value::This,
            (_, Some(Field::Numbers(numbers)), _) => Value::floats(numbers),
            ("Material", Some(Field::Guid(guid)), _) => self.new_material(Asset::Guid(guid.clone())),
            (_, Some(Field::Guid(guid)), _) => Value::Asset(Asset::Guid(guid.clone())),
            (_, Some(Field::Empty), _) => Value::Null,
            (_, Some(Field::Ambiguous), _) => Value::UNKNOWN,
            ("Material", ..) if is_serialised => self.new_material(Asset::Unknown),
            ("Shader", ..) if is_serialised => Value::Asset(Asset::Unknown),
            (_, _, Some(start)) => self.run(start, Vec::new(), false),
            // It is meant to be set in the inspector.
            _ if is_serialised && let Some(middle) = self.outline.middles.get(name) => Value::floats(&[*middle]),
            _ => self.default_of(ty, is_serialised),
        };
        let value = value.converted(ty);
        self.members.insert(name, value.clone());
        Some(value)
    }

    fn default_of(&self, ty: &str, is_serialised: bool) -> Value<'a> {
        match ty {
            "int" | "uint" | "bool" | "float" | "double" => Value::whole(0.0),
            "Vector2" | "Vector3" | "Vector4" | "Color" => Value::floats(&[0.0; 4]),
            _ if self.outline.enums.contains_key(ty) => Value::whole(0.0),
            "Material" | "RenderTexture" | "CommandBuffer" | "Shader" if !is_serialised => Value::Null,
            _ => Value::UNKNOWN,
        }
    }

    /// What the methods that only other scripts call would set.
    fn call_the_rest(&mut self) -> Settings {
        let is_for_scripts = |name: &str| !name.starts_with("On");
        let named = self.outline.methods.iter().filter(|(name, _)| is_for_scripts(name));
        let mut rest: Vec<_> = named.flat_map(|(_, all)| all).filter(|it| !self.called.contains(&it.body)).collect();
        rest.sort_by_key(|method| method.body);
        self.steps = MOST_STEPS - MOST_STEPS / 20;
        for method in rest {
            self.invoke(method, Vec::new());
        }
        self.frame.materials.iter().fold(self.frame.globals.clone(), |all, material| all.with(&material.settings))
    }
}

#[cfg(test)]
mod tests;
