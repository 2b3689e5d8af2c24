//! Which of a SubShader's passes forward rendering draws.

use super::commands::Settings;
use crate::dialect::Shaders;
use crate::dialect::shading::ScreenRead;
use crate::plan::{Blend, BlendOperation, Factor, RenderState, Stencil};
use crate::source::{Diagnostic, Place};
use crate::syntax::Snippet;
use crate::syntax::lexer::lex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LightMode {
    Always,
    /// With the first light, and the ambient light.
    ForwardBase,
    /// Once for each further light.
    ForwardAdd,
    /// With all lights at once, and only where there is no forward pass.
    Vertex,
    /// URP's forward modes, by the order in which it draws them.
    Universal(u8),
    /// For URP's 2D renderer, or for a renderer feature of the user's.
    Custom,
}

const UNIVERSAL: [&str; 3] = ["universalforward", "universalforwardonly", "lightweightforward"];
/// Parts of the modes and the names of passes that draw no colour, or that are for another rendering path.
const UNDRAWN: [&str; 11] = [
    "shadow", "depth", "deferred", "gbuffer", "prepass", "motion", "vertexlm", "select", "picking", "normals", "never",
];

/// For a LightMode or a pass's name, in lower case.
pub(super) fn is_undrawn(name: &str) -> bool {
    // `Metal` and `Metaballs` are drawn.
    name.ends_with("meta") || UNDRAWN.iter().any(|part| name.contains(part))
}

impl LightMode {
    /// From a tag's value in lower case.
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "always" | "srpdefaultunlit" | "" => Some(Self::Always),
            "forwardbase" => Some(Self::ForwardBase),
            "forwardadd" => Some(Self::ForwardAdd),
            "vertex" => Some(Self::Vertex),
            _ if is_undrawn(name) => None,
            _ => Some(
                (0..).zip(UNIVERSAL).find(|(_, it)| *it == name).map_or(Self::Custom, |(at, _)| Self::Universal(at)),
            ),
        }
    }

    /// The macro that such a pass's program is given.
    pub fn macro_name(self) -> Option<&'static str> {
        match self {
            Self::Always | Self::Universal(_) | Self::Custom => None,
            Self::ForwardBase => Some("UNITY_PASS_FORWARDBASE"),
            Self::ForwardAdd => Some("UNITY_PASS_FORWARDADD"),
            Self::Vertex => Some("FESCUE_PASS_VERTEX"),
        }
    }

    pub fn is_of(self, shaders: &Shaders) -> bool {
        shaders.defines.iter().any(|(name, _)| Some(name.as_str()) == self.macro_name())
    }

    /// Those that are drawn, given the modes of all of a SubShader's passes.
    pub(super) fn drawn(mut present: impl Iterator<Item = Self>, further_lights: bool) -> &'static [Self] {
        if !present.any(|mode| matches!(mode, Self::ForwardBase | Self::ForwardAdd)) {
            &[Self::Always, Self::Vertex]
        } else if further_lights {
            &[Self::Always, Self::ForwardBase, Self::ForwardAdd]
        } else {
            &[Self::Always, Self::ForwardBase]
        }
    }
}

pub struct Pass {
    pub mode: LightMode,
    pub state: RenderState,
    pub offset: Option<(f32, f32)>,
    pub alpha_to_mask: bool,
    pub stencil: Option<[Stencil; 2]>,
    /// What the `GrabPass`es before it have copied.
    pub grabs: Vec<ScreenRead>,
    /// Of its program's first word.
    pub place: Place,
    /// The file's shared code, then the program. One empty snippet for a pass with no program.
    pub code: Vec<Snippet>,
    /// For a pass with no program, what its fixed-function commands say.
    pub macros: Vec<(String, String)>,
}

/// URP draws the first pass of each forward mode.
pub(super) fn keep_for_urp(passes: &mut Vec<Pass>, notes: &mut Vec<Diagnostic>) {
    let order = |pass: &Pass| match pass.mode {
        LightMode::Always => Some(0),
        LightMode::Universal(at) => Some(1 + at),
        _ => None,
    };
    passes.retain(|pass| order(pass).is_some());
    passes.sort_by_key(order);
    passes.dedup_by(|later, first| {
        let repeats = later.mode == first.mode;
        let message = "URP draws only the first pass of each LightMode, so this one is left out";
        notes.extend(repeats.then(|| Diagnostic::note(message).at(later.place.clone())));
        repeats
    });
}

/// Adds a light's colour, times this factor, and leaves the alpha as it is.
pub fn adding(source: Factor) -> Blend {
    Blend::new((source, Factor::One), (Factor::Zero, Factor::One), BlendOperation::Add)
}

/// A surface shader stands in no Pass. It makes a base pass, and one for further lights unless its pragma says not to.
pub(super) fn of_surface(program: &str, around: &Settings) -> Vec<Settings> {
    let mut base = around.clone();
    base.mode = Some(LightMode::ForwardBase);
    base.name = "FORWARD".into();
    let has = |option: &str| lex(program).any(|(_, range)| &program[range] == option);
    base.casts_shadows = has("addshadow");
    // A transparent surface sets a ColorMask of its own, and so is seen after a surface that only writes depth.
    let is_transparent =
        |line: &str| line.contains("#pragma surface") && line.split([' ', '\t', ':']).any(|word| word == "alpha");
    if program.lines().any(is_transparent) {
        base.state.colour_mask[..3].fill(true);
    }
    if has("noforwardadd") {
        return vec![base];
    }
    let mut add = base.clone();
    add.mode = Some(LightMode::ForwardAdd);
    add.state.blend = Some(adding(Factor::One));
    add.state.depth_write = false;
    vec![base, add]
}
