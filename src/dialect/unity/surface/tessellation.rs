//! A surface shader's `tessellate:`. The mesh's attributes pass through as they are, and its vertex function runs on
//! each new vertex.

use crate::dialect::unity::Outcome;
use crate::dialect::unity::entry::{Generated, Main, UV_SETS, function, leaves};
use crate::dialect::unity::pragmas::Surface;

/// Those of `appdata_full`.
const ATTRIBUTES: [&str; 8] = ["a_position", "a_normal", "a_tangent", "a_colour", "a_uv", "a_uv1", "a_uv2", "a_uv3"];

pub fn pass_on(mut main: Main) -> Generated {
    for name in ATTRIBUTES {
        main.globals += &format!("out float4 mesh_{name};");
        main.set(&format!("mesh_{name}"), name);
    }
    main.finish()
}

pub fn divide(mut main: Main, pragma: Surface) -> Outcome<Generated> {
    let unit = main.unit;
    let divides = function(unit, "", pragma.value("tessellate").unwrap_or(pragma.function))?;
    let corners = &unit.tree[divides].members;
    if !matches!(corners.len(), 0 | 3) {
        return Err(main.error(divides, "`tessellate:` names a function that takes nothing, or three vertices"));
    }
    for name in ATTRIBUTES {
        main.globals += &format!("in float4 mesh_{name}[]; out float4 patch_{name}[];");
        main.set(&format!("patch_{name}[gl_InvocationID]"), &format!("mesh_{name}[gl_InvocationID]"));
    }
    main.body += "if (gl_InvocationID == 0) {";
    let arguments: Vec<_> = (0..corners.len()).map(|at| format!("patchCorner{at}")).collect();
    for (at, (corner, argument)) in corners.iter().zip(&arguments).enumerate() {
        main.declare(&unit.tree[*corner].ty, argument);
        main.read_mesh(&leaves(unit, *corner, argument), |name| format!("mesh_{name}[{at}]"))?;
    }
    main.body += &format!(
        "float4 patchFactors = {}({});
        gl_TessLevelOuter[0] = patchFactors.x; gl_TessLevelOuter[1] = patchFactors.y;
        gl_TessLevelOuter[2] = patchFactors.z; gl_TessLevelInner[0] = patchFactors.w; }}",
        unit.tree[divides].name,
        arguments.join(", ")
    );
    Ok(main.finish())
}

/// Gives `main` variables with the names of the attributes.
pub fn interpolate(main: &mut Main, pragma: Surface) {
    let weighted =
        |part: &dyn Fn(usize) -> String| [0, 1, 2].map(|at| format!("gl_TessCoord[{at}] * {}", part(at))).join(" + ");
    for name in ATTRIBUTES {
        main.globals += &format!("in float4 patch_{name}[];");
        main.body += &format!("float4 {name} = {};", weighted(&|at| format!("patch_{name}[{at}]")));
    }
    main.body.extend(UV_SETS[4..].iter().map(|name| format!("float4 {name} = a_uv3;")));
    if let Some(strength) = pragma.value("tessphong").filter(|it| it.is_word()) {
        // Towards the three corners' tangent planes.
        let normal = |at| format!("patch_a_normal[{at}].xyz");
        let moved = weighted(&|at| format!("{0} * dot({0}, patch_a_position[{at}].xyz - a_position.xyz)", normal(at)));
        main.require("float", &strength.text);
        main.body += &format!("a_position.xyz += {} * ({moved});", strength.text);
    }
}
