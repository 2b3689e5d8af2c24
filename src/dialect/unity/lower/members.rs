//! Fields and swizzles. GLSL has no swizzle of a scalar or of a matrix.

use super::Lowering;
use super::code::{Code, generated};
use crate::dialect::unity::cg;
use crate::syntax::{ExprId, ExprKind, Token, Type};

/// Rows and columns of a matrix.
type Elements = Vec<(u8, u8)>;

impl Lowering<'_> {
    pub fn member(&mut self, id: ExprId, of: ExprId) -> Code {
        let (tree, expression) = (&self.unit.tree, &self.unit.tree[id]);
        let (ends, ty, at) = (self.ends(expression), expression.ty.clone(), expression.tokens.end - 1);
        let (code, scattered) = (self.take(of), self.scattered(id));
        let is_repeated = matches!((&code.ty, &ty), (Type::Vector(_, 1), Type::Vector(_, 2..)));
        let writer = self.unit.writer_of(id).map(|writer| &tree[writer].kind);
        match (scattered, writer) {
            _ if ty == Type::Unknown => self.no_member(at, &code.ty),
            // The assignment takes the matrix itself.
            (Some(_), Some(ExprKind::Assign(target, _))) if *target == id => code,
            (Some(_), Some(_)) => {
                self.fault(at, "elements of several rows can only be written by assigning to them all")
            }
            (Some(elements), None) => self.gather(code, &elements).placed(ends),
            (None, Some(_)) if is_repeated => {
                self.fault(at, "this swizzle repeats a component, so it cannot be written to")
            }
            _ if is_repeated => self.construct(&ty, [code]).placed(ends),
            // Brackets leave `a.x` something to write to.
            _ if matches!(code.ty, Type::Vector(_, 1)) => Code::call("", [code], ty).placed(ends),
            _ => match cg::matrix_elements(&code.ty, &ends[1].text) {
                Some(elements) => {
                    let letters: String =
                        elements.iter().map(|(_, column)| char::from(b"xyzw"[usize::from(*column)])).collect();
                    code.suffixed(&format!("[{}].{letters}", elements[0].0), ty).placed(ends)
                }
                None => {
                    let mut code = code.tightened();
                    code.tokens.extend([self.token(at - 1).clone(), self.word(at)]);
                    Code { ty, ..code }
                }
            },
        }
    }

    /// The elements that a swizzle of a matrix names, if they lie in several rows.
    pub fn scattered(&self, id: ExprId) -> Option<Elements> {
        let tree = &self.unit.tree;
        let ExprKind::Member(of) = tree[id].kind else { return None };
        let elements = cg::matrix_elements(&tree[of].ty, self.unit.text(tree[id].tokens.end - 1))?;
        elements.iter().any(|(row, _)| *row != elements[0].0).then_some(elements)
    }

    pub fn gather(&self, matrix: Code, elements: &[(u8, u8)]) -> Code {
        let copies = [matrix.clone()].into_iter().chain(std::iter::repeat(matrix.echo()));
        let parts = elements
            .iter()
            .zip(copies)
            .map(|((row, column), copy)| copy.suffixed(&format!("[{row}][{column}]"), Type::FLOAT));
        self.construct(&Type::vec(elements.len() as u8), parts)
    }

    /// `target = value`. With `scattered`, the target is a matrix and a helper function writes those elements.
    pub fn store(&mut self, target: Code, scattered: Option<Elements>, sign: Token, value: Code) -> Code {
        let ty = value.ty.clone();
        let Some(elements) = scattered else { return target.infix(sign, value, ty) };
        let name =
            elements.iter().fold("fescue_set".to_owned(), |name, (row, column)| format!("{name}_m{row}{column}"));
        let writes = elements.iter().enumerate().map(|(at, (row, column))| format!("m[{row}][{column}] = v[{at}];"));
        let (matrix, vector, writes) = (self.type_name(&target.ty), self.type_name(&ty), writes.collect::<String>());
        self.helpers.push((
            self.item,
            generated(&format!("{vector} {name}(inout {matrix} m, {vector} v) {{ {writes} return v; }}")),
        ));
        Code::call(&name, [target, value], ty)
    }
}
