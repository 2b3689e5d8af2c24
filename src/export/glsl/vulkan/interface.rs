//! Gives bindings and locations to what a stage reads and writes, and keeps a list of them.

use super::{Code, Refusal};
use crate::plan::{Scalar, Stage};
use crate::syntax::{SymbolId, SymbolKind, Type};

/// The uniform that turns WebGPU's rows, which count from the top, into OpenGL's.
pub const TARGET_HEIGHT: &str = "target_height";

/// A member of the block of uniforms.
#[derive(Clone)]
pub struct Member {
    /// As the plan knows it, such as `lights[1].colour`.
    pub origin: String,
    pub initialiser: Option<String>,
    declaration: String,
}

#[derive(Clone, Default)]
pub struct Interface {
    /// The first that is free. A stage's block of uniforms takes the first, used or not.
    next_binding: u32,
    pub block_binding: u32,
    /// In the block's order.
    pub members: Vec<Member>,
    /// Each texture's name in the plan, and its binding. Its sampler has the next.
    pub textures: Vec<(String, u32)>,
    /// Names and types, with their locations.
    pub attributes: Vec<(String, String, usize)>,
    /// A name for each location.
    varyings: Vec<String>,
}

/// A texture and its sampler, as arguments.
pub fn pair(name: &str) -> String {
    format!("{name}, {name}_sampler")
}

/// A texture and its sampler, as declarators.
pub(super) fn parts(code: &Code, ty: &Type, name: &str) -> [String; 2] {
    let combined = code.spell(ty);
    let sampler = if combined.ends_with("Shadow") { "samplerShadow" } else { "sampler" };
    [
        format!("{} {name}", combined.replace("sampler", "texture").replace("Shadow", "")),
        format!("{sampler} {name}_sampler"),
    ]
}

impl Interface {
    /// For the draw's next stage.
    pub fn next_stage(&mut self) {
        self.block_binding = self.next_binding;
        self.next_binding += 1;
        self.members.clear();
        self.textures.clear();
        self.attributes.clear();
    }

    pub(super) fn add_target_height(&mut self) {
        let declaration = format!("float {TARGET_HEIGHT}");
        self.members.push(Member { origin: TARGET_HEIGHT.into(), initialiser: None, declaration });
    }

    pub(super) fn block(&self) -> String {
        let members: String = self.members.iter().map(|member| format!("{};\n", member.declaration)).collect();
        let block = format!("layout(set = 0, binding = {}) uniform Uniforms {{\n{members}}};\n", self.block_binding);
        if self.members.is_empty() { String::new() } else { block }
    }

    pub(super) fn uniform(&mut self, code: &mut Code, id: SymbolId) -> Result<(), Refusal> {
        let (symbol, name) = (&code.unit.tree[id], code.names[id.0].clone());
        let first = self.members.len();
        match &symbol.ty {
            Type::Opaque(_) => self.texture(code, &symbol.ty, &name, symbol.name.to_string()),
            Type::Array(element, Some(length)) if matches!(**element, Type::Opaque(_)) => {
                (0..*length).for_each(|at| {
                    self.texture(code, element, &format!("{name}_{at}"), format!("{}[{at}]", symbol.name))
                });
            }
            ty if fits_a_block(ty) => self.add(symbol.name.to_string(), code.typed(id)),
            ty => {
                code.globals += &format!("{};\n", code.typed(id));
                self.unpack(code, ty, &name, symbol.name.to_string())
                    .map_err(|reason| Refusal::new(symbol.token, reason))?;
            }
        }
        if let Some(member) = self.members.get_mut(first) {
            member.initialiser =
                symbol.initialiser.map(|value| crate::rewrite::readable(&code.take(value)).trim().into());
        }
        Ok(())
    }

    fn add(&mut self, origin: String, declaration: String) {
        self.members.push(Member { origin, initialiser: None, declaration });
    }

    fn texture(&mut self, code: &mut Code, ty: &Type, name: &str, origin: String) {
        self.textures.push((origin, self.next_binding));
        for part in parts(code, ty, name) {
            code.globals += &format!("layout(set = 0, binding = {}) uniform {part};\n", self.next_binding);
            self.next_binding += 1;
        }
    }

    /// Fills a plain variable, or this part of one, from members of types that a block can hold.
    fn unpack(&mut self, code: &mut Code, ty: &Type, part: &str, origin: String) -> Result<(), &'static str> {
        let words: Vec<_> = part.split(['.', '[', ']']).filter(|word| !word.is_empty()).collect();
        let member = format!("{}_value", words.join("_"));
        let stored =
            |scalar: Scalar, size| Type::Vector(if scalar == Scalar::Bool { Scalar::Uint } else { scalar }, size);
        let (held, statement) = match (ty, ty.element()) {
            _ if fits_a_block(ty) => (ty.clone(), format!("{part} = {member};")),
            (&Type::Vector(scalar, size), _) => {
                (stored(scalar, size), format!("{part} = {}({member});", code.spell(ty)))
            }
            (Type::Array(element, Some(length)), &Type::Vector(scalar, size)) if **element == *ty.element() => (
                Type::Array(Box::new(stored(scalar, 4)), Some(*length)),
                format!(
                    "for (int _fe_i = 0; _fe_i < {length}; _fe_i++) {part}[_fe_i] = {}({member}[_fe_i].{});",
                    code.spell(element),
                    &"xyzw"[..size.into()]
                ),
            ),
            (Type::Array(element, Some(length)), _) => return self.unpack_each(code, element, *length, part, &origin),
            (&Type::Matrix(columns, rows), _) => {
                return self.unpack_each(code, &Type::vec(rows), columns.into(), part, &origin);
            }
            (Type::Struct(id), _) => {
                return code.unit.tree[*id].members.iter().try_for_each(|field| {
                    let (part, symbol) = (format!("{part}.{}", code.names[field.0]), &code.unit.tree[*field]);
                    self.unpack(code, &symbol.ty, &part, format!("{origin}.{}", symbol.name))
                });
            }
            _ => return Err("WGSL has no samplers within structs"),
        };
        self.add(origin, code.declarator(&held, &member));
        code.main_start += &(statement + "\n");
        Ok(())
    }

    fn unpack_each(
        &mut self,
        code: &mut Code,
        ty: &Type,
        count: u32,
        part: &str,
        origin: &str,
    ) -> Result<(), &'static str> {
        (0..count).try_for_each(|at| self.unpack(code, ty, &format!("{part}[{at}]"), format!("{origin}[{at}]")))
    }

    /// An input or an output. A matrix, an array or a struct travels as its vectors.
    pub(super) fn varying(&mut self, code: &mut Code, id: SymbolId) -> Result<(), Refusal> {
        let (symbol, name) = (&code.unit.tree[id], code.names[id.0].clone());
        let is_input = symbol.kind == SymbolKind::Input;
        let mut vectors = Vec::new();
        split(code, &symbol.ty, name.clone(), &mut vectors);
        if !matches!(symbol.ty, Type::Vector(..)) {
            code.globals += &format!("{};\n", code.typed(id));
        }
        for (index, (part, ty)) in vectors.into_iter().enumerate() {
            let own = if part == name { part.clone() } else { format!("{name}_part{index}") };
            let is_whole = !matches!(ty, Type::Vector(Scalar::Float, _));
            let link = part.replacen(&name, code.link_name(id), 1);
            let fields = if let Type::Struct(block) = &symbol.ty { &code.unit.tree[*block].members[..] } else { &[] };
            let field = fields.iter().find(|it| part.split(['.', '[']).nth(1) == Some(&code.names[it.0]));
            let is = |word| code.has_qualifier(id, word) || field.is_some_and(|field| code.has_qualifier(*field, word));
            let (location, smoothing) = match (code.unit.stage, is_input) {
                (Stage::Fragment, false) => (code.output_location(id) + index, ""),
                (Stage::Vertex, true) => {
                    self.attributes.push((part.clone(), code.spell(&ty), self.attributes.len()));
                    (self.attributes.len() - 1, "")
                }
                _ if is_whole || is("flat") => (self.location(&link), "flat "),
                _ => (self.location(&link), if is("noperspective") { "noperspective " } else { "" }),
            };
            let direction = if is_input { "in" } else { "out" };
            code.globals +=
                &format!("layout(location = {location}) {smoothing}{direction} {};\n", code.declarator(&ty, &own));
            match is_input {
                _ if part == name => {}
                true => code.main_start += &format!("{part} = {own};\n"),
                false => code.main_end += &format!("{own} = {part};\n"),
            }
        }
        Ok(())
    }

    fn location(&mut self, varying: &str) -> usize {
        self.varyings.iter().position(|known| known == varying).unwrap_or_else(|| {
            self.varyings.push(varying.into());
            self.varyings.len() - 1
        })
    }
}

/// WGSL has no bool in a block, and wants the elements of an array 16 bytes apart.
fn fits_a_block(ty: &Type) -> bool {
    match ty {
        Type::Vector(scalar, _) => *scalar != Scalar::Bool,
        Type::Matrix(_, rows) => *rows > 2,
        Type::Array(element, _) => fits_a_block(element) && !matches!(**element, Type::Vector(_, ..3)),
        _ => false,
    }
}

/// The scalars and vectors within a value, each as an expression.
pub(super) fn split(code: &Code, ty: &Type, whole: String, vectors: &mut Vec<(String, Type)>) {
    let tree = &code.unit.tree;
    match ty {
        Type::Matrix(columns, rows) => {
            vectors.extend((0..*columns).map(|at| (format!("{whole}[{at}]"), Type::vec(*rows))))
        }
        Type::Array(element, Some(length)) => {
            (0..*length).for_each(|at| split(code, element, format!("{whole}[{at}]"), vectors))
        }
        Type::Struct(id) => {
            for field in &tree[*id].members {
                split(code, &tree[*field].ty, format!("{whole}.{}", code.names[field.0]), vectors);
            }
        }
        _ => vectors.push((whole, ty.clone())),
    }
}
