//! The images and storage blocks that one stage declares, and what it does with them.

use super::{Shader, block_layout};
use crate::plan::{BlockLayout, ImageFormat, Scalar, Storage};
use crate::rewrite::{glsl_name, is_image, storage_keywords};
use crate::source::{Diagnostic, Place};
use crate::syntax::{Role, SymbolId, SymbolKind, Type, Unit, builtins};

/// In one array. No driver gives a stage more.
const MOST_BLOCKS: u32 = 96;

pub struct Use {
    /// As the user writes it: the uniform's, with any index, or the block's.
    pub name: String,
    /// As GL reports it.
    pub glsl: String,
    pub place: Option<Place>,
    pub kind: UseKind,
    /// Running code names it.
    pub is_used: bool,
    pub is_written: bool,
}

pub enum UseKind {
    /// One that is only written need state no format.
    Image(Scalar, Option<ImageFormat>),
    Block(BlockLayout),
}

/// What cannot be bound is an error, if it is used.
pub fn of(shader: &Shader, diagnostics: &mut Vec<Diagnostic>) -> Vec<Use> {
    let unit = &*shader.unit;
    let mut found = Vec::new();
    let mut refuse = |symbol: SymbolId, message: String| {
        // A mistake in the code is the better explanation.
        if unit.is_understood() {
            diagnostics.push(Diagnostic::error(message).at(unit.blame(unit.tree[symbol].token)));
        }
    };
    for slot in &shader.slots {
        let is_used = || unit.reachable().contains(&slot.symbol) || !unit.is_understood();
        if is_image(&slot.ty) {
            match image_kind(unit, slot.symbol) {
                Ok(kind) => found.push(Use {
                    name: slot.name.clone(),
                    glsl: slot.glsl.trim_end_matches("[0]").into(),
                    place: unit.blame(unit.tree[slot.symbol].token),
                    kind,
                    is_used: is_used(),
                    is_written: writes_image(unit, slot.symbol),
                }),
                Err(error) if is_used() => refuse(slot.symbol, error.to_string()),
                Err(_) => {}
            }
        } else if unit.is_qualified(&unit.tree[slot.symbol], "atomic_uint") && is_used() {
            refuse(slot.symbol, Unbindable::Counter.to_string());
        }
    }
    for keyword in storage_keywords(unit) {
        let is_its = |id: &SymbolId| unit.tree[unit.tree[*id].statement].tokens.contains(&keyword);
        let mut symbols = unit.tree.globals().filter(|(id, _)| is_its(id));
        let Some((block, symbol)) = symbols.find(|(_, it)| it.kind == SymbolKind::Block) else { continue };
        let qualifiers = unit.tree[symbol.statement].tokens.start..symbol.token;
        let has_qualifier = |word: &str| qualifiers.clone().any(|token| unit.text(token) == word);
        let writes = || unit.writes().filter_map(|(_, target)| unit.tree.root_symbol(target)).any(|it| is_its(&it));
        let indices = match unit.tree.variables(symbol.statement).first().map(|it| &unit.tree[*it].ty) {
            Some(Type::Array(element, Some(length @ ..=MOST_BLOCKS))) if !matches!(**element, Type::Array(..)) => {
                (0..*length).map(|at| format!("[{at}]")).collect()
            }
            Some(Type::Array(..)) => {
                refuse(block, Unbindable::Blocks.to_string());
                continue;
            }
            _ => vec![String::new()],
        };
        let is_written = !has_qualifier("readonly") && (!unit.is_understood() || writes());
        match block_layout::of(unit, block, has_qualifier) {
            Err(member) => refuse(member, Unbindable::Size.to_string()),
            Ok(layout) => found.extend(indices.iter().map(|index| Use {
                name: format!("{}{index}", symbol.name),
                glsl: glsl_name(unit, block) + index,
                place: unit.blame(symbol.token),
                kind: UseKind::Block(layout.clone()),
                is_used: true,
                is_written,
            })),
        }
    }
    found
}

#[derive(Debug, thiserror::Error)]
enum Unbindable {
    #[error("Fescue binds only flat images: image2D, iimage2D and uimage2D")]
    Shape,
    #[error("Fescue has no images of the format {0}; use one such as rgba8, rgba16f, rgba32f or r32ui")]
    Format(String),
    #[error("Fescue has no atomic counters; use atomicAdd on a uint in a storage buffer")]
    Counter,
    #[error("an array of storage blocks needs one plain length, of up to {MOST_BLOCKS}")]
    Blocks,
    #[error(
        "Fescue cannot work out this member's size; a storage buffer holds up to {} MB of 32-bit numbers",
        Storage::MOST_BYTES >> 20
    )]
    Size,
}

fn image_kind(unit: &Unit, image: SymbolId) -> Result<UseKind, Unbindable> {
    let symbol = &unit.tree[image];
    let Type::Opaque(name) = symbol.ty.element() else { return Err(Unbindable::Shape) };
    let (scalar, _) = builtins::opaque_shape(name).filter(|_| name.ends_with("2D")).ok_or(Unbindable::Shape)?;
    let is_format = |word: &&str| {
        word.starts_with('r')
            && word.trim_start_matches(['r', 'g', 'b', 'a']).starts_with(|it: char| it.is_ascii_digit())
    };
    let word = symbol.specifier.clone().map(|token| unit.text(token)).find(is_format);
    let format = word.map(|word| ImageFormat::named(word).ok_or_else(|| Unbindable::Format(word.into())));
    Ok(UseKind::Image(scalar, format.transpose()?))
}

/// Any use but a plain read counts, since a function that is given the image may write it.
fn writes_image(unit: &Unit, image: SymbolId) -> bool {
    let (symbol, roles) = (&unit.tree[image], &unit.tree.roles);
    let mut uses = (symbol.token + 1..roles.len()).filter(|token| roles[*token] == Role::Symbol(image));
    let may_write = uses.any(|token| !builtins::IMAGE_READS.contains(&unit.text(token - 2)));
    !unit.is_qualified(symbol, "readonly") && (may_write || !unit.is_understood())
}
