//! Each host: that it is recognised, and gives the values that it would at home.

use super::{build, draw, first_error, fourth_frame};
use crate::support::{Folder, assert_colour, assert_near};
use fescue::build::ControlKind;

/// The title, a file name, and code whose second line works out `3.0 * <time>` in the host's own words.
const HOSTS: &[(&str, &str, &str)] = &[
    ("Shadertoy", "a.glsl", "void mainImage(out vec4 o, vec2 u) {\nfloat k = 3.0 * iTime;\no = vec4(k); }"),
    ("twigl", "a.glsl", "o.g = FC.x;\nfloat k = 3.0 * t;\no += k;"),
    ("twigl", "a.frag", "void main() {\nfloat k = 3.0 * t;\ngl_FragColor = vec4(k); }"),
    (
        "twigl",
        "a.frag",
        "uniform vec2 r; uniform float t; out vec4 o; void main() {\nfloat k = 3.0 * t;\no = vec4(k); }",
    ),
    (
        "doxas editor",
        "a.frag",
        "uniform float t; uniform vec2 r; void main() {\nfloat k = 3.0 * t;\ngl_FragColor = vec4(k); }",
    ),
    (
        "GLSL Sandbox",
        "a.frag",
        "uniform float time; uniform sampler2D backbuffer; void main() {\nfloat k = 3.0 * time;\n\
         gl_FragColor = k + texture2D(backbuffer, vec2(0.5)); }",
    ),
    ("glslViewer", "a.frag", "uniform float u_time; void main() {\nfloat k = 3.0 * u_time;\ngl_FragColor = vec4(k); }"),
    (
        "Bonzomatic",
        "a.glsl",
        "uniform float fGlobalTime; out vec4 c; void main() {\nfloat k = 3.0 * fGlobalTime;\nc = vec4(k); }",
    ),
    ("ISF", "a.fs", "/*{\"ISFVSN\": \"2\"}*/ void main() {\nfloat k = 3.0 * TIME;\ngl_FragColor = vec4(k); }"),
    ("gl-transitions", "a.glsl", "vec4 transition(vec2 p) {\nfloat k = 3.0 * progress;\nreturn k * getToColor(p); }"),
    (
        "TouchDesigner",
        "a.frag",
        "uniform float uTime; out vec4 c; void main() {\nfloat k = 3.0 * uTime;\nc = TDOutputSwizzle(vec4(k)); }",
    ),
    (
        "TouchDesigner",
        "a.vert",
        "uniform float uTime; void main() {\nfloat k = 3.0 * uTime;\ngl_Position = TDWorldToProj(TDDeform(P) + k); }",
    ),
    (
        "vertexshaderart",
        "a.vert",
        "void main() {\nfloat k = 3.0 * time;\n\
         gl_Position = vec4(sin(vertexId), cos(k * vertexId), 0, 1); gl_PointSize = 2.0; }",
    ),
    (
        "three.js",
        "a.vert",
        "uniform float time; void main() {\nfloat k = 3.0 * time;\n\
         gl_Position = projectionMatrix * modelViewMatrix * vec4(k * position, 1); }",
    ),
    ("FragCoord", "a.glsl", "void main() {\nfloat k = 3.0 * u_time;\nfragColor = vec4(k); }"),
    (
        "Shader Toy for VS Code",
        "a.glsl",
        "#iUniform float gain = 1.0\nvoid main() { float k = 3.0 * iTime * gain;\ngl_FragColor = vec4(k); }",
    ),
    (
        "CustomShaderMaterial",
        "a.frag",
        "uniform float time; void main() {\nfloat k = 3.0 * time;\ncsm_Roughness = k; }",
    ),
    (
        "CustomShaderMaterial",
        "a.vert",
        "uniform float time; void main() {\nfloat k = 3.0 * time;\ncsm_Position *= k; }",
    ),
    ("postprocessing", "a.frag", "void mainUv(inout vec2 uv) {\nfloat k = 3.0 * time;\nuv *= k; }"),
    (
        "OpenGL 2",
        "a.vert",
        "uniform float time; void main() {\nfloat k = 3.0 * time;\ngl_Position = k * ftransform(); }",
    ),
    (
        "WebGL",
        "a.vert",
        "precision highp float; attribute vec3 aPosition; uniform float uTime; void main() {\nfloat k = 3.0 * uTime;\n\
         gl_Position = vec4(aPosition, k); }",
    ),
];

#[test]
fn each_host_is_recognised_and_probed_at_the_users_line() {
    for (title, name, code) in HOSTS {
        assert_eq!(build(&[(name, code)]).host, *title, "{code}");
        assert_near(&Folder::with(&[(name, code)]).probe(name, 2, "k", &["--time", "0.5"])["max"], &[1.5]);
    }
}

#[test]
fn each_host_blames_the_users_line() {
    for (_, name, code) in HOSTS {
        let (line, message) = first_error(&Folder::with(&[(name, &code.replace("3.0", "slip"))]), name);
        assert!(line == 2 && message.contains("slip"), "{code}: {line}: {message}");
    }
}

#[test]
fn sandbox_needs_more_than_its_usual_names() {
    let code =
        "uniform float time; uniform vec2 resolution, mouse;\nvoid main() { gl_FragColor = vec4(mouse, time, 1); }";
    for (opening, host) in [
        ("", "GLSL"),
        ("precision mediump float;\n", "GLSL Sandbox"),
        ("#ifdef GL_ES\nprecision mediump float;\n#endif\n", "GLSL Sandbox"),
    ] {
        let code = format!("{opening}{code}");
        assert_eq!(build(&[("a.frag", &code)]).host, host, "{code}");
        assert_colour(&draw("a.frag", &code, &[]), 9, 9, &[0.5, 0.5, 0.0]);
    }
}

#[test]
fn no_example_passes_for_sandbox() {
    for name in fescue::project::example_names() {
        let paths = [format!("example:{name}").into()];
        let host = fescue::build::Build::new(&paths, &Default::default(), &fescue::project::Disk).host;
        assert!(matches!(host, "GLSL" | "three.js"), "{name}: {host}");
    }
}

#[test]
fn comments_name_no_host() {
    let code =
        "/*{\"ISFVSN\": \"2\"}*/\n// mainImage iTime TDDeform(P) fGlobalTime\nvoid main() { gl_FragColor = vec4(1); }";
    assert_eq!(build(&[("a.frag", code)]).host, "GLSL");
}

#[test]
fn the_last_frame_comes_back_in_every_host_that_has_one() {
    for code in [
        "uniform sampler2D backbuffer; void main() { gl_FragColor = texture2D(backbuffer, vec2(.5)) + .2; }",
        "uniform float t; uniform vec2 r; uniform sampler2D smp;
         void main() { gl_FragColor = texture2D(smp, r) + .2; }",
        "o = texture(b, FC.xy / r) + .2;",
        "o1 = texture(b1, FC.xy / r) + 2.; o0 = o1 / 10.;",
        "uniform vec2 resolution; uniform sampler2D backbuffer; out vec4 outColor;
         void main() { outColor = texture(backbuffer, resolution) + .2; }",
        "uniform vec2 v2Resolution; uniform sampler2D texPreviousFrame; out vec4 c;
         void main() { vec4 old = texture(texPreviousFrame, vec2(.5)); c = vec4(old.rgb + .2, 0); }",
        "uniform sampler2D u_doubleBuffer0; // 4x4\nvoid main() { gl_FragColor = texture2D(u_doubleBuffer0, vec2(.5));
         #ifdef DOUBLE_BUFFER_0\ngl_FragColor += float(textureSize(u_doubleBuffer0, 0).x) / 20.;\n#endif\ngl_FragColor.a = 1.; }",
        r#"/*{"PASSES": [{"TARGET": "sum", "PERSISTENT": true, "FLOAT": true}]}*/
         void main() { gl_FragColor = IMG_THIS_PIXEL(sum) + .2; }"#,
    ] {
        eprintln!("{code}");
        assert_colour(&fourth_frame("a.frag", code), 9, 40, &[0.8, 0.8, 0.8]);
    }
}

#[test]
fn a_local_b_is_no_back_buffer() {
    let plan = build(&[("a.glsl", "for (float b; b++ < 3.;) o += b;")]).prepare(&Default::default()).unwrap().plan;
    assert!(plan.buffers.is_empty());
}

#[test]
fn twigls_library_turns_and_colours() {
    let code = "vec2 a = rotate2D(PI / 2.) * vec2(1, 0);\nvec3 c = rotate3D(PI2 / 4., vec3(0, 0, 5)) * vec3(1, 0, 2);\n\
                vec3 h = hsv(4. / 3., .5, .8);\n\
                vec3 n = vec3(snoise2D(FC.xy / 7.), snoise3D(FC.xyz / 7.), snoise4D(FC.xyyx / 7.));\no += f;";
    let folder = Folder::with(&[("a.glsl", code)]);
    for (line, name, wanted) in
        [(1, "a", &[0.0, 1.0][..]), (2, "c", &[0.0, 1.0, 2.0]), (3, "h", &[0.4, 0.8, 0.4]), (5, "f", &[1.0])]
    {
        assert_near(&folder.probe("a.glsl", line, name, &[])["max"], wanted);
    }
    let noise = folder.probe("a.glsl", 4, "n", &[]);
    for axis in 0..3 {
        let (low, high) = (noise["min"][axis].as_f64().unwrap(), noise["max"][axis].as_f64().unwrap());
        assert!((-1.1..-0.5).contains(&low) && (0.5..1.1).contains(&high), "{noise}");
    }
}

#[test]
fn sandboxs_surface_is_centred_and_one_high() {
    let code = "varying vec2 surfacePosition; uniform vec2 surfaceSize, mouse;
                void main() { gl_FragColor = vec4(surfacePosition, surfaceSize.x * surfaceSize.y * mouse.x / 4., 1); }";
    assert_colour(&draw("a.frag", code, &["--size", "64x32"]), 55, 23, &[23.5 / 32.0, 7.5 / 32.0, 0.25]);
}

#[test]
fn pasted_channels_take_the_kind_that_the_code_needs() {
    let code = "vec4 sky(samplerCube s) { return texture(s, vec3(1)); }
                void mainImage(out vec4 o, vec2 u) { vec3 d = vec3(u / iResolution.y, iTime);
                  o = texture(iChannel0, d) + texture(iChannel1, d / 32.) + sky(iChannel2);
                  o = vec4(step(0., o.x), iChannelResolution[3].x / 1024.,
                    distance(texture(iChannel3, u / 256.), texture(iChannel3, u / 256. + 1.)), 0); }";
    assert_colour(&draw("a.glsl", code, &[]), 5, 5, &[1.0, 0.25, 0.0, 1.0]);
    let built = build(&[("a.glsl", code)]);
    assert_eq!(built.diagnostics.iter().filter(|it| it.message.contains("stand-in")).count(), 4);
    let fragment = built.generated().remove(0).1;
    for declaration in ["samplerCube iChannel0", "sampler3D iChannel1", "samplerCube iChannel2", "sampler2D iChannel3"]
    {
        assert!(fragment.contains(declaration), "{fragment}");
    }
}

#[test]
fn a_touchdesigner_material_is_lit_with_no_set_up() {
    let vertex = "out Vertex { vec3 at, normal; flat int camera; } o;
                  void main() { o.at = TDDeform(P).xyz; o.normal = TDDeformNorm(N);
                    o.camera = TDCameraIndex(); gl_Position = TDWorldToProj(o.at); }";
    let fragment = "uniform vec4 uDiffuseColor; in Vertex { vec3 at, normal; flat int camera; } i;
                    out vec4 c[TD_NUM_COLOR_BUFFERS];
                    void main() { TDCheckDiscard(); vec3 diffuse = vec3(9), specular;
                      vec3 eye = normalize(uTDMats[i.camera].camInverse[3].xyz - i.at);
                      TDLighting(diffuse, specular, 0, i.at, i.normal, 1.0, vec3(0), eye, 10.0);
                      c[0] = vec4(diffuse.x * uDiffuseColor.r, eye.z, uTDGeneral.ambientColor.r, uDiffuseColor.a); }";
    let wanted = [0.7 * 50.0 / 7000f32.sqrt(), 1.0, 0.2];
    let folder = Folder::with(&[("m_vertex.glsl", vertex), ("m_pixel.glsl", fragment), ("alone.frag", fragment)]);
    for name in ["m_pixel.glsl", "alone.frag"] {
        assert_colour(&folder.render(&[name, "--mesh", "plane"]), 32, 32, &wanted);
    }
}

#[test]
fn a_touchdesigner_top_knows_its_inputs() {
    let code = "out vec4 c; void main() { vec3 hsv = TDRGBToHSV(texture(sTD2DInputs[1], vUV.st).rgb);
                c = vec4(hsv.x, uTD2DInfos[1].res.z * uTDOutputInfo.res.x, vUV.t * TD_NUM_2D_INPUTS, 1); }";
    let folder = Folder::with(&[("a.frag", code)]);
    image::RgbImage::from_pixel(16, 4, [0, 0, 255].into()).save(folder.path().join("blue.png")).unwrap();
    let picture = folder.render(&["a.frag", "--texture", "sTD2DInputs[1]=blue.png"]);
    assert_colour(&picture, 3, 15, &[2.0 / 3.0, 0.25, 31.0 / 64.0]);
}

const ISF: &str = r#"/*{ "INPUTS": [
  {"NAME": "time", "TYPE": "float", "DEFAULT": "0.25", "MIN": 0, "MAX": 4, "LABEL": "Delay"},
  {"NAME": "filter", "TYPE": "long", "VALUES": [3, 5], "LABELS": ["Soft", "Hard"]},
  {"NAME": "ink", "TYPE": "color", "DEFAULT": [0, 0, 0.5, 1]},
], "PASSES": [{"TARGET": "small", "WIDTH": "floor($WIDTH / 4.0)", "HEIGHT": "$filter"}, {}] }*/
void main() {
  if (PASSINDEX == 0) gl_FragColor = vec4(RENDERSIZE.x * RENDERSIZE.y / 96.0);
  else gl_FragColor = ink + vec4(time, IMG_NORM_PIXEL(small, vv_FragNormCoord, -9.).x, 0, 0) * float(filter == 3);
}"#;

#[test]
fn isf_inputs_are_widgets_and_passes_have_their_size() {
    assert_colour(&draw("a.fs", ISF, &["--time", "9"]), 5, 5, &[0.25, 0.5, 0.5]);
    let built = build(&[("a.fs", ISF)]);
    let shape = |label: &str| match &built.controls.iter().find(|it| it.label == label).unwrap().kind {
        ControlKind::Uniform { shape, .. } => shape.clone(),
        other => panic!("{other:?}"),
    };
    assert_eq!(shape("Delay").range, Some((0.0, 4.0)));
    assert_eq!(shape("filter").menu, [("Soft".into(), 3.0), ("Hard".into(), 5.0)]);
    assert!(shape("ink").colour);
}

#[test]
fn an_isf_size_that_cannot_be_read_is_named() {
    assert_eq!(build(&[("a.fs", ISF)]).diagnostics, []);
    for formula in ["cube($HEIGHT, 1)", "$nothing"] {
        let text = ISF.replace("$filter", formula);
        let place = build(&[("a.fs", &text)]).diagnostics.remove(0).place.unwrap();
        assert_eq!(&text[place.range], formula);
    }
}

const ISF_SIZED: &str = r#"/*{ "INPUTS": [{"NAME": "rows", "TYPE": "float", "DEFAULT": 3}],
"PASSES": [{"TARGET": "small", "WIDTH": "min(floor($HEIGHT / 3), sqrt($WIDTH))", "HEIGHT": "$rows * $rows"}, {}] }*/
void main() { gl_FragColor = vec4(IMG_SIZE(small) / 50., TIMEDELTA * 30., 1); }"#;

#[test]
fn an_isf_size_follows_its_inputs_and_the_real_size() {
    assert_colour(&draw("a.fs", ISF_SIZED, &["--size", "100x64"]), 5, 5, &[0.2, 0.18]);
    assert_colour(&draw("a.fs", ISF_SIZED, &["--size", "100x17", "--set", "rows=5"]), 5, 5, &[0.1, 0.5]);
    assert!(build(&[("a.fs", ISF_SIZED)]).controls.iter().any(|it| it.name == "rows" && it.rebuilds));
}

#[test]
fn isfs_time_delta_starts_at_zero() {
    assert_colour(&draw("a.fs", ISF_SIZED, &[]), 5, 5, &[0.16, 0.18, 0.0]);
    assert_colour(&fourth_frame("a.fs", ISF_SIZED), 5, 5, &[0.16, 0.18, 0.5]);
}

#[test]
fn only_a_persistent_isf_buffer_keeps_its_content() {
    for (header, wanted) in [
        (r#""PASSES": [{"TARGET": "sum"}]"#, 0.2),
        (r#""PASSES": [{"TARGET": "sum", "PERSISTENT": "false"}]"#, 0.2),
        (r#""PASSES": [{"TARGET": "sum", "PERSISTENT": 1}]"#, 0.8),
        (r#""PERSISTENT_BUFFERS": ["sum"], "PASSES": [{"TARGET": "sum"}]"#, 0.8),
        (r#""PERSISTENT_BUFFERS": {"sum": {}}, "PASSES": [{"TARGET": "sum"}]"#, 0.8),
    ] {
        let code = format!("/*{{{header}}}*/ void main() {{ gl_FragColor = IMG_THIS_PIXEL(sum) + .2; }}");
        assert_colour(&fourth_frame("a.fs", &code), 9, 9, &[wanted]);
    }
}

#[test]
fn a_broken_isf_header_is_blamed_at_its_line() {
    let (line, message) = first_error(&Folder::with(&[("a.fs", &ISF.replace("\"color\",", "\"color\""))]), "a.fs");
    assert!(line == 4 && message.contains("JSON"), "{line}: {message}");
}

#[test]
fn isf_runs_its_vertex_shader_and_imports_pictures() {
    let fragment = r#"/*{"IMPORTED": {"paper": {"PATH": "red.png"}}}*/ varying float shifted;
                      void main() {
                        gl_FragColor = vec4(IMG_PIXEL(paper, vec2(1)).r, shifted, IMG_SIZE(paper).x / 8., 1); }"#;
    let vertex = "varying float shifted; void main() { isf_vertShaderInit(); shifted = isf_FragNormCoord.x + 0.25; }";
    let folder = Folder::with(&[("a.fs", fragment), ("a.vs", vertex)]);
    image::RgbImage::from_pixel(2, 2, [255, 0, 0].into()).save(folder.path().join("red.png")).unwrap();
    assert_colour(&folder.render(&["a.fs"]), 15, 60, &[1.0, 15.5 / 64.0 + 0.25, 0.25]);
}

#[test]
fn transitions_read_defaults_from_comments() {
    let code = "uniform vec2 a /* = vec2(0.25, -1.0) */, b /* = vec2(0.5) */;\nuniform bool on; // = true\n\
                vec4 transition(vec2 p) { return vec4(a.x, -a.y * b.y, on ? ratio / 4. : 0., getToColor(p).a); }";
    assert_colour(&draw("a.glsl", code, &["--size", "48x16"]), 5, 5, &[0.25, 0.5, 0.75]);
}

#[test]
fn bonzomatics_last_frame_repeats() {
    let code = "uniform vec2 v2Resolution; uniform sampler2D texPreviousFrame; out vec4 c; void main() {
                c = vec4(gl_FragCoord.x / v2Resolution.x, texture(texPreviousFrame, vec2(1.25, .5)).r, 0, 1); }";
    assert_colour(&fourth_frame("a.glsl", code), 31, 9, &[31.5 / 64.0, 0.25]);
}

#[test]
fn bonzomatic_reads_pictures_from_the_top_and_decodes_them() {
    let code = "uniform float fGlobalTime; uniform sampler2D texTex1, texTex2; out vec4 c;
                void main() { c = texelFetch(texTex1, ivec2(0), 0); }";
    let folder = Folder::with(&[("a.glsl", code)]);
    image::GrayImage::from_vec(1, 2, vec![128, 255]).unwrap().save(folder.path().join("a.png")).unwrap();
    assert_colour(&folder.render(&["a.glsl", "--texture", "texTex1=a.png"]), 3, 3, &[0.216; 3]);
    let said = folder.run(&["check", "a.glsl"]).err;
    assert!(said.contains("`texTex1` reads a generated stand-in") && !said.contains("`texTex2`"), "{said}");

    folder.write("config.json", "{ \"textures\": { // by name\n \"texTex1\": \"a.png\", }, }");
    assert_colour(&folder.render(&["a.glsl"]), 3, 3, &[0.216; 3]);
    assert!(!folder.run(&["check", "a.glsl"]).err.contains("stand-in"));
}

#[test]
fn touchdesigners_instances_have_their_own_matrices() {
    let vertex =
        "void main() {\nvec3 at = vec3(TDInstanceTranslate().x, TDInstanceMat(TDInstanceID())[3].z, uTDMat.world[3].x);
                  vec4 placed = TDDeform(vec3(0));\ngl_Position = TDWorldToProj(placed + vec4(P + at * 0., 0)); }";
    let scene = r#"(objects: [(vertex: "a.vert", instances: (count: 9, grid: 3))])"#;
    let folder = Folder::with(&[("scene.ron", scene), ("a.vert", vertex)]);
    assert_near(&folder.probe("scene.ron", 2, "at", &["--file", "a.vert"])["max"], &[3.0, 3.0, 0.0]);
    assert_near(&folder.probe("scene.ron", 3, "placed", &["--file", "a.vert"])["max"], &[3.0, 0.0, 3.0, 1.0]);

    // Mesa takes a name with two underscores in a row, and NVIDIA refuses it.
    for (_, code) in super::build(&[("scene.ron", scene), ("a.vert", vertex)]).generated() {
        assert_eq!(code.lines().find(|line| !line.starts_with('#') && line.contains("__")), None);
    }
}

#[test]
fn touchdesigners_noise_map_is_red_alone() {
    let code = "out vec4 c; void main() {\nvec4 v = vec4(texture(sTDNoiseMap, vUV.st).gba, textureSize(sTDNoiseMap, 0).x);\nc = v; }";
    assert_near(&Folder::with(&[("a.frag", code)]).probe("a.frag", 2, "v", &[])["max"], &[0.0, 0.0, 1.0, 256.0]);
}

#[test]
fn what_cannot_be_known_is_noted_at_its_first_use() {
    for (name, code, word) in [
        ("a.frag", "out vec4 c; void main() { c = vec4(TDSimplexNoise(vUV.st)); }", "TDSimplexNoise"),
        ("a.frag", "out vec4 c; void main() { TDCheckDiscard(); c = vec4(TDHardShadow(0, vec3(0))); }", "TDHardShadow"),
        ("a.vert", "void main() { gl_Position = texture2D(touch, vec2(vertexId)); }", "touch"),
        ("a.glsl", "o += FC.x * s;", "s"),
        ("a.frag", "uniform float u_time; void main() {\n#ifdef DEVLOOK_SPHERE_0\n#endif\n}", "DEVLOOK_SPHERE_0"),
    ] {
        let built = build(&[(name, code)]);
        let mut places = built.diagnostics.iter().filter(|it| !it.is_error()).filter_map(|it| it.place.clone());
        assert!(places.any(|place| &code[place.range] == word), "{code}: {:?}", built.diagnostics);
    }
}

#[test]
fn the_names_of_opengl_2_are_given() {
    let vertex = "#version 120\nvoid main() { gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
                  gl_FrontColor = gl_Color * (gl_NormalMatrix * gl_Normal).z * .25; gl_Position = ftransform(); }";
    let fragment = "#version 120\nvoid main() { gl_FragColor = vec4(gl_TexCoord[0].st, gl_Color.b, 1); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    assert_colour(&folder.render(&["a.frag", "--mesh", "plane", "--size", "65x65"]), 32, 32, &[0.5, 0.5, 0.25]);
    assert_colour(&draw("alone.frag", fragment, &[]), 15, 47, &[15.5 / 64.0, 47.5 / 64.0, 1.0]);
}

#[test]
fn opengl_2_has_a_light_a_material_and_fog() {
    let vertex = "#version 120\nuniform float u_time; void main() { gl_Position = ftransform(); gl_ClipVertex = gl_Vertex;
                  float lit = dot(gl_NormalMatrix * gl_Normal, normalize(gl_LightSource[0].halfVector.xyz));
                  gl_FrontColor = gl_FrontLightModelProduct.sceneColor + gl_FrontLightProduct[0].diffuse * 0.5 + gl_LightSource[1].diffuse;
                  gl_FrontSecondaryColor = vec4(2.0 * lit); gl_TexCoord[7] = gl_MultiTexCoord0; gl_FogFragCoord = 10.5; }";
    let fragment = "#version 120\nvoid main() {
                    gl_FragColor = vec4(gl_Color.r, gl_SecondaryColor.g * gl_TexCoord[7].s, (gl_Fog.end - gl_FogFragCoord) * gl_Fog.scale, 1); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    let plane = ["a.frag", "--mesh", "plane", "--size", "65x65"];
    assert_colour(&folder.render(&plane), 32, 32, &[0.2 * 0.2 + 0.4, 0.5, 0.5]);
    let darker = folder.render(&[&plane[..], &["--set", "frontMaterialDiffuse=0,0,0,1"]].concat());
    assert_colour(&darker, 32, 32, &[0.04, 0.5, 0.5]);
}

#[test]
fn one_file_is_both_stages_where_it_tests_for_vertex() {
    let code = "#version 300 es\nprecision highp float; uniform mat4 u_projectionMatrix, u_modelViewMatrix;\n\
                #if defined(VERTEX)\nin vec4 a_position; in vec2 a_texcoord; out vec2 v;\n\
                void main() { v = 0.5 * a_texcoord; gl_Position = u_projectionMatrix * u_modelViewMatrix * a_position; }\n\
                #else\nin vec2 v; out vec4 o;\nvoid main() { o = vec4(v, 1, 0); }\n#endif\n";
    assert_eq!(build(&[("a.glsl", code)]).host, "glsl-canvas");
    let folder = Folder::with(&[("a.glsl", code)]);
    assert_colour(&folder.render(&["a.glsl"]), 63, 0, &[63.5 / 128.0, 0.5 / 128.0, 1.0]);
    assert_colour(&folder.render(&["a.glsl", "--mesh", "sphere"]), 63, 0, &[0.0; 3]);
    assert_near(&folder.probe("a.glsl", 5, "v", &[])["max"], &[0.5, 0.5]);
    assert_near(&folder.probe("a.glsl", 8, "o", &["--at", "0,0"])["value"], &[0.004, 0.004, 1.0, 0.0]);
    for (wrong, line) in [("a_texcoord;", 5), ("1, 0);", 8)] {
        let (before, after) = code.rsplit_once(wrong).unwrap();
        let folder = Folder::with(&[("a.glsl", &format!("{before}slip + {wrong}{after}"))]);
        assert_eq!(first_error(&folder, "a.glsl").0, line);
    }
}

#[test]
fn fragcoord_declares_nothing_and_gives_ranges_in_brackets() {
    let code = "uniform float gain; // [0, 4]\n\
                void main() { fragColor = vec4(gl_FragCoord.xy / u_resolution, u_scroll + gain + u_mouse.z, 0); }";
    assert_colour(&draw("a.glsl", code, &["--set", "u_scroll=0.25"]), 15, 47, &[15.5 / 64.0, 47.5 / 64.0, 0.25, 1.0]);
    let built = build(&[("a.glsl", code)]);
    let gain = built.controls.iter().find(|it| it.name == "gain").unwrap();
    assert_eq!(gain.shape().unwrap().range, Some((0.0, 4.0)));
}
