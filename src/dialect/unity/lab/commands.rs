//! The commands that set state and tags. A block starts with those of the block round it.

use super::fixed::FixedFunction;
use super::properties::{Property, numbered};
use super::words::{Word, Words};
use super::{LightMode, Outcome};
use crate::dialect::unity::urp::OTHER_PIPELINES;
use crate::plan::{Blend, BlendOperation, Compare, Cull, Factor, RenderState, Stencil, StencilOperation};
use crate::source::{Diagnostic, likely_spelling};
use crate::syntax::lexer::Lexeme;

pub const GEOMETRY_QUEUE: i32 = 2000;
/// Later queues are drawn from far to near.
pub const LAST_OPAQUE_QUEUE: i32 = 2500;
const QUEUES: &[(&str, i32)] = &[
    ("background", 1000),
    ("geometry", GEOMETRY_QUEUE),
    ("alphatest", 2450),
    ("transparent", 3000),
    ("overlay", 4000),
];

/// Names for a setting. Their order is that of Unity's numbers, which a property can give.
type Choices<T> = &'static [(&'static str, T)];

const CULLS: Choices<Cull> = &[("Off", Cull::Off), ("Front", Cull::Front), ("Back", Cull::Back)];
const SWITCHES: Choices<bool> = &[("Off", false), ("On", true)];
const COMPARISONS: Choices<Compare> = &[
    ("Off", Compare::Always),
    ("Never", Compare::Never),
    ("Less", Compare::Less),
    ("Equal", Compare::Equal),
    ("LEqual", Compare::LessEqual),
    ("Greater", Compare::Greater),
    ("NotEqual", Compare::NotEqual),
    ("GEqual", Compare::GreaterEqual),
    ("Always", Compare::Always),
];
const FACTORS: Choices<Factor> = &[
    ("Zero", Factor::Zero),
    ("One", Factor::One),
    ("DstColor", Factor::DstColour),
    ("SrcColor", Factor::SrcColour),
    ("OneMinusDstColor", Factor::OneMinusDstColour),
    ("SrcAlpha", Factor::SrcAlpha),
    ("OneMinusSrcColor", Factor::OneMinusSrcColour),
    ("DstAlpha", Factor::DstAlpha),
    ("OneMinusDstAlpha", Factor::OneMinusDstAlpha),
    ("SrcAlphaSaturate", Factor::SrcAlphaSaturate),
    ("OneMinusSrcAlpha", Factor::OneMinusSrcAlpha),
];
const OPERATIONS: Choices<BlendOperation> = &[
    ("Add", BlendOperation::Add),
    ("Sub", BlendOperation::Subtract),
    ("RevSub", BlendOperation::ReverseSubtract),
    ("Min", BlendOperation::Min),
    ("Max", BlendOperation::Max),
];
const STENCIL_OPERATIONS: Choices<StencilOperation> = &[
    ("Keep", StencilOperation::Keep),
    ("Zero", StencilOperation::Zero),
    ("Replace", StencilOperation::Replace),
    ("IncrSat", StencilOperation::Increment),
    ("DecrSat", StencilOperation::Decrement),
    ("Invert", StencilOperation::Invert),
    ("IncrWrap", StencilOperation::IncrementWrap),
    ("DecrWrap", StencilOperation::DecrementWrap),
];
const NO_STENCIL: Stencil = Stencil {
    test: Compare::Always,
    reference: 0,
    mask: u8::MAX,
    write_mask: u8::MAX,
    fail: StencilOperation::Keep,
    depth_fail: StencilOperation::Keep,
    pass: StencilOperation::Keep,
};

/// To suggest for a slip.
const KEYWORDS: &[&str] = &[
    "Properties",
    "SubShader",
    "Pass",
    "Tags",
    "Blend",
    "BlendOp",
    "Cull",
    "ZWrite",
    "ZTest",
    "ColorMask",
    "Stencil",
    "Offset",
    "FallBack",
    "CGPROGRAM",
    "CGINCLUDE",
];

#[derive(Clone)]
pub struct Settings {
    pub(super) state: RenderState,
    operation: BlendOperation,
    alpha_operation: BlendOperation,
    pub queue: i32,
    /// `None` for a pass for shadows or another rendering path.
    pub mode: Option<LightMode>,
    /// By slope, and in steps of depth.
    pub offset: Option<(f32, f32)>,
    pub alpha_to_mask: bool,
    /// Commands that have no effect here.
    pub warnings: Vec<Diagnostic>,
    /// What `UsePass` calls it, in upper case.
    pub name: String,
    /// A tag gives it to URP.
    pub is_urp: bool,
    pub casts_shadows: bool,
    /// The tag that gives it to a pipeline that Fescue does not run.
    pub foreign: Option<Box<Diagnostic>>,
    /// It only matters to a pass with no program.
    pub fixed_function: FixedFunction,
    pub stencil: Option<[Stencil; 2]>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            state: RenderState::SOLID,
            operation: BlendOperation::Add,
            alpha_operation: BlendOperation::Add,
            queue: GEOMETRY_QUEUE,
            mode: Some(LightMode::Always),
            offset: None,
            alpha_to_mask: false,
            warnings: Vec::new(),
            foreign: None,
            fixed_function: FixedFunction::default(),
            stencil: None,
            name: String::new(),
            is_urp: false,
            casts_shadows: false,
        }
    }
}

pub struct Commands<'a, 'b> {
    pub words: &'b mut Words<'a>,
    pub properties: &'b mut [Property],
}

impl Settings {
    pub fn state(&self) -> RenderState {
        let (operation, alpha_operation) = (self.operation, self.alpha_operation);
        RenderState { blend: self.state.blend.map(|blend| Blend { operation, alpha_operation, ..blend }), ..self.state }
    }
}

impl Commands<'_, '_> {
    /// Reads what follows a command's name.
    pub fn read(&mut self, command: &Word, settings: &mut Settings) -> Outcome<()> {
        match &*command.text.to_lowercase() {
            "tags" => self.tags(settings)?,
            "cull" => settings.state.cull = self.choice(CULLS)?,
            "zwrite" => settings.state.depth_write = self.choice(SWITCHES)?,
            "ztest" if self.words.eat("On") => settings.state.depth_test = Compare::LessEqual,
            "ztest" => settings.state.depth_test = self.choice(COMPARISONS)?,
            "blend" => {
                let (is_shown, blend) = (self.target(), self.blend()?);
                if is_shown {
                    settings.state.blend = blend;
                }
            }
            "blendop" => {
                let (is_shown, colour) = (self.target(), self.choice(OPERATIONS)?);
                let alpha = if self.words.eat(",") { self.choice(OPERATIONS)? } else { colour };
                if is_shown {
                    (settings.operation, settings.alpha_operation) = (colour, alpha);
                }
            }
            "colormask" => {
                let mask = self.colour_mask()?;
                if self.target() {
                    settings.state.colour_mask = mask;
                }
            }
            "stencil" => settings.stencil = Some(self.stencil()?),
            "offset" => {
                let slope = self.number()?;
                self.words.expect(",")?;
                settings.offset = Some((slope as f32, self.number()? as f32)).filter(|offset| *offset != (0.0, 0.0));
            }
            "alphatomask" => settings.alpha_to_mask = self.choice(SWITCHES)?,
            name @ ("zclip" | "conservative") => {
                let is_usual = self.choice(SWITCHES)? == (name == "zclip");
                // Every pass copies these, and one tells as much as many.
                if !is_usual && settings.warnings.len() < 2 {
                    let message =
                        format!("Fescue does not follow {}, so the edges may differ from Unity's", command.text);
                    settings
                        .warnings
                        .push(Diagnostic::warning(message).at(self.words.file.place(command.range.clone())));
                }
            }
            "fog" | "packagerequirements" => drop(self.words.group("{", "}")?),
            "name" => settings.name = self.words.take("a name", |_| true)?.text.trim_matches('"').to_uppercase(),
            "lod" => drop(self.number()?),
            ";" => {}
            name if settings.fixed_function.read(name, self.words)? => {}
            _ => {
                let error = self.words.error(command, format!("ShaderLab has no command `{}` here", command.text));
                return Err(Box::new(error.with_spelling(likely_spelling(command.text, KEYWORDS.iter().copied()))));
            }
        }
        Ok(())
    }

    fn number(&mut self) -> Outcome<f64> {
        self.property(&[])?.map_or_else(|| self.words.number(), Ok)
    }

    /// The value of the property that `[_Name]` names, if that stands here. Its widget offers the `names`.
    fn property(&mut self, names: &[&str]) -> Outcome<Option<f64>> {
        if !self.words.eat("[") {
            return Ok(None);
        }
        let name = self.words.name("a property's name")?;
        self.words.expect("]")?;
        let declared = self.properties.iter_mut().find(|it| it.hint.name == name.text);
        let Some(Property { hint, number: Some(number), .. }) = declared else {
            // Unity sets this one itself, to LEqual. Any other that nothing sets is 0.
            return Ok(Some(if name.is("unity_GUIZTestMode") { 4.0 } else { 0.0 }));
        };
        hint.rebuilds = true;
        if hint.menu.is_empty() {
            hint.menu = numbered(names.iter().copied());
        }
        Ok(Some(*number))
    }

    fn choice<T: Copy>(&mut self, choices: Choices<T>) -> Outcome<T> {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        let position = |word: &Word| {
            let is = |name: &str| match name {
                "Off" => ["Off", "False", "Disabled"].iter().any(|it| word.is(it)),
                "On" => word.is("On") || word.is("True"),
                _ => word.is(name),
            };
            names.iter().position(|name| is(name)).or(word.text.parse::<usize>().ok().filter(|at| *at < names.len()))
        };
        let at = match self.property(&names)? {
            Some(number) => Some(number as usize),
            None => {
                position(&self.words.take(&format!("one of {}", names.join(", ")), |word| position(word).is_some())?)
            }
        };
        Ok(choices[at.unwrap_or(0).min(choices.len() - 1)].1)
    }

    /// Passes the number of a render target, if one stands here. Tells whether the first is meant, which is the only one.
    fn target(&mut self) -> bool {
        self.words.eat("0") || !["1", "2", "3", "4", "5", "6", "7"].iter().any(|number| self.words.eat(number))
    }

    fn blend(&mut self) -> Outcome<Option<Blend>> {
        if self.words.eat("Off") {
            return Ok(None);
        }
        let colour = (self.choice(FACTORS)?, self.choice(FACTORS)?);
        let alpha = if self.words.eat(",") { (self.choice(FACTORS)?, self.choice(FACTORS)?) } else { colour };
        Ok(Some(Blend::new(colour, alpha, BlendOperation::Add)))
    }

    fn colour_mask(&mut self) -> Outcome<[bool; 4]> {
        if let Some(bits) = self.property(&[])? {
            return Ok([8, 4, 2, 1].map(|bit| bits as u8 & bit != 0));
        }
        let is_mask =
            |word: &Word| word.is("0") || word.is("Off") || word.text.chars().all(|it| "RGBArgba".contains(it));
        let letters = self.words.take("0, or some of the letters RGBA", is_mask)?.text.to_uppercase();
        Ok(['R', 'G', 'B', 'A'].map(|letter| letters.contains(letter)))
    }

    /// For front faces, and for back faces.
    fn stencil(&mut self) -> Outcome<[Stencil; 2]> {
        let mut faces = [NO_STENCIL; 2];
        self.words.expect("{")?;
        while !self.words.eat("}") {
            let word = self.words.name("a stencil setting or `}`")?;
            let name = word.text.to_lowercase();
            let (setting, sides) = match (name.strip_suffix("front"), name.strip_suffix("back")) {
                (Some(setting), _) => (setting, 0..1),
                (_, Some(setting)) => (setting, 1..2),
                _ => (&*name, 0..2),
            };
            let sides = faces[sides].iter_mut();
            match setting {
                "ref" | "readmask" | "writemask" => {
                    let number = self.number()? as i64 as u8;
                    sides.for_each(|face| match setting {
                        "ref" => face.reference = number,
                        "readmask" => face.mask = number,
                        _ => face.write_mask = number,
                    });
                }
                "pass" | "fail" | "zfail" => {
                    let operation = self.choice(STENCIL_OPERATIONS)?;
                    sides.for_each(|face| match setting {
                        "pass" => face.pass = operation,
                        "fail" => face.fail = operation,
                        _ => face.depth_fail = operation,
                    });
                }
                "comp" => {
                    let test = self.choice(COMPARISONS)?;
                    sides.for_each(|face| face.test = test);
                }
                _ => {
                    let message = "a stencil setting is Ref, ReadMask, WriteMask, Comp, Pass, Fail or ZFail";
                    return Err(self.words.error(&word, message));
                }
            }
            self.words.eat(";");
        }
        Ok(faces)
    }

    fn tags(&mut self, settings: &mut Settings) -> Outcome<()> {
        self.words.expect("{")?;
        while !self.words.eat("}") {
            let is_text = |word: &Word| matches!(word.lexeme, Lexeme::Text | Lexeme::Word) && word.code.is_none();
            let key = self.words.take("a tag in quotes or `}`", is_text)?;
            self.words.expect("=")?;
            let value = self.words.take("text in quotes", is_text)?.text.to_lowercase().replace([' ', '"'], "");
            self.words.eat(",");
            match (&*key.text.trim_matches('"').to_lowercase(), &*value) {
                ("queue", _) => settings.queue = queue(&value).unwrap_or(GEOMETRY_QUEUE),
                ("renderpipeline", "") => {}
                ("renderpipeline", _)
                    if value.contains("universal") || value.contains("lightweight") || value == "urp" =>
                {
                    settings.is_urp = true;
                }
                ("renderpipeline", _) => {
                    settings.foreign.get_or_insert(self.words.error(&key, OTHER_PIPELINES));
                }
                ("lightmode", mode) => {
                    settings.mode = LightMode::named(mode);
                    settings.casts_shadows = mode == "shadowcaster";
                    settings.is_urp |= ["universal", "lightweight", "srp"].iter().any(|it| mode.starts_with(it));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// `transparent+1`, or a number.
fn queue(text: &str) -> Option<i32> {
    let (name, offset) = text.split_at(text.find(|it: char| !it.is_alphabetic()).unwrap_or(text.len()));
    let base = if name.is_empty() { 0 } else { QUEUES.iter().find(|(it, _)| *it == name)?.1 };
    Some(base.saturating_add(offset.parse().unwrap_or(0)))
}
