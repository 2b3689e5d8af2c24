//! p5.js sketches: finding the one that loads a shader, and reading what it draws.

pub mod plan;
pub mod program;
pub mod record;

use super::eval::Outcome;
use super::paths::find_asset;
use super::uniforms::Uniforms;
use super::{EXTENSIONS, harvest};
use crate::dialect::formats::choice::Found;
use crate::dialect::formats::{Opening, page};
use crate::dialect::origin::Origin;
use crate::plan::Stage;
use crate::source::{Place, extension, file_name, folders_above, normalize};
use crate::syntax::Snippet;
use record::{Layout, Record, Step};
use std::path::{Path, PathBuf};

/// A sketch lies beside its shaders, or so many folders above them.
const FOLDERS_ABOVE: usize = 2;
/// Or it lies in one of these, within those folders.
const SCRIPT_FOLDERS: [&str; 3] = ["src", "js", "scripts"];
/// In each of those folders, so many pages and scripts are looked at.
const MOST_CANDIDATES: usize = 32;

/// A step, with its code and its values.
struct Part {
    step: Step,
    stages: Vec<Found>,
    uniforms: Uniforms,
}

/// What there is to choose from: the sketch's frame, and then each shader that it does not draw with.
pub struct Sketch {
    layout: Layout,
    /// For each surface, where it gets something that is not followed.
    painted: Vec<Option<Place>>,
    choices: Vec<(String, Vec<Part>)>,
    /// The file that makes the canvas.
    script: Option<PathBuf>,
}

/// Whether a file of this name is p5.js itself, or an add-on.
pub fn is_library(address: &str) -> bool {
    let name = file_name(Path::new(address)).to_lowercase();
    name.starts_with("p5.") && name.ends_with(".js")
}

/// Whether it is the library of this name, such as `p5` or `p5.sound`.
pub fn is_named(address: &str, library: &str) -> bool {
    file_name(Path::new(address)).to_lowercase().trim_end_matches(".js").trim_end_matches(".min") == library
}

impl Sketch {
    /// `None` if it has no shader.
    pub fn read(outcome: &Outcome, record: &Record) -> Option<Self> {
        let part = |step: &Step| {
            let program = step.program.map(|index| &record.programs[index]);
            let vertex = program.and_then(|it| harvest::found(outcome, it.vertex.as_ref()?, Some(Stage::Vertex)));
            let fragment = program.and_then(|it| harvest::found(outcome, &it.fragment, Some(Stage::Fragment)));
            let mut uniforms = Uniforms::read(outcome, &outcome.heap[step.uniforms], true);
            for hint in &mut uniforms.hints {
                let places = hint.origin.as_ref().map(Origin::places).unwrap_or_default();
                let slider = record.sliders.iter().find(|it| places == [outcome.sources.place(it.value)]);
                hint.range = slider.map(|it| it.range);
                hint.origin = match slider {
                    Some(slider) if slider.value.is_empty() => {
                        let place = outcome.sources.place(slider.value);
                        Some(Origin::Whole { place, before: ", ".into(), after: String::new() })
                    }
                    // A number of a vector has no place that could take the comma too.
                    _ => hint.origin.take().filter(|it| it.places().iter().all(|place| !place.range.is_empty())),
                };
                hint.heading =
                    program.filter(|_| record.programs.len() > 1).map(|it| outcome.heap[it.object].name.to_string());
                hint.heading.take_if(|name| name.is_empty());
            }
            Part { step: step.clone(), stages: vertex.into_iter().chain(fragment).collect(), uniforms }
        };
        let mut choices = Vec::new();
        if record.steps.iter().any(|step| step.program.is_some()) {
            choices.push(("The sketch".to_owned(), record.steps.iter().map(part).collect()));
        }
        for (number, spare) in (1..).zip(&record.spares) {
            let name = &outcome.heap[record.programs[spare.program?].object].name;
            choices
                .push((if name.is_empty() { format!("Shader {number}") } else { name.to_string() }, vec![part(spare)]));
        }
        let painted = record.layout.surfaces.iter().map(|it| Some(outcome.sources.place(it.painted?))).collect();
        let script = record.canvas_call.map(|it| normalize(&outcome.sources.place(it).path));
        (!choices.is_empty()).then(|| Self { layout: record.layout.clone(), painted, choices, script })
    }

    pub fn open(self, opening: &mut Opening) {
        if self.choices.len() > 1 {
            opening.choices = self.choices.iter().map(|(name, _)| name.clone()).collect();
        }
        let choice = opening.choice.min(self.choices.len() - 1);
        self.open_choice(choice, opening);
    }

    fn open_choice(mut self, choice: usize, opening: &mut Opening) {
        let (_, parts) = self.choices.swap_remove(choice);
        plan::open(&self.layout, &self.painted, parts, opening);
    }

    /// The first choice that has all of these files in one draw.
    fn choice_with(&self, shaders: &[Snippet]) -> Option<usize> {
        let has = |part: &Part, shader: &Snippet| {
            part.stages.iter().flat_map(|it| &it.code).any(|it| normalize(&it.path) == normalize(&shader.path))
        };
        self.choices.iter().position(|(_, parts)| parts.iter().any(|part| shaders.iter().all(|it| has(part, it))))
    }
}

/// The pages and scripts that may load a shader, nearest first. A page comes before its scripts, since it has them all.
fn candidates(shader: &Path, opening: &Opening) -> Vec<PathBuf> {
    let (files, name) = (opening.files, file_name(shader));
    let mut found = Vec::new();
    let above: Vec<_> = folders_above(shader).take(1 + FOLDERS_ABOVE).collect();
    let beside = above.iter().flat_map(|folder| SCRIPT_FOLDERS.map(|name| folder.join(name)));
    for folder in above.iter().cloned().chain(beside.filter(|it| !above.contains(it))) {
        let listed =
            files.list(if folder.as_os_str().is_empty() { Path::new(".") } else { &folder }).unwrap_or_default();
        let mut entries: Vec<_> = listed.iter().map(|entry| normalize(entry)).collect();
        entries.retain(|it| !is_library(&file_name(it)) && !file_name(it).ends_with(".min.js"));
        entries.retain(|it| extension(it) == "html" || EXTENSIONS.contains(&&*extension(it)));
        entries.sort_by_key(|it| (extension(it) != "html", file_name(it)));
        entries.truncate(MOST_CANDIDATES);
        let may_load = |path: &PathBuf| {
            let text = files.text(path).unwrap_or_default();
            let is_page_of_p5 = extension(path) == "html" && ["p5.js", "p5.min.js"].iter().any(|it| text.contains(it));
            is_page_of_p5 || (text.contains(&name) && text.contains("createCanvas"))
        };
        found.extend(entries.into_iter().filter(may_load));
    }
    found.truncate(MOST_CANDIDATES / 4);
    found
}

/// Opens a sketch's script within the page that loads it, whose other scripts may hold its classes and its shaders.
/// False if there is no such page.
pub fn open_within_page(script: &Snippet, opening: &mut Opening) -> bool {
    if !script.text.contains("createCanvas") {
        return false;
    }
    for path in candidates(&script.path, opening).into_iter().filter(|it| extension(it) == "html") {
        let Ok(text) = opening.files.text(&path) else { continue };
        let file = Snippet::whole(&path, text);
        let scripts = page::contents(&file).1;
        let mut addresses = scripts.iter().filter_map(|it| it.source.as_deref()).filter(|it| !is_library(it));
        let own = Some(normalize(&script.path));
        if !addresses.any(|it| find_asset(it, &path, opening.files) == own) {
            continue;
        }
        let Ok(mut harvest) = super::read(&file, &scripts, &[], opening.files, None) else { continue };
        // A page may have several sketches, of which only one is followed.
        let Some(sketch) = harvest.sketch.take().filter(|it| it.script == own) else { continue };
        opening.dependencies.push(path);
        opening.dependencies.append(&mut harvest.dependencies);
        opening.diagnostics.append(&mut harvest.diagnostics);
        sketch.open(opening);
        return true;
    }
    false
}

/// Opens shader files as the sketch that loads them draws them. False if there is no such sketch.
pub fn open_for(shaders: &[Snippet], opening: &mut Opening) -> bool {
    let Some(first) = shaders.first() else { return false };
    for path in candidates(&first.path, opening) {
        let Ok(text) = opening.files.text(&path) else { continue };
        let file = Snippet::whole(&path, text);
        let scripts =
            if extension(&path) == "html" { page::contents(&file).1 } else { vec![super::Script::whole(&file)] };
        let Ok(mut harvest) = super::read(&file, &scripts, &[], opening.files, None) else { continue };
        let Some(sketch) = harvest.sketch.take() else { continue };
        let Some(choice) = sketch.choice_with(shaders) else { continue };
        // The sketch's own script is what the user edits, and seldom its page.
        let is_script = |it: &&PathBuf| EXTENSIONS.contains(&&*extension(it)) && opening.files.stamp(it).is_some();
        let mut sources: Vec<_> = harvest.dependencies.iter().filter(is_script).cloned().collect();
        if sources.is_empty() || extension(&path) != "html" {
            sources.insert(0, path.clone());
        }
        sources.iter().for_each(|it| drop(opening.read(it)));
        opening.dependencies.push(path);
        opening.dependencies.append(&mut harvest.dependencies);
        opening.diagnostics.append(&mut harvest.diagnostics);
        sketch.open_choice(choice, opening);
        return true;
    }
    false
}
