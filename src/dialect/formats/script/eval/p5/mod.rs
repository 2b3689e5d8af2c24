//! p5.js: a sketch's `preload`, `setup` and `draw` are followed, and what they draw with shaders is recorded.

mod drawing;
mod maths;

use super::calls::Call;
use super::{Evaluator, GLOBAL, Timing};
use crate::dialect::formats::script::live::{Live, Source};
use crate::dialect::formats::script::sketch::record::{CANVAS, Layout, Program, Record, Step, Surface, SurfaceKind};
use crate::dialect::formats::script::value::{Kind, ObjectId, Value};
use crate::dialect::passes::WHOLE;
use crate::plan::{BufferSize, Filter, Wrap};
use crate::source::Diagnostic;
use drawing::Pen;
use glam::{Vec2, vec2};
use oxc_span::Span;

/// The canvas of a sketch that fills its window, wherever a number is needed.
const WINDOW: Vec2 = vec2(1280.0, 720.0);
const LARGEST_SIDE: f32 = 4096.0;
const MOST_SURFACES: usize = 256;

/// What the evaluator keeps while it follows a sketch.
pub struct State {
    record: Record,
    /// One for each surface.
    objects: Vec<ObjectId>,
    pens: Vec<Pen>,
    /// The framebuffers that have begun and not ended.
    begun: Vec<usize>,
    /// The functions that wait for a file, each with what it is given.
    waiting: Vec<(Value, Value)>,
    random: fastrand::Rng,
    in_degrees: bool,
    has_run: bool,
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

    fn surface(&mut self, index: usize) -> &mut Surface {
        &mut self.record.layout.surfaces[index]
    }
}

impl Evaluator<'_> {
    /// From here on, p5.js's names have their meanings, if this script is a sketch.
    pub(super) fn notice_sketch(&mut self, script: &str) {
        if self.p5.is_some() || !script.contains("createCanvas") || !script.contains("setup") {
            return;
        }
        let layout = Layout { surfaces: Vec::new(), is_fixed: false, density: 1.0, wrap: Wrap::Clamp };
        let record =
            Record { layout, programs: Vec::new(), steps: Vec::new(), spares: Vec::new(), sliders: Vec::new() };
        self.p5 = Some(State {
            record,
            objects: Vec::new(),
            pens: Vec::new(),
            begun: Vec::new(),
            waiting: Vec::new(),
            random: fastrand::Rng::with_seed(5),
            in_degrees: false,
            has_run: false,
        });
        self.add_surface(SurfaceKind::Canvas, &Value::Undefined, &Value::Undefined, Span::default());
    }

    /// What `new p5(sketch)` does.
    pub(super) fn p5_instance(&mut self, class: &str, call: &Call) -> Option<Value> {
        self.p5.as_ref().filter(|_| class.eq_ignore_ascii_case("p5"))?;
        let instance = Value::external("", "p5");
        if self.closure_of(&call.argument(0)).is_some() {
            self.call(&call.argument(0), instance.clone(), vec![instance.clone()], call.span);
            self.run_sketch(&instance);
        }
        Some(instance)
    }

    /// `holder` has the sketch's functions. Only the first sketch that has a `setup` is followed.
    pub(super) fn run_sketch(&mut self, holder: &Value) -> Option<()> {
        let setup = self.get(holder, "setup", Span::default());
        self.closure_of(&setup)?;
        self.p5.as_mut().filter(|state| !state.has_run)?.has_run = true;
        let outer = (self.timing, self.began, self.branch.take());
        self.timing = Timing::AtStart;
        self.run_phase(holder, "preload");
        let once = self.run_phase(holder, "setup");
        self.timing = Timing::EachFrame;
        let first = self.run_phase(holder, "draw");
        let second = self.run_phase(holder, "draw");
        (self.timing, self.began, self.branch) = outer;
        self.finish_sketch(once?, &first?, second?)
    }

    /// Gives what it draws.
    fn run_phase(&mut self, holder: &Value, name: &str) -> Option<Vec<Step>> {
        self.began = self.now();
        let function = self.get(holder, name, Span::default());
        if self.closure_of(&function).is_some() {
            self.call(&function, holder.clone(), Vec::new(), Span::default());
        }
        for (function, loaded) in std::mem::take(&mut self.p5.as_mut()?.waiting) {
            self.call(&function, GLOBAL.into(), vec![loaded], Span::default());
        }
        let state = self.p5.as_mut()?;
        state.pens.iter_mut().for_each(Pen::end_frame);
        state.begun.clear();
        Some(std::mem::take(&mut state.record.steps))
    }

    fn finish_sketch(&mut self, mut steps: Vec<Step>, first: &[Step], mut frame: Vec<Step>) -> Option<()> {
        let state = self.p5.as_mut()?;
        // Surfaces that take turns from frame to frame are one buffer, which reads its own last frame.
        let pairs = first.iter().zip(&frame).filter(|(a, b)| a.program == b.program && a.target != CANVAS);
        let turns: Vec<_> = pairs.map(|(a, b)| (a.target, b.target)).filter(|(_, b)| *b != CANVAS).collect();
        let is_drawn = |surface: usize| turns.iter().any(|(_, target)| *target == surface);
        let stand_for = |surface: usize| turns.iter().find(|(a, _)| *a == surface && !is_drawn(surface)).map(|it| it.1);
        for (_, source) in frame.iter_mut().flat_map(|step| &mut step.reads) {
            *source = stand_for(*source).unwrap_or(*source);
        }
        steps.retain(|once| frame.iter().all(|step| step.target != once.target) && stand_for(once.target).is_none());
        steps.append(&mut frame);
        let sure: Vec<_> = steps.iter().filter(|step| step.is_sure).map(|step| step.target).collect();
        steps.retain(|step| step.is_sure || !sure.contains(&step.target));

        let unused = (0..state.record.programs.len()).filter(|at| steps.iter().all(|step| step.program != Some(*at)));
        let unused: Vec<_> = unused.collect();
        let model = steps.iter().find(|step| step.program.is_some()).map(|step| step.uniforms);
        let spares: Vec<_> = unused.into_iter().filter_map(|program| self.spare(program, model)).collect();

        let state = self.p5.as_mut()?;
        let mut layout = state.record.layout.clone();
        for (surface, object) in layout.surfaces.iter_mut().zip(&state.objects) {
            let name = &self.out.heap[*object].name;
            surface.name = if name.is_empty() { "canvas".into() } else { name.to_string() };
        }
        // One that nothing is seen to draw on gets its note where it is made.
        for (surface, object) in layout.surfaces.iter_mut().zip(&state.objects).skip(CANVAS + 1) {
            surface.painted.get_or_insert(self.out.heap[*object].span);
        }
        let (programs, sliders) = (std::mem::take(&mut state.record.programs), state.record.sliders.clone());
        self.out.sketch = Some(Record { layout, programs, steps, spares, sliders });
        Some(())
    }

    pub(super) fn p5_function(&mut self, owner: &str, name: &str, call: &Call) -> Option<Value> {
        let state = self.p5.as_ref()?;
        if let Some(program) = state.program_of(&call.receiver) {
            return self.shader_method(program, name, call);
        } else if owner == "Math" {
            return self.p5_maths(name, call, false);
        } else if name == "value" || name == "checked" || name == "color" && call.arguments.is_empty() {
            return self.inherited(call.receiver.object()?, "start");
        }
        let is_sketch = call.receiver.object() == Some(GLOBAL) || owner == "p5" || constant(&call.receiver) == "p5";
        let surface = state.surface_of(&call.receiver).or(is_sketch.then_some(CANVAS))?;
        let in_degrees = state.in_degrees;
        self.p5_maths(name, call, in_degrees)
            .or_else(|| self.p5_value(name, call))
            .or_else(|| self.make(surface, name, call))
            .or_else(|| self.p5_drawing(surface, name, call))
    }

    fn shader_method(&mut self, program: usize, name: &str, call: &Call) -> Option<Value> {
        if name == "setUniform" {
            let (list, uniform) = (self.p5.as_ref()?.record.programs[program].uniforms, call.string(0)?);
            if self.is_sure() || self.out.heap[list].property(uniform).is_none() {
                // The sketch may go on to change an array.
                let value = self.elements(&call.argument(1)).map(|items| self.array(items, call.span));
                self.out.heap[list].set(uniform, value.unwrap_or_else(|| call.argument(1)), call.span);
            }
        }
        matches!(name, "setUniform" | "copyToContext").then(|| call.receiver.clone())
    }

    fn is_sure(&self) -> bool {
        self.branch.is_none_or(|it| it.is_likely)
    }

    /// The functions that load or create something.
    fn make(&mut self, surface: usize, name: &str, call: &Call) -> Option<Value> {
        let (first, second, span) = (call.argument(0), call.argument(1), call.span);
        let made = match name {
            "createCanvas" => self.create_canvas(call)?,
            "createGraphics" => {
                let index = self.add_surface(SurfaceKind::Canvas, &first, &second, span)?;
                let state = self.p5.as_mut()?;
                state.pens[index].is_2d = !constant(&call.argument(2)).starts_with("WEBGL");
                state.objects[index].into()
            }
            "createFramebuffer" => self.create_framebuffer(&first, span)?,
            "createCapture" | "createImage" => {
                let index = self.add_surface(SurfaceKind::Picture, &Value::Undefined, &Value::Undefined, span)?;
                self.p5.as_ref()?.objects[index].into()
            }
            "get" if call.arguments.is_empty() => self.p5.as_ref()?.objects[surface].into(),
            "loadImage" | "createImg" | "createVideo" => {
                let address = self.elements(&first).and_then(|it| it.first().cloned()).unwrap_or(first);
                let Some(texture) = self.texture(&Value::Undefined, &address, span).object() else {
                    return self.make(surface, "createImage", call);
                };
                self.out.heap[texture].set("flipY", false.into(), span);
                self.out.heap[texture].set("generateMipmaps", false.into(), span);
                texture.into()
            }
            "loadModel" => self.open_object([("address", first)], span).into(),
            "loadStrings" => {
                let text = self.fetch(call.string(0)?)?;
                self.array(vec![text], span)
            }
            "loadShader" => {
                let (vertex, fragment) = (self.shader_file(&first, span), self.shader_file(&second, span));
                self.add_program(vertex, fragment?, span)?
            }
            "loadFilterShader" => {
                let fragment = self.shader_file(&first, span)?;
                self.add_program(None, fragment, span)?
            }
            "createShader" => self.add_program(Some(first), second, span)?,
            "createFilterShader" => self.add_program(None, first, span)?,
            _ => return None,
        };
        if let Some(callback) = call.arguments.iter().find(|it| self.closure_of(it).is_some()) {
            self.p5.as_mut()?.waiting.push((callback.clone(), made.clone()));
        }
        Some(made)
    }

    fn shader_file(&mut self, address: &Value, span: Span) -> Option<Value> {
        let name = address.string();
        let text = name.and_then(|name| self.fetch(name));
        if text.is_none() && self.out.sketch.is_none() {
            let reason =
                name.map_or("only running the script could tell this file".into(), |it| format!("there is no {it}"));
            self.out.diagnostics.push(Diagnostic::warning(reason).at(self.out.sources.place(span)));
        }
        text
    }

    fn add_program(&mut self, vertex: Option<Value>, fragment: Value, span: Span) -> Option<Value> {
        if !matches!(fragment.likely(), Value::Text(_)) {
            return None;
        }
        let (object, uniforms) = (self.open_object([], span), self.object(Kind::Plain, [], span));
        let programs = &mut self.p5.as_mut()?.record.programs;
        (programs.len() < MOST_SURFACES).then(|| programs.push(Program { object, vertex, fragment, uniforms }))?;
        Some(object.into())
    }

    fn create_canvas(&mut self, call: &Call) -> Option<Value> {
        let size = call.argument(0).number().zip(call.argument(1).number());
        let size = size.map(|(width, height)| vec2(width as f32, height as f32)).filter(|it| it.is_finite());
        let state = self.p5.as_mut()?;
        state.record.layout.is_fixed = size.is_some();
        state.surface(CANVAS).extent = size.unwrap_or(WINDOW).clamp(Vec2::ONE, Vec2::splat(LARGEST_SIDE));
        state.pens[CANVAS].is_2d = !constant(&call.argument(2)).starts_with("WEBGL");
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
        let follows = matches!(width, Value::Live(Live { source: Source::Size(_), .. }));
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
        let surface =
            Surface { kind, name: String::new(), size, extent, bits: 8, filter: Filter::Linear, painted: None };
        state.record.layout.surfaces.push(surface);
        state.objects.push(object);
        state.pens.push(Pen::default());
        Some(state.objects.len() - 1)
    }
}
