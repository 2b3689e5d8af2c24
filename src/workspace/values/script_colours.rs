//! Which of a capture's uniforms are colours. WebGL knows only a `vec3`, so this is read from the page's saved scripts.

use super::capture::literals;
use crate::build::{Build, Control, ControlKind};
use crate::dialect::ScriptLiteral;
use crate::dialect::origin::Origin;
use crate::plan::Scalar;
use crate::project::Disk;
use crate::source::Files;
use crate::syntax::Type;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// How a script writes a colour.
#[derive(Clone, Copy, PartialEq)]
enum Colour {
    /// As the shader gets it.
    Plain,
    /// In sRGB, which the library turns into linear light.
    Decoded,
}

impl Colour {
    fn of(literal: &ScriptLiteral) -> Option<Self> {
        match literal.origin {
            Origin::Colour { is_decoded: true, .. } => Some(Self::Decoded),
            Origin::Colour { .. } => Some(Self::Plain),
            _ => literal.is_colour.then_some(Self::Plain),
        }
    }
}

/// Reading the scripts is too slow for every build, and is done again only when the scene on disk changes.
#[derive(Default)]
pub(in crate::workspace) struct ScriptColours {
    scene_stamp: Option<u64>,
    /// By the shader's file and the uniform.
    known: FxHashMap<(PathBuf, String), Option<Colour>>,
}

impl ScriptColours {
    /// Gives each colour a picker. Returns the names of the controls that are picked in sRGB.
    pub fn mark(&mut self, build: &mut Build) -> FxHashSet<String> {
        let mut decoded = FxHashSet::default();
        let (Some(scene), Some(_)) = (&build.scene, &build.page) else { return decoded };
        let scene_stamp = Disk.stamp(scene);
        if scene_stamp != self.scene_stamp {
            *self = Self { scene_stamp, ..Self::default() };
        }
        let library = build.captured();
        let colours: Vec<_> = build.controls.iter().map(|control| self.colour_of(build, control, &library)).collect();
        for (control, colour) in build.controls.iter_mut().zip(colours) {
            if let (ControlKind::Uniform { shape, .. }, Some(colour)) = (&mut control.kind, colour) {
                shape.colour = true;
                if colour == Colour::Decoded {
                    decoded.insert(control.name.clone());
                }
            }
        }
        decoded
    }

    fn colour_of(&mut self, build: &Build, control: &Control, library: &BTreeSet<&PathBuf>) -> Option<Colour> {
        let path = &control.place.as_ref()?.path;
        if control.ty != Type::Vector(Scalar::Float, 3) || control.origin.is_some() || library.contains(path) {
            return None;
        }
        let find = || literals(build, control, &Disk)?.iter().find_map(Colour::of);
        *self.known.entry((path.clone(), control.variable.clone())).or_insert_with(find)
    }
}
