//! `SamplerState`. Unity takes one from the texture that its name ends with, or else from the words in its name.

use super::cg::is_sampler_state;
use crate::plan::Texture;
use crate::syntax::{ExprId, ExprKind, SymbolId, SymbolKind, Token, Type, Unit};
use rustc_hash::FxHashSet;

/// In the order of their numbers in samplers.glsl.
const FILTERS: [&str; 3] = ["point", "linear", "trilinear"];
const WRAPS: [&str; 4] = ["repeat", "clamp", "mirror", "mirroronce"];

/// A state such as `my_point_clampU_repeatV`, as indices into the lists of words.
#[derive(Debug, PartialEq)]
pub struct InlineSampler {
    filter: usize,
    wraps: [usize; 3],
}

impl InlineSampler {
    /// `None` for any other symbol.
    pub fn of(unit: &Unit, id: SymbolId) -> Option<Self> {
        let symbol = &unit.tree[id];
        if !is_global_state(unit, id) || lender(unit, id).is_some() {
            return None;
        }
        Self::named(&symbol.name)
    }

    fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let filter = FILTERS.iter().rposition(|filter| name.contains(filter))?;
        let mut for_all = None;
        let mut by_axis = [None; 3];
        // `mirroronce` comes later, and so wins over the `mirror` that it starts with.
        for (wrap, word) in WRAPS.iter().enumerate() {
            for (at, _) in name.match_indices(word) {
                let rest = &name[at + word.len()..];
                let axes = &rest[..rest.len() - rest.trim_start_matches(['u', 'v', 'w']).len()];
                if axes.is_empty() && !rest.starts_with("once") {
                    for_all = Some(wrap);
                }
                axes.bytes().for_each(|axis| by_axis[usize::from(axis - b'u')] = Some(wrap));
            }
        }
        Some(Self { filter, wraps: by_axis.map(|wrap| wrap.or(for_all).unwrap_or(0)) })
    }

    pub fn glsl(&self) -> String {
        let [u, v, w] = self.wraps;
        format!("ivec4({}, {u}, {v}, {w})", self.filter + 1)
    }
}

/// To Unity's compiler `sampler` and `SamplerState` are one type, which is a texture too where `tex2D` reads it.
/// Each such declaration gets the type that its use needs.
pub fn settle_types(tokens: &mut [Token]) {
    let (mut textures, mut states) = (FxHashSet::default(), FxHashSet::default());
    for call in tokens.windows(3).filter(|call| call[1].is("(")) {
        if call[0].text.starts_with("tex2D") {
            textures.insert(call[2].text.clone());
        } else if call[0].text.starts_with("Sample") || call[0].is("Gather") {
            states.insert(call[2].text.clone());
        }
    }
    for at in 1..tokens.len() {
        let name = &tokens[at].text;
        let ty = match &*tokens[at - 1].text {
            "SamplerState" if textures.contains(name) => "sampler2D",
            "sampler"
                if !textures.contains(name) && (states.contains(name) || name.to_lowercase().contains("sampler")) =>
            {
                "SamplerState"
            }
            _ => continue,
        };
        tokens[at - 1].text = ty.into();
    }
}

fn is_global_state(unit: &Unit, id: SymbolId) -> bool {
    is_sampler_state(&unit.tree[id].ty) && matches!(unit.tree[id].kind, SymbolKind::Uniform | SymbolKind::Global)
}

/// The texture whose state this is, as `_MainTex` is for `sampler_MainTex`.
fn lender(unit: &Unit, state: SymbolId) -> Option<&str> {
    let name = unit.tree[state].name.strip_prefix("sampler")?;
    unit.tree.globals().any(|(_, it)| it.name == name && matches!(it.ty, Type::Opaque(_))).then_some(name)
}

fn named(unit: &Unit, expression: ExprId) -> Option<SymbolId> {
    if let ExprKind::Name(symbol) = unit.tree[expression].kind { symbol } else { None }
}

/// Whether an argument is an inline state, or a variable that could hold one.
pub fn may_be_inline(unit: &Unit, argument: ExprId) -> bool {
    if !is_sampler_state(&unit.tree[argument].ty) {
        return false;
    }
    match named(unit, argument) {
        Some(state) if is_global_state(unit, state) => InlineSampler::of(unit, state).is_some(),
        _ => true,
    }
}

/// Gives each texture that is read with another's state that one's filter and wrap. The first of a name counts.
pub fn lend_states(unit: &Unit, textures: &mut [(String, Texture)]) {
    for (_, expression) in unit.tree.all_expressions() {
        let (ExprKind::Method(arguments) | ExprKind::Call(_, arguments)) = &expression.kind else { continue };
        for pair in arguments.windows(2) {
            let (Some(texture), Some(state)) = (named(unit, pair[0]), named(unit, pair[1])) else { continue };
            if !is_global_state(unit, state) {
                continue;
            }
            let position = |wanted: &str| textures.iter().position(|(name, _)| name == wanted);
            if let Some(to) = position(&unit.tree[texture].name)
                && let Some(from) = lender(unit, state).and_then(position)
            {
                textures[to].1 = Texture { source: textures[to].1.source.clone(), ..textures[from].1.clone() };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_filter_and_each_axis() {
        let glsl = |name| InlineSampler::named(name).map(|state| state.glsl());
        assert_eq!(glsl("my_point_clamp_sampler").unwrap(), "ivec4(1, 1, 1, 1)");
        assert_eq!(glsl("sampler_TrilinearMirrorOnce").unwrap(), "ivec4(3, 3, 3, 3)");
        assert_eq!(glsl("Smp_ClampU_MirrorVW_Linear").unwrap(), "ivec4(2, 1, 2, 2)");
        assert_eq!(glsl("linear_clamp_mirroronceV").unwrap(), "ivec4(2, 1, 3, 1)");
        assert_eq!(glsl("sampler_MainTex"), None);
    }
}
