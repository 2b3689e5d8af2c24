//! Presets on the command line.

use super::*;

const SCENE: &str = r#"(
    objects: [
        (name: "left", fragment: "a.frag", uniforms: { "k": 0.1, "j": Keys([(0, 0.1), (1, 0.3)]) }),
        (name: "right", fragment: "a.frag", uniforms: { "k": 0.1 }, blend: Add),
        (fragment: "blue.frag", blend: Add),
    ],
    presets: {
        "night": { "k@right": 0.5, "k": 0.2, "blue": 0.75 },
        "storm": { "j@left": 0.6, "k@left": Keys([(0, 0), (2, 0.8)]) },
    },
)"#;

fn scene(text: &str) -> Folder {
    let folder = project(SHOW, text);
    folder.write("blue.frag", "const float blue = 0.25;\nvoid main() { gl_FragColor = vec4(0, 0, blue, 1); }");
    folder
}

#[test]
fn a_preset_lies_over_uniforms_constants_and_keys() {
    let folder = scene(SCENE);
    assert_middle(&folder, &["--time", "1"], &[0.2, 0.3, 0.25]);
    assert_middle(&folder, &["--time", "1", "--preset", "night"], &[0.7, 0.3, 0.75]);
    assert_middle(&folder, &["--time", "1", "--preset", "storm"], &[0.5, 0.6, 0.25]);
    assert_middle(&folder, &["--preset", "night", "--set", "blue=0.5"], &[0.7, 0.1, 0.5]);
    assert_eq!(folder.ok(&["check", "scene.ron", "--preset", "night", "--json"]).trim(), "[]");
}

#[test]
fn the_command_line_wins_over_the_scenes_choice() {
    let folder = scene(&SCENE.replace("presets:", "preset: \"night\", presets:"));
    assert_middle(&folder, &[], &[0.7, 0.1, 0.75]);
    assert_middle(&folder, &["--preset", "storm"], &[0.1, 0.6, 0.25]);
    assert_middle(&folder, &["--preset", ""], &[0.2, 0.1, 0.25]);
}

#[test]
fn a_misspelt_name_lists_the_real_ones() {
    let folder = scene(SCENE);
    for command in [&["check"][..], &["render", "-o", "a.png"], &["export", "--to", "html", "-o", "a.html"]] {
        let error = folder.fails(&[command, &[".", "--preset", "nite"]].concat());
        assert!(error.contains("`night`, `storm`"), "{error}");
    }
    assert!(folder.fails(&["check", "a.frag", "--preset", "night"]).contains("here are none"));
    let error = scene(&SCENE.replace("presets:", "preset: \"day\", presets:")).fails(&["check", "."]);
    assert!(error.contains("scene.ron:7") && error.contains("`night`, `storm`"), "{error}");
}

#[test]
fn slips_in_a_preset_are_shown_where_they_are() {
    let said = scene(&SCENE.replace("\"blue\":", "\"bleu\":").replace("j@left", "j@middle")).run(&["check", "."]);
    let said = said.out + &said.err;
    assert!(said.contains("scene.ron:8") && said.contains("did you mean `blue`?"), "{said}");
    assert!(said.contains("scene.ron:9") && said.contains("no object has the name `middle`"), "{said}");
    let error = scene(&SCENE.replace("0.75", "(1, 2)")).fails(&["check", ".", "--preset", "night"]);
    assert!(error.contains("scene.ron:8") && error.contains("takes 1 number"), "{error}");
}
