//! From paths and options to a [`Plan`]: the one road that the window and the command line share.
#![allow(unused_variables, clippy::all)]

use crate::plan::{Fault, Pick, Plan, Reading, Scalar, Stage, Texture};
use crate::source::{Diagnostic, Files, Place};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The options that go with paths.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Options {
    pub set: Vec<(String, Vec<f64>)>,
    pub textures: Vec<(String, PathBuf)>,
    pub mesh: Option<String>,
    pub dialect: Option<String>,
    pub include_folders: Vec<PathBuf>,
    pub defines: Vec<(String, String)>,
    /// Which of a page's shader pairs: an index into [`Build::choices`].
    pub choice: usize,
    /// Put a vertex and fragment pair on the built-in grass field.
    pub on_grass: bool,
}

/// The analysed shaders of a project. Immutable, `Send` and `Sync`; make it off the window's thread.
pub struct Build {
    /// Found without the driver. With an error among them, there may be nothing to run.
    pub diagnostics: Vec<Diagnostic>,
    /// The user's text files, the main ones first and includes after: the editor's tabs.
    pub documents: Vec<PathBuf>,
    /// Every path whose change or appearance matters, missing ones included: what to watch.
    pub dependencies: Vec<PathBuf>,
    /// The host's title, for the status bar.
    pub host: &'static str,
    /// The names of a page's shader pairs, when it has several.
    pub choices: Vec<String>,
    /// Whether [`Options::on_grass`] is worth offering.
    pub fits_grass: bool,
    /// The scene file, if there is one.
    pub scene: Option<PathBuf>,
    /// In source order, vertex shader first, the scene's first document first.
    pub controls: Vec<Control>,
}

/// The `--dialect` names with their titles.
pub fn dialects() -> Vec<(&'static str, &'static str)> {
    unimplemented!()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// The uniform's name in the plan, or the constant's name.
    pub name: String,
    pub label: String,
    /// The declaration's comment, less its range.
    pub help: String,
    pub place: Option<Place>,
    pub kind: ControlKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ControlKind {
    /// Bound to the clock.
    Time,
    /// Set by name through the engine's inputs.
    Uniform { shape: Widget, default: Vec<f64> },
    /// Set by editing these literals, one for each component (or one for all).
    Constant { shape: Widget, numbers: Vec<Number> },
    /// Set through [`Options::textures`].
    Texture(Texture),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Widget {
    pub scalar: Scalar,
    /// Matrices and arrays have more than four.
    pub components: usize,
    pub colour: bool,
    /// From a comment or the host. Otherwise guess one.
    pub range: Option<(f64, f64)>,
    /// Named values to choose among.
    pub menu: Vec<(String, f64)>,
}

/// A literal, with the minus sign before it. `true` and `false` are literals too.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub place: Place,
    pub scalar: Scalar,
    pub value: f64,
}

/// A vector constructor made of literals alone: a swatch or a pad.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberGroup {
    pub place: Place,
    pub components: usize,
    pub colour: bool,
    /// One for each component, or one for all.
    pub numbers: Vec<Number>,
}

/// A value to look at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub subject: Subject,
    /// For a matrix or a struct: `[1]`, `.normal`. Empty takes the first of [`ProbeInfo::members`].
    pub member: String,
    pub pick: Pick,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Exactly an expression, or the name in a declaration. What is assigned to reads its new value.
    Code(Place),
    /// Any expression, evaluated after the statement at this place.
    Watch(Place, String),
    /// A varying, or a variable of `main`, as `main` ends.
    Variable(Stage, String),
    /// The colour that the shader writes.
    Output,
    Brightness,
    /// An index into [`Prepared::suspects`]: where each pixel or vertex first made a NaN.
    FirstNan(Stage),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProbeInfo {
    /// The expression's text, on one line.
    pub label: String,
    pub type_name: String,
    pub stage: Stage,
    /// What a matrix, struct or array can be read by. Empty for scalars and vectors.
    pub members: Vec<String>,
    /// It is in a loop or a helper function, so [`Probe::pick`] matters.
    pub repeats: bool,
}

/// What to add to the plain program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    /// The programs depend on this set, but not on its order, nor on picks among last, nth and count.
    pub probes: Vec<Probe>,
    /// Literals to read from uniforms. Take it from [`LiveNumbers`].
    pub live: Vec<u32>,
    /// Statements to leave out.
    pub muted: Vec<Place>,
    /// Add the uniforms for drawing in tiles.
    pub tiled: bool,
}

pub struct Prepared {
    pub plan: Plan,
    /// For each of the variant's probes: what to ask the engine for, or why it cannot be probed.
    pub readings: Vec<Result<Reading, String>>,
    pub suspects: Vec<Place>,
}

impl Prepared {
    /// The engine's faults for this plan, at their places in the user's files.
    pub fn explain(&self, faults: &[Fault]) -> Vec<Diagnostic> {
        unimplemented!()
    }
}

impl Build {
    pub fn new(paths: &[PathBuf], options: &Options, files: &dyn Files) -> Self {
        unimplemented!()
    }
    /// `None` when an error leaves nothing to run.
    pub fn prepare(&self, variant: &Variant) -> Option<Prepared> {
        unimplemented!()
    }
    /// The text that places in this file refer to.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        unimplemented!()
    }
    /// The generated GLSL of each stage, laid out for reading, with a title.
    pub fn generated(&self) -> Vec<(String, String)> {
        unimplemented!()
    }
    /// The literals within these bytes of a file.
    pub fn numbers(&self, within: &Place) -> Vec<Number> {
        unimplemented!()
    }
    pub fn number_groups(&self, within: &Place) -> Vec<NumberGroup> {
        unimplemented!()
    }
    /// The variable under a caret (an empty range), or the smallest expression round a selection.
    pub fn snap(&self, selection: &Place) -> Result<Place, String> {
        unimplemented!()
    }
    /// The next larger expression. To shrink, go back to the earlier one, or call [`Build::shrink`].
    pub fn grow(&self, expression: &Place) -> Option<Place> {
        unimplemented!()
    }
    pub fn shrink(&self, expression: &Place) -> Option<Place> {
        unimplemented!()
    }
    /// Every expression of the statement here. Probe them all, and moving among them compiles nothing.
    pub fn statement_parts(&self, at: &Place) -> Vec<Place> {
        unimplemented!()
    }
    /// The simple statement here, for muting.
    pub fn statement(&self, at: &Place) -> Option<Place> {
        unimplemented!()
    }
    /// What is declared, assigned or returned within these bytes, in order: X-ray's subjects.
    pub fn assignments(&self, within: &Place) -> Vec<Place> {
        unimplemented!()
    }
    /// Varyings and the variables of each `main`, then brightness. The default comes first.
    pub fn variables(&self) -> Vec<Subject> {
        unimplemented!()
    }
    pub fn describe(&self, subject: &Subject) -> Result<ProbeInfo, String> {
        unimplemented!()
    }
    /// Why the picture may be empty, as far as the text tells: a uniform that is still 0, say.
    pub fn unset_uniforms(&self) -> Vec<String> {
        unimplemented!()
    }
    #[doc(hidden)]
    pub fn _range(_: Range<usize>) {}
}

/// Follows which literals are in play, from build to build.
#[derive(Default)]
pub struct LiveNumbers {}

impl LiveNumbers {
    /// Call with each new build. True when only numbers differ from the last one: then show
    /// [`LiveNumbers::set`] at once, and the plain program when the user has stopped.
    pub fn follow(&mut self, build: &Build) -> bool {
        unimplemented!()
    }
    /// Adds the literals within these places: under the caret or the pointer, or behind sliders.
    /// True when the set grew, so that its programs are worth compiling ahead.
    pub fn expect(&mut self, build: &Build, places: &[Place]) -> bool {
        unimplemented!()
    }
    /// The value for [`Variant::live`].
    pub fn set(&self) -> Vec<u32> {
        unimplemented!()
    }
}
