//! What an export may replace, leave behind and embed.

use super::*;

const TEXTURED: &str = "uniform sampler2D image;\nvoid main() { gl_FragColor = texture2D(image, vec2(0.5)); }\n";

fn swatch(folder: &Folder, name: &str) -> Vec<u8> {
    RgbaImage::from_pixel(2, 2, [9, 99, 199, 255].into()).save(folder.write(name, "")).unwrap();
    read(folder, name)
}

#[test]
fn no_input_is_overwritten_under_any_name() {
    let page = r#"<script type="x-shader/x-fragment">void main() { gl_FragColor = vec4(1.0); }</script>"#;
    let folder = Folder::with(&[
        ("a.frag", TEXTURED),
        ("page.html", page),
        ("b.frag", "#include \"c.wgsl\""),
        ("c.wgsl", CLOCK),
    ]);
    let picture = swatch(&folder, "t2.png");
    let mut commands = vec![
        "render a.frag --texture image=t2.png -o t2.png",
        "render a.frag --texture image=t2.png -o new/../t2.png",
        "render a.frag --texture image=t2.png --frames 0..4 -o t%d.png",
        "probe a.frag --texture image=t2.png --line 2 --expr 0.5 -o ./t2.png",
        "export page.html --to html -o page.html",
        "export a.frag --to wgsl -o a.frag",
        "export b.frag -o c.wgsl",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("t2.png", folder.path().join("link.png")).unwrap();
        commands.push("render a.frag --texture image=t2.png -o link.png");
    }
    for command in commands {
        assert!(folder.fails(&words(command)).contains("own inputs"), "{command}");
    }
    assert_eq!((read(&folder, "t2.png"), read(&folder, "page.html")), (picture, page.into()));
    assert!(!folder.path().join("t0.png").exists());
}

#[test]
fn a_fault_half_way_leaves_the_old_film() {
    let shader =
        "uniform float time;\nvoid main() {\n  float x = 0.0;\n  while (time > 0.05 && x >= 0.0) x = abs(sin(x));
  gl_FragColor = vec4(x);\n}\n";
    let folder = Folder::with(&[("a.frag", shader), ("a.gif", "old"), ("a.mp4", "old")]);
    for name in ["a.gif", "a.mp4"] {
        assert!(
            folder.fails(&words(&format!("render a.frag --size 4x4 --frames 0..9 -o {name}"))).contains("a.frag:4")
        );
        assert_eq!(read(&folder, name), b"old");
    }
    assert_eq!(listing(&folder), ["a.frag", "a.gif", "a.mp4"]);
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_the_old_film() {
    let folder = Folder::with(&[("a.frag", SLOW), ("a.mp4", "old")]);
    for signal in ["INT", "TERM"] {
        let command = words("render a.frag --size 64x64 --frames 0..1000000 -o a.mp4");
        let mut child = folder.command().args(command).stderr(std::process::Stdio::piped()).spawn().unwrap();
        while listing(&folder).len() == 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.code() == Some(130) && String::from_utf8_lossy(&ended.stderr).contains("cancelled"));
        assert_eq!((listing(&folder).len(), read(&folder, "a.mp4")), (2, b"old".into()));
    }
}

#[test]
#[cfg(unix)]
fn a_link_and_permissions_survive() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    let real = folder.write("kept/real.png", "old");
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&real, folder.path().join("out.png")).unwrap();
    folder.render(&["a.frag"]);
    assert_eq!(
        (open(&folder, "kept/real.png").width(), real.metadata().unwrap().permissions().mode() & 0o777),
        (64, 0o640)
    );
}

#[test]
fn files_from_outside_are_embedded_only_by_consent() {
    let scene = r#"(objects: [(fragment: "a.frag", textures: {"image": "../private/photo.png"})])"#;
    let files = [
        ("p/scene.ron", scene),
        ("p/a.frag", TEXTURED),
        ("p/b.frag", "#include \"../lib/c.glsl\""),
        ("lib/c.glsl", CLOCK),
    ];
    let folder = Folder::with(&files);
    swatch(&folder, "private/photo.png");
    let mut refused = vec![("export p -o a.html", "photo.png"), ("export p/b.frag -o a.wgsl", "c.glsl")];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("../lib/c.glsl", folder.path().join("p/near.glsl")).unwrap();
        folder.write("p/c.frag", "#include \"near.glsl\"");
        refused.push(("export p/c.frag -o a.html", "c.glsl"));
    }
    for (command, named) in refused {
        assert!(folder.fails(&words(command)).contains(named), "{command}");
    }
    assert_eq!(listing(&folder), ["lib", "p", "private"]);

    for (command, is_named) in [
        ("export p -o a.html --embed-outside", true),
        ("export p/a.frag --texture image=private/photo.png -o a.html", true),
        ("export p -I private -o a.html", false),
        ("export p -o a.wgsl", false),
    ] {
        let ran = folder.run(&words(command));
        assert_eq!((ran.status, ran.err.contains("photo.png")), (0, is_named), "{command}: {}", ran.err);
    }
    let page = String::from_utf8(read(&folder, "a.html")).unwrap();
    assert!(!page.contains("private") && !page.contains(&*folder.path().to_string_lossy()));
}
