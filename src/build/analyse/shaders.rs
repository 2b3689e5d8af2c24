//! Parses each distinct stage once, however many draws and questions there are.

use super::constants::{Constants, constants_for, set_constants};
use crate::build::Options;
use crate::build::resolve::ClueCache;
use crate::build::slots::{Slot, slots};
use crate::dialect::{Clues, Opening, Recipe, Shaders, Units, Wrapping, vertex_for};
use crate::plan::{Draw, Geometry, Stage, StageMap};
use crate::source::{Diagnostic, Files};
use crate::syntax::{Type, Unit};
use std::sync::Arc;

/// One stage of one or more draws.
pub struct Shader {
    pub recipe: Recipe,
    pub constants: Constants,
    pub unit: Arc<Unit>,
    pub slots: Vec<Slot>,
}

pub struct ShaderParser<'a> {
    clues: ClueCache,
    options: &'a Options,
    files: &'a dyn Files,
    parsed: Vec<(Recipe, Arc<Unit>)>,
    shaders: Vec<Shader>,
}

impl<'a> ShaderParser<'a> {
    pub fn new(clues: ClueCache, options: &'a Options, files: &'a dyn Files) -> Self {
        Self { clues, options, files, parsed: Vec::new(), shaders: Vec::new() }
    }

    pub fn clues(&mut self, shaders: &Shaders) -> Clues {
        self.clues.about(shaders, self.options, self.files)
    }

    pub fn written(&mut self, shaders: &Shaders) -> Units {
        self.recipes(shaders).map(|_, recipe| self.parse(recipe))
    }

    /// Gives a draw every stage, as indices into the list of shaders. The host supplies those that are not written.
    pub fn add_stages(&mut self, draw: &Draw<Shaders>, diagnostics: &mut Vec<Diagnostic>) -> StageMap<usize> {
        let source = &draw.shaders;
        let mut stages = self.recipes(source).map(|_, recipe| self.add(recipe, draw, diagnostics));
        for stage in Stage::PAIR {
            let (first, last) = (stages.values().next().copied(), stages.values().next_back().copied());
            if let Some(partner) = if stage == Stage::Vertex { first } else { last }
                && !stages.has(stage)
                && !stages.has(Stage::Compute)
            {
                let (partner, full_screen) = (&self.shaders[partner].unit, draw.geometry == Geometry::FullScreen);
                let code = if stage == Stage::Vertex && partner.stage.is_middle() {
                    let has_matrix = |at: &usize| self.shaders[*at].slots.iter().any(|it| it.ty == Type::Matrix(4, 4));
                    let is_placed_later = stages.iter().any(|(stage, at)| stage.is_middle() && has_matrix(at));
                    vertex_for(partner, full_screen || is_placed_later, "", &[])
                } else {
                    source.host().stand_in(partner, full_screen)
                };
                let recipe = self.recipe(source, stage, Wrapping::before(code));
                stages.insert(stage, self.add(&recipe, draw, diagnostics));
            }
        }
        stages
    }

    /// In the order in which they were added.
    pub fn finish(self) -> Vec<Shader> {
        self.shaders
    }

    /// Of the written stages. With none, the host's wrapping is the fragment shader.
    fn recipes(&mut self, shaders: &Shaders) -> StageMap<Recipe> {
        let clues = self.clues(shaders);
        let mut stages: Vec<_> = shaders.stages.iter().map(|(stage, _)| stage).collect();
        if stages.is_empty() {
            stages.push(Stage::Fragment);
        }
        let host = shaders.host();
        let wrapping = |stage| if host.wraps(stage) { host.wrap(stage, &clues) } else { Wrapping::default() };
        stages.into_iter().map(|stage| (stage, self.recipe(shaders, stage, wrapping(stage)))).collect()
    }

    fn recipe(&self, shaders: &Shaders, stage: Stage, wrapping: Wrapping) -> Recipe {
        Recipe::new(shaders, stage, shaders.host(), wrapping, self.options.environment())
    }

    fn parse(&mut self, recipe: &Recipe) -> Arc<Unit> {
        if let Some((_, unit)) = self.parsed.iter().find(|(known, _)| known == recipe) {
            return unit.clone();
        }
        let unit = Arc::new(recipe.read(self.files, &[]));
        self.parsed.push((recipe.clone(), unit.clone()));
        unit
    }

    fn add(&mut self, recipe: &Recipe, draw: &Draw<Shaders>, diagnostics: &mut Vec<Diagnostic>) -> usize {
        let unit = self.parse(recipe);
        let constants = constants_for(&unit, draw, self.options);
        if let Some(known) = self.shaders.iter().position(|it| it.recipe == *recipe && it.constants == constants) {
            return known;
        }
        diagnostics.extend(problems(recipe, &unit));
        let unit = set_constants(unit, &constants);
        self.shaders.push(Shader { recipe: recipe.clone(), constants, slots: slots(&unit), unit });
        self.shaders.len() - 1
    }
}

/// What can be told of one stage without the driver.
fn problems(recipe: &Recipe, unit: &Unit) -> Vec<Diagnostic> {
    // A fault that shows only in the host's code still comes from this shader.
    let top = recipe.code.last().map(|code| code.place(0..0));
    // Whatever else is wrong after a tag follows from it.
    let mut found = Opening::stray_markup(unit).map_or_else(|| unit.code.diagnostics.clone(), |error| vec![error]);
    for fault in found.iter_mut().filter(|fault| fault.place.is_none()) {
        fault.place = top.clone();
    }
    if top.is_none() || found.iter().any(Diagnostic::is_error) {
        return found;
    }
    found.extend(recipe.host.remarks(unit));
    if unit.is_understood() && unit.tree.function_named("main").is_none() {
        found.push(Diagnostic::error(format!("this {} shader has no `void main()`", recipe.stage.name())).at(top));
    }
    found
}
