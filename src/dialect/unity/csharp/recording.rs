//! What a script did in each frame, and the bindings that repeat it.

use super::engine::screen_side;
use super::value::{Number, SCREEN};
use crate::plan::{Binding, BufferSize, Curve, Ease, Filter, Formula, Input, Key, Operation, Wrap};
use std::collections::BTreeMap;

pub const FRAME_SECONDS: f64 = std::f64::consts::PI / 64.0;
/// The first two targets are those of `OnRenderImage`.
pub const SOURCE: usize = 0;
pub const DESTINATION: usize = 1;
/// The sampler that gets a blit's source.
pub const MAIN_TEXTURE: &str = "_MainTex";
/// Of a render texture: in pixels, and in screens.
const LARGEST: (f64, f64) = (4096.0, 2.0);

pub struct Recording {
    /// There is at least one, and at most two if the later ones are all alike.
    pub frames: Vec<Frame>,
    /// With what is set by methods that no frame calls.
    pub on_request: Settings,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// As the frame leaves them.
    pub materials: Vec<Material>,
    pub globals: Settings,
    pub targets: Vec<Target>,
    pub blits: Vec<Blit>,
    /// It draws in some way that is not among its blits.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Asset {
    Unknown,
    /// A shader, by the name in its text.
    Named(String),
    Guid(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The shader, or a `.mat`.
    pub shader: Asset,
    pub settings: Settings,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub values: BTreeMap<String, Vec<Number>>,
    pub textures: BTreeMap<String, TextureValue>,
    pub keywords: BTreeMap<String, bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextureValue {
    Target(usize),
    Guid(String),
    Unknown,
}

/// A render texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub(super) size: [Number; 2],
    pub bits: u8,
    pub filter: Filter,
    pub wrap: Wrap,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Blit {
    pub target: usize,
    /// `None` copies.
    pub material: Option<usize>,
    /// `None` is each in turn.
    pub pass: Option<usize>,
    /// The material's at that moment, over the globals. The source is `_MainTex`.
    pub settings: Settings,
}

impl Recording {
    /// The first frame often sets things up.
    pub fn usual_frame(&self) -> &Frame {
        self.frames.get(1).unwrap_or(&self.frames[0])
    }

    /// Those of one of the usual frame's blits in each frame, for as long as the frames have it. There is at least one.
    pub fn settings_of_blit(&self, index: usize) -> Vec<&Settings> {
        let blits = &self.usual_frame().blits;
        let (usual, from_end) = (&blits[index], blits.len() - 1 - index);
        let same = self.frames.iter().map_while(|frame| {
            frame.blits.iter().nth_back(from_end).filter(|it| it.pass == usual.pass && it.material.is_some())
        });
        let settings: Vec<_> = same.map(|blit| &blit.settings).collect();
        if settings.is_empty() { vec![&usual.settings] } else { settings }
    }
}

impl Frame {
    pub(super) fn new() -> Self {
        let screen = Target { size: [0, 1].map(screen_side), bits: 8, filter: Filter::Linear, wrap: Wrap::Clamp };
        Self {
            materials: vec![Material { shader: Asset::Unknown, settings: Settings::default() }],
            globals: Settings::default(),
            targets: vec![screen; 2],
            blits: Vec::new(),
            is_incomplete: false,
        }
    }

    /// What it takes to copy it.
    pub(super) fn weight(&self) -> usize {
        let materials = self.materials.iter().map(|it| &it.settings);
        materials.chain([&self.globals]).map(Settings::weight).sum::<usize>() + self.targets.len() + self.blits.len()
    }

    /// Later materials win over earlier ones, and those over the globals.
    pub fn settings_of(&self, materials: &[usize]) -> Settings {
        let own = materials.iter().filter_map(|at| self.materials.get(*at));
        own.fold(self.globals.clone(), |all, material| all.with(&material.settings))
    }
}

impl Settings {
    pub(super) fn weight(&self) -> usize {
        self.values.values().map(Vec::len).sum::<usize>() + self.textures.len() + self.keywords.len()
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.values.extend(other.values.clone());
        self.textures.extend(other.textures.clone());
        self.keywords.extend(other.keywords.clone());
        self
    }

    /// The binding of each uniform that the first of these frames sets, for a draw into a target of this size.
    pub fn bindings(frames: &[&Self], target: &BufferSize) -> Vec<(String, Binding)> {
        let Some(first) = frames.first() else { return Vec::new() };
        let binding = |name: &str, start: &[Number]| {
            let later = frames.iter().map_while(|it| it.values.get(name)).take_while(|it| it.len() == start.len());
            let samples: Vec<Vec<_>> = later.map(|numbers| numbers.iter().map(|it| it.value).collect()).collect();
            let settled =
                || following_size(start, target).unwrap_or_else(|| Binding::Value(samples[samples.len() - 1].clone()));
            following_clock(&samples).unwrap_or_else(settled)
        };
        first.values.iter().map(|(name, start)| (name.clone(), binding(name, start))).collect()
    }
}

impl Target {
    /// On a screen of the size [`SCREEN`].
    pub fn bytes(&self) -> f64 {
        let [width, height] = self.size.map(|side| side.value.clamp(0.0, LARGEST.0));
        width * height * 4.0 * f64::from(self.bits / 8)
    }

    pub fn size(&self) -> BufferSize {
        let [width, height] = self.size;
        let follows = |side: Number, axis: usize| side.powers == screen_side(axis).powers;
        if follows(width, 0) && follows(height, 1) {
            let [across, up] = [0, 1].map(|axis| (self.size[axis].value / SCREEN[axis]).min(LARGEST.1) as f32);
            BufferSize::Scale(across, up)
        } else {
            BufferSize::Pixels(width.value.min(LARGEST.0) as u32, height.value.min(LARGEST.0) as u32)
        }
    }
}

fn four(each: impl Fn(usize) -> Option<f64>) -> [f32; 4] {
    std::array::from_fn(|at| each(at).unwrap_or_default() as f32)
}

/// `None` for a value that stays the same after the first frame.
fn following_clock(samples: &[Vec<f64>]) -> Option<Binding> {
    let [first, second, .., last] = samples else { return None };
    if samples[1..].iter().all(|it| it == second) {
        return None;
    }
    let is_on_line = |(frame, sample): (usize, &Vec<f64>)| {
        let wanted = first.iter().zip(second).map(|(a, b)| a + (b - a) * frame as f64);
        wanted.zip(sample).all(|(wanted, it)| (wanted - it).abs() <= 1e-9 * (1.0 + it.abs()))
    };
    if first.len() <= 4 && samples.iter().enumerate().all(is_on_line) {
        let scale = four(|at| Some((second.get(at)? - first[at]) / FRAME_SECONDS));
        return Some(Binding::Input { input: Input::Time, scale, offset: four(|at| first.get(at).copied()) });
    }
    let key = |(frame, value): (usize, &Vec<f64>)| Key {
        time: frame as f64 * FRAME_SECONDS,
        value: value.clone(),
        ease: Ease::Linear,
    };
    let has_stopped = samples[samples.len() * 3 / 4..].iter().all(|it| it == last);
    Some(
        Input::Keyed(Curve { keys: samples.iter().enumerate().map(key).collect(), loops: !has_stopped, whole: false })
            .into(),
    )
}

/// `None` for a value that does not follow the size of the screen, or does so in a way that no input has.
fn following_size(numbers: &[Number], target: &BufferSize) -> Option<Binding> {
    let following: Vec<_> =
        numbers.iter().enumerate().filter(|(_, it)| it.powers != [0; 2]).map(|(at, it)| (at, it.powers)).collect();
    let &(_, powers) = following.first().filter(|_| numbers.len() <= 4)?;
    // With its value on a screen of the usual size.
    let (input, usual) = match (&following[..], target) {
        _ if following.iter().all(|(_, own)| *own == powers) => {
            let raised = |side: Formula, power: i8| side.with(Operation::Power, Formula::Number(power.into()));
            let formula =
                raised(Formula::Width, powers[0]).with(Operation::Multiply, raised(Formula::Height, powers[1]));
            let usual = formula.at(SCREEN.map(|side| side as u32));
            (Input::Formula(formula), [usual; 4])
        }
        (&[(0, [power @ (1 | -1), 0]), (1, [0, other])], &BufferSize::Scale(across, up)) if power == other => {
            let sides = [SCREEN[0] * f64::from(across), SCREEN[1] * f64::from(up), 1.0, 1.0];
            (if power == 1 { Input::Resolution } else { Input::PixelSize }, sides.map(|side| side.powi(power.into())))
        }
        _ => return None,
    };
    let scale = four(|at| numbers.get(at).filter(|it| it.powers != [0; 2]).map(|it| it.value / usual[at]));
    Some(Binding::Input {
        input,
        scale,
        offset: four(|at| numbers.get(at).filter(|it| it.powers == [0; 2]).map(|it| it.value)),
    })
}
