//! Shadertoy. Its stock media are its own, so channels read generated stand-ins.

use crate::dialect::browser::{self, Platform};
use crate::dialect::sound_channels::is_read_as_sound;
use crate::dialect::{Clues, Host, Shaders, Units, Wrapping, Written, usual};
use crate::plan::{AudioTexture, Binding, Draw, ImageSource, Input, Motif, Plan, Stage, Texture, TextureSource};
use crate::source::Diagnostic;
use crate::syntax::{Callee, ExprId, ExprKind, Glsl, Preprocessed, Role, SymbolKind, Token, Type, Unit};

pub const CHANNELS: [&str; 4] = ["iChannel0", "iChannel1", "iChannel2", "iChannel3"];

/// What the site says of each channel, as a struct.
const CHANNEL_STRUCTS: [&str; 4] = ["iCh0", "iCh1", "iCh2", "iCh3"];

/// The arrays that the prelude works out from the channels.
const CHANNEL_ARRAYS: [&str; 2] = ["iChannelResolution", "iChannelTime"];

/// It is defined for the Cube A pass.
pub const CUBE_MACRO: &str = "_FE_CUBE";

const STAND_IN: &str =
    "reads a generated stand-in, since Shadertoy's media are not included; give it a picture of your own";

/// The macro that names a channel's sampler type.
pub fn sampler_macro(channel: usize) -> String {
    format!("_FE_SAMPLER_{channel}")
}

/// The uniform that holds a channel's time. It follows the clock, unless an export says that the channel is still.
pub fn time_uniform(channel: usize) -> String {
    format!("_fe_time{channel}")
}

pub const fn photograph(seed: u8, side: u32) -> Motif {
    Motif::Clouds { seed, size: [side; 2] }
}

pub(super) fn declare_channel(channel: usize, shaders: &Shaders) -> String {
    let (ty, time) = (sampler_macro(channel), time_uniform(channel));
    let is_cube = shaders.defines.iter().any(|(name, value)| *name == ty && value == "samplerCube");
    // The site gives no size for its cube maps.
    let size = if is_cube { "vec3(0.0)".to_owned() } else { format!("_fe_size{channel}") };
    format!(
        "#ifndef {ty}\n#define {ty} sampler2D\n#endif\nuniform {ty} iChannel{channel};\n\
         uniform vec3 _fe_size{channel};\nuniform float {time};\n\
         _fe_Channel iCh{channel} = _fe_Channel({size}, {time}, int(_fe_size{channel}.x > 0.0));\n"
    )
}

pub struct Shadertoy;

impl Host for Shadertoy {
    fn name(&self) -> &'static str {
        "shadertoy"
    }

    fn title(&self) -> &'static str {
        "Shadertoy"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let has_entry = clues.mentions("mainImage") || clues.defines_macro("mainImage");
        let has_names = clues.expects_any(&["iResolution", "iTime", "iGlobalTime"])
            || CHANNEL_ARRAYS.iter().any(|name| clues.has_uniform(name));
        (has_entry && clues.written.has(Stage::Fragment) && !has_main(clues))
            || (clues.lone_fragment().is_some() && has_names)
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let mut wrapping = Wrapping::before(prelude!("shadertoy.glsl"));
        wrapping.prelude.extend((0..CHANNELS.len()).map(|channel| declare_channel(channel, &clues.shaders)));
        wrapping.prelude += prelude!("shadertoy-channels.glsl");
        if stage == Stage::Fragment && clues.shaders.defines.iter().any(|(name, _)| name == CUBE_MACRO) {
            wrapping.prelude += prelude!("shadertoy-cube.glsl");
            wrapping.epilogue =
                "void main() { vec4 _fe_o; vec2 _fe_u = gl_FragCoord.xy; vec3 _fe_from, _fe_to = _fe_way();
                mainCubemap(_fe_o, _fe_u, _fe_from, _fe_to); gl_FragColor = _fe_o; }"
                    .into();
            wrapping.epilogue_sees = &["mainCubemap"];
        } else if stage == Stage::Fragment && !has_main(clues) {
            let colour = if clues.expects("st_assert") { "_fe_asserted(_fe_o)" } else { "_fe_o" };
            wrapping.epilogue = format!(
                "void main() {{ vec4 _fe_o; vec2 _fe_u = gl_FragCoord.xy; mainImage(_fe_o, _fe_u); gl_FragColor = {colour}; }}"
            );
            wrapping.epilogue_sees = &["mainImage"];
        }
        wrapping
    }

    fn translate(&self, mut code: Preprocessed, stage: Stage) -> Preprocessed {
        drop_channel_arrays(&mut code.tokens);
        name_samplers(&mut code.tokens);
        if code.tokens.iter().filter(|token| CHANNELS.contains(&&*token.text)).count() <= CHANNELS.len() {
            return code;
        }
        // Pasted code does not say what its channels hold, but the way that it reads them does.
        let unit = Unit::parse(code.clone(), &Glsl, stage);
        for (channel, sampler) in channel_uses(&unit) {
            if code.tokens[channel - 1].is("sampler2D") {
                code.tokens[channel - 1].text = sampler.into();
            }
        }
        code
    }

    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        usual::furnish(clues, units, draw);
        for name in CHANNELS {
            if draw.textures.iter().all(|(listed, _)| listed != name) {
                let sound = || is_read_as_sound(name, clues).then(|| self.audio_texture().into());
                let likely = likely_noise(name, clues, units).map(usual::repeating).or_else(sound);
                draw.textures.extend(likely.map(|it| (name.into(), it)));
            }
        }
    }

    fn arrange(&self, _: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        if let Some(channel) = name.strip_prefix("_fe_size") {
            Some(Input::TextureSize(format!("iChannel{channel}")).into())
        } else if let Some(channel) = (0..CHANNELS.len()).find(|channel| name == time_uniform(*channel)) {
            Some(Input::Video(CHANNELS[channel].into(), crate::plan::VideoFact::Time).into())
        } else {
            usual::uniform(name, ty)
        }
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        let channel = CHANNELS.iter().position(|it| *it == name)?;
        Some(usual::repeating(photograph(channel as u8, 256).plain()))
    }

    fn audio_texture(&self) -> AudioTexture {
        AudioTexture::Shadertoy
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        let old = unit.tree.roles.iter().enumerate().filter(|(at, role)| {
            unit.text(*at) == "iGlobalTime" && matches!(role, Role::Symbol(symbol) if !unit.is_users(*symbol))
        });
        let renamed =
            old.filter_map(|(at, _)| browser::rename(unit, at, "Shadertoy now calls this `iTime`".into(), "iTime"));
        renamed.chain(browser::remarks(unit, Platform::WebGl2)).collect()
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let notes = CHANNELS.iter().filter(|name| clues.expects(name)).filter_map(|name| {
            let message = match draw.textures.iter().find(|it| it.0 == *name).map(|it| &it.1.source) {
                Some(TextureSource::Image(
                    ImageSource::Files { .. } | ImageSource::Solid(_) | ImageSource::Unbound,
                )) => return None,
                Some(TextureSource::Image(ImageSource::Camera { .. })) => return None,
                Some(TextureSource::Image(_)) | None => STAND_IN,
                Some(_) => return None,
            };
            Some(Diagnostic::note(format!("`{name}` {message}")).at(clues.first_place(name)))
        });
        notes.collect()
    }
}

/// Takes out the user's own `uniform vec3 iChannelResolution[4];`, which many keep from the site's header.
/// It would hide the prelude's. A member of a block has no `uniform`.
fn drop_channel_arrays(tokens: &mut Vec<Token>) {
    let is_declaration = |run: &[Token]| {
        let texts = [0, 2, 4, 5].map(|at| &*run[at].text);
        CHANNEL_ARRAYS.contains(&&*run[1].text) && matches!(texts, ["vec3" | "float", "[", "]", ";"])
    };
    let mut dropped = vec![false; tokens.len()];
    for (at, _) in tokens.windows(6).enumerate().filter(|(_, run)| is_declaration(run)) {
        let is_qualifier = |token: &&Token| matches!(&*token.text, "uniform" | "highp" | "mediump" | "lowp");
        let qualifiers = tokens[..at].iter().rev().take_while(is_qualifier).count();
        dropped[at - qualifiers..at + 6].fill(true);
    }
    let mut dropped = dropped.into_iter();
    tokens.retain(|_| dropped.next() == Some(false));
}

/// Makes `iCh0.sampler` into `iChannel0`, since a struct that is not a uniform can hold no sampler.
fn name_samplers(tokens: &mut Vec<Token>) {
    let mut kept: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens.drain(..) {
        if token.is("sampler")
            && let [.., name, dot] = &mut kept[..]
            && dot.is(".")
            && let Some(channel) = CHANNEL_STRUCTS.iter().position(|it| name.is(it))
        {
            name.text = CHANNELS[channel].into();
            kept.pop();
        } else {
            kept.push(token);
        }
    }
    *tokens = kept;
}

/// The stock noise, for a channel of pasted code that is read as one.
fn likely_noise(channel: &str, clues: &Clues, units: &Units) -> Option<ImageSource> {
    let volume = Type::Opaque("sampler3D".into());
    if units.values().flat_map(|unit| unit.tree.globals()).any(|(_, it)| it.name == channel && it.ty == volume) {
        return Some(Motif::Volume { side: 32 }.plain());
    }
    // Dividing by 256 is how shaders address it. They step by (37, 17) unflipped, and by (37, 239) flipped.
    let stage = clues.written.values().find(|it| is_read_with_256(it, channel))?;
    let is_number = |token: &Token, number: f64| token.text.parse() == Ok(number);
    let flip = !stage.code.tokens.windows(3).any(|it| is_number(&it[0], 37.0) && is_number(&it[2], 17.0));
    Some(ImageSource::StandIn { motif: Motif::Noise { side: 256 }, red_only: false, flip, srgb: false })
}

/// Whether the number is among the other arguments of a look-up in the channel.
fn is_read_with_256(stage: &Written, channel: &str) -> bool {
    let tokens = &stage.code.tokens;
    let mut look_ups = (2..tokens.len()).filter(|at| tokens[*at].is(channel) && stage.text(at - 2).starts_with("tex"));
    look_ups.any(|at| {
        let mut depth = 0;
        let mut arguments = tokens[at..].iter().take_while(|token| {
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            depth >= 0 && !token.is(";")
        });
        arguments.any(|token| token.text.parse() == Ok(256.0))
    })
}

fn has_main(clues: &Clues) -> bool {
    clues.written.get(Stage::Fragment).is_some_and(|unit| unit.defines("main"))
}

/// For each use of a channel as a cube or a volume: the token that declares it, and its type.
fn channel_uses(unit: &Unit) -> Vec<(usize, &'static str)> {
    let tree = &unit.tree;
    let uses = tree.expressions.iter().filter_map(|name| {
        let ExprKind::Name(Some(symbol)) = name.kind else { return None };
        let is_channel = tree[symbol].kind == SymbolKind::Uniform && !unit.is_users(symbol);
        let call = &tree[name.parent.filter(|_| is_channel && matches!(name.ty, Type::Opaque(_)))?];
        let ExprKind::Call(callee, given) = &call.kind else { return None };
        let sampler = match (callee, unit.text(call.tokens.start)) {
            (Callee::Function(function), _) => {
                let at = given.iter().position(|it| tree[*it].tokens == name.tokens)?;
                let wanted = &tree[*tree[*function].members.get(at)?].ty;
                ["samplerCube", "sampler3D"].into_iter().find(|it| *wanted == Type::Opaque((*it).into()))?
            }
            (_, called) if called.contains("Proj") || !matches!(tree[*given.get(1)?].ty, Type::Vector(_, 3)) => {
                return None;
            }
            (_, "texelFetch") => "sampler3D",
            (_, called) if is_scaled(unit, given[1]) && !called.contains("Cube") => "sampler3D",
            _ => "samplerCube",
        };
        Some((tree[symbol].token, sampler))
    });
    uses.collect()
}

/// The length of a direction means nothing, so a coordinate that is scaled is a point in a volume.
fn is_scaled(unit: &Unit, coordinate: ExprId) -> bool {
    let expression = &unit.tree[coordinate];
    let is_number = |id: &ExprId| unit.tree[*id].value.is_some_and(|value| value > 0.0);
    matches!(unit.operator(expression), "*" | "/") && expression.operands().iter().any(is_number)
}
