//! GLSL that declares all that it uses. Where it is asked for by name, it may also use the names of OpenGL 2.

use super::fixed_function::{self, FixedFunction};
use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Host, Wrapping, usual};
use crate::plan::{Binding, Input, Stage};
use crate::source::Diagnostic;
use crate::syntax::{Type, Unit};

pub struct Plain;

impl Host for Plain {
    fn name(&self) -> &'static str {
        "glsl"
    }

    fn title(&self) -> &'static str {
        "GLSL"
    }

    fn recognise(&self, _: &Clues) -> bool {
        true
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        if fixed_function::is_needed(clues) { FixedFunction.wrap(stage, clues) } else { Wrapping::default() }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        if name == "mouse" && *ty == Type::vec(2) { Some(Input::MouseCentred.into()) } else { usual::uniform(name, ty) }
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::Unknown)
    }
}
