//! What the editor does with a project of any kind: build it, rewrite it, and answer questions about it.

use super::input::{Dice, Project};
use fescue::build::{Build, LiveNumbers, Options, Probe, Subject, Variant};
use fescue::language;
use fescue::source::{Diagnostic, Files, Place};

pub fn open(main: &str, input: &[u8]) {
    let (project, mut dice) = (Project::new(main, input), Dice::new(input));
    let paths = [project.main.clone()];
    let options = Options { choice: dice.below(8).saturating_sub(5), ..Options::default() };
    let build = Build::new(&paths, &options, &project);
    check_diagnostics(&build.diagnostics, &project);
    for control in &build.controls {
        control.place.iter().for_each(|place| check_place(place, &project));
        control.origin.iter().flat_map(|origin| origin.places()).for_each(|place| check_place(place, &project));
    }
    let at = project.text.floor_char_boundary(dice.below(project.text.len() + 1));
    let caret = Place::new(&project.main, at..at);
    // One thing for each input, since many inputs a second matter more than all things for each.
    match dice.below(5) {
        0 => ask(&build, &caret, &project),
        1 => draft(&build),
        2 => _ = (build.as_scene("scene.ron".as_ref(), &paths, &options, &[]), build.generated()),
        _ => _ = build.prepare(&variant(&build, &caret, &project, &mut dice)),
    }
}

fn variant(build: &Build, caret: &Place, project: &Project, dice: &mut Dice) -> Variant {
    let whole = Place::new(&project.main, 0..project.text.len());
    let mut subjects: Vec<_> = build.statement_parts(caret).into_iter().map(Subject::Code).collect();
    subjects.extend(dice.pick(&build.values(&whole)).cloned().map(Subject::Code));
    subjects.extend(dice.pick(&build.variables()).cloned());
    subjects.extend(dice.pick(&build.nan_searches()).cloned());
    let mut live = LiveNumbers::default();
    live.expect(build, &build.numbers(&whole).into_iter().map(|number| number.place).collect::<Vec<_>>());
    let mut is_on = || dice.below(3) == 0;
    Variant {
        probes: if is_on() { Vec::new() } else { subjects.into_iter().map(Probe::from).collect() },
        trace: if is_on() { build.to_trace(None, Some(caret)) } else { None },
        live: if is_on() { live.set() } else { Vec::new() },
        muted: if is_on() { build.statement(caret).into_iter().collect() } else { Vec::new() },
        supersample: is_on().then_some(2),
        tiled: is_on(),
        sparse: is_on(),
        unguarded: is_on(),
        cost: is_on(),
        marks: is_on(),
    }
}

fn draft(build: &Build) {
    let Some(prepared) = build.prepare(&Variant::default()) else { return };
    for (stage, text) in prepared.plan.draws().take(2).flat_map(|(_, draw)| draw.shaders.colour.stages.iter()) {
        fescue::rewrite::draft(text, stage, 450, &[]);
    }
}

fn ask(build: &Build, caret: &Place, project: &Project) {
    let mut places = language::rename(build, caret, "other").unwrap_or_default();
    places.extend(language::complete(build, caret).map(|it| it.replace));
    places.extend(language::complete_include(caret, &project.text, project).map(|it| it.replace));
    places.extend(language::hover(build, caret).map(|it| it.place));
    places.extend(language::definition(build, caret));
    places.extend(build.snap(caret).ok().and_then(|part| build.grow(&part)));
    if build.scene.is_some() || caret.path.ends_with("scene.ron") {
        places.extend(language::complete_scene(caret, &project.text, project, Some(build)).map(|it| it.replace));
    }
    places.iter().for_each(|place| check_place(place, project));
    language::signature_help(build, caret);
    language::outline(build, &caret.path);
    build.number_groups(&Place::new(&caret.path, 0..project.text.len()));
}

pub fn check_diagnostics(diagnostics: &[Diagnostic], project: &Project) {
    for diagnostic in diagnostics {
        let fixes = diagnostic.fix.iter().flat_map(|fix| fix.also.iter().map(|it| &it.0).chain([&fix.place]));
        diagnostic.place.iter().chain(fixes).for_each(|place| check_place(place, project));
    }
}

/// The editor slices a file's text by its places.
#[track_caller]
fn check_place(place: &Place, project: &Project) {
    if let Ok(text) = project.text(&place.path) {
        assert!(text.get(place.range.clone()).is_some(), "{place:?} is not within its text");
    }
}
