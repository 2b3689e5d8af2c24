//! Expressions that naga cannot read, reads wrongly, or cannot write as WGSL.

use super::Code;
use super::interface::split;
use crate::export::glsl::parameter;
use crate::plan::{Scalar, Stage};
use crate::syntax::{Callee, ExprId, ExprKind, StmtKind, Type};

pub(super) fn fill(code: &mut Code, id: ExprId, operands: &[String]) -> Option<String> {
    let (unit, expression) = (code.unit, &code.unit.tree[id]);
    let (ty, types) = (&expression.ty, code.operand_types(id));
    match (&expression.kind, unit.operator(expression), operands) {
        (ExprKind::Call(Callee::Constructor, _), ..) if matches!(ty, Type::Struct(_)) => structure(code, ty, operands),
        (ExprKind::Call(Callee::Constructor, _), ..) => constructor(code, ty, &types, operands),
        (ExprKind::Call(Callee::Free, _), ..) if matches!(types.first(), Some(Type::Opaque(_))) => {
            Some(look_up(code, id, &types[0], operands))
        }
        (ExprKind::Call(Callee::Free, _), ..) => built_in(code, id, &types, operands),
        (ExprKind::Call(Callee::Function(_), _), ..) => through_copies(code, id, operands),
        (ExprKind::Literal, ..) if unit.text(expression.tokens.start).parse().is_ok_and(f32::is_infinite) => {
            let bits = [Type::Vector(Scalar::Uint, 1)];
            Some(code.call_helper("from_bits", ty, &bits, "return uintBitsToFloat(a);", &["0x7f800000u".into()]))
        }
        (ExprKind::Binary(..), "%", [a, b]) if types[0] != types[1] => {
            Some(format!("({0}({a}) % {0}({b}))", code.spell(ty)))
        }
        (ExprKind::Assign(..), "%=", [a, b]) if types[0] != types[1] => Some(format!("{a} %= {}({b})", code.spell(ty))),
        (ExprKind::Prefix(_), "-", [value]) if matches!(ty, Type::Vector(Scalar::Uint, _)) => {
            Some(code.call_helper("negate", ty, &types, "return 0u - a;", std::slice::from_ref(value)))
        }
        (ExprKind::Prefix(_), "-", [value]) if matches!(ty, Type::Matrix(..)) => Some(format!("(({value}) * -1.0)")),
        // naga evaluates both sides, whatever the first gives.
        (ExprKind::Binary(_, right), "&&", [a, b]) if !unit.is_pure(*right) => Some(format!("(({a}) ? ({b}) : false)")),
        (ExprKind::Binary(_, right), "||", [a, b]) if !unit.is_pure(*right) => Some(format!("(({a}) ? true : ({b}))")),
        (ExprKind::Binary(..), "^^", [a, b]) => Some(format!("(({a}) != ({b}))")),
        (ExprKind::Binary(..), operator @ ("==" | "!="), _)
            if !matches!(types[0], Type::Vector(..) | Type::Unknown) =>
        {
            let mut parts = Vec::new();
            split(code, &types[0], String::new(), &mut parts);
            let tests: String =
                parts.iter().map(|(part, _)| format!("if (a{part} != b{part}) return false; ")).collect();
            let equal = code.call_helper("equal", ty, &types, &(tests + "return true;"), operands);
            Some(if operator == "==" { equal } else { format!("(!{equal})") })
        }
        _ => None,
    }
}

/// naga cannot write SPIR-V for a call that writes to a field or an element, so it writes to a copy.
fn through_copies(code: &mut Code, call: ExprId, arguments: &[String]) -> Option<String> {
    let (unit, tree) = (code.unit, &code.unit.tree);
    let is_part = |id: &ExprId| match tree[*id].kind {
        ExprKind::Member(whole) => matches!(tree[whole].ty, Type::Struct(_)),
        ref kind => matches!(kind, ExprKind::Index(..)),
    };
    let parts: Vec<_> = unit.targets(call).into_iter().filter(|it| is_part(it) && unit.is_pure(*it)).collect();
    let is_statement =
        tree[call].parent.is_none() && matches!(tree[tree[call].statement].kind, StmtKind::Expression(_));
    if parts.is_empty() || (!is_statement && tree[call].ty == Type::Void) {
        return None;
    }
    let (mut arguments, mut before, mut after) = (arguments.to_vec(), Vec::new(), Vec::new());
    let declare = |code: &mut Code, id: ExprId| {
        let name = format!("_fe_copy{}", id.0);
        code.globals += &format!("{};\n", code.declarator(&tree[id].ty, &name));
        name
    };
    for (id, argument) in tree[call].operands().into_iter().zip(&mut arguments).filter(|(id, _)| parts.contains(id)) {
        let copy = declare(code, id);
        before.push(format!("{copy} = {argument}"));
        after.push(format!("{argument} = {copy}"));
        *argument = copy;
    }
    let text = code.spliced(call, arguments);
    if is_statement {
        return Some(format!("{}; {text}; {}", before.join("; "), after.join("; ")));
    }
    let result = declare(code, call);
    Some(format!("({}, {result} = {text}, {}, {result})", before.join(", "), after.join(", ")))
}

/// naga spaces the elements of a field differently from those of any other array, so they are copied one by one.
fn structure(code: &mut Code, ty: &Type, arguments: &[String]) -> Option<String> {
    let (tree, Type::Struct(id)) = (&code.unit.tree, ty) else { return None };
    let types: Vec<_> = tree[*id].members.iter().map(|field| tree[*field].ty.clone()).collect();
    types.iter().find(|it| matches!(it, Type::Array(..)))?;
    let mut body = format!("{} _fe_made;", code.spell(ty));
    for (at, field) in tree[*id].members.iter().enumerate() {
        let (mut parts, field_name) = (Vec::new(), &code.names[field.0]);
        split(code, &types[at], String::new(), &mut parts);
        body.extend(parts.iter().map(|(part, _)| format!(" _fe_made.{field_name}{part} = {}{part};", parameter(at))));
    }
    Some(code.call_helper("make", ty, &types, &(body + " return _fe_made;"), arguments))
}

/// naga builds a matrix only from scalars or whole columns, and nothing else from a matrix.
fn constructor(code: &mut Code, ty: &Type, types: &[Type], arguments: &[String]) -> Option<String> {
    let is_scalar = |ty: &Type| matches!(ty, Type::Vector(_, 1));
    let is_plain = match ty {
        Type::Matrix(_, rows) => {
            types.iter().all(is_scalar)
                || types.iter().all(|it| *it == Type::vec(*rows))
                || matches!(types, [Type::Matrix(..)])
        }
        Type::Vector(..) => !types.iter().any(|it| matches!(it, Type::Matrix(..))),
        _ => true,
    };
    if is_plain || types.contains(&Type::Unknown) {
        return None;
    }
    let mut vectors = Vec::new();
    types.iter().enumerate().for_each(|(at, ty)| split(code, ty, parameter(at), &mut vectors));
    let scalars = vectors.iter().flat_map(|(vector, ty)| {
        let size = ty.scalars().map_or(1, |(_, size)| size);
        (0..size).map(move |at| if size == 1 { vector.clone() } else { format!("{vector}[{at}]") })
    });
    let scalars: Vec<_> = scalars.take(ty.scalars()?.1).collect();
    let body = format!("return {}({});", code.spell(ty), scalars.join(", "));
    Some(code.call_helper("make", ty, types, &body, arguments))
}

fn look_up(code: &Code, id: ExprId, sampler: &Type, arguments: &[String]) -> String {
    let (name, combined) = (code.built_in(id), format!("{}({})", code.spell(sampler), arguments[0]));
    let rest: String = arguments[1..].iter().map(|argument| format!(", {argument}")).collect();
    match (name, &arguments[1..]) {
        // Only a fragment shader can choose a level for itself.
        ("texture" | "textureProj", [_]) if code.unit.stage == Stage::Vertex => {
            format!("{name}Lod({combined}{rest}, 0.0)")
        }
        ("textureSize", _) if *sampler == Type::Opaque("sampler1D".into()) => format!("{name}({combined}{rest}).x"),
        _ => format!("{name}({combined}{rest})"),
    }
}

fn built_in(code: &mut Code, id: ExprId, given: &[Type], arguments: &[String]) -> Option<String> {
    let (name, ty) = (code.unit.text(code.unit.tree[id].tokens.start), &code.unit.tree[id].ty);
    let size = given.first()?.value_kind().map_or(0, |kind| kind.components);
    let (floats, bits) = (Type::vec(size), code.spell(&Type::Vector(Scalar::Uint, size)));
    let compare = |scalar: &str, vector: &str| {
        let (magnitude, infinity) =
            (format!("(floatBitsToUint(a) & {bits}(0x7fffffffu))"), format!("{bits}(0x7f800000u)"));
        if size == 1 {
            format!("{magnitude} {scalar} {infinity}")
        } else {
            format!("{vector}({magnitude}, {infinity})")
        }
    };
    let by_column = |column: &dyn Fn(u8) -> String| {
        let columns = if let Type::Matrix(columns, _) = ty { *columns } else { 0 };
        format!("{}({})", code.spell(ty), (0..columns).map(column).collect::<Vec<_>>().join(", "))
    };
    let alike = vec![floats.clone(); given.len()];
    let values: Vec<_> = code.unit.tree[id].operands().into_iter().map(|it| code.unit.tree[it].value).collect();
    let (types, value) = match (name, size) {
        // WGSL refuses constant bounds that are the wrong way round, or edges that are one.
        ("clamp", _) if matches!(values[..], [_, Some(low), Some(high)] if low > high) => {
            return Some(format!("min(max({}, {}), {})", arguments[0], arguments[1], arguments[2]));
        }
        ("smoothstep", _) if matches!(values[..], [Some(low), Some(high), _] if low as f32 == high as f32) => {
            return Some(format!("step({}, {})", arguments[0], arguments[2]));
        }
        ("dot", 1) => (alike, "a * b".into()),
        ("length", 1) => (alike, "abs(a)".into()),
        ("distance", 1) => (alike, "abs(a - b)".into()),
        ("normalize", 1) => (alike, "sign(a)".into()),
        ("reflect", 1) => (alike, "a - 2.0 * b * a * b".into()),
        ("refract", 1) => (alike, "refract(vec2(a, 0.0), vec2(b, 0.0), c).x".into()),
        ("faceforward", 1) => (alike, "b * c < 0.0 ? a : -a".into()),
        ("isnan", _) => (alike, compare(">", "greaterThan")),
        ("isinf", _) => (alike, compare("==", "equal")),
        ("matrixCompMult", _) => (given.to_vec(), by_column(&|at| format!("a[{at}] * b[{at}]"))),
        ("outerProduct", _) => (given.to_vec(), by_column(&|at| format!("a * b[{at}]"))),
        ("modf", _) => {
            let whole = code.spell(&floats);
            let function =
                format!("{whole} _fe_modf({whole} x, out {whole} whole) {{ whole = trunc(x); return x - whole; }}\n");
            if code.helpers.iter().all(|(known, _)| *known != function) {
                code.helpers.push((function.clone(), function));
            }
            return Some(format!("_fe_modf({})", arguments.join(", ")));
        }
        _ => return None,
    };
    Some(code.call_helper(name, ty, &types, &format!("return {value};"), arguments))
}
