//! One picture for an export, drawn in the editor's engine with the meshes and images that it has loaded.

use super::load::{Loaded, Loader};
use super::{Engine, Inputs, View};
use crate::gpu::Gpu;
use crate::plan::{Fault, Plan};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub struct Still {
    pub plan: Plan,
    pub inputs: Inputs,
    pub view: View,
}

/// What [`Engine::render`] and [`Engine::notes`] give.
#[derive(Serialize, Deserialize)]
pub struct DrawnStill {
    pub size: [u32; 2],
    pub bytes: Vec<u8>,
    pub notes: Vec<Fault>,
}

impl Still {
    /// It has a context and programs of its own, so the live picture goes on meanwhile.
    ///
    /// `None` where it fails, and for feedback, whose run from frame 0 could not be cancelled.
    pub(super) fn draw(self, gpu: &Arc<Gpu>, loader: &Loader) -> Option<DrawnStill> {
        let loaded = Loaded::new(self.plan);
        if loaded.first_pass_without_state() > 0 {
            return None;
        }
        let mut engine = Engine::from_parts(gpu.context().ok()?, loader.sharing_assets(), loaded);
        let picture = engine.render(&self.inputs, &self.view).ok()?;
        Some(DrawnStill { size: picture.dimensions().into(), bytes: picture.into_raw(), notes: engine.notes() })
    }
}
