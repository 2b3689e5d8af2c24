//! llvmpipe gives `gl_PointCoord` half a pixel off in a multisampled target. A test draw tells whether this driver does.

use super::{Batch, Call, Context, Format, Target, TextureKind, Tile};
use crate::plan::{Primitive, Raster, RenderState, StageMap, abi};
use std::sync::Arc;

const VERTEX: &str = "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }";
const FRAGMENT: &str = "out vec4 colour;\nvoid main() { colour = vec4(gl_PointCoord, 0, 1); }";

impl Context {
    /// The place of [`abi::POINT_SHIFT`] among the call's uniforms, if this draw needs it set.
    pub(super) fn point_shift(&self, call: &Call, target: &Target) -> Option<usize> {
        let place = call.program.uniforms.iter().position(|it| it.name == abi::POINT_SHIFT)?;
        let is_multisampled = target.textures().any(|it| it.multisampled);
        let is_off = || *self.gpu.shifts_points.get_or_init(|| self.middle_of_a_point().is_some_and(|it| it > 160));
        (is_multisampled && is_off()).then_some(place)
    }

    /// Its `gl_PointCoord.x` as a byte: 128, or 191 with the fault.
    fn middle_of_a_point(&self) -> Option<u8> {
        let program = self.link(&StageMap::pair(VERTEX.into(), FRAGMENT.into()), &[Vec::new()]).ok()?;
        let samples = Arc::new(self.multisampled_texture(Format::Rgba8, [1, 1]).ok()?);
        let resolved = self.texture(TextureKind::Flat, Format::Rgba8, [1, 1], 1, None).ok()?;
        let call = Call {
            program: Arc::new(program),
            textures: Vec::new(),
            streams: Vec::new(),
            primitive: Primitive::Points,
            assembly: None,
            groups: None,
            stores: Vec::new(),
            indices: None,
            batches: vec![Batch { uniforms: Vec::new(), range: 0..1, vertices: 0..1, clockwise: false }],
            instances: 1,
            state: RenderState::FLAT,
            raster: Raster::default(),
            wireframe: false,
            report: None,
            records: None,
            capture: None,
            rasterise: true,
            clear: Some([0.0; 4]),
        };
        let whole = Tile::whole([1, 1]);
        self.draw(&call, &Target { colours: vec![samples.clone()], depth: None }, whole).ok()?;
        self.copy(&samples, &resolved);
        let mut pixel = [0; 4];
        self.read(&resolved, whole, Format::Rgba8, &mut pixel);
        Some(pixel[0])
    }
}
