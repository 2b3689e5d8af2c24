//! Why a picture is empty, as far as its vertices tell.

use super::{Drawn, Interrupt, Renderer, Unfinished};
use crate::engine::EmptyReason;
use crate::engine::load::PartKind;
use crate::gpu::Tile;
use crate::plan::{Cull, DrawId, Geometry, Primitive};
use glam::{Mat3, Vec4, Vec4Swizzles};

impl Renderer {
    /// For a picture that has only its background. Of several draws, the last with a reason gives it.
    pub fn empty_reason(&mut self, drawn: &Drawn, interrupt: Interrupt) -> Result<EmptyReason, Unfinished> {
        let mut reason = EmptyReason::Blank;
        for (id, _) in drawn.setup.loaded.draws() {
            reason = self.reason_for(drawn, id, interrupt)?.unwrap_or(reason);
        }
        Ok(reason)
    }

    fn reason_for(
        &mut self,
        drawn: &Drawn,
        id: DrawId,
        interrupt: Interrupt,
    ) -> Result<Option<EmptyReason>, Unfinished> {
        let (loaded, part) = (&drawn.setup.loaded, (id, PartKind::Colour));
        let (draw, Some(bound)) = (loaded.draw(id), loaded.bound(part)) else { return Ok(None) };
        let is_unplaced = draw.geometry == Geometry::FullScreen || bound.linked.program.has_middle;
        if is_unplaced || bound.shape.vertices() == 0 || bound.shape.instances() == 0 {
            return self.transparency(drawn, id, interrupt);
        }
        let points = bound.primitive == Primitive::Points;
        let mut first_instance = Vec::new();
        let (mut first, mut spread, mut any_inside) = (None::<Vec4>, false, false);
        // A bit for each side of the view that every vertex so far is beyond.
        let mut beyond = u32::MAX;
        self.vertices(drawn, (part, None), None, interrupt, |captured| {
            let position = captured.position;
            if captured.vertex.instance == 0 {
                first_instance.push(position);
            }
            if position.is_finite() {
                let outside = position.xyz().cmpgt(position.www()).bitmask() << 3
                    | position.xyz().cmplt(-position.www()).bitmask();
                beyond &= outside;
                any_inside |= outside == 0 && position.w > 0.0;
                spread |= first.get_or_insert(position).xyw() != position.xyw();
            }
        })?;
        let submeshes = bound.shape.mesh.submeshes();
        let is_culled = |corners: [usize; 3]| {
            let submesh = &submeshes[submeshes.partition_point(|it| it.vertices.end as usize <= corners[0])];
            let clockwise = draw.is_clockwise(submesh.matrix, &loaded.plan.camera, drawn.setup.inputs.time);
            let [a, b, c] =
                corners.map(|corner| first_instance.get(corner).map_or(Vec4::NAN, |position| *position).xyw());
            let front = (Mat3::from_cols(a, b, c).determinant() > 0.0) != clockwise;
            front == (draw.state.cull == Cull::Front)
        };
        let culls = draw.state.cull != Cull::Off
            && bound.primitive == Primitive::Triangles
            && !bound.shape.mesh.indices.is_empty();
        Ok(match first {
            None if bound.captured_position().is_none() => Some(EmptyReason::Collapsed),
            None => Some(EmptyReason::PositionsNan),
            Some(position) if !spread && (!points || position.w == 0.0) => Some(EmptyReason::Collapsed),
            _ if beyond != 0 || (points && !any_inside) => Some(EmptyReason::OutOfView),
            _ if culls && bound.shape.mesh.triangles().all(is_culled) => Some(EmptyReason::Culled),
            _ => self.transparency(drawn, id, interrupt)?,
        })
    }

    /// A blended draw may just have the background's colour. Over another background, that would show.
    fn transparency(
        &mut self,
        drawn: &Drawn,
        id: DrawId,
        interrupt: Interrupt,
    ) -> Result<Option<EmptyReason>, Unfinished> {
        if drawn.setup.loaded.draw(id).state.blend.is_none() {
            return Ok(None);
        }
        let whole = Tile::whole(drawn.setup.canvas(id.pass, None).pixels);
        Ok(self.marking(drawn, &[id], whole, interrupt)?.is_empty().then_some(EmptyReason::Transparent))
    }
}
