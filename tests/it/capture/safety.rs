//! What docs/capture.md promises about a page that is broken or means harm.

use super::*;
use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::time::Duration;

/// The command lines of the browser that was started in this folder, and of its children.
fn browser_processes(folder: &Folder) -> Vec<String> {
    let listing = Command::new("ps").args(["-A", "-ww", "-o", "pid=,args="]).output().unwrap();
    let profiles = folder.path().join("tmp").display().to_string();
    String::from_utf8_lossy(&listing.stdout).lines().filter(|it| it.contains(&profiles)).map(String::from).collect()
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..1200 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("it never came true that {what}");
}

#[track_caller]
fn assert_failed_cleanly(folder: &Folder, output: &Output, reason: &str) {
    let ran = ran(output);
    assert!(ran.status == 1 && ran.err.contains(reason), "{}: {}", ran.status, ran.err);
    eventually("the browser is gone", || browser_processes(folder).is_empty());
    let names = |path| std::fs::read_dir(folder.path().join(path)).unwrap().map(|it| it.unwrap().file_name());
    assert_eq!(names("tmp").collect::<Vec<_>>(), [""; 0]);
    assert!(names("").all(|name| name == "site" || name == "tmp"));
}

/// Of a page that draws for as long as it is let.
fn running_capture(folder: &Folder) -> std::process::Child {
    let mut command = command(folder, "site -o scene --wait 600");
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("the page runs", || browser_processes(folder).iter().any(|it| it.contains("--type=renderer")));
    child
}

fn signal(name: &str, process: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status().unwrap().success());
}

#[test]
fn only_the_root_is_served_without_dot_files_or_links_that_lead_out() {
    let folder = site(
        r#"const read = (address, method) => fetch(address, { method }).then((it) => it.ok, () => false);
        const refused = [".env", "%2eenv", ".git/config", "out.txt", "outside/secret.txt", "to-dot.txt", "../secret.txt", "%2e%2e/secret.txt",
            "..%2fsecret.txt", "sub/..%2f..%2fsecret.txt", "sub/", await (await fetch("whole-path.txt")).text()];
        const served = await Promise.all(["sub/plain.txt", "inner-link.txt"].map((it) => read(it)));
        const leaked = await Promise.all([...refused.map((it) => read(it)), read("sub/plain.txt", "PUT")]);
        const part = await (await fetch("sub/plain.txt", { headers: { Range: "bytes=1-3" } })).text();
        start(); flat(leaked.some(Boolean), served.every(Boolean), part === "lai", 1);"#,
    );
    for name in ["secret.txt", "site/.env", "site/.git/config", "site/sub/plain.txt"] {
        folder.write(name, "plain");
    }
    folder.write("site/whole-path.txt", format!("/{}/secret.txt", folder.path().display()).replace('/', "%2f"));
    for (link, target) in
        [("out.txt", "../secret.txt"), ("outside", ".."), ("to-dot.txt", ".env"), ("inner-link.txt", "sub/plain.txt")]
    {
        symlink(target, folder.path().join("site").join(link)).unwrap();
    }
    let notes = capture_from(&folder, "site --record 0");
    assert_cells(&picture_at(&folder, 0.0), &[[0.0, 1.0, 1.0]]);
    assert!(notes.contains("/.env did not load: 403 a name that starts with a dot"), "{notes}");
}

#[test]
fn what_a_page_says_stays_text() {
    let folder = site(
        r#"start();
        paint(`#define SHADER_NAME ../../../escaped\n#ifdef NEVER\n#pragma include "../../secret.txt"\n#endif\n`, "vec4(0, 1, 0, 1)"); fill();
        throw new Error('"], background: "a.png", \\ \u001b[2J');"#,
    );
    let notes = capture_from(&folder, "site --record 0");
    assert!(notes.contains(r#"Error: "], background: "a.png", \  [2J"#), "{notes}");
    assert_cells(&picture_at(&folder, 0.0), &[[0.0, 1.0, 0.0]]);
    for file in std::fs::read_dir(folder.path().join("scene/shaders")).unwrap() {
        assert!(!std::fs::read_to_string(file.unwrap().path()).unwrap().contains("#pragma include"));
    }
    assert!(scene_text(&folder).contains(r#""shaders/escaped.frag""#));
}

#[test]
fn a_forged_frame_is_refused() {
    for forgery in [
        "frame.canvas = 7",
        "frame.operations[0].action.draw.uniforms[0].columns = 5e9",
        "frame.surfaces[0].size = [1e6, 1e6]",
        "frame.operations[0].action.draw.attributes[0].data.length = 4e9",
        r#"frame.operations[0].action.draw.uniforms[0].name = 'a": "../x'"#,
    ] {
        let folder = site(&format!(
            "start(); flat(1, 1, 1, 1); const {{ stringify }} = JSON;
            JSON.stringify = (frame) => {{ if (frame.operations) {forgery}; return stringify(frame); }};"
        ));
        let output = command(&folder, "site -o scene --record 0").output().unwrap();
        assert_failed_cleanly(&folder, &output, "makes no sense");
    }
}

#[test]
fn a_frame_past_the_limit_is_refused() {
    let folder =
        site("start(); paint('', 'vec4(1)'); gl.viewport(0, 0, 1, 1); for (let n = 0; n < 17000; n++) fill();");
    let output = command(&folder, "site -o scene --record 0").output().unwrap();
    assert_failed_cleanly(&folder, &output, "17000 draws");
}

#[test]
fn a_page_that_draws_nothing_is_told_of_with_its_faults() {
    let folder = site("await import('./missing.js');");
    let output = command(&folder, "site -o scene --wait 1").output().unwrap();
    assert_failed_cleanly(&folder, &output, "nothing with WebGL\n  /missing.js did not load: 404");
}

#[test]
fn a_page_that_hangs_is_ended() {
    let folder = site("for (;;);");
    let output = command(&folder, "site -o scene --timeout 3").output().unwrap();
    assert_failed_cleanly(&folder, &output, "did not answer for 3 seconds");
}

/// Its fewest recorded frames take longer than the timeout, and each of them much less.
#[test]
fn a_page_that_is_only_slow_is_waited_for() {
    let folder = site(
        r#"start(); paint("", "vec4(0, 1, 0, 1)");
        const now = () => new Event("").timeStamp;
        loop(() => { fill(); for (const start = now(); now() < start + 800; ); });"#,
    );
    capture_from(&folder, "site --timeout 8 --record 0.2 --wait 1");
    assert_cells(&picture_at(&folder, 0.0), &[[0.0, 1.0, 0.0]]);
}

#[test]
fn a_page_that_crashes_is_told_of() {
    let folder = site("start(); flat(1, 1, 1, 1);");
    let mut child = running_capture(&folder);
    eventually("the capture ends", || {
        for renderer in browser_processes(&folder).iter().filter(|it| it.contains("--type=renderer")) {
            let process = renderer.split_whitespace().next().unwrap();
            Command::new("sh").args(["-c", &format!("kill -KILL {process}")]).status().unwrap();
        }
        child.try_wait().unwrap().is_some()
    });
    assert_failed_cleanly(&folder, &child.wait_with_output().unwrap(), "the page crashed");
}

#[test]
fn an_interrupt_leaves_nothing_and_no_port_was_open() {
    let folder = site("start(); flat(1, 1, 1, 1);");
    let child = running_capture(&folder);
    assert!(browser_processes(&folder).iter().all(|it| !it.contains("--remote-debugging-port")));
    signal("INT", &child.id().to_string());
    assert_failed_cleanly(&folder, &child.wait_with_output().unwrap(), "cancelled");
}

#[test]
fn the_browser_does_not_outlive_a_killed_fescue() {
    let folder = site("for (;;);");
    let mut child = running_capture(&folder);
    signal("KILL", &child.id().to_string());
    child.wait().unwrap();
    eventually("the browser is gone", || browser_processes(&folder).is_empty());
}

#[test]
fn a_killed_fescues_profile_goes_when_the_next_browser_starts_and_a_living_ones_stays() {
    let folder = site("for (;;);");
    let profiles = || -> Vec<_> {
        let paths = std::fs::read_dir(folder.path().join("tmp")).unwrap().map(|it| it.unwrap().path());
        paths.filter(|it| it.to_string_lossy().contains("fescue-browser-")).collect()
    };
    let start_another = || {
        let output = command(&folder, "site -o other").env("FESCUE_BROWSER", "false").output().unwrap();
        assert!(ran(&output).err.contains("ended at once"));
    };
    let mut child = running_capture(&folder);
    let own = profiles();
    start_another();
    assert!(own.len() == 1 && profiles() == own);
    signal("KILL", &child.id().to_string());
    child.wait().unwrap();
    eventually("the browser is gone", || browser_processes(&folder).is_empty());
    start_another();
    assert_eq!(profiles().len(), 0);
}
