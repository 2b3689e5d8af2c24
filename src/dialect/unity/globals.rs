//! Stand-ins for the uniforms that are no properties, and that in Unity a script would set. Their names tell what they are for.

use super::cg::is_uniform;
use super::library::{self, plain_texture};
use super::names::mentions;
use super::project::stand_in;
use crate::dialect::usual::{self, plain_name};
use crate::dialect::{Clues, Shaders, Units};
use crate::plan::{Binding, Draw, Input, Motif, Scalar, Texture};
use crate::source::Diagnostic;
use crate::syntax::{Role, Symbol, SymbolId, Type, Unit};

/// The reflection probe, which Unity fills from the rest of its scene.
const PROBE: &str = "unity_SpecCube0";

const IDENTITY: &str = "fescue_Identity";

/// The ends of the names of factors and sizes, of which 0 leaves nothing to see.
const FACTORS: &str = "alpha opacity brightness saturation contrast intensity exposure strength scale gamma power size \
                       blurrange blurdistance bluroffset sampledistance spread radius thickness attenuation occlusion \
                       life lifetime";
/// The first words of the names of switches.
const SWITCHES: [&str; 5] = ["use", "enable", "enabled", "has", "show"];

/// `_SunDir` and `sun_dir` are both `sundir`.
fn words(name: &str) -> String {
    plain_name(name.trim_start_matches('_'))
}

fn value(name: &str, ty: &Type) -> Option<Binding> {
    let Type::Vector(scalar, size) = *ty else { return None };
    let words = words(name);
    let ends = |endings: &[&str]| endings.iter().any(|ending| words.ends_with(ending));
    let is_light = mentions(name, "light sun");
    let is_switch = scalar == Scalar::Bool || usual::words(name).first().is_some_and(|it| SWITCHES.contains(&&**it));
    let numbers = match (&*words, size) {
        _ if is_switch => return None,
        ("time" | "globaltime" | "customtime" | "unscaledtime", 1) => return Some(Input::Time.into()),
        (_, 2..) if ends(&["resolution", "screensize"]) => return Some(Input::Resolution.into()),
        ("camerapos" | "cameraposition" | "campos" | "cameraws", 3 | 4) => return Some(Input::CameraPosition.into()),
        // A UI mask that hides nothing.
        ("cliprect", 4) => vec![-32767.0, -32767.0, 32767.0, 32767.0],
        ("flip", 2 | 4) => vec![1.0; 4],
        (_, 3 | 4) if is_light && ends(&["dir", "direction"]) => vec![0.36, 0.8, 0.48, 0.0],
        (_, 3 | 4) if is_light && ends(&["pos", "position"]) => vec![1.8, 4.0, 2.4, 1.0],
        (_, 1) if ends(&["fogend", "maxdistance"]) => vec![20.0],
        (_, 1) if ends(&["density", "amount", "blend", "weight", "factor", "threshold", "progress", "lerp"]) => {
            vec![0.5]
        }
        (_, 3 | 4) if mentions(name, "fog") && ends(&["color", "colour"]) => vec![0.7, 0.75, 0.8, 1.0],
        (_, 2 | 4) if ends(&["center", "centre", "mouse"]) => vec![0.5, 0.5, 0.0, 0.0],
        (_, 2..) if ends(&["direction"]) => vec![1.0, 0.0, 0.0, 0.0],
        (_, 3 | 4) if mentions(name, "outline edge") && ends(&["color", "colour"]) => vec![1.0, 0.5, 0.0, 1.0],
        // These are added, so white would hide the rest.
        _ if mentions(name, "emiss ambient fog spec rim edge outline") => {
            return None;
        }
        (_, 3 | 4) if ends(&["color", "colour", "tint", "albedo"]) => vec![1.0; 4],
        (_, 1..=3) if FACTORS.split(' ').any(|it| ends(&[it])) => vec![1.0; 3],
        _ => return None,
    };
    let fits = scalar == Scalar::Float || numbers.iter().all(|number| *number == 1.0);
    fits.then(|| Binding::Value(numbers[..size.into()].to_vec()))
}

/// A vector in the one element of a buffer, by the name of its field or its buffer. The element stands for one plain instance.
pub fn in_buffer(name: &str, ty: &Type) -> Vec<f64> {
    let name = name.strip_suffix("Buffer").or(name.strip_suffix("buffer")).unwrap_or(name);
    match (value(name, ty).or_else(|| value(name.trim_end_matches('s'), ty)), ty) {
        (Some(Binding::Value(numbers)), _) => numbers,
        (_, Type::Vector(Scalar::Float, 3)) if mentions(name, "normal") => vec![0.0, 1.0, 0.0],
        // A point, a place and a size, and a quaternion all end with 1.
        (_, Type::Vector(Scalar::Float, 4)) => vec![0.0, 0.0, 0.0, 1.0],
        _ => vec![0.0],
    }
}

/// At 0, a loop that a scalar or a vector bounds would not run, and a division by it would give no number.
fn value_by_use(cg: &Unit, global: SymbolId) -> Option<Binding> {
    let roles = cg.tree.roles.iter().enumerate().skip(3);
    let uses: Vec<_> = roles.filter(|(_, role)| **role == Role::Symbol(global)).map(|(at, _)| at).collect();
    let number = if !matches!(cg.tree[global].ty, Type::Vector(..)) {
        return None;
    } else if uses.iter().any(|at| matches!(cg.text(at - 1), "<" | "<=") && cg.text(at - 3) == ";") {
        4.0
    } else if uses.iter().any(|at| matches!(cg.text(at - 1), "/" | "/=")) {
        1.0
    } else {
        return None;
    };
    Some(Binding::Value(vec![number]))
}

/// Cg for a matrix that a script would give. Any other than the camera's changes nothing.
fn matrix(name: &str) -> &'static str {
    let words = words(name).replace('2', "to");
    let has = |terms: &str| mentions(&name.replace('2', "To"), terms);
    let is_inverse = has("inv ivp toworld ptow vptow");
    let has_both = has("vp mvp ivp invvp prevvp");
    let has_projection = has_both || has("proj jection clip ndc ptow wtop");
    let has_view = has_both || has("view cam") || (has_projection && has("world ptow wtop"));
    let is_previous = ["pre", "last", "old"].iter().any(|start| words.starts_with(start));
    match (has_view, has_projection) {
        // A custom pipeline declares Unity's own for itself.
        _ if name == "unity_ObjectToWorld" => "transpose(fescue_Model)",
        _ if name == "unity_WorldToObject" => "transpose(fescue_ModelInverse)",
        _ if name == "UNITY_MATRIX_V" => "transpose(fescue_View)",
        _ if name == "UNITY_MATRIX_P" => "transpose(fescue_Projection)",
        _ if name == "UNITY_MATRIX_VP" => "transpose(mul(fescue_View, fescue_Projection))",
        _ if has("frustum corner rays") && words.ends_with("ws") => "fescue_FrustumRays() * _ProjectionParams.z",
        _ if has("camfrustum cornerses cornersvs") => "fescue_FrustumRaysInView()",
        _ if has("frustum corner rays") => "fescue_FrustumRays()",
        (true, true) if is_inverse => "mul(UNITY_MATRIX_I_V, unity_CameraInvProjection)",
        // A motion blur shows nothing unless the camera has moved.
        (true, true) if is_previous => "mul(UNITY_MATRIX_P, mul(fescue_SmallTurn, UNITY_MATRIX_V))",
        (true, true) => "mul(UNITY_MATRIX_P, UNITY_MATRIX_V)",
        (true, false) if is_inverse => "UNITY_MATRIX_I_V",
        (true, false) => "UNITY_MATRIX_V",
        (false, true) if is_inverse => "unity_CameraInvProjection",
        (false, true) => "UNITY_MATRIX_P",
        (false, false) => IDENTITY,
    }
}

/// The user's uniform matrices that the code names again.
fn matrices(cg: &Unit) -> impl Iterator<Item = &Symbol> {
    let is_used = |id: SymbolId, declared: usize| {
        (declared + 1..cg.tree.roles.len()).any(|at| cg.tree.roles[at] == Role::Symbol(id))
    };
    let all = cg.tree.globals().filter(move |(id, it)| {
        it.ty == Type::Matrix(4, 4) && cg.is_users(*id) && is_uniform(cg, *id) && is_used(*id, it.token)
    });
    all.map(|(_, it)| it)
}

/// Cg with which a stage starts. A matrix that is all zeros has not been set.
pub fn fill_matrices(cg: &Unit) -> String {
    let mut code = String::new();
    for Symbol { name, .. } in matrices(cg) {
        code += &format!("if (!any({name}[0] || {name}[1] || {name}[2] || {name}[3])) {name} = {};", matrix(name));
    }
    code
}

pub fn matrix_notes(cg: &Unit) -> Vec<Diagnostic> {
    let note = |global: &Symbol| {
        let what = if matrix(&global.name) == IDENTITY { "the identity" } else { "worked out from the camera" };
        let message = format!("in Unity a script sets `{}`; until it is given a value, it is {what}", global.name);
        Diagnostic::note(message).at(cg.blame(global.token))
    };
    matrices(cg).map(note).collect()
}

/// For a sampler that is no property.
pub fn texture(name: &str) -> Texture {
    let words = words(name);
    // A depth reads as the far plane, and nothing is in shadow.
    if words.contains("depth") || words.contains("shadow") {
        plain_texture("white")
    } else if name.starts_with("unity_") {
        plain_texture("gray")
    } else {
        stand_in(name)
    }
}

fn is_for_a_script(name: &str) -> bool {
    library::uniform(name).is_none() && !name.ends_with("_TexelSize")
}

/// What the draw has already comes first.
pub fn furnish(clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
    for cg in units.values().filter_map(|unit| unit.code.original.as_deref()) {
        // One with an initialiser has a warning that it reads 0.
        let unset =
            cg.tree.globals().filter(|(id, it)| cg.is_users(*id) && is_uniform(cg, *id) && it.initialiser.is_none());
        for (id, global) in unset.filter(|(_, it)| is_for_a_script(&it.name)) {
            if draw.uniforms.iter().all(|(name, _)| *name != global.name) {
                let value = value(&global.name, &global.ty).or_else(|| value_by_use(cg, id));
                draw.uniforms.extend(value.map(|value| (global.name.to_string(), value)));
            }
        }
    }
    if clues.mentions(PROBE) {
        draw.textures.push((PROBE.into(), Motif::Sample.plain().into()));
    }
}

/// A note for each stand-in that the code uses.
pub fn notes(clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
    let shaders = &draw.shaders;
    let is_open = |name: &str| {
        shaders.hints.iter().all(|hint| hint.name != name) && shaders.names.iter().all(|(given, _)| given != name)
    };
    let mut notes = Vec::new();
    for (name, binding) in
        draw.uniforms.iter().filter(|(name, _)| is_open(name) && library::light(0).iter().all(|(own, _)| own != name))
    {
        let what = match binding {
            Binding::Value(numbers) => {
                format!("starts at {}", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", "))
            }
            Binding::Input { input, .. } if input.follows_clock() => "follows the clock".into(),
            Binding::Input { input, .. } if input.follows_camera() => "follows the camera".into(),
            Binding::Input { .. } => "follows the size of the picture".into(),
        };
        let message = format!("`{name}` is no property, so in Unity a script sets it; here it {what}");
        notes.extend(clues.first_place(name).map(|place| Diagnostic::note(message).at(place)));
    }
    if draw.textures.iter().any(|(name, texture)| name == PROBE && *texture == Motif::Sample.plain().into()) {
        let message =
            format!("Unity fills `{PROBE}` from its scene; here it is a sample picture until you give it one");
        notes.push(Diagnostic::note(message).at(clues.first_place(PROBE)));
    }
    notes
}
