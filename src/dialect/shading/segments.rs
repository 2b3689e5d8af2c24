//! Cuts a pass wherever its target must be copied, or converted between sRGB and linear light.
//!
//! Each piece draws over the last. The picture cannot be read, so its draws go to a buffer, which one more pass shows.

use super::offscreen::RenderTextures;
use super::{Moment, Screen, ScreenRead, helper, is_drawn_last};
use crate::dialect::Shaders;
use crate::dialect::origin::to_linear;
use crate::dialect::passes::{WHOLE, add_buffer, own_draw, pass};
use crate::plan::{
    Binding, BufferSize, Draw, DrawMotion, Filter, Geometry, Pass, Plan, RenderState, SCREEN, SCREEN_PREMULTIPLIED,
    Texture, TextureSource,
};

/// What a copy holds.
#[derive(Clone, Copy, PartialEq)]
struct Form {
    content: Screen,
    linear: bool,
    v_from_top: bool,
}

impl Form {
    fn colour(linear: bool) -> Self {
        Self { content: Screen::Colour, linear, v_from_top: false }
    }
}

/// A buffer that holds a copy of another.
struct Snapshot {
    sampler: String,
    form: Form,
    source: usize,
    buffer: usize,
}

struct Splitter<'a> {
    plan: &'a mut Plan<Shaders>,
    snapshots: Vec<Snapshot>,
    render_textures: RenderTextures,
    /// The piece that draws are being added to.
    piece: Pass<Shaders>,
    /// The target holds linear light just now.
    linear: bool,
}

fn needs_pieces(pass: &Pass<Shaders>) -> bool {
    pass.draws.iter().any(|draw| draw.shaders.shading.linear || draw.shaders.shading.reads_screen())
}

pub fn split(plan: &mut Plan<Shaders>) {
    if !plan.passes.iter().any(needs_pieces) {
        return;
    }
    let background = plan.passes.iter().find(|pass| pass.is_picture()).and_then(|pass| pass.clear);
    let picture = plan.passes.iter().any(|pass| pass.is_picture() && needs_pieces(pass)).then(|| redirect(plan));
    let passes = std::mem::take(&mut plan.passes);
    // What the next frame draws over must be left encoded. Otherwise showing it can do that.
    let is_kept = passes.iter().any(|pass| pass.targets.first() == picture.as_ref() && pass.clear.is_none());
    let last = passes.len() - 1;
    let piece = Pass { targets: Vec::new(), clear: None, draws: Vec::new() };
    let render_textures = RenderTextures::default();
    let mut splitter = Splitter { plan: &mut *plan, snapshots: Vec::new(), render_textures, piece, linear: false };
    for (at, pass) in passes.into_iter().enumerate() {
        if !needs_pieces(&pass) {
            splitter.plan.passes.push(pass);
            continue;
        }
        let is_shown_next = at == last && !is_kept && pass.targets.first() == picture.as_ref();
        splitter.pass(pass);
        if !is_shown_next {
            splitter.convert(false);
        }
    }
    let linear = splitter.linear;
    if let Some(buffer) = picture {
        let mut shown = copy(buffer, linear, Form::colour(false));
        shown.uniforms.push((SCREEN_PREMULTIPLIED.into(), Binding::Value(vec![0.0])));
        // It covers the background, which is only there for those who ask the picture's pass for it.
        plan.passes.push(Pass { clear: background.or(Some([0.0; 4])), ..pass(None, shown) });
    }
}

/// Sends all that is drawn to the picture to a new buffer.
fn redirect(plan: &mut Plan<Shaders>) -> usize {
    let buffer = add_buffer(plan, SCREEN, 8, WHOLE);
    // Keys find a buffer's pass by the colour that it clears to.
    let keyed = plan.motion.clears.iter().find(|clear| clear.targets.is_empty()).map(|clear| clear.start());
    for pass in plan.passes.iter_mut().filter(|pass| pass.is_picture()) {
        pass.targets.push(buffer);
        pass.clear = keyed.or(pass.clear);
    }
    plan.motion.clears.iter_mut().filter(|clear| clear.targets.is_empty()).for_each(|clear| clear.targets.push(buffer));
    buffer
}

/// A sampler finds a buffer by its name, so the name is one that no sampler can have.
pub(super) fn new_buffer(plan: &mut Plan<Shaders>, title: &str, bits: u8, size: BufferSize) -> usize {
    let mut names = (1..).map(|count| if count == 1 { format!("({title})") } else { format!("({title} {count})") });
    let name = names.find(|name| plan.buffers.iter().all(|other| other.name != *name)).unwrap_or_default();
    add_buffer(plan, &name, bits, size)
}

fn copy(buffer: usize, is_linear: bool, Form { content, linear, v_from_top }: Form) -> Draw<Shaders> {
    let value = match (content, [is_linear, linear]) {
        (Screen::Colour, [false, true]) => "decoded()",
        (Screen::Colour, [true, false]) => "encoded()",
        (Screen::Colour, _) => "source()",
        (Screen::Depth, _) => "vec4(source().rrr, 1.0)",
        (Screen::ReversedDepth, _) => "vec4(1.0 - source().rrr, 1.0)",
        (Screen::Normals, _) => "world_normal()",
        (Screen::ViewNormals, _) => "vec4(0.5 + 0.5 * view_normal(), 1.0)",
        (Screen::DepthNormals, _) => "depth_and_normal()",
    };
    let here = if v_from_top { "vec2(uv.x, 1.0 - uv.y)" } else { "uv" };
    let source = if content == Screen::Colour { TextureSource::Buffer(buffer) } else { TextureSource::Depth(buffer) };
    reading(source, &format!("here = {here}; gl_FragColor = {value};"))
}

/// A draw whose `main` has this body, and the functions of copies.glsl.
fn reading(source: TextureSource, body: &str) -> Draw<Shaders> {
    let mut draw = helper(format!("{}void main() {{ {body} }}\n", prelude!("shading/copies.glsl")));
    draw.textures.push(("_fe_source".into(), Texture { filter: Filter::Nearest, ..source.into() }));
    draw
}

impl Splitter<'_> {
    fn pass(&mut self, Pass { targets, clear, mut draws }: Pass<Shaders>) {
        draws.sort_by_key(|draw| is_drawn_last(draw, &draw.shaders));
        // An engine draws what is transparent after what is opaque, whatever the order of its objects.
        let is_in_space = |draw: &Draw<Shaders>| draw.geometry != Geometry::FullScreen;
        for run in draws.chunk_by_mut(|a, b| is_in_space(a) && is_in_space(b)) {
            run.sort_by_key(|draw| draw.sort.is_some() && draw.shaders.shading.linear && !draw.shaders.stated.order);
        }
        let target = &mut self.plan.buffers[targets[0]];
        // An sRGB buffer takes linear light by itself.
        let converts = !target.srgb;
        if converts && draws.iter().any(|draw| draw.shaders.shading.linear) {
            target.bits = target.bits.max(16);
        }
        self.piece = Pass { targets, clear, draws: Vec::new() };
        let is_transparent = |draw: &Draw<Shaders>| draw.sort.is_some() || is_drawn_last(draw, &draw.shaders);
        let first_transparent = draws.iter().position(is_transparent).unwrap_or(draws.len());
        let late_reads: Vec<_> = draws[first_transparent..].iter().flat_map(|it| reads(it, converts)).collect();
        let mut prepass: Vec<_> = draws[..first_transparent].iter().map(plain_depth).collect();
        let first_reader = draws.iter().position(|draw| draw.shaders.shading.reads_screen());
        let all_reads = draws.iter().flat_map(|it| reads(it, converts));
        let start_reads: Vec<_> = all_reads.filter(|(read, _)| read.moment == Moment::Start).collect();
        let mut made = Vec::new();
        for (at, mut draw) in draws.into_iter().enumerate() {
            self.convert(converts && draw.shaders.shading.linear);
            let own = reads(&draw, converts);
            let is_opaque_copy = |(read, _): &&(ScreenRead, Form)| read.moment == Moment::Opaque;
            let early = late_reads.iter().filter(|_| at == first_transparent).filter(is_opaque_copy);
            let starting = start_reads.iter().filter(|_| Some(at) == first_reader);
            let mut made_here = Vec::new();
            for (read, form) in early.chain(starting).chain(&own) {
                let buffer = self.snapshot(read.title(), *form);
                let is_due = match read.moment {
                    Moment::Opaque => at <= first_transparent,
                    Moment::Now => true,
                    Moment::Start => Some(at) == first_reader,
                    Moment::FirstUse => !made.contains(&buffer),
                };
                if is_due && !made_here.contains(&buffer) {
                    made_here.push(buffer);
                    self.end_piece();
                    let source = match form.content {
                        Screen::Colour => self.piece.targets[0],
                        _ => self.with_prepass(&prepass),
                    };
                    self.plan.passes.push(pass(Some(buffer), copy(source, self.linear, *form)));
                }
            }
            made.append(&mut made_here);
            for (read, form) in own {
                let source = TextureSource::Buffer(self.snapshot(read.title(), form));
                draw.textures.push((read.sampler, Texture { filter: read.filter, ..source.into() }));
            }
            if let Some(step) = draw.shaders.shading.offscreen.clone() {
                self.end_piece();
                let passes = self.render_textures.passes(self.plan, self.piece.targets[0], draw, step);
                self.plan.passes.extend(passes);
            } else {
                self.piece.draws.push(draw);
            }
            prepass.get_mut(at).and_then(Option::take);
        }
        self.end_piece();
    }

    fn end_piece(&mut self) {
        if self.piece.clear.is_some() || !self.piece.draws.is_empty() {
            let (clear, draws) = (self.piece.clear.take(), std::mem::take(&mut self.piece.draws));
            self.plan.passes.push(Pass { targets: self.piece.targets.clone(), clear, draws });
        }
    }

    fn convert(&mut self, linear: bool) {
        let was_linear = std::mem::replace(&mut self.linear, linear);
        let is_only_cleared = self.piece.draws.is_empty() && self.plan.motion.clears.is_empty();
        match &mut self.piece.clear {
            _ if was_linear == linear => {}
            Some(colour) if is_only_cleared => {
                colour[..3].iter_mut().for_each(|channel| *channel = to_linear((*channel).into()) as f32);
            }
            _ => {
                self.end_piece();
                let target = self.piece.targets[0];
                let conversion = pass(Some(target), copy(target, was_linear, Form::colour(linear)));
                // With no clearing, the depth and the stencil stay.
                self.plan.passes.push(Pass { clear: None, ..conversion });
            }
        }
    }

    /// A buffer whose depth is the target's, with these draws added.
    fn with_prepass(&mut self, draws: &[Option<Draw<Shaders>>]) -> usize {
        let target = self.piece.targets[0];
        if draws.iter().all(Option::is_none) {
            return target;
        }
        let mut start =
            reading(TextureSource::Depth(target), "here = uv; gl_FragDepth = source().r; gl_FragColor = vec4(0.0);");
        start.state = RenderState { depth_write: true, ..RenderState::FLAT };
        let form = Form { content: Screen::Depth, linear: false, v_from_top: false };
        let buffer = self.snapshot("depth prepass", form);
        let mut prepass = pass(Some(buffer), start);
        prepass.draws.extend(draws.iter().flatten().cloned());
        self.plan.passes.push(prepass);
        buffer
    }

    /// The buffer that a sampler reads.
    fn snapshot(&mut self, sampler: &str, form: Form) -> usize {
        let source = self.piece.targets[0];
        if let Some(known) =
            self.snapshots.iter().find(|it| it.sampler == sampler && it.form == form && it.source == source)
        {
            return known.buffer;
        }
        let like = self.plan.buffers[source].clone();
        let is_colour = form.content == Screen::Colour;
        let buffer = new_buffer(self.plan, sampler, if is_colour { like.bits } else { 32 }, like.size);
        self.plan.buffers[buffer].srgb = is_colour && like.srgb;
        self.snapshots.push(Snapshot { sampler: sampler.into(), form, source, buffer });
        buffer
    }
}

/// The draw's mesh with none of its code, so that a probe of that code still finds one pass.
fn plain_depth(draw: &Draw<Shaders>) -> Option<Draw<Shaders>> {
    (draw.shaders.shading.in_depth_prepass && draw.state.depth_write).then(|| Draw {
        geometry: draw.geometry.clone(),
        transform: draw.transform,
        motion: DrawMotion { place: draw.motion.place.clone(), ..DrawMotion::default() },
        instances: draw.instances.clone(),
        state: RenderState::SOLID,
        ..own_draw("void main() { gl_FragColor = vec4(0.0); }\n".into())
    })
}

fn reads(draw: &Draw<Shaders>, converts: bool) -> Vec<(ScreenRead, Form)> {
    let shading = &draw.shaders.shading;
    let (linear, v_from_top) = (converts && shading.linear, shading.v_from_top);
    shading.screen.iter().map(|read| (read.clone(), Form { content: read.content, linear, v_from_top })).collect()
}
