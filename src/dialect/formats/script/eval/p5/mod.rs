//! p5.js: a sketch's `preload`, `setup` and `draw` are followed, and what they draw with shaders is recorded.

mod choices;
mod colours;
mod controls;
mod drawing;
mod frame;
mod geometry;
mod lettering;
mod lights;
mod lines;
mod maths;
mod motion;
mod outlines;
mod pen;
mod pictures;
pub mod recognition;
mod shaders;
mod shapes;
pub mod signs;
mod trails;
mod vectors;
mod vertices;

use super::calls::Call;
use super::{Chance, Evaluator, GLOBAL, Timing};
use crate::dialect::formats::page;
use crate::dialect::formats::script::formula;
use crate::dialect::formats::script::live::{Live, Source};
use crate::dialect::formats::script::sketch::record::{CANVAS, Layout, Record, Release, Step, Surface, SurfaceKind};
use crate::dialect::formats::script::value::{ObjectId, Value};
use crate::dialect::passes::WHOLE;
use crate::plan::{BufferSize, Filter, Wrap};
use geometry::Geometries;
use glam::{Vec2, vec2};
use oxc_span::Span;
use pen::Pen;
use rustc_hash::FxHashMap;

/// The canvas of a sketch that fills its window, wherever a number is needed.
const WINDOW: Vec2 = vec2(1280.0, 720.0);
const LARGEST_SIDE: f32 = 4096.0;
const MOST_SURFACES: usize = 256;

/// What the evaluator keeps while it follows a sketch.
pub struct State {
    record: Record,
    /// How many of its steps have a paint.
    plain_steps: usize,
    /// One for each surface.
    objects: Vec<ObjectId>,
    pens: Vec<Pen>,
    /// The framebuffers that have begun and not ended.
    begun: Vec<usize>,
    /// The functions that wait for a file, each with what it is given.
    waiting: Vec<(Value, Value)>,
    /// Among the surfaces.
    webcams: Vec<usize>,
    geometries: Geometries,
    /// The page's, by their ids, once one has been asked for.
    inputs: Option<FxHashMap<String, page::Input>>,
    random: fastrand::Rng,
    /// How much of the window's width and height a free canvas takes.
    window_share: [f64; 2],
    in_degrees: bool,
    /// The branches that are being followed of tests whose answers change.
    choices: Vec<choices::Choice>,
    /// How many calls have drawn, or have set a style.
    pen_calls: usize,
    has_run: bool,
    is_past_first_frame: bool,
    /// What has the functions of the sketch that has run.
    holder: Value,
}

/// The name of one of p5.js's constants, such as `WEBGL`. Some may be written as strings.
fn constant(value: &Value) -> String {
    match value.likely() {
        Value::External(external) => external.name.to_string(),
        other => other.string().unwrap_or_default().to_uppercase(),
    }
}

impl State {
    fn surface_of(&self, value: &Value) -> Option<usize> {
        self.objects.iter().position(|it| Some(*it) == value.object())
    }

    fn program_of(&self, value: &Value) -> Option<usize> {
        self.record.programs.iter().position(|it| Some(it.object) == value.object())
    }

    /// How many are in the sketch's unit of angles.
    fn radians(&self) -> f32 {
        if self.in_degrees { 1f32.to_radians() } else { 1.0 }
    }

    fn surface(&mut self, index: usize) -> &mut Surface {
        &mut self.record.layout.surfaces[index]
    }
}

impl Evaluator<'_> {
    /// From here on, p5.js's names have their meanings.
    pub(super) fn expect_sketch(&mut self) {
        if self.p5.is_some() {
            return;
        }
        let layout =
            Layout { surfaces: Vec::new(), is_fixed: false, density: 1.0, wrap: Wrap::Clamp, release: Release::USUAL };
        self.p5 = Some(State {
            record: Record::new(layout, Vec::new()),
            plain_steps: 0,
            objects: Vec::new(),
            pens: Vec::new(),
            begun: Vec::new(),
            waiting: Vec::new(),
            webcams: Vec::new(),
            geometries: Geometries::default(),
            inputs: None,
            random: fastrand::Rng::with_seed(5),
            window_share: [1.0; 2],
            in_degrees: false,
            choices: Vec::new(),
            pen_calls: 0,
            has_run: false,
            is_past_first_frame: false,
            holder: Value::Undefined,
        });
        self.add_surface(SurfaceKind::Canvas, &Value::Undefined, &Value::Undefined, Span::default());
    }

    /// What `new p5(sketch)`, `new p5.Shader()`, `new p5.Geometry()` and `new p5.Vector()` do.
    pub(super) fn p5_instance(&mut self, class: &str, call: &Call) -> Option<Value> {
        self.p5.as_ref()?;
        match class {
            "Vector" => self.vector("Vector3", call),
            "Geometry" => self.new_geometry(call),
            "Shader" if call.arguments.len() == 3 => {
                let code = Call { receiver: Value::Undefined, arguments: call.arguments[1..].into(), span: call.span };
                self.make_shader("createShader", &code)
            }
            "p5" | "P5" => Some(self.start_instance(&call.argument(0), call.span)),
            _ => None,
        }
    }

    pub(super) fn awaits_sketch(&self) -> bool {
        self.p5.as_ref().is_some_and(|state| !state.has_run)
    }

    pub(super) fn start_instance(&mut self, sketch: &Value, span: Span) -> Value {
        let instance = Value::external("", "p5");
        if self.closure_of(sketch).is_some() {
            self.call(sketch, instance.clone(), vec![instance.clone()], span);
            self.run_sketch(&instance);
        }
        instance
    }

    /// `holder` has the sketch's functions. Only the first sketch that has a `setup` is followed.
    pub(super) fn run_sketch(&mut self, holder: &Value) -> Option<()> {
        let setup = self.get(holder, "setup", Span::default());
        self.closure_of(&setup)?;
        let state = self.p5.as_mut().filter(|state| !state.has_run)?;
        state.has_run = true;
        state.holder = holder.clone();
        let outer = (self.timing, self.began, self.branch.take());
        self.timing = Timing::AtStart;
        self.run_phase(holder, "preload");
        let once = self.run_phase(holder, "setup");
        let surfaces = &self.p5.as_ref()?.record.layout.surfaces;
        let painted: Vec<_> = surfaces.iter().map(|it| it.painted).collect();
        self.timing = Timing::EachFrame;
        let styles: Vec<_> = self.p5.as_ref()?.pens.iter().map(|pen| pen.style.clone()).collect();
        let first = self.run_phase(holder, "draw");
        self.p5.as_mut()?.pens.iter_mut().zip(styles).for_each(|(pen, before)| pen.go_on_since(before));
        self.p5.as_mut()?.is_past_first_frame = true;
        let second = self.run_phase(holder, "draw");
        // What is added to after its use is a plain number in the first frame, and follows the clock from the second.
        if let Some((first, second)) = first.as_ref().zip(second.as_ref())
            && self.has_changes(first, second)
        {
            let third = self.run_phase(holder, "draw").unwrap_or_default();
            self.doubt_changes(second, &third, first);
        }
        let strokes = self.in_branch(Span::default(), Chance::WhileHeld, |this| this.run_phase(holder, "mouseDragged"));
        (self.timing, self.began, self.branch) = outer;
        // A sketch may draw in its first frame only, or be too long to follow twice.
        let (first, second) = (first?, second?);
        let has_shader = |steps: &[Step]| steps.iter().any(|step| step.program.is_some() && step.is_sure);
        let frame = if has_shader(&first) && !has_shader(&second) { first.clone() } else { second };
        self.finish_sketch(once?, &painted, &first, frame, strokes?)
    }

    /// Gives what it draws.
    fn run_phase(&mut self, holder: &Value, name: &str) -> Option<Vec<Step>> {
        self.begin();
        let function = self.get(holder, name, Span::default());
        if self.closure_of(&function).is_some() {
            // Wrappers, such as those for React, hand each function the instance.
            self.call(&function, holder.clone(), vec![Value::external("", "p5")], Span::default());
        }
        for (function, loaded) in std::mem::take(&mut self.p5.as_mut()?.waiting) {
            self.call(&function, GLOBAL.into(), vec![loaded], Span::default());
        }
        let state = self.p5.as_mut()?;
        state.pens[CANVAS].style.model = Default::default();
        state.pens[CANVAS].style.lighting.turn_off();
        state.begun.clear();
        state.plain_steps = 0;
        Some(std::mem::take(&mut state.record.steps))
    }

    pub(super) fn p5_function(&mut self, owner: &str, name: &str, call: &Call) -> Option<Value> {
        let state = self.p5.as_ref()?;
        if let Some(program) = state.program_of(&call.receiver) {
            return self.shader_method(program, name, call);
        } else if owner == "Math" {
            return self.p5_maths(name, call, false);
        } else if owner == "Vector" {
            return self.p5_vector_function(name, call);
        } else if let Some(value) = self.picture_method(name, call).or_else(|| self.geometry_method(name, call)) {
            return Some(value);
        } else if let Some(value) = self.control_method(name, call).or_else(|| self.sound_method(name, call)) {
            return Some(value);
        } else if owner == "$fx" && name == "rand" {
            return self.p5_maths("fxrand", call, false);
        } else if name == "btoa" {
            return Some(call.argument(0));
        }
        let state = self.p5.as_ref()?;
        let is_holder = call.receiver.object().is_some_and(|it| it == GLOBAL || Some(it) == state.holder.object());
        let is_sketch = is_holder || owner == "p5" || constant(&call.receiver) == "p5";
        // Whatever loads a shader is the sketch, however it has come here.
        let is_sketch = is_sketch || call.receiver.is_opaque() && name.ends_with("Shader");
        let surface = state.surface_of(&call.receiver).or(is_sketch.then_some(CANVAS))?;
        let in_degrees = state.in_degrees;
        let value = self
            .p5_maths(name, call, in_degrees)
            .or_else(|| self.p5_value(name, call))
            .or_else(|| self.p5_text_function(name, call))
            .or_else(|| self.p5_colour(name, call))
            .or_else(|| self.create_control(name, call))
            .or_else(|| self.make(surface, name, call));
        value.or_else(|| {
            let result = self.p5_drawing(surface, name, call)?;
            self.p5.as_mut()?.pen_calls += 1;
            Some(result)
        })
    }

    /// The functions that load or create something.
    fn make(&mut self, surface: usize, name: &str, call: &Call) -> Option<Value> {
        let (first, second, span) = (call.argument(0), call.argument(1), call.span);
        let made = match name {
            "createCanvas" => self.create_canvas(call)?,
            "resizeCanvas" if surface == CANVAS && self.timing == Timing::AtStart => self.size_canvas(call)?,
            "createGraphics" => {
                let index = self.add_surface(SurfaceKind::Canvas, &first, &second, span)?;
                let state = self.p5.as_mut()?;
                state.pens[index].is_2d = !constant(&call.argument(2)).starts_with("WEBGL");
                state.objects[index].into()
            }
            "createFramebuffer" => self.create_framebuffer(&first, span)?,
            "createCapture" => self.webcam(span)?,
            "createImage" => self.blank_picture([first, second], span)?,
            "get" if matches!(call.arguments.len(), 0 | 4) => self.p5.as_ref()?.objects[surface].into(),
            "loadImage" | "createImg" | "createVideo" => self.load_picture(&first, span)?,
            "loadModel" => self.open_object([("address", first)], span).into(),
            "loadStrings" => self.load_lines(call)?,
            "loadJSON" => {
                let json = serde_json::from_str(self.fetch(call.string(0)?)?.string()?).ok()?;
                self.json(&json, span)
            }
            _ => self.make_shader(name, call)?,
        };
        if let Some(callback) = call.arguments.iter().find(|it| self.closure_of(it).is_some()) {
            self.p5.as_mut()?.waiting.push((callback.clone(), made.clone()));
        }
        Some(made)
    }

    fn create_canvas(&mut self, call: &Call) -> Option<Value> {
        let state = self.p5.as_mut()?;
        state.record.canvas_call.get_or_insert(call.span);
        state.pens[CANVAS].is_2d = !constant(&call.argument(2)).starts_with("WEBGL");
        self.size_canvas(call)
    }

    /// It is free only where its sides do not keep one proportion.
    fn size_canvas(&mut self, call: &Call) -> Option<Value> {
        let (width, height) = (call.argument(0), call.argument(1));
        let size = match (&width, &height) {
            (Value::Live(x), Value::Live(y)) if x.source == y.source => {
                self.at_start(&width).zip(self.at_start(&height))
            }
            _ => width.number().zip(height.number()),
        };
        let size = size.map(|(width, height)| vec2(width as f32, height as f32)).filter(|it| it.is_finite());
        let state = self.p5.as_mut()?;
        state.record.layout.is_fixed = size.is_some();
        for (axis, side) in [width, height].into_iter().enumerate() {
            match side {
                _ if size.is_some() => state.window_share[axis] = 1.0,
                Value::Live(live) if live.source == Source::Size(axis) && live.scale > 0.0 => {
                    state.window_share[axis] *= live.scale * f64::from(state.record.layout.density);
                }
                _ => {}
            }
        }
        state.surface(CANVAS).extent = size.unwrap_or(WINDOW).clamp(Vec2::ONE, Vec2::splat(LARGEST_SIDE));
        Some(state.objects[CANVAS].into())
    }

    fn create_framebuffer(&mut self, options: &Value, span: Span) -> Option<Value> {
        let [width, height, format, filter] = ["width", "height", "format", "textureFiltering"]
            .map(|key| self.out.heap.of(options).map(|it| it.get(key)).unwrap_or_default());
        let index = self.add_surface(SurfaceKind::Framebuffer, &width, &height, span)?;
        let state = self.p5.as_mut()?;
        state.surface(index).bits = match &*constant(&format) {
            "FLOAT" => 32,
            "HALF_FLOAT" => 16,
            _ => 8,
        };
        if constant(&filter) == "NEAREST" {
            state.surface(index).filter = Filter::Nearest;
        }
        let object = state.objects[index];
        self.out.heap[object].set("color", object.into(), span);
        Some(object.into())
    }

    /// A size that is not known is the canvas's.
    fn add_surface(&mut self, kind: SurfaceKind, width: &Value, height: &Value, span: Span) -> Option<usize> {
        let layout = &self.p5.as_ref()?.record.layout;
        let (canvas, density) = (layout.surfaces.first().map_or(WINDOW, |it| it.extent), layout.density);
        let known = self.at_start(width).zip(self.at_start(height)).map(|(x, y)| vec2(x as f32, y as f32));
        let known = known.filter(|it| it.is_finite());
        let extent = known.unwrap_or(canvas).clamp(Vec2::ONE, Vec2::splat(LARGEST_SIDE));
        let follows =
            matches!(width, Value::Live(Live { source: Source::Size(_), .. })) || formula::follows_canvas(width);
        let size = if extent == canvas && (follows || layout.is_fixed || known.is_none()) {
            WHOLE
        } else if follows {
            BufferSize::Scale(extent.x / canvas.x, extent.y / canvas.y)
        } else {
            BufferSize::Pixels((extent.x * density).ceil() as u32, (extent.y * density).ceil() as u32)
        };
        let object = match known {
            Some(_) => self.open_object([("width", width.clone()), ("height", height.clone())], span),
            None => self.open_object([], span),
        };
        let state = self.p5.as_mut().filter(|it| it.objects.len() < MOST_SURFACES)?;
        let surface = Surface {
            kind,
            name: String::new(),
            size,
            extent,
            bits: 8,
            filter: Filter::Linear,
            painted: None,
            has_trails: false,
        };
        state.record.layout.surfaces.push(surface);
        state.objects.push(object);
        state.pens.push(Pen::default());
        Some(state.objects.len() - 1)
    }
}
