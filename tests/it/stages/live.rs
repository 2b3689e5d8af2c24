//! Live numbers in the new stages.

use crate::support::{Folder, difference};
use fescue::build::{Build, Options, Variant};
use fescue::engine::{Engine, Inputs, View};
use fescue::project::Disk;
use std::path::PathBuf;

const GROUPS: &str = "#version 430
const int SIDE = 4;
layout(local_size_x = SIDE, local_size_y = SIDE) in;
layout(rgba8) uniform image2D picture;
void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(gl_LocalInvocationID, 3.0) / float(SIDE) * 0.75); }";

/// What a layout needs constant stays so, and all else is read from uniforms.
#[test]
fn every_number_can_be_live_at_once() {
    let folder = Folder::with(&[("a.comp", GROUPS)]);
    for path in [PathBuf::from("example:meadow"), "example:flock".into(), folder.path().join("a.comp")] {
        let build = Build::new(std::slice::from_ref(&path), &Options::default(), &Disk);
        let [plain, live] = [Vec::new(), (0..1000).collect()].map(|live: Vec<u32>| {
            let plan = build.prepare(&Variant { live, ..Variant::default() }).unwrap().plan;
            let picture =
                Engine::with(plan.clone()).unwrap().render(&Inputs::at_frame([64, 36], 1, 60.0), &View::default());
            (plan, picture.unwrap())
        });
        let ((_, before), (_, after)) = (plain.0.draws().next().unwrap(), live.0.draws().next().unwrap());
        assert_ne!(before.shaders.colour, after.shaders.colour, "{path:?}");
        assert!(difference(&plain.1, &live.1) < 0.05, "{path:?}");
    }
}
