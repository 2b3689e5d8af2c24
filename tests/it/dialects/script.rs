//! What is worked out of a script without running it. The expected values are what JavaScript gives.

use super::{build, build_with};
use fescue::build::{Build, Options, Variant};
use fescue::plan::{Binding, Draw, Filter, Formula, ImageSource, Input, TextureSource, Wrap};
use fescue::source::{LineIndex, Severity};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Declares `vertexShader`, and a `fragmentShader` with a uniform `u` of this type. It takes one line.
fn shaders(ty: &str) -> String {
    format!(
        "import * as THREE from 'three'; const vertexShader = 'void main() {{ gl_Position = vec4(position, 1.0); }}', \
         fragmentShader = 'struct S {{ vec2 at; float gain; }}; uniform {ty} u; void main() {{ u; gl_FragColor = vec4(1.0); }}';\n"
    )
}

/// A script whose material `m` has this for `u`, on line 3.
fn script(ty: &str, before: &str, value: &str, after: &str) -> String {
    let material = format!("{{ vertexShader, fragmentShader, uniforms: {{ u: {{ value: {value} }} }} }}");
    format!("{}{before}\nconst m = new THREE.ShaderMaterial({material});\n{after}", shaders(ty))
}

#[track_caller]
fn only_draw(built: &Build) -> Draw {
    let prepared = built.prepare(&Variant::default()).unwrap_or_else(|| panic!("{:?}", built.diagnostics));
    prepared.plan.passes[0].draws[0].clone()
}

#[track_caller]
fn binding(built: &Build, name: &str) -> Option<Binding> {
    only_draw(built).uniforms.into_iter().find(|(it, _)| it == name).map(|(_, binding)| binding)
}

#[track_caller]
fn assert_value(built: &Build, name: &str, wanted: &[f64], context: &str) {
    let got = binding(built, name);
    let is_near = |got: &[f64]| got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(matches!(&got, Some(Binding::Value(got)) if is_near(got)), "{context}: {got:?}, wanted {wanted:?}");
}

/// The line and the message of each diagnostic.
fn said(built: &Build, text: &str) -> Vec<(usize, String)> {
    let line = |start: usize| LineIndex::new(text).position(start).0;
    built
        .diagnostics
        .iter()
        .map(|it| (it.place.as_ref().map_or(0, |at| line(at.range.start)), it.message.clone()))
        .collect()
}

fn fragment_code(built: &Build) -> String {
    let (_, code) = built.generated().pop().unwrap_or_else(|| panic!("{:?}", built.diagnostics));
    code.split_whitespace().collect()
}

#[test]
fn numbers_follow_javascripts_rules() {
    for (before, value, after, wanted) in [
        ("", "1 / 2 + 2 ** 3 % 5", "", 3.5),
        ("", "(0xff8040 >> 8 & 255) + (-1 >>> 28)", "", 143.0),
        ("", "Math.max(Math.round(-2.5), -7) * Math.cos(Math.PI)", "", 2.0),
        ("", "THREE.MathUtils.degToRad(90) + +'1.5'", "", 3.0708),
        ("const a = { k: 1 }, b = { k: 2 };", "a.k", "", 1.0),
        ("const k = 1; { const k = 2; }", "k", "", 1.0),
        ("let k = 1; k += 2; k++;", "k", "k = 9;", 4.0),
        ("const { a: [, b], c = 3, ...d } = { a: [1, 2], e: 4 };", "b * c * d.e", "", 24.0),
        ("const times = k => x => k * x, twice = times(2), thrice = times(3);", "twice(5)", "", 10.0),
        ("let sum = 0; for (let i = 0; i < 9; i++) { if (i == 4) break; sum += i; }", "sum", "", 6.0),
        ("", "[1, 2, 3].map(x => x * x).filter(x => x > 1).reduce((a, b) => a + b)", "", 13.0),
        ("class A { k = 2; get twice() { return this.k * 2; } } class B extends A {}", "new B().twice", "", 4.0),
        ("function f(k) { switch (k) { case 'a': return 1; default: return 2; } }", "f('a') + f() * 10", "", 21.0),
        ("const early = () => late ?? 3, k = early(); var late = 1;", "k", "", 3.0),
        ("const o = {};", "(o.a ?? 0 ?? 5) + (o.b || 7)", "", 7.0),
        ("", "1", "m.uniforms.u.value = 2; m.uniforms['u'].value *= 3;", 6.0),
        ("", "1", "new THREE.Mesh(null, m).material.uniforms.u.value = 5;", 5.0),
        ("", "1", "button.addEventListener('click', () => { m.uniforms.u.value = 2; });", 1.0),
        ("", "1", "window.onload = function () { m.uniforms.u.value = 2; };", 2.0),
    ] {
        let built = build(&[("a.js", &script("float", before, value, after))]);
        assert_value(&built, "u", &[wanted], value);
        assert_eq!(built.diagnostics, [], "{value}");
    }
}

#[test]
fn vectors_colours_and_matrices_are_as_three_makes_them() {
    // 0x80 and 0x40 in sRGB.
    let orange = [1.0, 0.2159, 0.0513];
    for (ty, value, wanted) in [
        ("vec3", "new THREE.Color(0xff8040)", &orange[..]),
        ("vec3", "new THREE.Color('#ff8040')", &orange),
        ("vec3", "new THREE.Color().setStyle('rgb(255, 128, 64)').clone()", &orange),
        ("vec3", "new THREE.Color().setRGB(1, 128 / 255, 64 / 255, THREE.SRGBColorSpace)", &orange),
        ("vec3", "new THREE.Color('teal')", &[0.0, 0.2159, 0.2159]),
        ("vec3", "new THREE.Color(1, 0.5, 0.25)", &[1.0, 0.5, 0.25]),
        ("vec3", "new THREE.Color().setHSL(1 / 3, 1, 0.25).multiplyScalar(4)", &[0.0, 2.0, 0.0]),
        ("vec3", "new THREE.Color(0x808080).convertLinearToSRGB()", &[0.502; 3]),
        ("vec3", "new THREE.Color()", &[1.0; 3]),
        ("vec3", "new THREE.Vector3(3, 0, 4).normalize().add({ x: 1, y: 1, z: 1 })", &[1.6, 1.0, 1.8]),
        ("vec4", "new THREE.Vector4()", &[0.0, 0.0, 0.0, 1.0]),
        ("vec2", "new THREE.Vector2(...[1, 2]).setY(5)", &[1.0, 5.0]),
        ("mat3", "new THREE.Matrix3().set(1, 2, 3, 4, 5, 6, 7, 8, 9)", &[1.0, 4.0, 7.0, 2.0, 5.0, 8.0, 3.0, 6.0, 9.0]),
        ("vec2[2]", "[new THREE.Vector2(1, 2), new THREE.Vector2(3, 4)]", &[1.0, 2.0, 3.0, 4.0]),
        ("float[3]", "Array.from({ length: 3 }, (_, i) => i / 2)", &[0.0, 0.5, 1.0]),
    ] {
        assert_value(&build(&[("a.js", &script(ty, "", value, ""))]), "u", wanted, value);
    }
    let structs =
        build(&[("a.js", &script("S[2]", "const s = k => ({ at: [k, 0], gain: 2 * k });", "[s(1), s(2)]", ""))]);
    assert_value(&structs, "u[1].gain", &[4.0], "");
    assert_value(&structs, "u[0].at", &[1.0, 0.0], "");
}

#[test]
fn each_way_to_make_a_material_gives_its_values() {
    let definition = "const D = { vertexShader, fragmentShader, uniforms: { u: new THREE.Uniform(1) } };";
    for (name, code) in [
        ("a.js", "export default { vertexShader, fragmentShader, uniforms: { u: { type: 'f', value: 2 } } };"),
        ("a.js", "$D const pass = new ShaderPass(D); pass.uniforms.u.value = 2;"),
        ("a.js", "$D const uniforms = THREE.UniformsUtils.clone(D.uniforms); uniforms.u.value = 2;
                  new THREE.ShaderMaterial({ ...D, uniforms }); D.uniforms.u.value = 3;"),
        ("a.js", "$D new THREE.ShaderMaterial({ vertexShader, fragmentShader,
                  uniforms: THREE.UniformsUtils.merge([THREE.UniformsLib.fog, D.uniforms, { u: { value: 2 } }]) });"),
        ("a.ts", "enum Level { Low = 1, High }
                  export class M extends THREE.ShaderMaterial { constructor(k: number = Level.High) {
                    super({ vertexShader, fragmentShader, uniforms: { u: { value: k as number } } }); } }"),
        ("a.js", "function make(k) { return new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms: { u: { value: k } } }); }
                  export function start() { make(2); }"),
        ("a.jsx", "export const Ball = ({ k = 2 }) => { const uniforms = useMemo(() => ({ u: { value: k } }), []);
                   return <mesh><shaderMaterial {...{ vertexShader, fragmentShader }} uniforms={uniforms} /></mesh>; };"),
        ("a.tsx", "const Wave = shaderMaterial({ u: 1 }, vertexShader, fragmentShader); extend({ Wave });
                   export default function App() { return <wave u={2} />; }"),
        ("a.js", "regl({ vert: vertexShader, frag: fragmentShader, uniforms: { u: 2 } });"),
    ] {
        let built = build(&[(name, &(shaders("float") + &code.replace("$D", definition)))]);
        assert_value(&built, "u", &[2.0], code);
        assert_eq!((built.choices.len(), &built.diagnostics[..]), (0, &[][..]), "{code}");
    }
}

#[test]
fn materials_that_share_their_shaders_keep_their_own_values() {
    let text = shaders("float")
        + "const make = k => new THREE.ShaderMaterial({ vertexShader, fragmentShader, uniforms: { u: { value: k } } });
           const sea = make(1), sky = make(2), dusk = sky.clone(); dusk.uniforms.u.value = 3;";
    for choice in 0..3 {
        let built = build_with(&[("a.js", &text)], &Options { choice, ..Options::default() });
        assert_eq!(built.choices, ["sea", "sky", "dusk"]);
        assert_value(&built, "u", &[choice as f64 + 1.0], "");
    }
}

#[test]
fn a_pages_scripts_share_their_names_and_read_its_elements() {
    let page = "<script id=v type=x-shader/x-vertex>void main() { gl_Position = vec4(position, 1.0); }</script>
        <script id=f type=x-shader/x-vertex>uniform float u; void main() { gl_FragColor = vec4(u); }</script>
        <script>var K = 2;</script><script src='js/main.js'></script>";
    let main = "init(); function init() { this.values = { u: { value: K } };
        new THREE.ShaderMaterial({ uniforms: values, vertexShader: document.getElementById('v').textContent,
          fragmentShader: $('#f').text() }); }";
    let built = build(&[("a.html", page), ("js/main.js", main)]);
    assert_value(&built, "u", &[2.0], "");
    assert!(built.choices.is_empty() && built.dependencies.contains(&"js/main.js".into()));
}

#[test]
fn imports_bring_values_and_code_that_is_blamed_in_its_own_file() {
    let main = "import { ShaderMaterial } from 'three'; import { gain as g, noise } from './lib'; import all from '@/all.json';
        import vertexShader from './a.vert?raw';
        new ShaderMaterial({ vertexShader, uniforms: { u: { value: g * all.k } }, fragmentShader: `uniform float u;
          ${noise}
          void main() { gl_FragColor = vec4(noise() * u); }` });";
    let noise = "export const noise = `\nfloat noise() { return 1; }\n`;";
    let built = build(&[
        ("src/main.js", main),
        ("src/lib/index.ts", "export * from './noise.js'; const k = require('./k.cjs').k; export { k as gain };"),
        ("src/lib/noise.ts", noise),
        ("src/lib/k.cjs", "module.exports = { k: 3 };"),
        ("src/all.json", r#"{ "k": 2 }"#),
        ("src/a.vert", "void main() { gl_Position = vec4(position, 1.0); }"),
    ]);
    assert_value(&built, "u", &[6.0], "");
    let place = built.diagnostics[0].place.clone().unwrap();
    assert_eq!((place.path.to_str(), &noise[place.range]), (Some("src/lib/noise.ts"), "1"));
    assert!(built.documents.contains(&"src/a.vert".into()));
}

#[test]
fn strings_are_built_as_javascript_builds_them() {
    for (before, part, wanted) in [
        ("const a = { k: 0.25 }, b = { k: 0.75 };", "a.k", "0.25"),
        ("", "(2.5).toFixed(0) + '.0+' + (1 / 8).toFixed(2) + '+' + 1e-7", "3.0+0.13+1e-7"),
        ("let s = '0.5'; for (const k of [1, 2]) s += ` + ${k}.0`;", "s", "0.5+1.0+2.0"),
        ("", "' K + K * N '.trim().replace(/K/g, '2.0').replace('N', () => 0.5)", "2.0+2.0*0.5"),
        ("", "'1.0;2.0;3.0'.split(';').slice(1).join(' - ')", "2.0-3.0"),
        ("const tint = new THREE.Vector2(0.5, 1.5);", "`length(vec2(${tint.toArray()}))`", "length(vec2(0.5,1.5))"),
        ("", "parseInt(THREE.REVISION.replace(/\\D+/g, '')) >= 154 ? '1.5' : '2.5'", "1.5"),
        ("import part from './part.glsl';", "`\n#if 1\n${part}\n#endif\n`", "(7.0)"),
        ("THREE.ShaderChunk.mine = '8.0';", "'\\n#include <mine>\\n'", "8.0"),
    ] {
        let text = format!("{before} const fs = `void main() {{ gl_FragColor = vec4(${{{part}}}); }}`;");
        let built = build(&[("a.js", &text), ("part.glsl", "#define SEVEN (7.0)\nSEVEN")]);
        assert!(fragment_code(&built).contains(&format!("vec4({wanted})")), "{part}: {}", fragment_code(&built));
        assert_eq!(built.diagnostics, [], "{part}");
    }
}

#[test]
fn defines_are_spelled_as_three_spells_them() {
    let text = "new THREE.ShaderMaterial({ defines: { N: 6 / 2, OFF: false, ON: '', FAR: far() }, fragmentShader: `
        #if defined(ON) && !defined(OFF) && !defined(FAR)
        void main() { gl_FragColor = vec4(N); }
        #endif` });";
    let built = build(&[("a.js", text)]);
    assert!(fragment_code(&built).contains("vec4(3)"));
    assert!(matches!(&said(&built, text)[..], [(1, message)] if message.contains("-D FAR=")));
}

#[test]
fn what_the_script_keeps_updating_still_moves() {
    let frames = |body: &str| format!("function tick(now) {{ requestAnimationFrame(tick); {body}; }} tick();");
    let on = |event: &str, body: &str| format!("addEventListener('{event}', e => {{ {body}; }});");
    for (ty, start, after, input, scale, offset) in [
        ("float", "0", frames("m.uniforms.u.value = now / 500"), Input::Time, &[2.0][..], &[0.0][..]),
        ("float", "0", frames("m.uniforms.u.value = clock.getElapsedTime() + 1"), Input::Time, &[1.0], &[1.0]),
        ("float", "3", frames("m.uniforms.u.value += 2 * clock.getDelta()"), Input::Time, &[2.0], &[3.0]),
        ("float", "innerHeight / 2", String::new(), Input::Formula(Formula::Height), &[0.5], &[0.0]),
        ("float", "0", frames("m.uniforms.u.value -= 0.5"), Input::Time, &[-30.0], &[-0.5]),
        ("float", "0", frames("m.uniforms.u.value = (Date.now() - t0) * 0.001"), Input::Time, &[1.0], &[0.0]),
        ("float", "0", frames("m.uniforms.u.value = m.uniforms.u.value + 0.5"), Input::Time, &[30.0], &[0.5]),
        (
            "float",
            "0",
            "let t = 0;".to_owned() + &frames("t = t - 0.5; m.uniforms.u.value = t"),
            Input::Time,
            &[-30.0],
            &[-0.5],
        ),
        (
            "float",
            "0",
            frames("m.uniforms.u.value = now; m.uniforms.u.value /= 500; m.uniforms.u.value += 1"),
            Input::Time,
            &[2.0],
            &[1.0],
        ),
        ("float", "0", "setInterval(() => { m.uniforms.u.value += 1; }, 250);".into(), Input::Time, &[4.0], &[0.0]),
        (
            "float",
            "0",
            "let t1;".to_owned()
                + &on(
                    "click",
                    "t1 = Date.now(); requestAnimationFrame(() => { m.uniforms.u.value = Date.now() - t1; })",
                ),
            Input::Time,
            &[1000.0],
            &[0.0],
        ),
        (
            "float",
            "0",
            "let t;".to_owned() + &frames("if (t === undefined) t = 0; t += 0.5; m.uniforms.u.value = t"),
            Input::Time,
            &[30.0],
            &[0.5],
        ),
        (
            "float",
            "0",
            "let t = 0; renderer.setAnimationLoop(() => { t = clock.getDelta() + t; m.uniforms.u.value = t; });".into(),
            Input::Time,
            &[1.0],
            &[0.0],
        ),
        (
            "float",
            "0",
            "const f = () => { m.uniforms.u.value = Date.now(); }; onresize = f; requestAnimationFrame(f);".into(),
            Input::Time,
            &[1000.0],
            &[0.0],
        ),
        (
            "float",
            "0",
            "function f() { m.uniforms.u.value++; setTimeout(f, 100); } onclick = f;".into(),
            Input::Time,
            &[10.0],
            &[0.0],
        ),
        ("float", "0", "useFrame((_, dt) => { found().uniforms.u.value += dt; });".into(), Input::Time, &[1.0], &[0.0]),
        (
            "vec2",
            "new THREE.Vector2(innerWidth, window.innerHeight / 2)",
            String::new(),
            Input::Resolution,
            &[1.0, 0.5],
            &[0.0; 2],
        ),
        (
            "vec2",
            "new THREE.Vector2()",
            on("resize", "m.uniforms.u.value.set(1 / innerWidth, 1 / innerHeight)"),
            Input::PixelSize,
            &[1.0; 2],
            &[0.0; 2],
        ),
        (
            "vec2",
            "new THREE.Vector2()",
            on(
                "mousemove",
                "const p = m.uniforms.u.value; p.x = e.clientX / innerWidth * 2 - 1; p.y = -(e.clientY / innerHeight) * 2 + 1",
            ),
            Input::MouseCentred,
            &[2.0; 2],
            &[-1.0; 2],
        ),
    ] {
        let built = build(&[("a.js", &script(ty, "const t0 = Date.now();", start, &after))]);
        let got = binding(&built, "u");
        let Some(Binding::Input { input: got_input, scale: got_scale, offset: got_offset }) = got else {
            panic!("{after}: {got:?}")
        };
        assert_eq!(
            (got_input, &got_scale[..scale.len()], &got_offset[..scale.len()]),
            (input, scale, offset),
            "{after}"
        );
    }
}

#[test]
fn what_comes_to_rest_does_not_follow_the_clock() {
    let frames = |body: &str| format!("const u = m.uniforms.u; renderer.setAnimationLoop(() => {{ {body}; }});");
    for (after, wanted) in [
        (frames("u.value += (5 - u.value) * 0.1"), 5.0),
        (frames("u.value = u.value + 0.1 * (5 - u.value)"), 5.0),
        (frames("u.value = THREE.MathUtils.lerp(u.value, 5, 0.1)"), 5.0),
        (frames("const goal = 5; u.value = u.value * 0.75 + 0.25 * goal"), 5.0),
        (frames("u.value = THREE.MathUtils.lerp(u.value, 5, 0)"), 2.0),
        (frames("if (m) { u.value = 0; u.value += 3; }"), 3.0),
        (frames("u.value = 0; for (const part of [1, 2, 3]) u.value += part"), 6.0),
        ("canvas.addEventListener('pointerdown', () => { m.uniforms.u.value = clock.getElapsedTime(); });".into(), 2.0),
        ("window.onmousemove = () => { m.uniforms.u.value = performance.now(); };".into(), 2.0),
    ] {
        assert_value(&build(&[("a.js", &script("float", "", "2", &after))]), "u", &[wanted], &after);
    }
}

#[test]
fn a_jump_leaves_the_loop_that_it_names() {
    for (jump, wanted) in [("break", 3.0), ("break rows", 1.0), ("continue", 6.0), ("continue rows", 3.0)] {
        let before = format!(
            "let n = 0; rows: for (let y = 0; y < 3; y++) {{ for (const x of [0, 1, 2]) {{ if (x == 1) {jump}; n++; }} }}"
        );
        assert_value(&build(&[("a.js", &script("float", &before, "n", ""))]), "u", &[wanted], jump);
    }
}

#[test]
fn a_name_makes_a_uniform_move_only_if_the_script_changes_it() {
    let named = |after: &str| {
        let text = script("float", "", "0.5", after).replace(" u;", " time;").replace(" u:", " time:");
        binding(&build(&[("a.js", &text)]), "time")
    };
    assert_eq!(named(""), Some(Binding::Value(vec![0.5])));
    assert_eq!(named("export function update(t) { m.uniforms.time.value = t; }"), Some(Input::Time.into()));
}

#[test]
fn what_cannot_be_known_is_named_at_its_line() {
    for (before, value, after, line) in [
        ("", "fromServer()", "", 3),
        ("", "Math.random()", "", 3),
        ("", "0", "export function resize(ratio) { m.uniforms.u.value = ratio; }", 4),
        ("let k = 1; if (isPhone) k = 2;", "k", "", 2),
        ("let k = 0; for (let i = 0; i < 1e9; i++) k++;", "k", "", 2),
        ("", "1", "renderer.setAnimationLoop(t => { m.uniforms.u.value = Math.sin(t); });", 4),
        ("", "1", "const u = m.uniforms.u; renderer.setAnimationLoop(() => { u.value = (u.value + 0.1) % 2; });", 4),
        ("", "0", "gsap.to(m.uniforms.u, { value: 1, duration: 2 });", 4),
    ] {
        let text = script("float", before, value, after);
        let built = build(&[("a.js", &text)]);
        assert!(
            matches!(&said(&built, &text)[..], [(at, it)] if *at == line && it.contains("`u`")),
            "{:?}",
            said(&built, &text)
        );
        let set = Options { set: vec![("u".into(), vec![1.0])], ..Options::default() };
        assert_eq!(build_with(&[("a.js", &text)], &set).diagnostics, []);
    }
    let clamped = "const u = m.uniforms.u; renderer.setAnimationLoop(() => { u.value = Math.min(u.value, 3); });";
    assert_eq!(build(&[("a.js", &script("float", "", "1", clamped))]).diagnostics, []);
    let unused = script("float", "", "1 }, other: { value: fromServer()", "");
    assert_eq!(build(&[("a.js", &unused)]).diagnostics, []);
}

#[test]
fn a_guessed_condition_takes_the_branch_that_its_guess_leads_to() {
    let after = "let paused; if (isKeyDown()) paused = true; if (!paused) m.uniforms.u.value = 2;";
    assert_value(&build(&[("a.js", &script("float", "", "1", after))]), "u", &[2.0], "");
    let before = "let low; if (isPhone()) low = true; function steps() { if (!low) return 64; return 8; }";
    assert_value(&build(&[("a.js", &script("float", before, "steps()", ""))]), "u", &[64.0], "");
}

#[test]
fn a_texture_is_found_and_sampled_as_the_script_says() {
    let before = "const t = new THREE.TextureLoader().load('/my%20wall.png'); \
                  t.wrapS = THREE.RepeatWrapping; t.minFilter = THREE.LinearFilter; t.colorSpace = THREE.SRGBColorSpace;";
    let text = script("sampler2D", before, "t", "");
    let (_, texture) = only_draw(&build(&[("src/a.js", &text), ("public/my wall.png", "")])).textures.remove(0);
    let TextureSource::Image(ImageSource::Files { files, flip, srgb }) = texture.source else { panic!("{texture:?}") };
    assert_eq!((files[0].path.to_str(), flip, srgb), (Some("public/my wall.png"), true, true));
    assert_eq!((texture.wrap, texture.filter), (Wrap::Repeat, Filter::Linear));
    assert!(matches!(&said(&build(&[("a.js", &text)]), &text)[..], [(2, it)] if it.contains("wall.png")));

    let given = Options { textures: vec![("u".into(), "other.png".into())], ..Options::default() };
    let built = build_with(&[("a.js", &text), ("other.png", "")], &given);
    let (_, texture) = only_draw(&built).textures.remove(0);
    assert!(matches!(texture.source, TextureSource::Image(ImageSource::Files { srgb: true, .. })), "{texture:?}");
    assert_eq!((texture.wrap, texture.filter), (Wrap::Repeat, Filter::Linear), "in place of a missing file");
}

#[test]
fn a_half_typed_script_keeps_its_shader() {
    for (before, after, keeps_value) in [
        ("const half = ", "", true),
        ("", "m.uniforms.\nconst next = 1;", true),
        ("", "function later() { if (ready) { go(", true),
        ("const name = 'unclosed", "", true),
        ("", "} ) ]\n) ) )\n", false),
    ] {
        let built = build(&[("a.js", &script("float", before, "2", after))]);
        assert!(fragment_code(&built).contains("vec4(1.0)"), "{before}{after}");
        assert!(
            matches!(&built.diagnostics[..], [only] if only.severity == Severity::Warning),
            "{:?}",
            built.diagnostics
        );
        assert_eq!(binding(&built, "u").is_some(), keeps_value, "{before}{after}");
    }
}

#[test]
fn a_shader_in_code_that_is_not_reached_is_still_found() {
    let built = build(&[("a.js", "if (false) compile('void main() {' + 'gl_FragColor = vec4(0.5); }');")]);
    assert!(fragment_code(&built).contains("vec4(0.5)"));
}

#[test]
fn nesting_and_endless_code_end_quietly() {
    let nested = |open: &str, close: &str| format!("x = {}1{};", open.repeat(30_000), close.repeat(30_000));
    for hard in [
        nested("(", ")"),
        nested("[", "]"),
        nested("{a:", "}"),
        nested("!", ""),
        nested("a=>", ""),
        nested("1+", ""),
        nested("`${", "}`"),
        nested("<a>", "</a>"),
        "if (a) b; else ".repeat(30_000) + "c;",
        "while (true) {} function f() { f(); f(); } f(); const a = []; a[0] = a; a.flat(); let s = 'ab'; for (;;) s += s;".into(),
    ] {
        assert_value(&build(&[("a.js", &script("float", "", "2", &hard))]), "u", &[2.0], &hard[..20]);
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    /// A warning's place is the very `1` that was written, however the shader is cut into strings.
    #[test]
    fn a_place_survives_any_cutting(cuts in prop::collection::btree_set(0..70usize, 0..6), style in 0..3usize) {
        let code = "precision highp float; void main() { float a = 1; gl_FragColor = vec4(a); }";
        let ends: Vec<_> = [0].into_iter().chain(cuts).chain([code.len()]).collect();
        let parts: Vec<_> = ends.windows(2).map(|it| format!("'{}'", &code[it[0]..it[1]])).collect();
        let text = match style {
            0 => format!("fs = {};", parts.join(" + ")),
            1 => format!("fs = [{}].join('');", parts.join(",\n")),
            _ => format!("let fs = ''; fs += {};", parts.join("; fs += ")),
        };
        let built = build(&[("a.js", &text)]);
        let at = text.find('1').unwrap();
        prop_assert_eq!(built.diagnostics.iter().map(|it| it.place.clone().unwrap().range).collect::<Vec<_>>(), vec![at..at + 1; 1]);
    }
}
