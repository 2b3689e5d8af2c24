//! A workspace with its engine and a real browser.

use super::site::{PAINT, Site};
use crate::workspace::rig::{Live, RED, open, read, replace, text};
use fescue::source::Place;
use fescue::workspace::{
    Activity, CaptureRequest, OfferKind, PageCommand, ProbeCommand, SaveCommand, Tuned, ValueCommand, Workspace,
    file_name,
};

const BLACK: [u8; 3] = [0, 0, 0];
/// Makes a frame take a tenth of a second, and so a capture more than one.
const SLOW_FRAMES: &str = "Object.defineProperty(state, 'blue', { get() {
    for (const start = new Event('').timeStamp; new Event('').timeStamp < start + 100; );
    return 1;
} })";

fn is_connected(workspace: &Workspace) -> bool {
    assert_eq!(workspace.page().failure(), None);
    workspace.page().connection().is_some_and(|it| it.has_captured() && it.activity == Activity::Idle)
}

/// With the user's shader in front.
fn connect(site: &Site) -> Live {
    let mut live = Live::open(&site.folder, "site/paint.frag");
    live.until_built();
    live.apply(PageCommand::Capture(site.request(&site.address).into()));
    live.until("it is connected", |it| is_connected(it) && it.fixed_size() == Some([48, 32]));
    live.until_colour(RED);
    assert_eq!(live.ask(text), PAINT);
    live
}

#[track_caller]
fn until_page_shows(live: &mut Live, site: &Site, colour: [u8; 3]) {
    live.until(&format!("the page shows {colour:?}"), |_| site.colour() == Some(colour));
}

fn set_green(live: &Live, value: f64) {
    let tuned = Tuned { value: vec![value], default: vec![0.0], rebuilds: false, tie: None };
    live.apply(ValueCommand::Set("green".into(), tuned));
}

#[test]
fn edits_and_sliders_show_in_the_page_and_errors_do_not() {
    let site = Site::new();
    let mut live = connect(&site);
    let tabs = live.ask(|it| it.documents().tabs().map(|tab| file_name(tab.document.path())).collect::<Vec<_>>());
    assert!(!tabs.contains(&"scene.ron".into()), "{tabs:?}");

    live.edit(replace("red = 1.0", "red = 0.2"));
    until_page_shows(&mut live, &site, [51, 0, 0]);
    set_green(&live, 0.4);
    until_page_shows(&mut live, &site, [51, 102, 0]);

    let endless = "red = 0.6; for (int i = 0; i < 9; i += 0) { red += green * 1e-9; }";
    for (old, broken) in [("red = 0.2;", "red = nothing;"), ("red = nothing;", endless)] {
        live.edit(replace(old, broken));
        live.until_built();
        live.until("the error is found", |it| it.output().has_errors() && it.output().compiling_since.is_none());
        live.idle();
        assert_eq!(site.colour(), Some([51, 102, 0]), "{broken}");
    }
    // The sliders go on working meanwhile.
    live.apply(ValueCommand::Reset("green".into()));
    until_page_shows(&mut live, &site, [51, 0, 0]);
    live.edit(replace(endless, "red = 0.0;"));
    until_page_shows(&mut live, &site, BLACK);

    assert_eq!(site.log.lock().loads, 1);
    assert_eq!(read(&site.folder, "site/paint.frag"), PAINT);
    drop(live);
    assert!(!site.has_browser(), "it ends with the window");
}

#[test]
fn a_new_capture_keeps_text_pins_and_values() {
    let site = Site::new();
    let mut live = connect(&site);
    let (path, at) = (site.folder.path().join("site/paint.frag"), PAINT.find("red,").unwrap());
    live.apply(ProbeCommand::LookAt(Place::new(&path, at..at + 3)));
    live.apply(ProbeCommand::TogglePin);
    live.apply(ProbeCommand::Grayscale(false));
    set_green(&live, 0.4);
    until_page_shows(&mut live, &site, [255, 102, 0]);
    site.log.lock().script = "state.blue = 1; state.green = 0.8";
    live.edit(replace("red = 1.0", "red = 0.2"));
    until_page_shows(&mut live, &site, [51, 102, 255]);
    live.until_colour([51, 102, 0]);

    let resets = live.ask(|it| it.clock().resets);
    live.apply(PageCommand::CaptureAgain);
    live.until_colour([51, 102, 255]);
    live.until("it is connected", is_connected);
    live.until_built();
    assert_eq!(live.ask(text), PAINT.replace("red = 1.0", "red = 0.2"));
    assert_eq!(live.ask(|it| (it.probing().pins.len(), it.clock().resets)), (1, resets + 1));

    live.apply(ValueCommand::Reset("green".into()));
    live.edit(replace("red = 0.2", "red = 0.0"));
    live.until_colour([0, 204, 255]);
    until_page_shows(&mut live, &site, [0, 204, 255]);
}

#[test]
fn a_new_capture_keeps_values_that_were_saved() {
    let site = Site::new();
    let mut live = connect(&site);
    set_green(&live, 0.4);
    until_page_shows(&mut live, &site, [255, 102, 0]);
    live.apply(SaveCommand::SaveAll);
    live.until("it is saved", |it| !it.is_unsaved());
    site.log.lock().script = "state.blue = 1";
    live.edit(replace("red = 1.0", "red = 0.2"));
    until_page_shows(&mut live, &site, [51, 102, 255]);

    live.apply(PageCommand::CaptureAgain);
    live.until_colour([51, 102, 255]);
}

#[test]
fn a_value_that_is_changed_in_the_scene_shows_in_the_page() {
    let site = Site::new();
    let mut live = connect(&site);
    let scene = "site/.fescue/site/scene.ron";
    site.folder.write(scene, read(&site.folder, scene).replace("\"blue\": 0", "\"blue\": 0.4"));
    until_page_shows(&mut live, &site, [255, 0, 102]);
}

#[test]
fn a_second_capture_that_is_cancelled_keeps_the_browser_and_the_first() {
    let site = Site::new();
    let mut live = connect(&site);
    let scene = read(&site.folder, "site/.fescue/site/scene.ron");
    site.log.lock().script = SLOW_FRAMES;
    set_green(&live, 0.4);
    until_page_shows(&mut live, &site, [255, 102, 255]);
    live.apply(PageCommand::CaptureAgain);
    std::thread::sleep(std::time::Duration::from_millis(300));
    live.apply(PageCommand::Cancel);
    live.until("it is connected", is_connected);
    assert_eq!(read(&site.folder, "site/.fescue/site/scene.ron"), scene);
    set_green(&live, 0.8);
    until_page_shows(&mut live, &site, [255, 204, 255]);
}

#[test]
fn a_capture_tells_how_far_it_has_come() {
    let site = Site::new();
    let mut live = connect(&site);
    site.log.lock().script = SLOW_FRAMES;
    set_green(&live, 0.4);
    until_page_shows(&mut live, &site, [255, 102, 255]);
    live.apply(PageCommand::CaptureAgain);
    let mut shares = Vec::new();
    live.until("it is captured again", |it| {
        shares.extend(it.page().connection().map(|connection| connection.progress));
        is_connected(it)
    });
    assert!(shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
    assert!(shares.iter().any(|share| *share > 0.0 && *share < 1.0), "{shares:?}");
}

/// Tests may run as root, whom no permission stops. A file in the folder's place fails in the same call.
#[test]
fn a_project_that_cannot_take_the_capture_has_it_in_the_state_folder() {
    let site = Site::new();
    site.folder.write("site/.fescue", "mine");
    let mut live = connect(&site);
    let scene = live.ask(|it| it.analysis().unwrap().scene.clone().unwrap());
    assert!(!scene.starts_with(site.folder.path().join("site")) && scene.is_file(), "{scene:?}");
    live.edit(replace("red = 1.0", "red = 0.2"));
    until_page_shows(&mut live, &site, [51, 0, 0]);
    assert_eq!(read(&site.folder, "site/.fescue"), "mine");
}

#[test]
fn a_page_that_loads_again_is_given_the_edits_again() {
    let site = Site::new();
    let mut live = connect(&site);
    live.edit(replace("red = 1.0", "red = 0.2"));
    live.apply(SaveCommand::Save);
    until_page_shows(&mut live, &site, [51, 0, 0]);
    site.log.lock().script = "state.green = 1; location.reload()";
    set_green(&live, 0.4);
    live.until("it loads again", |it| site.log.lock().loads == 2 && !is_connected(it));
    live.edit(replace("red = 0.2", "red = 0.6"));
    until_page_shows(&mut live, &site, [153, 102, 0]);
}

#[test]
fn the_browser_and_the_connection_end_together() {
    let site = Site::new();
    let mut live = connect(&site);
    assert!(site.signal("-TERM"));
    live.until("it is noticed", |it| it.page().connection().is_none());
    assert_eq!(live.ask(|it| it.page().failure().map(String::from)), None);

    // The scene now offers its page, and captures into its own folder.
    let offer = live.ask(|it| it.offer().cloned()).unwrap();
    let folder = site.folder.path().join("site/.fescue/site");
    assert_eq!(
        (&offer.address, offer.kind),
        (&site.address, OfferKind::Captured { folder: folder.clone(), wait: None })
    );
    assert_eq!(read(&site.folder, "site/.fescue/.gitignore"), "*\n");
    live.edit(replace("red = 1.0", "red = 0.0"));
    live.apply(PageCommand::Capture(CaptureRequest { folder: Some(folder), ..site.request(&offer.address) }.into()));
    until_page_shows(&mut live, &site, BLACK);

    live.apply(SaveCommand::Save);
    live.apply(open(&site.folder, "example:blank"));
    live.until("it ends with the project", |it| it.page().connection().is_none() && !site.has_browser());
}

#[test]
fn a_file_can_be_captured_with_no_browser_left_open() {
    let site = Site::new();
    let mut live = Live::open(&site.folder, "site/index.html");
    live.apply(PageCommand::Capture(CaptureRequest { stays_open: false, ..site.request("index.html") }.into()));
    live.until("it is done", |it| it.page().connection().is_none());
    assert_eq!(live.ask(|it| it.page().failure().map(String::from)), None);
    live.until("the capture is open", |it| it.fixed_size() == Some([48, 32]));
    live.until_colour(RED);
    assert!(!site.has_browser());

    live.apply(open(&site.folder, "site"));
    let scene = Some(site.folder.path().join("site/.fescue/site/scene.ron"));
    live.until("the project offers it", |it| it.offer().is_some_and(|offer| offer.latest == scene));
}

#[test]
fn a_capture_that_fails_or_is_cancelled_leaves_nothing() {
    let site = Site::new();
    let mut live = Live::open(&site.folder, "site");
    live.apply(PageCommand::Capture(site.request("lost.html").into()));
    live.until("it fails", |it| it.page().failure().is_some_and(|reason| reason.contains("lost.html")));

    let slow = CaptureRequest { wait: Some(std::time::Duration::from_secs(600)), ..site.request(&site.address) };
    live.apply(PageCommand::Capture(slow.into()));
    until_page_shows(&mut live, &site, RED);
    live.apply(PageCommand::Cancel);
    live.until("all is cleared up", |_| !site.has_browser() && !site.folder.path().join("site/.fescue").exists());
    assert!(live.ask(|it| it.page().failure().is_none() && it.fixed_size().is_none()));
}
