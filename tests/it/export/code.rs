//! WGSL and SPIR-V.

use super::*;
use naga::{Module, ShaderStage};

fn wgsl(folder: &Folder, scene: &str) -> (String, Module) {
    folder.ok(&words(&format!("export {scene} --to wgsl -o a.wgsl")));
    let text = String::from_utf8(read(folder, "a.wgsl")).unwrap();
    let module = naga::front::wgsl::parse_str(&text).unwrap();
    (text, module)
}

#[test]
fn every_example_has_two_entry_points_for_each_draw() {
    let folder = Folder::with(&[]);
    // These two have stages that WGSL lacks, and are refused.
    for name in fescue::project::example_names().into_iter().filter(|name| !["flock", "meadow"].contains(name)) {
        let (text, module) = wgsl(&folder, &format!("example:{name}"));
        let count = |stage| module.entry_points.iter().filter(|entry| entry.stage == stage).count();
        let draws = text.matches("// Draw ").count();
        assert!(draws > 0 && [count(ShaderStage::Vertex), count(ShaderStage::Fragment)] == [draws; 2], "{name}");
    }
}

#[test]
fn what_naga_trips_on_is_rewritten_and_the_bindings_are_listed() {
    let (text, _) = wgsl(&Folder::with(&[("a.frag", HABITS)]), "a.frag --set weights=1,2,3");
    for line in [
        "@group(0) @binding(0) uniforms: Uniforms, 80 bytes",
        "at    0  gain: f32 = 0.125",
        "at    4  on_value: u32 = true",
        "at   16  weights_value: array<vec4<f32>, 3> = 1, 2, 3",
        "@group(0) @binding(1) image: texture_2d<f32>",
        "@group(0) @binding(2) image_sampler: sampler",
    ] {
        assert!(text.contains(line), "no `{line}` in\n{}", &text[..1200]);
    }
}

#[test]
fn stages_agree_on_locations_whatever_their_order() {
    let vertex =
        "out vec3 first;\nout vec2 second;\nvoid main() { first = vec3(1); second = vec2(2); gl_Position = vec4(1); }";
    let fragment = "in vec2 second;\nin vec3 first;\nvoid main() { gl_FragColor = vec4(first, second.x); }";
    let (text, _) = wgsl(&Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]), "a.vert");
    assert_eq!([text.matches("@location(0) second").count(), text.matches("@location(1) first").count()], [2, 2]);
}

#[test]
fn spirv_has_the_entry_points_and_the_listing() {
    let folder = Folder::with(&[("a.frag", HABITS)]);
    folder.ok(&words("export a.frag --to spirv -o a.spv"));
    let bytes = read(&folder, "a.spv");
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
    let starts =
        std::iter::successors(Some(5), |at| Some(at + (words[*at] >> 16) as usize).filter(|it| *it < words.len()));
    // Instruction 15 is an entry point, and its models 4 and 0 are the fragment and the vertex stage.
    let models: Vec<_> = starts.filter(|at| words[*at] & 0xffff == 15).map(|at| words[at + 1]).collect();
    assert_eq!((words[0], models), (0x0723_0203, vec![4, 0]));
    assert!(String::from_utf8_lossy(&bytes).contains("@binding(1) image: texture_2d<f32>"));
}

#[test]
fn a_refusal_names_the_users_line() {
    let shader = "#version 430\nuniform sampler2D all[2];\nuniform int n;\nout vec4 o;\n\
                  void main() {\n  o = texture(all[n], vec2(0));\n}";
    let said = Folder::with(&[("a.frag", shader)]).fails(&words("export a.frag -o a.wgsl"));
    assert!(said.contains("arrays of samplers") && said.contains("a.frag:6"), "{said}");
}

#[test]
fn constants_that_browsers_refuse_are_said_another_way() {
    let shader = "uniform float x;\nvoid main() {
        gl_FragColor = vec4(clamp(x, 5, 1), smoothstep(.5, .5, x), min(x, 3.402823466e38), 1); }";
    let (text, _) = wgsl(&Folder::with(&[("a.frag", shader)]), "a.frag");
    assert!(!text.contains("clamp(") && !text.contains("smoothstep(") && text.contains("0x1.fffffep+127f"), "{text}");
}

#[test]
fn the_users_text_stays_in_the_comment() {
    let scene = r#"(objects: [(fragment: "a.frag", uniforms: { "size": TextureSize("a\rfn b() {}\nfn c() {}") })])"#;
    let shader = "uniform vec2 size;\nvoid main() { gl_FragColor = size.xyxy; }";
    let folder = Folder::with(&[("v1.2/scene.ron", scene), ("v1.2/a.frag", shader)]);
    let (text, _) = wgsl(&folder, "v1.2");
    assert!(text.starts_with("// v1.2, exported") && text.contains("a fn b() {}\n// fn c() {}"), "{text}");
}

#[test]
fn varyings_that_are_matched_by_location_keep_their_partners() {
    let vertex = "#version 450\nconst int K = 1;\nlayout(location = 0) out vec2 a;\nlayout(location = K + 1) out vec2 b;\n\
                  layout(location = 4) out Given { float c; } given;\n\
                  void main() { a = vec2(1); b = vec2(2); given.c = 3.; gl_Position = vec4(1); }";
    let fragment = "#version 450\nlayout(location = 2) in vec2 a;\nlayout(location = 0) in vec2 b;\n\
                    layout(location = 4) in Taken { float c; } taken;\nout vec4 o;\nvoid main() { o = vec4(a, b) * taken.c; }";
    let (_, module) = wgsl(&Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]), "a.vert");
    let [reader, writer] = [0, 1].map(|at| &module.entry_points[at].function);
    let location = |binding: &Option<naga::Binding>| match binding {
        Some(naga::Binding::Location { location, .. }) => Some(*location),
        _ => None,
    };
    let naga::TypeInner::Struct { members, .. } = &module.types[writer.result.as_ref().unwrap().ty].inner else {
        panic!("the vertex stage has several outputs")
    };
    // Both are in the order of their declarations.
    let written: Vec<_> = members.iter().filter_map(|it| location(&it.binding)).collect();
    let read: Vec<_> = reader.arguments.iter().filter_map(|it| location(&it.binding)).collect();
    assert_eq!(read, [written[1], written[0], written[2]]);
}

#[test]
fn frag_coord_keeps_its_layout() {
    let exported = |layout: &str| {
        let shader = format!("#version 330\n{layout}\nout vec4 o;\nvoid main() {{ o = gl_FragCoord; }}");
        let (text, _) = wgsl(&Folder::with(&[("a.frag", &shader)]), "a.frag");
        (text.contains("target_height"), text.contains("vec4<f32>(0.5f, 0.5f, 0f, 0f)"))
    };
    // WebGPU's own rows count from the top.
    assert_eq!(exported(""), (true, false));
    assert_eq!(exported("layout(origin_upper_left) in vec4 gl_FragCoord;"), (false, false));
    assert_eq!(exported("layout(pixel_center_integer) in vec4 gl_FragCoord;"), (true, true));
}

#[test]
fn what_cannot_be_carried_is_said_at_its_line() {
    let points = "void main() {\n  gl_Position = vec4(0, 0, 0, 1);\n  gl_PointSize = 9.;\n}";
    let blend = "#version 330\nlayout(location = 0, index = 0) out vec4 a;\nlayout(location = 0, index = 1) out vec4 b;\n\
                 void main() { a = b = vec4(1); }";
    let folder = Folder::with(&[("a.vert", points), ("b.frag", blend)]);
    assert!(folder.run(&words("export a.vert -o a.spv")).err.contains("a.vert:3: WebGPU draws a point as one pixel"));
    let said = folder.fails(&words("export b.frag -o b.wgsl"));
    assert!(said.contains("second source") && said.contains("b.frag:3"), "{said}");
}
