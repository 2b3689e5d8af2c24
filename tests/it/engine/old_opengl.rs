//! Loop guards on a driver with no storage buffers, as on macOS. Mesa plays the part.

use crate::support::{Folder, assert_colour, pose_as};

/// Whether it succeeded, and its standard error.
fn run(folder: &Folder, arguments: &str) -> (bool, String) {
    let mut command = folder.command();
    pose_as(&mut command, "3.3");
    let output = command.args(arguments.split(' ')).args(["--size", "16x16"]).output().unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn an_endless_loop_is_named_in_either_stage() {
    let fragment =
        |code| format!("void main() {{ float s = 0.5; gl_FragColor = vec4(s);\n{code}\ngl_FragColor.r = s; }}");
    let vertex =
        "void main() { float s = position.y;\nwhile (s > 0.999) s = abs(s);\ngl_Position = vec4(position, s); }";
    for (file, code) in [
        ("a.frag", fragment("while (s < 2.0) s = sin(s);")),
        (
            "a.frag",
            fragment("if (gl_FragCoord.xy == vec2(3.5, 5.5)) while (s < 2.0) s = sin(s); if (s < 0.4) discard;"),
        ),
        ("a.vert", vertex.into()),
    ] {
        let folder = Folder::with(&[(file, &code)]);
        for command in ["render -o a.png", "probe --line 3 --expr s"] {
            let (succeeded, said) = run(&folder, &format!("{command} {file}"));
            assert!(!succeeded && said.contains(&format!("{file}:2")), "{command} {code}: {said}");
        }
    }
}

#[test]
fn guarded_loops_that_end_change_no_pixel() {
    let vertex = "varying float red; void main() { for (red = 0.0; red < 0.4 + 0.01 * uv.x;) red += 0.25;
        gl_Position = vec4(position.xy * 4.0, 0.0, 1.0); }";
    let fragment = "varying float red; void main() { float green = 0.0; while (green < red + 0.1) green += 0.25;
        if (gl_FragCoord.x > 8.0) discard; else gl_FragColor = vec4(red, green, 1.0, 0.8); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    let (succeeded, said) = run(&folder, "render a.vert --mesh plane -o a.png");
    assert!(succeeded, "{said}");
    let picture = image::open(folder.path().join("a.png")).unwrap().to_rgba8();
    assert_colour(&picture, 3, 8, &[0.4, 0.6, 0.8]);
    assert_colour(&picture, 12, 8, &[0.0; 3]);
}
