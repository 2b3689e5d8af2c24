//! three.js's ShaderMaterial.

use crate::dialect::{Clues, Host, Wrapping};
use crate::plan::Stage;

pub struct Three;

impl Host for Three {
    fn name(&self) -> &'static str {
        "three"
    }

    fn title(&self) -> &'static str {
        "three.js"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let given = ["projectionMatrix", "modelViewMatrix", "modelMatrix", "viewMatrix", "cameraPosition"];
        given.iter().any(|name| clues.expects(name))
            || (clues.unit(Stage::Vertex).is_some() && clues.expects("position"))
    }

    fn wrap(&self, stage: Stage, _: &Clues) -> Wrapping {
        let mut prelude = "uniform mat4 viewMatrix;\nuniform vec3 cameraPosition;\n".to_owned();
        if stage == Stage::Vertex {
            prelude += include_str!("../../../assets/preludes/three.vert");
        }
        Wrapping { prelude, ..Wrapping::default() }
    }
}
