//! GLSL that declares all that it uses.

use crate::dialect::{Clues, Host};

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
}
