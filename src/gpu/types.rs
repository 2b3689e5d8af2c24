//! GL's type codes, taken apart.

use super::TextureKind;
use crate::plan::Scalar;

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numeric {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SamplerKind {
    pub texture: TextureKind,
    pub scalar: Scalar,
    pub shadow: bool,
}

impl Numeric {
    /// Of one component.
    pub(super) const BYTES: usize = 4;

    pub(super) fn of(code: u32) -> Option<Self> {
        use glow::*;
        let floats = [
            [FLOAT, FLOAT_VEC2, FLOAT_VEC3, FLOAT_VEC4],
            [0, FLOAT_MAT2, FLOAT_MAT2x3, FLOAT_MAT2x4],
            [0, FLOAT_MAT3x2, FLOAT_MAT3, FLOAT_MAT3x4],
            [0, FLOAT_MAT4x2, FLOAT_MAT4x3, FLOAT_MAT4],
        ];
        let families: [(Scalar, &[[u32; 4]]); 4] = [
            (Scalar::Float, &floats),
            (Scalar::Int, &[[INT, INT_VEC2, INT_VEC3, INT_VEC4]]),
            (Scalar::Uint, &[[UNSIGNED_INT, UNSIGNED_INT_VEC2, UNSIGNED_INT_VEC3, UNSIGNED_INT_VEC4]]),
            (Scalar::Bool, &[[BOOL, BOOL_VEC2, BOOL_VEC3, BOOL_VEC4]]),
        ];
        families.into_iter().find_map(|(scalar, codes)| {
            let index = codes.as_flattened().iter().position(|&listed| listed == code)? as u8;
            Some(Self { scalar, columns: index / 4 + 1, rows: index % 4 + 1 })
        })
    }

    pub fn components(self) -> usize {
        usize::from(self.columns * self.rows)
    }
}

impl SamplerKind {
    pub(super) fn of(code: u32) -> Option<Self> {
        use TextureKind::*;
        use glow::*;
        // Float, signed, unsigned and shadow.
        #[rustfmt::skip]
        let kinds = [
            (Flat, [SAMPLER_2D, INT_SAMPLER_2D, UNSIGNED_INT_SAMPLER_2D, SAMPLER_2D_SHADOW]),
            (Line, [SAMPLER_1D, INT_SAMPLER_1D, UNSIGNED_INT_SAMPLER_1D, SAMPLER_1D_SHADOW]),
            (Volume, [SAMPLER_3D, INT_SAMPLER_3D, UNSIGNED_INT_SAMPLER_3D, 0]),
            (Cube, [SAMPLER_CUBE, INT_SAMPLER_CUBE, UNSIGNED_INT_SAMPLER_CUBE, SAMPLER_CUBE_SHADOW]),
            (Rectangle, [SAMPLER_2D_RECT, INT_SAMPLER_2D_RECT, UNSIGNED_INT_SAMPLER_2D_RECT, SAMPLER_2D_RECT_SHADOW]),
            (Lines, [SAMPLER_1D_ARRAY, INT_SAMPLER_1D_ARRAY, UNSIGNED_INT_SAMPLER_1D_ARRAY, SAMPLER_1D_ARRAY_SHADOW]),
            (Flats, [SAMPLER_2D_ARRAY, INT_SAMPLER_2D_ARRAY, UNSIGNED_INT_SAMPLER_2D_ARRAY, SAMPLER_2D_ARRAY_SHADOW]),
            (Cubes, [SAMPLER_CUBE_MAP_ARRAY, INT_SAMPLER_CUBE_MAP_ARRAY, UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY, SAMPLER_CUBE_MAP_ARRAY_SHADOW]),
            (Other, [SAMPLER_BUFFER, INT_SAMPLER_BUFFER, UNSIGNED_INT_SAMPLER_BUFFER, 0]),
            (Other, [SAMPLER_2D_MULTISAMPLE, INT_SAMPLER_2D_MULTISAMPLE, UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE, 0]),
            (Other, [SAMPLER_2D_MULTISAMPLE_ARRAY, INT_SAMPLER_2D_MULTISAMPLE_ARRAY, UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY, 0]),
        ];
        kinds.into_iter().find_map(|(texture, codes)| {
            let index = codes.iter().position(|&listed| listed == code)?;
            let scalar = [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Float][index];
            Some(Self { texture, scalar, shadow: index == 3 })
        })
    }
}
