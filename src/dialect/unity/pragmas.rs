//! What a program's `#pragma` lines ask for.

use crate::dialect::Clues;
use crate::plan::{Blend, Factor, Stage};
use crate::syntax::Token;

/// Starts the macro by which a property wishes for a keyword. As in Unity, only a pragma can then define it.
pub const WISHED: &str = "FESCUE_WISHES_";
/// Our own pragma, which lists the properties that choose keywords or render state.
pub const SETTINGS: &str = "fescue_settings";
/// Our own pragma, which lists all the properties.
pub const PROPERTIES: &str = "fescue_properties";
/// Our own pragma, which lists the properties that the shader reads decoded from sRGB.
pub const SRGB: &str = "fescue_srgb";
/// Our own pragma, which lists the properties that are floats even where their variables are integers.
pub const FLOATS: &str = "fescue_floats";
/// Our own pragma, which lists the keywords of `dynamic_branch` that are on.
pub const BRANCHES: &str = "fescue_branches";
/// Our own pragma, which lists the program's stages.
pub const STAGES: &str = "fescue_stages";

/// The pragma that names a stage's function.
pub fn stage_word(stage: Stage) -> &'static str {
    match stage {
        Stage::TessControl => "hull",
        Stage::TessEvaluation => "domain",
        _ => stage.name(),
    }
}

#[derive(Clone, Copy)]
pub struct Pragmas<'a>(pub &'a [Vec<Token>]);

#[derive(Clone, Copy, PartialEq)]
pub enum KeywordSet {
    MultiCompile,
    Feature,
    DynamicBranch,
}

/// `#pragma surface function Model options...`
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub function: &'a Token,
    pub model: &'a Token,
    options: &'a [Token],
}

impl<'a> Pragmas<'a> {
    pub fn among(clues: &'a Clues) -> Self {
        Self(clues.written.values().next().map_or(&[], |unit| &unit.code.directives.pragmas))
    }

    /// What follows the last pragma of this name.
    pub fn named(self, name: &str) -> Option<&'a [Token]> {
        self.0.iter().rev().find_map(|line| Some(line.split_first().filter(|(first, _)| first.is(name))?.1))
    }

    pub fn surface(self) -> Option<Surface<'a>> {
        let [function, model, options @ ..] = self.named("surface")? else { return None };
        Some(Surface { function, model, options })
    }

    /// The value of `SHADER_TARGET`: 35 for `#pragma target 3.5`.
    pub fn target(self) -> u32 {
        let name: String = self.named("target").unwrap_or_default().iter().map(|word| &*word.text).collect();
        match &*name {
            "es3.0" => 35,
            "es3.1" => 45,
            "gl4.1" => 46,
            number => number.parse::<f32>().map_or(25, |model| (model * 10.0).round() as u32),
        }
    }

    /// Whether Unity would build a variant that takes its ambient light from spherical harmonics.
    pub fn has_light_probes(self) -> bool {
        match self.surface() {
            Some(surface) => !surface.has("noambient"),
            None => self.0.iter().any(|line| {
                line.first().is_some_and(|it| it.text.starts_with("multi_compile_fwdbase"))
                    && !line.iter().any(|it| it.is("nolightprobe"))
            }),
        }
    }

    /// Those that the user's pragmas put between the vertex and the fragment stage.
    pub fn middle_stages(self) -> impl Iterator<Item = Stage> {
        Stage::MIDDLE.into_iter().filter(move |stage| match (stage, self.surface()) {
            (Stage::Geometry, surface) => surface.is_none() && self.named("geometry").is_some(),
            (_, Some(surface)) => surface.has("tessellate"),
            (_, None) => self.named("hull").or(self.named("domain")).is_some(),
        })
    }

    /// Those that the program was given, in order.
    pub fn stages(self) -> impl Iterator<Item = Stage> {
        let listed = self.named(STAGES).unwrap_or_default();
        Stage::ALL.into_iter().filter(move |stage| listed.iter().any(|word| word.is(stage_word(*stage))))
    }

    /// Each pragma that lists keywords, with its kind.
    pub fn keyword_sets(self) -> impl Iterator<Item = (KeywordSet, &'a [Token])> {
        // Others, such as `multi_compile_fog`, stand for sets of Unity's own.
        let is_plain = |suffixes: &str| {
            suffixes
                .split('_')
                .all(|it| matches!(it, "" | "local" | "vertex" | "fragment" | "geometry" | "hull" | "domain"))
        };
        self.0.iter().filter_map(move |line| {
            let (name, keywords) = line.split_first()?;
            let kind = if name.text.starts_with("shader_feature") {
                KeywordSet::Feature
            } else if name.text.strip_prefix("multi_compile").is_some_and(is_plain) {
                KeywordSet::MultiCompile
            } else if name.text.strip_prefix("dynamic_branch").is_some_and(is_plain) {
                KeywordSet::DynamicBranch
            } else {
                return None;
            };
            Some((kind, keywords))
        })
    }

    /// Directives that leave one keyword of each set on: the last that is defined or wished for, or else the first.
    /// A dynamic branch's keywords are never macros, and are on only when asked for.
    pub fn choose_keywords(self, defines: &[(String, String)]) -> String {
        let (mut directives, mut branches) = (String::new(), Vec::new());
        for (kind, keywords) in self.keyword_sets() {
            let asked = defines.iter().map(|(name, _)| name.strip_prefix(WISHED).unwrap_or(name));
            let mut asked: Vec<_> = asked.filter(|name| keywords.iter().any(|it| it.is(name))).collect();
            if kind == KeywordSet::DynamicBranch {
                directives.extend(asked.iter().map(|it| format!("#undef {it}\n")));
                branches.extend(asked.pop());
                continue;
            }
            // A lone feature is off, and underscores stand for no keyword.
            let first =
                keywords.first().filter(|it| it.is_word() && (kind == KeywordSet::MultiCompile || keywords.len() > 1));
            let usual = first.map(|it| &*it.text).filter(|it| !it.trim_matches('_').is_empty());
            if let Some(chosen) = asked.pop().or(usual) {
                directives.extend(asked.iter().filter(|it| **it != chosen).map(|it| format!("#undef {it}\n")));
                directives += &format!("#ifndef {chosen}\n#define {chosen} 1\n#endif\n");
            }
        }
        directives + &format!("#pragma {BRANCHES} {}\n", branches.join(" "))
    }
}

impl<'a> Surface<'a> {
    /// An option's name stands after no colon.
    fn position(self, option: &str) -> Option<usize> {
        (0..self.options.len()).find(|at| self.options[*at].is(option) && (*at == 0 || !self.options[at - 1].is(":")))
    }

    pub fn has(self, option: &str) -> bool {
        self.position(option).is_some()
    }

    /// The `value` of `option:value`.
    pub fn value(self, option: &str) -> Option<&'a Token> {
        match &self.options[self.position(option)?..] {
            [_, colon, value, ..] if colon.is(":") => Some(value),
            _ => None,
        }
    }

    pub fn blend(self) -> Option<Blend> {
        let value = |option| self.value(option).map(|it| &*it.text);
        match (value("decal"), value("alpha")) {
            (Some("add"), _) => Some(Blend { colour: (Factor::One, Factor::One), ..Blend::ADD }),
            (Some(_), _) | (_, Some("fade" | "blend")) => Some(Blend::ALPHA),
            (_, Some("premul")) => Some(Blend::PREMULTIPLIED),
            _ if !self.has("alpha") => None,
            _ if self.model.text.starts_with("Standard") => Some(Blend::PREMULTIPLIED),
            _ => Some(Blend::ALPHA),
        }
    }
}
