//! A sketch's shaders: their code, their uniforms, and those that its frame does not draw with.

use super::MOST_SURFACES;
use crate::dialect::formats::script::eval::assignment::Slot;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::eval::{Evaluator, Timing};
use crate::dialect::formats::script::paths::find_nearby;
use crate::dialect::formats::script::sketch::program::Program;
use crate::dialect::formats::script::sketch::record::{CANVAS, Step};
use crate::dialect::formats::script::value::{Doubt, Kind, ObjectId, Value};
use crate::dialect::formats::script::{ENTRY_POINT, formula, live};
use crate::plan::Stage;
use crate::source::{Diagnostic, extension, file_name};
use oxc_span::Span;
use std::path::Path;

impl Evaluator<'_> {
    pub(super) fn make_shader(&mut self, name: &str, call: &Call) -> Option<Value> {
        let (first, second, span) = (call.argument(0), call.argument(1), call.span);
        let (vertex, fragment) = match name {
            // WebGL's helpers of this name take the context first.
            "loadShader" if first.object().is_none() && call.arguments.len() > 1 => {
                let vertex = self.shader_file(&first, Stage::Vertex, span);
                (vertex, self.shader_file(&second, Stage::Fragment, span)?)
            }
            "loadFilterShader" => (None, self.shader_file(&first, Stage::Fragment, span)?),
            "createShader" if matches!(second, Value::Unknown | Value::External(_)) && self.out.sketch.is_none() => {
                let vertex = self.shader_file(&first, Stage::Vertex, span);
                (vertex, self.shader_file(&second, Stage::Fragment, span)?)
            }
            "createShader" => (Some(first).filter(|it| matches!(it.likely(), Value::Text(_))), second),
            "createFilterShader" => (None, first),
            _ => return None,
        };
        if !matches!(fragment.likely(), Value::Text(_)) {
            return None;
        }
        let (object, uniforms) = (self.open_object([], span), self.object(Kind::Plain, [], span));
        let programs = &mut self.p5.as_mut()?.record.programs;
        (programs.len() < MOST_SURFACES).then(|| programs.push(Program::new(object, vertex, fragment, uniforms)))?;
        Some(object.into())
    }

    fn shader_file(&mut self, address: &Value, stage: Stage, span: Span) -> Option<Value> {
        let name = address.string();
        // A bundler gives an imported file's address, where the evaluator has its text. So does `btoa`.
        if let (Value::Text(text), Some(name)) = (address.likely(), name.filter(|it| ENTRY_POINT.is_match(it))) {
            let start = name.find(',').filter(|_| name.starts_with("data:"));
            return Some(start.map_or_else(|| address.clone(), |comma| self.string(text.slice(comma + 1..name.len()))));
        }
        if let Some(text) = name.and_then(|name| self.fetch(name)) {
            return Some(text);
        }
        let is_wanted = |path: &Path| match name {
            Some(name) => file_name(path) == file_name(Path::new(name)),
            None => {
                let word = if stage == Stage::Vertex { "vert" } else { "frag" };
                extension(path) == word || extension(path) == "glsl" && file_name(path).contains(word)
            }
        };
        let script = self.out.sources.place(span).path;
        let found = if self.is_spent() { None } else { find_nearby(&script, self.environment.files, is_wanted) };
        self.steps += 500;
        if self.out.sketch.is_none() {
            let mut reason =
                name.map_or("only running the script could tell this file".into(), |it| format!("there is no {it}"));
            reason.extend(found.iter().map(|it| format!(", so {} stands in", it.display())));
            self.out.diagnostics.push(Diagnostic::warning(reason).at(self.out.sources.place(span)));
        }
        self.out.dependencies.extend(found.clone());
        self.text_of(&found?)
    }

    pub(super) fn shader_method(&mut self, program: usize, name: &str, call: &Call) -> Option<Value> {
        if name == "setUniform" {
            let (list, uniform) = (self.p5.as_ref()?.record.programs[program].uniforms, call.string(0)?);
            let (slot, value) =
                (Slot::Property(list, uniform.into()), self.uniform_value(call.argument(1), call.span)?);
            self.give(&slot, value, call.span);
            if self.branch.is_none() {
                self.reset.insert(slot);
            }
        }
        matches!(name, "setUniform" | "copyToContext").then(|| call.receiver.clone())
    }

    /// Numbers that no one input gives, such as `[mouseX, millis()]`, get formulas.
    fn uniform_value(&mut self, value: Value, span: Span) -> Option<Value> {
        let elements = self.elements(&value);
        let mut parts = elements.clone().unwrap_or_else(|| vec![value]);
        if live::binding(&parts).is_none() || parts.iter().any(formula::is_carried_by) {
            parts = parts.iter().map(|it| self.frozen(it, span).unwrap_or_default()).collect();
        }
        if elements.is_none() {
            return parts.pop();
        }
        // One element that is not known would lose the others. The host guesses a whole value by its name.
        let is_unknown = |it: &Value| it.is_opaque() && !matches!(it, Value::Live(_));
        if !parts.is_empty() && parts.iter().all(is_unknown) {
            return Some(Value::Unknown);
        }
        for part in parts.iter_mut().filter(|it| is_unknown(it)) {
            *part = Value::from(self.p5.as_mut()?.random.f64()).doubted(Doubt::Depends, span);
        }
        // An array is copied, since the sketch may go on to change it.
        Some(self.array(parts, span))
    }

    /// Adds the shaders to the record, once all that could make one has been followed.
    pub(in super::super) fn close_sketch(&mut self) -> Option<()> {
        if self.out.sketch.is_none() && !self.p5.as_ref()?.record.programs.is_empty() {
            self.finish_sketch(Vec::new(), &[], &[], Vec::new(), Vec::new())?;
        }
        let used: Vec<_> =
            self.out.sketch.as_ref()?.steps.iter().filter_map(|it| Some((it.program?, it.uniforms))).collect();
        let unused = |this: &Self| -> Vec<usize> {
            let count = this.p5.as_ref().map_or(0, |it| it.record.programs.len());
            (0..count).filter(|at| used.iter().all(|(program, _)| program != at)).collect()
        };
        if used.is_empty() || !unused(self).is_empty() {
            // Their uniforms are most often set after a test of whether the sketch has started.
            let holder = self.p5.as_ref()?.holder.clone();
            self.timing = Timing::EachFrame;
            self.tries_every_branch = true;
            self.run_phase(&holder, "draw");
            self.tries_every_branch = false;
        }
        let state = self.p5.as_mut()?;
        state.pens.fill_with(Default::default);
        state.begun.clear();
        let model = used.first().map(|(_, uniforms)| *uniforms);
        let spares = unused(self).into_iter().filter_map(|program| self.spare(program, model)).collect();

        let (record, sketch) = (&mut self.p5.as_mut()?.record, self.out.sketch.as_mut()?);
        sketch.layout.surfaces.extend(record.layout.surfaces.drain(sketch.layout.surfaces.len()..));
        sketch.programs = std::mem::take(&mut record.programs);
        sketch.sliders = std::mem::take(&mut record.sliders);
        sketch.canvas_call = record.canvas_call;
        sketch.spares = spares;
        if let Some(first) = sketch.programs.first().filter(|_| used.is_empty()) {
            let note = Diagnostic::note(
                "no frame is seen to draw with this shader, so it is drawn alone, with guesses for what it lacks",
            );
            self.out.diagnostics.push(note.at(self.out.sources.place(self.out.heap[first.object].span)));
        }
        Some(())
    }

    /// A step for a shader that the frame leaves out. It takes the values that it lacks from `model`.
    fn spare(&mut self, program: usize, model: Option<ObjectId>) -> Option<Step> {
        let own = self.p5.as_ref()?.record.programs[program].uniforms;
        for (name, property) in model.map(|it| self.out.heap[it].entries()).unwrap_or_default() {
            if self.out.heap[own].property(&name).is_none() {
                self.out.heap[own].set(&name, property.value, property.span);
            }
        }
        let mut step = self.step(CANVAS, Some(program), None)?;
        // It is alone on the canvas, so there is nothing on that to read.
        let span = self.out.heap[own].span;
        for (sampler, _) in step.reads.extract_if(.., |(_, source)| *source == CANVAS) {
            self.out.heap[step.uniforms].set(&sampler, Value::Unknown, span);
        }
        Some(step)
    }
}
