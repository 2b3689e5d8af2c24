//! The real window with its panels, under Xvfb: from a start, a save or a key to pixels on the screen.

use super::cases::{GREENS, PROBED};
use super::xvfb::Screen;
use super::{Wide, floors, heading, median, row, time_command};
use crate::rig::timed;
use eframe::egui::{Pos2, Rect, pos2};
use fescue::project::Disk;
use fescue::source::{Files, extension};
use glam::Vec3;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

const PICTURE: Pos2 = pos2(960.0, 200.0);
const EXPORT_BUTTON: Pos2 = pos2(85.0, 427.0);
const FIRST_LINE: Rect = Rect::from_min_max(pos2(60.0, 62.0), pos2(500.0, 84.0));
/// A column of pixels that crosses X-ray's pictures.
const MINIATURES: Rect = Rect::from_min_max(pos2(560.0, 62.0), pos2(561.0, 600.0));
/// Longer than anything that the window puts off.
const REST: Duration = Duration::from_millis(900);

/// Roughly, since a lossy picture may hold the colour.
fn until_colour(screen: &Screen, colour: [f32; 3]) {
    let wanted = Vec3::from(colour) * 255.0;
    screen.until_pixel(&format!("{colour:?}"), PICTURE, |pixel| wanted.abs_diff_eq(pixel.map(f32::from).into(), 3.0));
}

/// As an editor that saves by renaming does. Gives the moment at which the file changed.
fn save(path: &Path, content: impl AsRef<[u8]>) -> Instant {
    std::fs::write(path.with_extension("new"), content).unwrap();
    std::fs::rename(path.with_extension("new"), path).unwrap();
    Instant::now()
}

pub fn window(wide: &Wide, runs: usize) {
    let memory = tempfile::tempdir().unwrap();
    let mut screen = Screen::start(memory.path());
    let open = |screen: &Screen, command: &mut _, colour| {
        until_colour(screen, [0.0; 3]);
        timed(|| (screen.open(command), until_colour(screen, colour)).0)
    };
    let bare_window = |_| open(&screen, &mut floors::this_binary(floors::WINDOW_ARGUMENT), [1.0, 0.0, 0.0]).1;
    let bare_window = median((0..runs).map(bare_window));
    println!("\nA bare window takes {bare_window:.0?}");
    heading(&["open", "save code", "save asset", "probe", "X-ray", "export PNG"]);

    for (case, folder, floors) in wide.projects(runs) {
        let (folder, rest) = (folder.path(), || sleep(REST + floors.new_program()));
        let versions = case.asset.map(|asset| (folder.join(asset.file()), GREENS.map(|green| asset.bytes(green))));
        let run = |_| {
            _ = std::fs::remove_dir_all(folder.join("state"));
            case.write(folder);
            versions.iter().for_each(|(path, versions)| _ = save(path, &versions[0]));
            let first = [case.edited(0).1, GREENS[0], 0.5];
            let (_editor, opened) = open(&screen, wide.command(folder).args(case.paths(folder)), first);
            screen.focus();
            rest();
            let (code, level) = case.edited(1);
            let (saved, mut colour) = (save(&folder.join(case.file), code), [level, GREENS[0], 0.5]);
            until_colour(&screen, colour);
            let edited = saved.elapsed();
            let replaced = versions.as_ref().map(|(path, versions)| {
                rest();
                colour[1] = GREENS[1];
                let saved = save(path, &versions[1]);
                until_colour(&screen, colour);
                saved.elapsed()
            });
            rest();
            let ((), probed) = timed(|| {
                screen.act("key --delay 0 ctrl+g");
                until_colour(&screen, [PROBED; 3]);
            });
            screen.act("key ctrl+g ctrl+End");
            until_colour(&screen, colour);
            rest();
            screen.act("key --delay 0 F7");
            let xray = settling(&screen, REST + 3 * probed);
            let exported = export(&mut screen, folder);
            [Some(opened), Some(edited), replaced, Some(probed), Some(xray), Some(exported)]
        };
        let all: Vec<_> = (0..runs).map(run).collect();
        let program = floors.new_program();
        let (afresh, xray) = (floors.start + floors.asset + program, program + floors.miniatures);
        let least = [afresh.max(bare_window), program, floors.asset + floors.frame, program, xray, afresh];
        let cell = |at: usize| all[0][at].map(|_| (median(all.iter().filter_map(|times| times[at])), least[at]));
        row(&case.name, (0..least.len()).map(cell));
    }
}

/// From a click on the dialog's button until the picture is a file, which is then removed.
fn export(screen: &mut Screen, folder: &Path) -> Duration {
    let is_new = |path: &PathBuf| extension(path) == "png" && !path.ends_with("asset.png");
    screen.act(&format!("key ctrl+e\nmousemove {} {}", EXPORT_BUTTON.x, EXPORT_BUTTON.y));
    sleep(REST);
    screen.act("click --delay 0 1");
    let started = Instant::now();
    loop {
        if let Some(picture) = Disk.list(folder).unwrap().into_iter().find(is_new) {
            std::fs::remove_file(picture).unwrap();
            return started.elapsed();
        }
        assert!(started.elapsed().as_secs() < 60, "the export never ended");
        sleep(Duration::from_millis(3));
    }
}

/// How long it is until X-ray's pictures last change, where `quiet` then passes with no change.
fn settling(screen: &Screen, quiet: Duration) -> Duration {
    let (started, mut seen, mut changed) = (Instant::now(), screen.region(MINIATURES), Instant::now());
    while changed.elapsed() < quiet {
        sleep(Duration::from_millis(8));
        let now = screen.region(MINIATURES);
        if now != seen {
            (seen, changed) = (now, Instant::now());
        }
    }
    changed - started
}

/// From the key's press at the X server to the changed pixels of its line. Each key makes new code to compile.
pub fn keystroke(wide: &Wide) {
    let folder = tempfile::tempdir().unwrap();
    let shader = "float k = 1.0;\nuniform float time;\nvoid main() {
        float x = gl_FragCoord.x + gl_FragCoord.y + time;
        for (int i = 0; i < 2600; i++) x = sin(x * 1.7) + cos(x + k);
        gl_FragColor = vec4(0, 0, 1, 1) + x * 1e-4;\n}\n";
    std::fs::write(folder.path().join("a.frag"), shader).unwrap();
    let frame = time_command(wide.command(folder.path()).args("render a.frag -o a.png --size 640x360".split(' ')), 1);

    let mut screen = Screen::start(folder.path());
    let _editor = screen.open(wide.command(folder.path()).arg("a.frag"));
    until_colour(&screen, [0.0, 0.0, 1.0]);
    screen.focus();
    screen.act(
        "key ctrl+shift+p\nsleep 0.5\ntype \"Lock full\"\nsleep 0.5\nkey Return\nsleep 0.5\nkey ctrl+Home End Left",
    );
    sleep(Duration::from_secs(4));
    let mut chance = fastrand::Rng::with_seed(1);
    let type_one = |key| {
        sleep(Duration::from_millis(chance.u64(150..450)));
        let (before, start) = (screen.region(FIRST_LINE), Instant::now());
        screen.act(&format!("key --delay 0 {key}"));
        screen.until("the key shows", FIRST_LINE, |now| now != before);
        start.elapsed()
    };
    let times: Vec<_> = ["0x002a", "2"].repeat(20).into_iter().map(type_one).collect();
    let (usual, worst) = (median(times.iter().copied()), times.iter().max().unwrap());
    println!(
        "\nA key shows in {usual:.0?}, at worst {worst:.0?}, beside a shader that `render` takes {frame:.1?} over"
    );
}
