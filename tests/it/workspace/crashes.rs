//! A driver that crashes, and a build that panics.

use super::rig::*;
use crate::support::Folder;
use fescue::build::Build;
use fescue::workspace::{Builder, Workspace};
#[cfg(unix)]
use fescue::workspace::{PauseReason, RunCommand, RunState};

#[cfg(unix)]
fn is_running(workspace: &Workspace) -> bool {
    *workspace.run_state() == RunState::Running
}

#[cfg(unix)]
#[test]
fn a_crashed_project_opens_paused_and_stays_running_once_it_is_mended_outside() {
    let folder = Folder::with(&[("a.frag", &solid(RED))]);
    let mut live = Live::open(&folder, "a.frag");
    live.until_colour(RED);
    live.crash();
    drop(live);

    let mut live = Live::open(&folder, "a.frag");
    live.until_built();
    live.idle();
    assert_eq!(live.ask(|it| it.run_state().clone()), RunState::Paused(PauseReason::CrashedEarlier));
    assert_eq!(live.present(), None);
    folder.write("a.frag", solid(GREEN));
    live.until_colour(GREEN);
    live.apply(RunCommand::Compile);
    live.until_built();
    assert!(live.ask(is_running));
    drop(live);
    Live::open(&folder, "a.frag").until_colour(GREEN);
}

#[cfg(unix)]
#[test]
fn the_programs_that_crashed_run_again_only_when_the_user_asks() {
    let folder = Folder::with(&[("a.frag", &solid(RED))]);
    let mut live = Live::open(&folder, "a.frag");
    live.until_colour(RED);
    live.crash();
    live.edit(replace("void", "// a comment\nvoid"));
    live.until_built();
    live.idle();
    assert_eq!((live.ask(is_running), live.runtime.engine_process()), (false, None));
    drop(live);

    // Recovered text is no edit either.
    await_journal(&folder);
    folder.write("a.frag", solid(BLUE));
    let mut live = Live::open(&folder, "a.frag");
    live.until_built();
    live.idle();
    assert!(live.ask(|it| text(it).starts_with("// a comment") && !is_running(it)));
    live.apply(RunCommand::Compile);
    live.until_colour(BLUE);
}

#[cfg(unix)]
#[test]
fn a_stop_is_not_remembered_and_a_crash_after_it_is() {
    let folder = Folder::with(&[("a.frag", &solid(RED))]);
    let mut live = Live::open(&folder, "a.frag");
    live.until_colour(RED);
    live.apply(RunCommand::Stop);
    assert!(live.ask(|it| !is_running(it) && !it.tuning().crashed));
    folder.write("a.frag", solid(GREEN));
    live.until_colour(GREEN);
    live.crash();
    drop(live);

    let mut live = Live::open(&folder, "a.frag");
    assert!(!live.ask(is_running));
    live.apply(RunCommand::Resume);
    live.until_colour(GREEN);
}

#[test]
fn a_panic_in_a_build_is_an_error_and_live_compiling_goes_on() {
    let builder = Builder::new(|paths, options, files| {
        assert!(!files.text(&paths[0]).unwrap().contains("poison"), "it is poisoned");
        Build::new(paths, options, files)
    });
    let folder = Folder::with(&[("a.frag", &format!("// poison\n{}", solid(RED)))]);
    let says_so =
        |it: &Workspace| it.output().problems.iter().any(|it| it.is_error() && it.message.contains("it is poisoned"));
    let mut live = Live::with_builder(&folder, "a.frag", builder);
    live.until("the panic is shown", says_so);
    live.edit(replace("poison", "cure"));
    live.until_colour(RED);
    assert!(live.ask(|it| it.output().problems.is_empty()));

    live.edit(replace("cure", "poison"));
    live.until("the panic is shown again", says_so);
    assert_eq!(live.present(), Some(RED));
    live.edit(replace("// poison\n", ""));
    folder.write("a.frag", format!("// poison\n{}", solid(GREEN)));
    live.until_colour(GREEN);
}
