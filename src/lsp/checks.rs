//! Takes the one workspace through all that the open files belong to.
//!
//! What a request waits for goes first, and then what the user is typing in. The rest wait for a pause. With nothing
//! left to do the workspace stays on the user's own target, and so watches its files.

use super::documents::Documents;
use crate::build::Options;
use crate::dialect::{Opening, extension_for};
use crate::source::{Diagnostic, extension};
use crate::workspace::{Analysis, CheckTarget, Checker, Command, EditorCommand, Workspace, may_hold_shaders};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// After a key, the other shaders that it touches wait this long.
const PAUSE: Duration = Duration::from_millis(300);
/// Of one page or export.
const MOST_CHOICES: usize = 32;

pub struct Check {
    pub target: CheckTarget,
    pub analysis: Option<Arc<Analysis>>,
    /// The last that could run.
    pub sound: Option<Arc<Analysis>>,
    pub verdict: Option<Verdict>,
    /// Whether `analysis`, and `verdict`, are of the text as it is now.
    pub is_built: bool,
    pub is_checked: bool,
}

pub struct Verdict {
    pub analysis: Arc<Analysis>,
    pub problems: Vec<Diagnostic>,
}

/// What an open file is understood as a part of.
struct Home {
    target: Option<CheckTarget>,
    /// The target is sought again when this changes.
    is_whole: bool,
}

/// Whether a file's text reads as something to run.
fn is_whole(path: &Path, text: &str) -> bool {
    if Opening::is_shader_file(path) { extension_for(text).is_some() } else { may_hold_shaders(path, text) }
}

pub struct Checks {
    checker: Checker,
    homes: BTreeMap<PathBuf, Home>,
    all: Vec<Check>,
    running: Option<CheckTarget>,
    /// The one that the user is in.
    focus: Option<CheckTarget>,
    /// Files whose text the workspace has yet to be given, and until when that is put off.
    unsent: BTreeSet<PathBuf>,
    held_until: Option<Instant>,
    typing_until: Option<Instant>,
    /// Why no driver checks the code.
    pub driver_failure: Option<String>,
}

impl Checks {
    pub fn new(checker: Checker) -> Self {
        Self {
            checker,
            homes: BTreeMap::new(),
            all: Vec::new(),
            running: None,
            focus: None,
            unsent: BTreeSet::new(),
            held_until: None,
            typing_until: None,
            driver_failure: None,
        }
    }

    pub fn options(&self) -> &Options {
        self.checker.options()
    }

    pub fn all(&self) -> &[Check] {
        &self.all
    }

    /// Those that an open file is understood by. A page has one for each of its pairs.
    pub fn of(&self, path: &Path) -> Vec<&Check> {
        let Some(home) = self.homes.get(path).and_then(|home| home.target.as_ref()) else { return Vec::new() };
        let is_own = |it: &&Check| it.target == *home || (home.paths == [path] && it.target.paths == home.paths);
        self.all.iter().filter(is_own).collect()
    }

    pub fn focus_on(&mut self, target: CheckTarget) {
        self.focus = Some(target);
    }

    /// Call it when a file has been opened, changed or closed. Unless a request needs it, its build waits for `delay`.
    pub fn follow_text(&mut self, path: &Path, documents: &Documents, delay: Duration) {
        let is_whole = documents.get(path).map(|document| is_whole(path, document.lines.text()));
        if self.homes.get(path).map(|home| home.is_whole) != is_whole {
            self.find_home(path, documents);
        }
        let reads_it = |check: &&mut Check| check.analysis.as_ref().is_none_or(|it| it.depends_on(path));
        for check in self.all.iter_mut().filter(reads_it) {
            check.is_built = false;
            check.is_checked = false;
        }
        self.unsent.insert(path.to_owned());
        let now = Instant::now();
        self.held_until = Some(now + delay);
        self.typing_until = Some(now + PAUSE.max(delay));
    }

    /// A saved scene may have taken any of the open shaders in, or let it go.
    pub fn follow_save(&mut self, saved: &Path, documents: &Documents) {
        for path in documents.0.keys().filter(|path| *path == saved || extension(saved) == "ron") {
            self.find_home(path, documents);
        }
    }

    fn find_home(&mut self, path: &Path, documents: &Documents) {
        match documents.get(path) {
            Some(document) => {
                let open = self.all.iter().map(|check| check.target.clone());
                let target = CheckTarget::for_file(path, self.options(), &documents.overlay(), open);
                self.homes.insert(path.to_owned(), Home { target, is_whole: is_whole(path, document.lines.text()) });
            }
            None => _ = self.homes.remove(path),
        }
        self.list_targets();
    }

    fn list_targets(&mut self) {
        let mut wanted = Vec::new();
        for (path, target) in self.homes.iter().filter_map(|(path, home)| Some((path, home.target.as_ref()?))) {
            let own = self.all.iter().find(|check| check.target == *target && target.paths == [path.as_path()]);
            let choices =
                own.and_then(|own| own.sound.as_ref().or(own.analysis.as_ref())).map_or(0, |it| it.choices.len());
            wanted.push(target.clone());
            wanted.extend((1..choices.min(MOST_CHOICES)).map(|choice| CheckTarget { choice, ..target.clone() }));
        }
        self.all.retain(|check| wanted.contains(&check.target));
        for target in wanted {
            if self.all.iter().all(|check| check.target != target) {
                self.all.push(Check {
                    target,
                    analysis: None,
                    sound: None,
                    verdict: None,
                    is_built: false,
                    is_checked: false,
                });
            }
        }
    }

    /// When [`Checks::advance`] has more to do, though nothing has happened.
    pub fn deadline(&self) -> Option<Instant> {
        self.held_until.into_iter().chain(self.typing_until).min()
    }

    /// Takes the workspace's results, and gives it its next work. True if there is a new build or verdict.
    pub fn advance(&mut self, documents: &Documents, awaited: Option<&CheckTarget>) -> bool {
        let now = Instant::now();
        self.typing_until.take_if(|until| *until <= now);
        self.held_until.take_if(|until| *until <= now || awaited.is_some());
        if self.held_until.is_some() {
            return false;
        }
        let unsent = std::mem::take(&mut self.unsent);
        let results = self.checker.with(|workspace| {
            for path in unsent {
                workspace.apply(Command::Editor(match documents.get(&path) {
                    Some(document) => EditorCommand::Borrow(path, document.lines.text().clone()),
                    None => EditorCommand::GiveBack(path),
                }));
            }
            Results::of(workspace)
        });
        let has_news = results.is_some_and(|results| self.take(results, documents));
        if let Some(next) = awaited.or_else(|| self.next()).filter(|next| Some(*next) != self.running.as_ref()).cloned()
        {
            self.checker.run(&next);
            self.running = Some(next);
        }
        has_news
    }

    fn next(&self) -> Option<&CheckTarget> {
        let find = |target: &Option<CheckTarget>| self.all.iter().find(|it| Some(&it.target) == target.as_ref());
        let (focus, running) = (find(&self.focus), find(&self.running));
        let others = self.all.iter().filter(|it| self.typing_until.is_none() || it.verdict.is_none());
        let unchecked = focus.into_iter().chain(running).chain(others).find(|it| !it.is_checked);
        unchecked.or(focus).map(|check| &check.target)
    }

    fn take(&mut self, Results { analysis, problems, driver_failure }: Results, documents: &Documents) -> bool {
        let Some(check) = self.all.iter_mut().find(|it| Some(&it.target) == self.running.as_ref()) else {
            return false;
        };
        let is_new_build = !check.analysis.as_ref().is_some_and(|old| Arc::ptr_eq(old, &analysis));
        let mut has_news = is_new_build || !check.is_built;
        check.is_built = true;
        check.analysis = Some(analysis.clone());
        if analysis.can_run() {
            check.sound = Some(analysis.clone());
        }
        if let Some(problems) = problems {
            let is_known = |old: &Verdict| Arc::ptr_eq(&old.analysis, &analysis) && old.problems == problems;
            has_news |= !check.is_checked || !check.verdict.as_ref().is_some_and(is_known);
            check.is_checked = true;
            check.verdict = Some(Verdict { analysis: analysis.clone(), problems });
        }
        self.driver_failure = self.driver_failure.take().or(driver_failure);
        if is_new_build {
            let target = check.target.clone();
            self.follow_build(&target, &analysis, documents);
        }
        has_news
    }

    /// An `#include` may have come or gone, or a page's pair.
    fn follow_build(&mut self, target: &CheckTarget, analysis: &Analysis, documents: &Documents) {
        let has_moved = |(path, home): &(&PathBuf, &Home)| match &home.target {
            Some(own) if own == target => analysis.is_sound() && !analysis.has_document(path),
            Some(own) if own.wrapper.is_none() => false,
            _ => target.wrapper.is_none() && !home.is_whole && analysis.has_document(path),
        };
        let moved: Vec<_> = self.homes.iter().filter(has_moved).map(|(path, _)| path.clone()).collect();
        moved.iter().for_each(|path| self.find_home(path, documents));
        self.list_targets();
    }
}

/// What the workspace has found of the text as it is now.
struct Results {
    analysis: Arc<Analysis>,
    problems: Option<Vec<Diagnostic>>,
    driver_failure: Option<String>,
}

impl Results {
    fn of(workspace: &Workspace) -> Option<Self> {
        let analysis = workspace.analysis().filter(|_| workspace.is_built())?.clone();
        let (mut problems, mut driver_failure) = (workspace.verdict(), None);
        // That there is no driver is no fault of the code's. The parser's word then stands in for the driver's.
        if let Some(problems) = problems.as_mut().filter(|_| workspace.output().driver.is_none() && analysis.can_run())
        {
            driver_failure = problems.extract_if(.., |it| it.is_error()).last().map(|it| it.message);
            problems.extend(analysis.units().filter_map(|unit| {
                let (at, wanted) = unit.tree.problems.first()?;
                unit.syntax_error(*at, wanted)
            }));
        }
        Some(Self { analysis, problems, driver_failure })
    }
}
