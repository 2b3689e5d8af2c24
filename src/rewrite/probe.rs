//! Probes. A probe wraps and never cuts: the whole shader still runs, with its real arguments and
//! iterations, and a uniform chooses which site is recorded. `plan::abi` says where values go.

mod delivery;

use super::legacy::colour_output;
use super::names::{glsl_name, type_name};
use super::placement::{Placement, Read, can_pass};
use super::zero::early_return;
use super::{Edits, Tap};
use crate::plan::abi::{COVERED, SELECT};
use crate::plan::{Scalar, Stage, ValueKind};
use crate::syntax::{ExprId, StmtId, StmtKind};
use std::collections::BTreeSet;

/// A site's number. Its low bits tell the shader how to deliver the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteId(pub u32);

impl SiteId {
    /// The shader's colour is always recorded, which keeps all of its code alive.
    pub const OUTPUT: Self = Self(0);
    pub const BRIGHTNESS: Self = Self(4);

    pub fn new(index: usize, stage: Stage, scalar: Scalar) -> Self {
        Self((index as u32 + 2) * 4 + u32::from(stage.makes_vertices()) + 2 * u32::from(scalar != Scalar::Float))
    }
}

pub struct Site {
    pub id: SiteId,
    pub tap: Tap,
    /// GLSL that leads from the tap's value to a scalar or a vector.
    pub member: String,
    pub kind: ValueKind,
    /// In place of the value, record this number whenever the value is NaN.
    pub suspect: Option<u32>,
}

pub struct Probing<'a> {
    pub sites: &'a [Site],
    /// Some reading wants a minimum, a maximum or a sum.
    pub reduces: bool,
    /// Some stage before the rasteriser has sites.
    pub has_vertex_sites: bool,
}

impl Site {
    /// The call that records a value.
    fn call(&self, value: &str) -> String {
        let (ty, id, member) = (self.kind.glsl_name(), self.id.0, &self.member);
        match self.suspect {
            Some(suspect) => format!("_fe_hunt({id}, {suspect}u, vec4(_fe_pad({value}{member})))"),
            None => format!("_fe_keep_{ty}({id}, {value}{member})"),
        }
    }
}

pub(super) fn record(edits: &mut Edits, probing: &Probing) {
    let unit = edits.unit;
    let mut at_end = String::new();
    for (index, site) in probing.sites.iter().enumerate() {
        let Ok(placement) = site.tap.place(unit) else { continue };
        let item = unit.tree[site.tap.statement(unit)].item;
        let keep = |edits: &Edits, read: Read| match read {
            Read::Copy(expression) => site.call(&format!("({})", edits.copy(unit.tree[expression].tokens.clone()))),
            Read::Variable(symbol) => site.call(edits.stand_ins.get(&symbol).unwrap_or(&glsl_name(unit, symbol))),
        };
        let see = |edits: &mut Edits| {
            let ty = type_name(unit, site.tap.ty(unit));
            edits.wrap_statement(
                item,
                &format!("{ty} _fe_see{index}({ty} _fe_v) {{ {}; return _fe_v; }}", site.call("_fe_v")),
                "",
            );
            format!("_fe_see{index}")
        };
        let tokens = |expression: ExprId| unit.tree[expression].tokens.clone();
        match placement {
            Placement::Through(expression) => {
                let see = see(edits);
                edits.wrap(tokens(expression), format!("{see}(("), "))");
            }
            Placement::Before(host, read) => edits.wrap(tokens(host), format!("({},", keep(edits, read)), ")"),
            Placement::After(writer, read) if !can_pass(unit, &unit.tree[writer].ty) => {
                edits.wrap(tokens(writer), "(", format!(", {})", keep(edits, read)))
            }
            // The writer keeps its value even where that is unused, for another site may wrap it.
            Placement::After(writer, read) => {
                let held = format!("_fe_held{index}");
                edits.wrap_statement(item, &format!("{} {held};", type_name(unit, &unit.tree[writer].ty)), "");
                edits.wrap(tokens(writer), format!("({held} = ("), format!("), {}, {held})", keep(edits, read)));
            }
            Placement::NextDeclarator(symbol) => {
                let see = see(edits);
                edits.wrap(
                    unit.tree[symbol].declarator.clone(),
                    "",
                    format!(", _fe_seen{index} = {see}({})", glsl_name(unit, symbol)),
                );
            }
            Placement::AfterStatement(statement, read) => {
                edits.wrap_statement(statement, "", &(keep(edits, read) + ";"))
            }
            Placement::BlockStart(block, read) => edits.open_block_with(block, &(keep(edits, read) + ";")),
            Placement::MainStart(read) => edits.main_start += &(keep(edits, read) + ";\n"),
            Placement::MainEnd(read) => at_end += &(keep(edits, read) + ";\n"),
        }
    }
    edits.main_end += &at_end;
    isolate_watches(edits, probing.sites);
}

/// A watch runs only while it is read, and what it changes is put back.
fn isolate_watches(edits: &mut Edits, sites: &[Site]) {
    let unit = edits.unit;
    let watches: BTreeSet<_> =
        sites.iter().filter_map(|it| if let Tap::Watch(watch) = it.tap { Some(watch) } else { None }).collect();
    for watch in watches {
        let selected: Vec<_> = sites
            .iter()
            .filter(|it| it.tap == Tap::Watch(watch))
            .map(|it| format!("{SELECT}.x == {}", it.id.0))
            .collect();
        let (mut save, mut restore) = (String::new(), String::new());
        for symbol in unit.changed_by(watch).into_iter().filter(|symbol| !unit.is_block(&unit.tree[*symbol].ty)) {
            let name = glsl_name(unit, symbol);
            save += &format!("{} _fe_was{} = {name}; ", type_name(unit, &unit.tree[symbol].ty), symbol.0);
            restore += &format!("{name} = _fe_was{}; ", symbol.0);
        }
        let statement = unit.tree[unit.tree[watch].statement].tokens.clone();
        edits.wrap(statement, format!("{{ if ({}) {{ {save}", selected.join(" || ")), format!("{restore} }} }}"));
    }
}

/// Declares the recorders, and hands the recorded value on as `main` ends.
pub(super) fn deliver(edits: &mut Edits, probing: &Probing) {
    let unit = edits.unit;
    edits.header +=
        &format!("uniform ivec3 {SELECT};\nuvec4 _fe_bits = uvec4(0u);\nint _fe_count = 0;\nbool _fe_gone = false;\n");
    let colour = colour_output(unit);
    let hunts = probing.sites.iter().any(|site| site.suspect.is_some());
    let kinds = probing.sites.iter().map(|site| if site.suspect.is_some() { ValueKind::UINT } else { site.kind });
    let for_colour =
        colour.iter().flat_map(|_| [1, 4].map(|components| ValueKind { scalar: Scalar::Float, components }));
    for (scalar, components) in kinds.chain(for_colour).map(|it| (it.scalar, it.components)).collect::<BTreeSet<_>>() {
        edits.header += &recorder(ValueKind { scalar, components }, probing.reduces);
    }
    if hunts {
        // By the bits, since a driver may take `isnan` to be always false.
        edits.header += "vec4 _fe_pad(float v) { return vec4(v); }\nvec4 _fe_pad(vec2 v) { return v.xyxy; }\n\
            vec4 _fe_pad(vec3 v) { return v.xyzx; }\nvec4 _fe_pad(vec4 v) { return v; }\n\
            void _fe_hunt(int site, uint suspect, vec4 v) {\n\
            if (any(greaterThan(floatBitsToUint(v) & 0x7fffffffu, uvec4(0x7f800000u)))) \
            _fe_keep_uint(site, suspect);\n}\n";
    }
    if let Some(colour) = colour {
        let (output, brightness) = (SiteId::OUTPUT.0, SiteId::BRIGHTNESS.0);
        edits.main_end += &format!(
            "_fe_keep_vec4({output}, {colour});\n\
             _fe_keep_float({brightness}, dot({colour}.rgb, vec3(0.2126, 0.7152, 0.0722)));\n"
        );
    }
    delivery::deliver(edits, probing);
    if unit.stage == Stage::Fragment {
        outlive_discards(edits);
    }
}

fn recorder(kind: ValueKind, reduces: bool) -> String {
    let (ty, bits) = (kind.glsl_name(), format!("_fe_bits.{}", &"xyzw"[..kind.components.into()]));
    let unsigned = ValueKind { scalar: Scalar::Uint, ..kind }.glsl_name();
    // Booleans are summed as whole numbers.
    let (number, to_bits, from_bits) = match kind.scalar {
        Scalar::Float => (&*ty, "floatBitsToUint", "uintBitsToFloat"),
        Scalar::Int => (&*ty, &*unsigned, &*ty),
        Scalar::Uint | Scalar::Bool => (&*unsigned, &*unsigned, &*unsigned),
    };
    let reduction = format!(
        "else if ({SELECT}.y >= 3) {{ {number} a = {from_bits}({bits}), b = {number}(v); \
         {bits} = {to_bits}({SELECT}.y == 3 ? min(a, b) : {SELECT}.y == 4 ? max(a, b) : a + b); }}\n"
    );
    format!(
        "void _fe_keep_{ty}(int site, {ty} v) {{\nif (site == {SELECT}.x && !_fe_gone) {{\n_fe_count++;\n\
         if (_fe_count <= {SELECT}.z) {bits} = {to_bits}(v);\n{}}}\n}}\n",
        if reduces { &reduction } else { "" }
    )
}

/// A `discard` stops the recording but not the delivery. A pixel discarded before it reached the
/// site goes to the far plane, so that it hides nothing.
fn outlive_discards(edits: &mut Edits) {
    if replace_discards(edits, |_| "_fe_gone = true;".into()) {
        edits.main_start += "gl_FragDepth = gl_FragCoord.z;\n";
        edits.main_end += &format!("if (_fe_gone && _fe_state == {COVERED}u) gl_FragDepth = 1.0;\n");
    }
}

/// Puts these statements in the place of each `discard`, and then the quickest way to the end of `main`.
/// False if there is none.
pub(super) fn replace_discards(edits: &mut Edits, code: impl Fn(StmtId) -> String) -> bool {
    let unit = edits.unit;
    let stop_loops = if edits.guarded { "_fe_quiet = true; _fe_iterations = 0;" } else { "" };
    let mut discards = false;
    for (id, statement) in unit.tree.all_statements().filter(|(_, it)| matches!(it.kind, StmtKind::Discard)) {
        let Some(returned) = unit.tree.function_of(id).map(|function| &unit.tree[function].ty) else { continue };
        let leave = early_return(unit, returned);
        edits.cut(statement.tokens.clone(), &format!("{{ {} {stop_loops} {leave} }}", code(id)));
        discards = true;
    }
    discards
}
