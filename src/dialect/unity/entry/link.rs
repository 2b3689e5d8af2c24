//! The varyings between two stages.

use super::middle::{EMITTED, stream};
use super::{Leaf, Main, declaration, interface, leaves, stage_function, widened};
use crate::dialect::unity::Outcome;
use crate::dialect::unity::pragmas::{Pragmas, stage_word};
use crate::plan::{Scalar, Stage};
use crate::syntax::Type;

const CLIP_DISTANCE: &str = "SV_CLIPDISTANCE";
const CULL_DISTANCE: &str = "SV_CULLDISTANCE";
/// Ends the name of a varying that is 1 at each corner whose cull distance is not below zero.
const KEPT: &str = "_kept";
/// The most that Direct3D takes.
const MOST_DISTANCES: u32 = 8;

/// What one stage hands to the next.
pub struct Link {
    pub from: Stage,
    /// It leads to the fragment stage. Any other passes a position on like the rest, since it may be in any space.
    is_last: bool,
    leaves: Vec<Leaf>,
}

impl Link {
    pub fn from_stage(main: &Main, from: Stage) -> Outcome<Self> {
        let (unit, function) = (main.unit, stage_function(main.unit, from)?);
        let leaves = match from {
            Stage::Geometry => leaves(unit, stream(main, function)?.element, EMITTED),
            _ => interface(unit, function).1,
        };
        let link = Self { from, is_last: before(main, Stage::Fragment) == from, leaves };
        if link.is_last && !link.leaves.iter().any(Leaf::is_position) {
            let message = format!("a {} function needs an output with the semantic SV_POSITION", stage_word(from));
            return Err(main.error(function, message));
        }
        for (at, leaf) in link.passed().enumerate() {
            if link.passed().take(at).any(|earlier| earlier.semantic == leaf.semantic) {
                return Err(main.error(leaf.symbol, format!("the semantic {} is used twice", leaf.semantic)));
            }
        }
        Ok(link)
    }

    /// The one that feeds the stage which is being written.
    pub fn into_stage(main: &Main) -> Outcome<Self> {
        Self::from_stage(main, before(main, main.unit.stage))
    }

    fn is_passed(&self, leaf: &Leaf) -> bool {
        !self.is_last || !(leaf.is_position() || leaf.semantic == "PSIZE0")
    }

    fn passed(&self) -> impl Iterator<Item = &Leaf> {
        self.leaves.iter().filter(|leaf| self.is_passed(leaf))
    }

    fn varying(&self, leaf: &Leaf) -> String {
        let stage = if self.is_last { String::new() } else { self.from.number().to_string() };
        format!("v{stage}_{}", leaf.semantic.to_lowercase())
    }

    fn declare(&self, main: &mut Main, direction: &str, brackets: &str) {
        for leaf in self.passed() {
            if self.is_last {
                main.varying(&self.varying(leaf), &leaf.ty, Some(leaf.symbol));
            } else {
                let ty = if let Type::Vector(Scalar::Bool, size) = leaf.ty {
                    &Type::Vector(Scalar::Int, size)
                } else {
                    &leaf.ty
                };
                let declared = declaration(&main.unit.tree, ty, &(self.varying(leaf) + brackets));
                main.globals += &format!("{direction} {declared};");
            }
        }
    }

    pub fn declare_inputs(&self, main: &mut Main) {
        self.declare(main, "in", "[]");
    }

    fn distances(&self, semantic: &str) -> Vec<&Leaf> {
        self.passed().filter(|leaf| self.is_last && leaf.semantic.starts_with(semantic)).collect()
    }

    /// Discards a pixel whose clip distance is below zero, or whose primitive has a cull distance that is so at every corner.
    pub fn clip(&self, main: &mut Main) {
        for leaf in self.distances(CLIP_DISTANCE) {
            vectors(&self.varying(leaf), &leaf.ty).iter().for_each(|it| main.body += &format!("clip({it});"));
        }
        for leaf in self.distances(CULL_DISTANCE) {
            let name = self.varying(leaf) + KEPT;
            main.varying(&name, &leaf.ty, None);
            vectors(&name, &leaf.ty).iter().for_each(|it| main.body += &format!("if (!all({it})) discard;"));
        }
    }

    /// Declares the outputs, and sets them.
    pub fn write(&self, main: &mut Main) {
        let (brackets, index) = if self.from == Stage::TessControl { ("[]", "[gl_InvocationID]") } else { ("", "") };
        self.declare(main, "out", brackets);
        self.passed().for_each(|leaf| main.set(&(self.varying(leaf) + index), &leaf.path));
        for leaf in self.distances(CULL_DISTANCE) {
            let name = self.varying(leaf) + KEPT;
            main.varying(&name, &leaf.ty, None);
            for (kept, distance) in vectors(&name, &leaf.ty).iter().zip(vectors(&leaf.path, &leaf.ty)) {
                main.set(kept, &format!("step(0, {distance})"));
            }
        }
        if let Some(position) = self.leaves.iter().find(|leaf| leaf.is_position()).filter(|_| index.is_empty()) {
            main.set("gl_Position", &widened(&position.path, &position.ty));
        }
        if let Some(size) = self.leaves.iter().find(|leaf| leaf.semantic == "PSIZE0").filter(|_| self.is_last) {
            main.set("gl_PointSize", &size.path);
        }
    }

    /// What an input of the next stage reads. `index` chooses the vertex, in a middle stage.
    pub fn value(&self, input: &Leaf, index: &str) -> Option<String> {
        let same = self.passed().find(|leaf| leaf.semantic == input.semantic);
        let leaf = same.or_else(|| self.passed().find(|leaf| leaf.is_position() && input.is_position()))?;
        Some(input.filled_by(&(self.varying(leaf) + index), &leaf.ty))
    }

    /// Fills `inputs[at]` by its semantic. Failing that, Direct3D gives it what stands in the same place among the outputs.
    pub fn fill(&self, main: &mut Main, inputs: &[Leaf], at: usize, index: &str) {
        let input = &inputs[at];
        let lines_up = || self.leaves.iter().zip(&inputs[..=at]).all(|(output, input)| output.ty == input.ty);
        let in_place = self.leaves.get(at).filter(|it| input.has_semantic && self.is_passed(it) && lines_up());
        match (self.value(input, index), in_place) {
            (None, Some(output)) => {
                main.set(&input.path, &(self.varying(output) + index));
                let (wanted, given) = (&input.semantic, &output.semantic);
                if main.is_used(input) {
                    main.warn(
                        input,
                        format!(
                            "the stage before writes no {wanted}, so as in Direct3D this reads the {given} in its place"
                        ),
                    );
                }
            }
            (value, _) => main.receive(input, value),
        }
    }
}

/// The elements of an array of distances, or else the value itself.
fn vectors(value: &str, ty: &Type) -> Vec<String> {
    match ty {
        Type::Array(_, Some(length)) => (0..MOST_DISTANCES.min(*length)).map(|at| format!("{value}[{at}]")).collect(),
        _ => vec![value.into()],
    }
}

fn before(main: &Main, stage: Stage) -> Stage {
    Pragmas(&main.unit.code.directives.pragmas).stages().filter(|it| *it < stage).last().unwrap_or(Stage::Vertex)
}
