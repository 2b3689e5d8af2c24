//! A SubShader's passes in order, with what each `GrabPass` copies for them and what each `UsePass` brings in.

use super::passes::is_undrawn;
use super::words::Word;
use super::{Item, LightMode, Outcome, Pass, Reader, SubShader};
use crate::dialect::Hint;
use crate::dialect::shading::{Moment, Screen, ScreenRead};
use crate::plan::Filter;
use crate::source::Diagnostic;
use crate::syntax::Snippet;

/// Each pass is compiled with all the shared code, so their number bounds the work.
const PASS_LIMIT: usize = 64;

pub struct Listing<'a> {
    find: &'a dyn Fn(&str) -> Option<Snippet>,
    /// With those that the pipeline may yet leave out.
    pub passes: Vec<Pass>,
    pub warnings: Vec<Diagnostic>,
    /// The properties by which other shaders' passes set their state.
    pub settings: Vec<Hint>,
    /// The first pass is listed even if it is for shadows or another rendering path.
    takes_any: bool,
    grabs: Vec<ScreenRead>,
    /// Of passes of all three kinds, which also ends a ring of shaders that use each other.
    count: usize,
}

impl<'a> Listing<'a> {
    pub fn new(find: &'a dyn Fn(&str) -> Option<Snippet>, takes_any: bool) -> Self {
        Self {
            find,
            takes_any,
            passes: Vec::new(),
            warnings: Vec::new(),
            settings: Vec::new(),
            grabs: Vec::new(),
            count: 0,
        }
    }

    /// All of a SubShader's passes, or those of one name.
    pub fn add(&mut self, reader: &Reader, sub_shader: &SubShader, only: Option<&str>) -> Outcome<()> {
        for item in sub_shader.items.iter().filter(|item| only.is_none_or(|name| item.is_named(name))) {
            match item {
                Item::Pass(word, settings) => {
                    let is_first = self.passes.is_empty();
                    let Some(mode) = settings.mode.or((self.takes_any && is_first).then_some(LightMode::Custom)) else {
                        continue;
                    };
                    self.count(reader, word)?;
                    self.warnings.extend(settings.warnings.iter().cloned());
                    self.passes.push(Pass {
                        mode,
                        state: settings.state(),
                        offset: settings.offset,
                        alpha_to_mask: settings.alpha_to_mask,
                        stencil: settings.stencil,
                        grabs: self.grabs.clone(),
                        place: reader.words.file.place(word.range.clone()),
                        code: reader.code_of(word),
                        macros: if word.code.is_none() { settings.fixed_function.macros() } else { Vec::new() },
                    });
                    self.grabs.iter_mut().for_each(|grab| grab.moment = Moment::FirstUse);
                }
                Item::Grab(word, name) => {
                    self.count(reader, word)?;
                    // Unity fills a texture of the user's naming once in a frame, and its own for each object.
                    let moment = if name.is_some() { Moment::FirstUse } else { Moment::Now };
                    let sampler = name.unwrap_or("_GrabTexture").to_owned();
                    self.grabs.retain(|grab| grab.sampler != sampler);
                    self.grabs.push(ScreenRead { sampler, content: Screen::Colour, moment, filter: Filter::Linear });
                }
                Item::Use(word, path) => self.borrow(reader, word, path)?,
            }
        }
        Ok(())
    }

    fn count(&mut self, reader: &Reader, word: &Word) -> Outcome<()> {
        self.count += 1;
        if self.count > PASS_LIMIT {
            return Err(reader.words.error(word, format!("a shader may draw {PASS_LIMIT} passes at most")));
        }
        Ok(())
    }

    fn borrow(&mut self, user: &Reader, word: &Word, path: &str) -> Outcome<()> {
        let (shader, name) = path.rsplit_once('/').unwrap_or((path, ""));
        // Such a pass of Unity's own shaders is not to be found, and is not needed.
        let is_needed = !is_undrawn(&name.to_lowercase());
        self.count(user, word)?;
        let file = match (self.find)(shader) {
            Some(file) => file,
            None if !is_needed => return Ok(()),
            None => {
                let message = format!("UsePass: no .shader file of this project holds `Shader \"{shader}\"`");
                return Err(user.words.error(word, message));
            }
        };
        // The pass's state follows the properties of the material that uses it.
        let given = |property: &str, _: bool| user.properties.iter().find(|it| it.hint.name == property)?.number;
        let owner = Reader::of(&file, &given)?;
        let name = name.to_uppercase();
        let Some(sub_shader) = owner.sub_shaders.iter().find(|it| it.items.iter().any(|item| item.is_named(&name)))
        else {
            let message = format!("UsePass: `{shader}` has no pass with `Name \"{name}\"`");
            return if is_needed { Err(user.words.error(word, message)) } else { Ok(()) };
        };
        self.settings
            .extend(owner.properties.iter().map(|property| property.hint.clone()).filter(|hint| hint.rebuilds));
        self.add(&owner, sub_shader, Some(&name))
    }
}

impl Item<'_> {
    pub fn casts_shadows(&self) -> bool {
        matches!(self, Self::Pass(_, settings) if settings.casts_shadows) || self.is_named("SHADOWCASTER")
    }

    /// By a name in upper case.
    fn is_named(&self, name: &str) -> bool {
        match self {
            Self::Pass(_, settings) => settings.name == name,
            Self::Use(_, path) => path.rsplit_once('/').is_some_and(|(_, own)| own.to_uppercase() == name),
            Self::Grab(..) => false,
        }
    }
}
