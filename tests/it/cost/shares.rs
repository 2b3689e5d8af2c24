//! Where the time goes. Costs here differ tenfold and more, so that a busy machine gives the same answers.

use super::{DRIVERS, Driver, function, line, profile};
use crate::support::Folder;
use serde_json::Value;

fn share(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap()
}

/// An expression in `s` of some hundreds of operations.
fn heavy() -> String {
    (0..12).fold("s".into(), |inner, n| format!("atan(exp(sin({inner})), {n}.5)"))
}

#[test]
fn a_function_has_its_own_time_and_its_callers_have_it_in_their_totals() {
    let code = format!(
        "uniform int z;\nfloat slow(float s) {{\nreturn {};\n}}\nfloat outer(float s) {{\n\
         for (int i = 0; i < 20 + z; i++)\ns = slow(s);\nreturn s;\n}}\n\
         void main() {{\nfloat s = gl_FragCoord.x;\nfor (int i = 0; i < 60 + z; i++)\ns = s * .99 + .1;\n\
         gl_FragColor = vec4(outer(s));\n}}",
        heavy()
    );
    let folder = Folder::with(&[("a.frag", &code)]);
    for driver in DRIVERS {
        let found = profile(&folder, driver, "a.frag --size 128x128");
        let all: f64 = found["lines"].as_array().unwrap().iter().map(|line| share(line, "share")).sum();
        assert!(all <= 1.000_001 && share(line(&found, "a.frag", 3), "share") > 0.8 * all, "{found}");
        assert_eq!(found["functions"][0]["name"], "slow");
        for caller in [function(&found, "outer"), line(&found, "a.frag", 7), line(&found, "a.frag", 14)] {
            assert!(share(caller, "share") < 0.15 * all && share(caller, "total") > 0.8 * all, "{caller} of {found}");
        }
        assert!((share(function(&found, "main"), "total") - all).abs() < 1e-6);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Mesa poses as an older OpenGL")]
fn the_clock_sees_what_the_compiler_has_dropped() {
    let code = format!(
        "uniform int z;\nvoid main() {{\nfloat s = gl_FragCoord.x;\nfor (int i = 0; i < 20 + z; i++) {{\n\
         float unused = {0};\ns = {0} + 1.;\n}}\ngl_FragColor = vec4(s);\n}}",
        heavy()
    )
    .replacen("sin(s)", "sin(s * 3.)", 1);
    let folder = Folder::with(&[("a.frag", &code)]);
    let [measured, estimated] = DRIVERS.map(|driver| {
        let found = profile(&folder, driver, "a.frag --size 128x128");
        share(line(&found, "a.frag", 5), "share") / share(line(&found, "a.frag", 6), "share")
    });
    assert!(measured < 0.2 && (estimated - 1.0).abs() < 0.05, "{measured} {estimated}");
}

#[test]
fn the_heat_map_is_bright_where_the_loop_is_long() {
    let code = format!(
        "void main() {{\nfloat s = gl_FragCoord.x;\nint turns = s > 32. && gl_FragCoord.y > 32. ? 40 : 1;\n\
         for (int i = 0; i < turns; i++) s = {};\ngl_FragColor = vec4(s);\n}}",
        heavy()
    );
    let folder = Folder::with(&[("a.frag", &code)]);
    for driver in DRIVERS {
        profile(&folder, driver, "a.frag --size 64x64 -o heat.PNG");
        let heat = image::open(folder.path().join("heat.PNG")).unwrap().to_luma8();
        let quarter = |[left, top]: [u32; 2]| {
            (0..1024).map(|at| u32::from(heat.get_pixel(left + at % 32, top + at / 32)[0])).sum::<u32>()
        };
        let [hot, rest @ ..] = [[32, 0], [0, 0], [0, 32], [32, 32]].map(quarter);
        assert!(rest.iter().all(|cold| hot > 5 * cold), "{driver:?}: {hot} {rest:?}");
    }
}

#[test]
fn the_table_names_the_costliest_line_and_other_pictures_are_refused() {
    let code = format!("void main() {{\nfloat s = gl_FragCoord.x;\ns = {};\ngl_FragColor = vec4(s);\n}}", heavy());
    let folder = Folder::with(&[("a.frag", &code)]);
    let table = folder.ok(&["profile", "a.frag", "--size", "200x200"]);
    let first = table.lines().skip_while(|row| !row.ends_with("runs  line")).nth(1).unwrap();
    assert!(first.ends_with("40000  a.frag:3"), "{table}");
    assert_eq!(folder.run(&["profile", "a.frag", "-o", "heat.jpg"]).status, 2);
    assert_eq!(profile(&folder, Driver::Newest, "a.frag")["passes"][0]["objects"][0]["name"], "a.frag");
}
