//! Turns a parsed stage into core desktop GLSL, with whatever instruments are wanted.
//!
//! A rewrite wraps or replaces tokens, and never reorders them. The result has one token on each
//! line, so a driver's line number names a token, and comments and spacing never reach the driver.

mod cost;
mod cutout;
mod draft;
mod edits;
mod guard;
mod instances;
mod legacy;
mod live;
mod marks;
mod names;
mod packing;
mod pipeline;
mod placement;
mod probe;
mod readable;
mod stores;
mod supersample;
mod trace;
mod trim;
mod webgl;
mod zero;

pub use cost::{Arguments, Flow, Metering, tests_depth_late};
pub use draft::{Draft, draft};
pub use edits::{Edits, Emitted};
pub use guard::{loop_keyword, reported_loop};
pub use instances::{INSTANCE_ROWS, PerInstance};
pub use legacy::colour_output;
pub use live::{Lifted, Literal, literals};
pub use names::{PREFIX, glsl_name, users_name};
pub use pipeline::Pipeline;
pub use placement::Tap;
pub use probe::{Probing, Site, SiteId};
pub use readable::readable;
pub use stores::{is_image, storage_keywords};
pub use supersample::Supersampling;
pub use trace::{Coverage, Site as TraceSite, StepKind, Tracing, picker as trace_picker, sites as trace_sites};

use crate::plan::{Stage, abi};
use crate::syntax::{StmtId, Unit};

/// What to add to one stage.
#[derive(Default)]
pub struct Instruments<'a> {
    pub pipeline: Pipeline,
    pub lifted: Vec<Lifted>,
    pub muted: Vec<StmtId>,
    pub probing: Option<Probing<'a>>,
    pub tracing: Option<Tracing<'a>>,
    pub per_instance: Option<&'a PerInstance>,
    pub supersampling: Option<&'a Supersampling>,
    pub alpha_cutoff: Option<f32>,
    pub tiled: bool,
    pub sparse: bool,
    pub multisampled: bool,
    pub unguarded: bool,
    pub metering: Option<Metering<'a>>,
    pub marks: bool,
}

pub fn edit<'a>(unit: &'a Unit, instruments: &Instruments) -> Edits<'a> {
    let mut edits = Edits::new(unit);
    edits.pipeline = instruments.pipeline;
    // Replacements come first, since a probe may copy the code that it reads.
    names::rename(&mut edits);
    pipeline::keep_main(&mut edits);
    let is_captive = instruments.probing.is_some() || instruments.metering.is_some() || instruments.tracing.is_some();
    legacy::modernise(&mut edits, is_captive);
    stores::prepare(&mut edits, is_captive);
    pipeline::size_points(&mut edits);
    packing::provide(&mut edits);
    webgl::keep_rules(&mut edits);
    if instruments.multisampled {
        webgl::centre_points(&mut edits);
    }
    if instruments.tiled {
        tile(&mut edits);
    } else if instruments.sparse && unit.mentions("gl_FragCoord") && !unit.has_whole_pixel_centres() {
        spread(&mut edits);
    }
    if let Some(per_instance) = instruments.per_instance {
        instances::apply(&mut edits, per_instance);
    }
    if let Some(supersampling) = instruments.supersampling {
        supersample::keep_point_size(&mut edits, supersampling);
    }
    if unit.is_understood() {
        let varying = live::lift(&mut edits, &instruments.lifted);
        let sites = instruments.probing.iter().flat_map(|probing| probing.sites);
        trim::drop_unused_host_code(&mut edits, &sites.map(|site| site.tap.statement(unit)).collect::<Vec<_>>());
        trim::mute(&mut edits, &instruments.muted);
        zero::initialise(&mut edits);
        if let Some(metering) = instruments.metering {
            cost::record(&mut edits, metering);
        }

        if let Some(probing) = &instruments.probing {
            probe::record(&mut edits, probing);
        }
        if let Some(Tracing::Record(sites)) = instruments.tracing {
            trace::record(&mut edits, sites);
        }
        if !instruments.unguarded {
            guard::protect(&mut edits, &varying);
        }
    } else if !instruments.unguarded {
        guard::protect_unparsed(&mut edits);
    }
    if let Some(cutoff) = instruments.alpha_cutoff {
        cutout::discard_below(&mut edits, cutoff);
    }
    if instruments.marks {
        marks::mark_colour(&mut edits);
    }
    if let Some(metering) = instruments.metering {
        cost::deliver(&mut edits, metering);
    }
    if let Some(probing) = &instruments.probing {
        probe::deliver(&mut edits, probing);
    }
    match instruments.tracing {
        Some(Tracing::Record(sites)) => trace::deliver(&mut edits, sites),
        Some(Tracing::Identify) => trace::identify(&mut edits),
        Some(Tracing::PassOn) => trace::pass_on(&mut edits),
        None => {}
    }
    pipeline::wrap_emits(&mut edits);
    edits
}

/// Lets the engine draw one tile of a larger picture, without the shader noticing.
fn tile(edits: &mut Edits) {
    let clip = abi::TILE_CLIP;
    if edits.unit.stage == edits.pipeline.last() {
        edits.header += &format!("uniform vec4 {clip};\n");
        let moved = format!("vec4(gl_Position.xy * {clip}.xy + {clip}.zw * gl_Position.w, gl_Position.zw)");
        edits.adjust_output("vec4", "gl_Position", &moved);
    } else if edits.unit.stage == Stage::Fragment {
        let origin = if edits.unit.has_origin_at_top() { abi::TILE_TOP_LEFT } else { abi::TILE_ORIGIN };
        edits.header += &format!("uniform vec2 {origin};\n");
        edits.replace_word("gl_FragCoord", &format!("(gl_FragCoord + vec4({origin}, 0.0, 0.0))"));
    }
}

/// Lets the engine draw only some of a picture's pixels, without the shader noticing.
fn spread(edits: &mut Edits) {
    let step = abi::PIXEL_STEP;
    // In a function of our own, since a user's local may be called `floor`.
    edits.header += &format!(
        "uniform vec2 {step};\nvec4 _fe_spread(vec4 at) {{ return vec4(floor(at.xy * {step}) + 0.5, at.zw); }}\n"
    );
    edits.replace_word("gl_FragCoord", "_fe_spread(gl_FragCoord)");
    edits.sparse = true;
}
