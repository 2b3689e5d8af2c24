//! One stage through naga.

use crate::export::glsl::Refusal;
use crate::plan::Stage;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Block, Module, ShaderStage, Span, Statement, WithSpan};

fn validate(module: &Module) -> Result<ModuleInfo, Box<WithSpan<naga::valid::ValidationError>>> {
    Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module)
}

/// An error with all its causes.
fn in_full(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

pub fn read_back(wgsl: &str) -> Result<(Module, ModuleInfo), String> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| in_full(&error))?;
    let info = validate(&module).map_err(|error| in_full(error.as_inner()))?;
    Ok((module, info))
}

/// Gives the WGSL, and the module that reading it back makes. The entry point's name starts with
/// `prefix`, and unless `is_plain` so do all others, which lets stages share a file.
pub fn write(glsl: &str, stage: Stage, prefix: &str, is_plain: bool) -> Result<(String, Module), Refusal> {
    let refusal = |span: Span, reason: String| {
        // The last comment before it holds the number of the statement's first token.
        let before = span.to_range().and_then(|range| glsl.get(..range.start)).unwrap_or_default();
        let token = before.rsplit_once("/*").and_then(|(_, rest)| rest.split_once('*')?.0.parse().ok());
        Refusal { token: token.unwrap_or(usize::MAX), reason: format!("naga cannot translate this: {reason}") }
    };
    let stage = if stage == Stage::Vertex { ShaderStage::Vertex } else { ShaderStage::Fragment };
    let mut module = naga::front::glsl::Frontend::default().parse(&stage.into(), glsl).map_err(|failure| {
        let first = failure.errors.first();
        refusal(first.map_or(Span::UNDEFINED, |it| it.meta), first.map(ToString::to_string).unwrap_or_default())
    })?;
    module.functions.iter_mut().for_each(|(_, function)| close_cases(&mut function.body));
    let own = if is_plain { "" } else { prefix };
    rename(&mut module, own);
    module.entry_points.iter_mut().for_each(|entry| entry.name = format!("{prefix}main"));
    let info = validate(&module).map_err(|error| {
        let innermost = error.spans().last().map_or(Span::UNDEFINED, |(span, _)| *span);
        refusal(innermost, in_full(error.as_inner()))
    })?;
    let wgsl = naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty());
    let wgsl = wgsl.map_err(|error| refusal(Span::UNDEFINED, in_full(&error)))?;
    // The shortest digits of the largest float lie above it, which browsers refuse.
    let wgsl = wgsl.replace(&format!("{}f", f32::MAX), "0x1.fffffep+127f");
    // The writer makes these names itself.
    let wgsl = ["FragmentOutput", "VertexOutput", "_naga_"].into_iter().fold(wgsl, |text, name| {
        text.replace(&format!(" {name}"), &format!(" {own}{name}"))
            .replace(&format!("({name}"), &format!("({own}{name}"))
    });
    let (module, _) = read_back(&wgsl).map_err(|reason| refusal(Span::UNDEFINED, reason))?;
    Ok((wgsl, module))
}

/// No case that we print falls through, but naga takes one that ends in `return` to do so.
fn close_cases(block: &mut Block) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Block(inner) | Statement::Loop { body: inner, .. } => close_cases(inner),
            Statement::If { accept, reject, .. } => [accept, reject].into_iter().for_each(close_cases),
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| {
                case.fall_through &= case.body.is_empty();
                close_cases(&mut case.body);
            }),
            _ => {}
        }
    }
}

fn rename(module: &mut Module, prefix: &str) {
    let prefixed = |name: &mut Option<String>, otherwise: &str| {
        let given = name.as_deref().unwrap_or(otherwise);
        *name = Some(format!("{prefix}{}", given.strip_prefix("_fe_").unwrap_or(given)));
    };
    for (_, function) in module.functions.iter_mut() {
        match function.name.as_deref() {
            Some("main") => function.name = Some("run".into()),
            Some("_fe_main") => function.name = Some("shade".into()),
            _ => {}
        }
        prefixed(&mut function.name, "function");
    }
    for (_, constant) in module.constants.iter_mut() {
        prefixed(&mut constant.name, "constant");
    }
    for (_, global) in module.global_variables.iter_mut() {
        prefixed(&mut global.name, if global.space == AddressSpace::Uniform { "uniforms" } else { "global" });
    }
    let named: Vec<_> =
        module.types.iter().filter(|(_, ty)| ty.name.is_some()).map(|(id, ty)| (id, ty.clone())).collect();
    for (handle, mut ty) in named.into_iter().filter(|_| !prefix.is_empty()) {
        prefixed(&mut ty.name, "Struct");
        module.types.replace(handle, ty);
    }
}
