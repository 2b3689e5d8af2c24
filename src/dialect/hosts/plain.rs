//! GLSL that declares all that it uses.

use crate::dialect::browser::{self, Home};
use crate::dialect::{Clues, Host};
use crate::source::Diagnostic;
use crate::syntax::Unit;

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

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Home::Unknown)
    }
}
