//! GLSL that declares all that it uses.

use crate::dialect::browser::{self, Home};
use crate::dialect::{Clues, Host, usual};
use crate::plan::{Binding, Input};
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

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        if name == "mouse" && *ty == Type::vec(2) { Some(Input::MouseCentred.into()) } else { usual::uniform(name, ty) }
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Home::Unknown)
    }
}
