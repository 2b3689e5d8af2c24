//! Where a shape is, and how it moves from there. assets/preludes/p5.glsl makes the matrix for each frame.

use super::figure::numbers;
use super::lens::Lens;
use crate::dialect::Shaders;
use crate::plan::Draw;
use glam::{Mat4, Vec2, Vec3};

/// The length of the prelude's arrays.
const MOST_MOVES: usize = 8;

/// How a matrix differs from what it is at time 0. The strings are GLSL.
#[derive(Clone, PartialEq)]
pub enum Move {
    /// Its axis times its radians in a second.
    Spin(Vec3),
    /// About an axis whose length is the radians in a unit of the angle.
    Turn {
        axis: Vec3,
        angle: String,
    },
    /// From `start` to a `vec3`.
    Shift {
        start: Vec3,
        place: String,
    },
    Scale {
        start: Vec3,
        size: String,
    },
}

#[derive(Clone, Default)]
pub struct Model {
    /// At time 0.
    pub matrix: Mat4,
    /// Each with the matrix that stood before it.
    moves: Vec<(Mat4, Move)>,
    /// How far it moves as the pointer crosses the picture, to the right and downward.
    travel: [Vec3; 2],
    pub lens: Lens,
    /// For a part of a built geometry: the place that is in its vertices, and so in none of the matrices.
    pub baked: Mat4,
}

impl Model {
    pub fn times(mut self, matrix: Mat4) -> Self {
        self.matrix *= matrix;
        self
    }

    pub fn has_room_for_move(&self) -> bool {
        self.moves.len() < MOST_MOVES
    }

    /// Along its own axes, as they are now.
    pub fn add_move(&mut self, added: Move) {
        if self.has_room_for_move() && added != Move::Spin(Vec3::ZERO) && self.matrix.determinant().is_normal() {
            self.moves.push((self.matrix, added));
        }
    }

    /// `distances` are along its own axes, as they are now.
    pub fn follow_pointer(&mut self, distances: Vec2) {
        self.travel[0] += self.matrix.x_axis.truncate() * distances.x;
        self.travel[1] += self.matrix.y_axis.truncate() * distances.y;
    }

    /// The same, within another frame.
    pub fn within(&self, frame: Mat4) -> Self {
        let moves = self.moves.iter().map(|(before, it)| (frame * *before, it.clone())).collect();
        let travel = self.travel.map(|it| frame.transform_vector3(it));
        Self { matrix: frame * self.matrix, moves, travel, ..*self }
    }

    pub fn is_spinning(&self) -> bool {
        self.moves.iter().any(|(_, it)| matches!(it, Move::Spin(_)))
    }

    pub fn moves(&self) -> bool {
        !self.moves.is_empty() || self.travel != [Vec3::ZERO; 2]
    }

    /// The code for its moves, if that is its own, and so takes a program of its own.
    pub fn own_code(&self) -> Option<String> {
        self.moves.iter().any(|(_, it)| !matches!(it, Move::Spin(_))).then(|| self.code())
    }

    pub fn drop_own_code(&mut self) {
        self.moves.retain(|(_, it)| matches!(it, Move::Spin(_)));
    }

    pub(super) fn turns_within_canvas(&self) -> bool {
        self.moves.iter().all(|(before, it)| match it {
            Move::Spin(axis) | Move::Turn { axis, .. } => before.transform_vector3(*axis).truncate() == Vec2::ZERO,
            Move::Shift { .. } | Move::Scale { .. } => true,
        })
    }

    fn code(&self) -> String {
        let factors = self.moves.iter().enumerate().map(|(index, (_, it))| match it {
            Move::Spin(_) => format!("_fe_turned({index}, _fe_time)"),
            Move::Turn { angle, .. } => format!("_fe_turned({index}, {angle})"),
            Move::Shift { place, .. } => format!("_fe_shifted({index}, {place})"),
            Move::Scale { size, .. } => format!("_fe_scaled({index}, {size})"),
        });
        factors.collect::<Vec<_>>().join(" * ")
    }

    pub(super) fn give_moves(&self, draw: &mut Draw<Shaders>) {
        if !self.moves.is_empty() {
            let vectors = self.moves.iter().flat_map(|(_, it)| match it {
                Move::Spin(axis) | Move::Turn { axis, .. } => axis.to_array(),
                Move::Shift { start, .. } | Move::Scale { start, .. } => start.to_array(),
            });
            draw.uniforms.push(numbers("_fe_moveVectors", vectors));
            draw.uniforms
                .push(numbers("_fe_moveFrames", self.moves.iter().flat_map(|(before, _)| before.to_cols_array())));
            draw.shaders.defines.push(("_FE_MOVES".into(), self.code()));
        }
        if self.travel != [Vec3::ZERO; 2] {
            draw.uniforms.push(numbers("_fe_travel", self.travel.iter().flat_map(Vec3::to_array)));
            draw.shaders.defines.push(("_FE_FOLLOWS".into(), "1".into()));
        }
    }
}
