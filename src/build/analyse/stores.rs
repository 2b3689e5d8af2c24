//! Binds each image and storage block to a buffer of the plan, which is made if need be, and gives each compute shader
//! a dispatch and a pass of its own.

use super::Shader;
use super::store_uses::{self, Use, UseKind};
use crate::build::Material;
use crate::plan::{
    Access, BlockLayout, Buffer, BufferSize, Dispatch, Draw, Extent, ImageFormat, ImageSource, Pass, Plan, Scalar,
    Stage, Storage, Store, StoreId, TextureSource,
};
use crate::rewrite::is_image;
use crate::source::{Diagnostic, Place, did_you_mean, likely_spelling};
use crate::syntax::{Type, Unit, builtins};

const WHOLE: BufferSize = BufferSize::Scale(1.0, 1.0);

struct Binder<'a> {
    buffers: Vec<Buffer>,
    storage: Vec<Storage>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

pub fn settle(plan: &mut Plan<Material>, shaders: &[Shader], diagnostics: &mut Vec<Diagnostic>) {
    separate_dispatches(plan);
    let uses: Vec<_> = shaders.iter().map(|shader| store_uses::of(shader, diagnostics)).collect();
    let (buffers, storage) = (std::mem::take(&mut plan.buffers), std::mem::take(&mut plan.storage));
    let (first_new, mut binder) = (buffers.len(), Binder { buffers, storage, diagnostics });
    // What is used makes the buffers. Then a watch can read one that its own shader only declares.
    for is_used in [true, false] {
        for draw in plan.draws_mut() {
            for (stage, at) in draw.shaders.stages.clone().iter() {
                for found in uses[*at].iter().filter(|it| it.is_used == is_used) {
                    binder.bind(draw, stage, found);
                }
            }
        }
    }
    let written: Vec<_> = (first_new..binder.buffers.len()).filter(|it| plan.writes(StoreId::Image(*it))).collect();
    for draw in plan.draws_mut() {
        for (index, buffer) in binder.buffers.iter().enumerate().skip(first_new) {
            // An input's control goes on offering a picture.
            if written.contains(&index) || !draw.stores.iter().any(|(_, it)| it.target == StoreId::Image(index)) {
                draw.shaders.add_buffer(&buffer.name, index);
            }
        }
        if let Some(&at) = draw.shaders.stages.get(Stage::Compute) {
            draw.dispatch = Some(binder.dispatch(draw, &shaders[at].unit));
        }
    }
    for (_, draw) in plan.draws() {
        binder.check_binds(draw, &uses);
        binder.check_samplers(draw, shaders);
        binder.check_attributes(draw, shaders);
    }
    binder.note_unwritten(plan, &uses);
    (plan.buffers, plan.storage) = (binder.buffers, binder.storage);
}

/// A pass's compute shaders run before its draws, in their order.
fn separate_dispatches(plan: &mut Plan<Material>) {
    let passes = std::mem::take(&mut plan.passes);
    let count = passes.len();
    for (index, mut pass) in passes.into_iter().enumerate() {
        let dispatches: Vec<_> = pass.draws.extract_if(.., |it| it.shaders.stages.has(Stage::Compute)).collect();
        let was_only_theirs = !dispatches.is_empty() && pass.draws.is_empty() && pass.targets.is_empty();
        let alone = |draw| Pass { targets: Vec::new(), clear: Some([0.0; 4]), draws: vec![draw] };
        plan.passes.extend(dispatches.into_iter().map(alone));
        if !was_only_theirs || index + 1 == count {
            plan.passes.push(pass);
        }
    }
}

impl Binder<'_> {
    fn refuse(&mut self, message: String, place: Option<Place>) {
        self.diagnostics.push(Diagnostic::error(message).at(place));
    }

    fn bind(&mut self, draw: &mut Draw<Material>, stage: Stage, found: &Use) {
        let source = &draw.shaders.source;
        let stated = source.staging.binds.iter().find(|it| it.declared == found.name);
        let hosts = source.host().image(&found.name).filter(|_| stated.is_none());
        let (name, previous) = match (stated, &hosts) {
            (Some(bind), _) => (&bind.buffer, bind.previous),
            (None, Some(image)) => (&image.buffer, image.previous),
            (None, None) => (&found.name, false),
        };
        let target = match &found.kind {
            UseKind::Block(layout) => StoreId::Storage(self.storage_for(name, layout, found)),
            &UseKind::Image(scalar, format) => {
                let given = draw.shaders.texture(name).source;
                let known = if let TextureSource::Buffer(index) = given { Some(index) } else { None };
                let index = match known.or_else(|| self.buffers.iter().position(|it| it.name == *name)) {
                    Some(index) => index,
                    None if !found.is_used => return,
                    None => {
                        self.buffers.push(Buffer { cleared: hosts.is_some(), ..Buffer::new(name, 32, WHOLE) });
                        self.buffers.len() - 1
                    }
                };
                if let TextureSource::Image(picture @ ImageSource::Files { .. }) = given {
                    self.buffers[index].start.get_or_insert(picture);
                }
                self.give_format(index, scalar, format, found);
                StoreId::Image(index)
            }
        };
        let access = match stage {
            _ if !found.is_written || !found.is_used => Access::Read,
            Stage::Fragment => Access::FragmentsWrite,
            _ => Access::Write,
        };
        match draw.stores.iter_mut().find(|(glsl, _)| *glsl == found.glsl) {
            Some((_, store)) => store.access = store.access.max(access),
            None => draw.stores.push((found.glsl.clone(), Store { target, previous, access })),
        }
    }

    /// The first block to be bound gives a storage buffer its layout.
    fn storage_for(&mut self, name: &str, layout: &BlockLayout, found: &Use) -> usize {
        let index = self.storage.iter().position(|it| it.name == name).unwrap_or_else(|| {
            self.storage.push(Storage { name: name.into(), ..Storage::default() });
            self.storage.len() - 1
        });
        let known = &mut self.storage[index].layout;
        if *known == BlockLayout::default() {
            *known = layout.clone();
        } else if (layout.fixed, layout.stride) != (known.fixed, known.stride) {
            let message = format!("this block lays `{name}` out in other sizes than the first that is bound to it");
            // So that no shader reaches past the end.
            (known.fixed, known.stride) = (known.fixed.max(layout.fixed), known.stride.max(layout.stride));
            self.diagnostics.push(Diagnostic::warning(message).at(found.place.clone()));
        }
        index
    }

    fn give_format(&mut self, index: usize, scalar: Scalar, stated: Option<ImageFormat>, found: &Use) {
        let buffer = &mut self.buffers[index];
        let own = ImageFormat { bits: buffer.bits, normalised: buffer.bits == 8, ..ImageFormat::widest(Scalar::Float) };
        let usual = if scalar == Scalar::Float { own } else { ImageFormat::widest(scalar) };
        let reason = match (stated, buffer.image) {
            _ if buffer.srgb || buffer.multisampled => "has `srgb` or `samples`, so it cannot be an image".into(),
            (Some(stated), Some(known)) if stated != known => {
                format!("is {known} in another shader, and {stated} here")
            }
            (_, known) => {
                buffer.image = known.or(stated).or(Some(usual));
                return;
            }
        };
        let message = format!("`{}` {reason}", buffer.name);
        if found.is_used {
            self.refuse(message, found.place.clone());
        }
    }

    /// Unless the scene says, it runs once for each texel or element of the first thing that it writes.
    fn dispatch(&mut self, draw: &Draw<Material>, unit: &Unit) -> Dispatch {
        let place = || unit.layouts().find(|it| unit.text(it.end + 2) == ";").and_then(|it| unit.blame(it.start));
        let group = ["local_size_x", "local_size_y", "local_size_z"].map(|name| {
            let size = unit.stage_layout_value("in", name);
            if size.is_none() && unit.stage_layout("in", &[name]).is_some() && unit.is_understood() {
                self.refuse(format!("Fescue cannot work out `{name}`; write it as a number"), place());
            }
            size.map_or(1, |size| size.clamp(1, 1 << 16) as u32)
        });
        let mut written = draw.stores.iter().filter(|(_, store)| store.changes_target());
        let own = written.find_map(|(_, store)| match store.target {
            StoreId::Image(index) => Some(Extent::Pixels(self.buffers[index].size.clone())),
            StoreId::Storage(index) => {
                let storage = &self.storage[index];
                let rows = if storage.layout.stride > 0 { storage.count? } else { storage.rows([1, 1]) };
                (rows > 1).then_some(Extent::Invocations([rows, 1, 1]))
            }
        });
        let stated = draw.shaders.source.staging.invocations.map(Extent::Invocations);
        let dispatch = Dispatch { extent: stated.or(own).unwrap_or(Extent::Pixels(WHOLE)), group };
        if let Extent::Invocations(counts) = dispatch.extent {
            if dispatch.groups([1, 1]).iter().any(|groups| *groups > Dispatch::MOST_GROUPS) {
                let most = Dispatch::MOST_GROUPS;
                self.refuse(
                    format!("this makes more than {most} work groups along an axis; make them larger"),
                    place(),
                );
            }
            for (_, store) in &draw.stores {
                if let StoreId::Storage(index) = store.target {
                    self.storage[index].count.get_or_insert(counts.iter().product());
                }
            }
        }
        dispatch
    }

    fn check_binds(&mut self, draw: &Draw<Material>, uses: &[Vec<Use>]) {
        let declared = || draw.shaders.stages.values().flat_map(|at| &uses[*at]).map(|it| it.name.as_str());
        for bind in draw.shaders.source.staging.binds.iter().filter(|it| declared().all(|name| name != it.declared)) {
            let hint = did_you_mean(likely_spelling(&bind.declared, declared()));
            let message = format!("this object's shaders have no image or storage block `{}`{hint}", bind.declared);
            self.diagnostics.push(Diagnostic::warning(message).at(bind.place.clone()));
        }
    }

    /// OpenGL leaves it undefined what a sampler reads from numbers of another kind.
    fn check_samplers(&mut self, draw: &Draw<Material>, shaders: &[Shader]) {
        for shader in draw.shaders.stages.values().map(|at| &shaders[*at]) {
            for slot in shader.slots.iter().filter(|slot| !is_image(&slot.ty)) {
                if let Type::Opaque(ty) = &slot.ty
                    && let TextureSource::Buffer(index) = draw.shaders.texture(&slot.name).source
                    && let Some(buffer) = self.buffers.get(index)
                    && let held = buffer.image.map_or(Scalar::Float, |format| format.scalar)
                    && builtins::opaque_shape(ty).is_some_and(|(scalar, _)| scalar != held)
                    && shader.unit.reachable().contains(&slot.symbol)
                {
                    let held = crate::plan::ValueKind { scalar: held, components: 4 }.glsl_name();
                    let message = format!("the buffer `{}` holds {held}, which a {ty} cannot read", buffer.name);
                    self.refuse(message, shader.unit.blame(shader.unit.tree[slot.symbol].token));
                }
            }
        }
    }

    fn check_attributes(&mut self, draw: &Draw<Material>, shaders: &[Shader]) {
        let source = &draw.shaders.source;
        for (name, stored) in draw.stored_attributes() {
            let vertex = draw.shaders.stages.get(Stage::Vertex).map(|at| &shaders[*at].unit);
            let input = vertex.and_then(|unit| unit.attributes().find(|(_, it)| it.name == name)).map(|(_, it)| &it.ty);
            let storage = self.storage.iter().find(|it| it.name == stored.storage);
            let message = match (storage, storage.and_then(|it| it.column(&stored.column)), input) {
                (None, ..) => {
                    let known = self.storage.iter().map(|it| it.name.as_str());
                    let hint = did_you_mean(likely_spelling(&stored.storage, known));
                    format!("no shader has a storage block `{}`{hint}", stored.storage)
                }
                (Some(storage), None, _) => {
                    let names: Vec<_> = storage.layout.columns.iter().map(|it| it.name.as_str()).collect();
                    format!("`{}` has no member `{}`; it has {}", storage.name, stored.column, names.join(", "))
                }
                (_, Some(column), Some(ty)) if ty.value_kind().is_none_or(|it| it.scalar != column.kind.scalar) => {
                    format!(
                        "`{}` is a {}, and `{name}` has numbers of another kind",
                        column.name,
                        column.kind.glsl_name()
                    )
                }
                _ => continue,
            };
            let place = source.names.iter().find(|(it, _)| it == name).map(|(_, place)| place.clone());
            self.refuse(message, place.or(source.scene_object.clone()));
        }
    }

    /// An image of floats is then an input, and like a sampler it gets the test pattern until it is given a picture.
    fn note_unwritten(&mut self, plan: &Plan<Material>, uses: &[Vec<Use>]) {
        let mut seen = Vec::new();
        for (draw, (glsl, store)) in plan.draws().flat_map(|(_, draw)| draw.stores.iter().map(move |it| (draw, it))) {
            let mut own = draw.shaders.stages.values().flat_map(|at| &uses[*at]);
            let Some(found) = own.find(|it| it.glsl == *glsl && it.is_used) else { continue };
            if seen.contains(&store.target) {
                continue;
            }
            seen.push(store.target);
            let message = match store.target {
                target if plan.writes(target) => continue,
                StoreId::Storage(index) => format!("nothing writes `{}`, so it reads 0", self.storage[index].name),
                StoreId::Image(index) => match &mut self.buffers[index] {
                    Buffer { start: Some(_), .. } | Buffer { cleared: true, .. } => continue,
                    Buffer { name, start, image: Some(ImageFormat { scalar: Scalar::Float, .. }), .. } => {
                        *start = Some(ImageSource::Pattern);
                        format!("nothing writes `{name}`, so it holds the test pattern until it is given a picture")
                    }
                    Buffer { name, .. } => format!("nothing writes `{name}`, so it reads 0"),
                },
            };
            self.diagnostics.push(Diagnostic::note(message).at(found.place.clone()));
        }
    }
}
