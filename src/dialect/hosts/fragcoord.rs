//! FragCoord.xyz: a `main` that writes `fragColor`, and declares none of its inputs.

use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Hint, Host, Shaders, Units, Wrapping, usual};
use crate::plan::{AudioTexture, Binding, Draw, ImageSource, Input, Plan, Stage, Texture, TextureSource};
use crate::source::Diagnostic;
use crate::syntax::{Type, Unit};

const PASSES: [&str; 4] = ["u_pass1", "u_pass2", "u_pass3", "u_pass4"];

pub struct FragCoord;

impl Host for FragCoord {
    fn name(&self) -> &'static str {
        "fragcoord"
    }

    fn title(&self) -> &'static str {
        "FragCoord"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        // Code that declares one of the usual inputs has more likely forgotten its output.
        let declares_inputs = ["u_time", "u_resolution"].iter().any(|name| clues.has_uniform(name));
        let has_names = clues.expects_any(&["u_resolution", "u_time", "u_mouse", "u_pass1"]);
        clues.lone_fragment().is_some() && clues.expects("fragColor") && has_names && !declares_inputs
    }

    fn wrap(&self, stage: Stage, _: &Clues) -> Wrapping {
        if stage == Stage::Fragment { Wrapping::before(prelude!("fragcoord.glsl")) } else { Wrapping::default() }
    }

    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        usual::furnish(clues, units, draw);
        if clues.expects("u_scroll") {
            draw.shaders.hints.push(Hint { name: "u_scroll".into(), range: Some((-10.0, 10.0)), ..Hint::default() });
        }
    }

    fn arrange(&self, _: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        if name == "u_camera_view" { Some(Input::View.into()) } else { usual::uniform(name, ty) }
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        match name {
            "u_keyboard" => Some(TextureSource::Keyboard.into()),
            "u_audio" => Some(AudioTexture::Shadertoy.into()),
            "u_webcam" => Some(ImageSource::Camera { flip: true, srgb: false }.into()),
            _ => None,
        }
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::WebGl2)
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let lacking: Vec<_> = PASSES.into_iter().filter(|name| draw.textures.iter().all(|it| it.0 != *name)).collect();
        let is_in_scene = draw.shaders.scene_object.is_some();
        let advice =
            "is another pass of the project, so it reads a test pattern; a scene's buffer of this name fills it";
        usual::notes(
            clues,
            &[
                (if is_in_scene { &[] } else { &lacking[..] }, advice),
                (&["u_recursion"], "stays 0: each pass is drawn once in a frame"),
            ],
        )
    }
}
