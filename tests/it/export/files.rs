//! What an export may replace, leave behind and embed.

use super::*;

const TEXTURED: &str = "uniform sampler2D image;\nvoid main() { gl_FragColor = texture2D(image, vec2(0.5)); }\n";

fn swatch(folder: &Folder, name: &str) -> Vec<u8> {
    RgbaImage::from_pixel(2, 2, [9, 99, 199, 255].into()).save(folder.write(name, "")).unwrap();
    read(folder, name)
}

const PLACED: &str = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";

/// A glTF triangle whose corners are the 36 bytes of this file.
fn model(buffer: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}}],
        "bufferViews":[{{"buffer":0,"byteLength":36}}],"buffers":[{{"byteLength":36,"uri":"{buffer}"}}]}}"#
    )
}

fn corners() -> Vec<u8> {
    [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat()
}

#[test]
fn a_models_buffer_is_an_input_whatever_its_name() {
    let folder =
        Folder::with(&[("a.vert", PLACED), ("scene.ron", r#"(objects: [(vertex: "a.vert", mesh: "a.gltf")])"#)]);
    for buffer in ["a.bin", "data/a.bin", "a.dat"] {
        folder.write("a.gltf", model(buffer));
        folder.write(buffer, corners());
        for project in ["scene.ron", "a.vert --mesh a.gltf"] {
            let command = format!("export {project} --to html -o {buffer}");
            assert!(folder.fails(&words(&command)).contains("own inputs"), "{command}");
        }
        assert_eq!(read(&folder, buffer), corners());
    }
}

#[test]
#[cfg(unix)]
fn no_link_carries_a_file_into_a_page_unasked() {
    let folder = Folder::with(&[
        ("p/a.vert", PLACED),
        ("p/t.frag", TEXTURED),
        ("p/linked.gltf", &model("near.bin")),
        ("p/deep.gltf", &model("near/corners.bin")),
        ("private/whole.gltf", &model("corners.bin")),
        ("private/mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ("private/code.frag", CLOCK),
    ]);
    folder.write("private/corners.bin", corners());
    swatch(&folder, "private/photo.png");
    for (link, file) in [
        ("near", ""),
        ("near.bin", "corners.bin"),
        ("near.obj", "mesh.obj"),
        ("near.png", "photo.png"),
        ("near.frag", "code.frag"),
    ] {
        std::os::unix::fs::symlink(format!("../private/{file}"), folder.path().join("p").join(link)).unwrap();
    }
    for (object, named) in [
        (r#"vertex: "a.vert", mesh: "linked.gltf""#, "corners.bin"),
        (r#"vertex: "a.vert", mesh: "deep.gltf""#, "corners.bin"),
        (r#"vertex: "a.vert", mesh: Box, morph_to: "linked.gltf""#, "corners.bin"),
        (r#"vertex: "a.vert", instances: (count: 2, surface: "linked.gltf")"#, "corners.bin"),
        (r#"vertex: "a.vert", mesh: "near.obj""#, "mesh.obj"),
        (r#"vertex: "a.vert", mesh: "near.png""#, "photo.png"),
        (r#"fragment: "t.frag", textures: {"image": "near.png"}"#, "photo.png"),
        (r#"fragment: "t.frag", textures: {"image": "near/photo.png"}"#, "photo.png"),
        (r#"fragment: "near.frag""#, "code.frag"),
    ] {
        folder.write("p/scene.ron", format!("(objects: [({object})])"));
        let refusal = folder.fails(&words("export p -o a.html"));
        assert!(refusal.contains("--embed-outside") && refusal.contains(named), "{object}: {refusal}");
    }
    assert!(folder.fails(&words("export p/a.vert --mesh p/linked.gltf -o a.html")).contains("corners.bin"));
    assert_eq!(listing(&folder), ["p", "private"]);

    for allowed in ["--mesh p/linked.gltf --embed-outside", "--mesh private/whole.gltf"] {
        let ran = folder.run(&words(&format!("export p/a.vert {allowed} -o a.html")));
        assert_eq!((ran.status, ran.err.contains("corners.bin")), (0, true), "{allowed}: {}", ran.err);
    }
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
    #[cfg_attr(not(unix), expect(unused_mut))]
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
    #[cfg_attr(not(unix), expect(unused_mut))]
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
