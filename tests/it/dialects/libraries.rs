//! Shaders for libraries that are built on three.js: CustomShaderMaterial, and postprocessing's effects.

use super::{build, draw};
use crate::support::{Folder, assert_colour, assert_near};
use fescue::dialect::origin::to_srgb;
use image::{Rgba, RgbaImage};

const PLANE: [&str; 4] = ["--mesh", "plane", "--size", "65x65"];

#[test]
fn a_custom_material_is_lit_unless_it_sets_its_whole_colour() {
    let unlit = "varying vec2 vUv; void main() { csm_FragColor = vec4(0.214, vUv.x, vNormal.z, 1); }";
    assert_colour(&draw("a.frag", unlit, &PLANE), 32, 32, &[0.5, to_srgb(0.5) as f32, 1.0]);

    // The scene's ambient, and of its light 0.96 by Lambert's law and 0.04 / (2 (cosine + 1)) as a rough highlight.
    let cosine = 50.0 / 7000f64.sqrt();
    let lit =
        |albedo: f64, glow: f64| to_srgb(albedo * (0.96 * cosine + 0.2) + 0.02 / (cosine + 1.0) * cosine + glow) as f32;
    let code = "void main() { csm_DiffuseColor.gb = vec2(0.5, 0.0); csm_Emissive.b = 0.25; }";
    assert_colour(&draw("a.frag", code, &PLANE), 32, 32, &[lit(1.0, 0.0), lit(0.5, 0.0), lit(0.0, 0.25)]);
}

#[test]
fn a_custom_vertex_shader_moves_the_mesh_and_may_return_early() {
    let vertex = "void main() {\ncsm_Position.y *= 0.25;\nreturn; }";
    let folder = Folder::with(&[("a.vert", vertex)]);
    assert_near(&folder.probe("a.vert", 2, "csm_Position.y", &[])["max"], &[0.25]);
    let picture = folder.render(&["a.vert"]);
    assert!(picture.get_pixel(32, 32)[0] > 100);
    assert_colour(&picture, 32, 48, &[0.0; 3]);
    let names: Vec<_> = build(&[("a.vert", vertex)]).controls.into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["diffuse", "emissive", "roughness", "metalness", "opacity"]);
}

#[test]
fn an_effect_works_on_linear_light_at_the_place_that_it_chooses() {
    let code = "void mainUv(inout vec2 uv) { uv.x = 1.0 - uv.x; }\n\
                void mainImage(const in vec4 inputColor, const in vec2 uv, out vec4 outputColor) {\n\
                vec4 v = vec4(0.5 * inputColor.r, texelSize.x * resolution.x, aspect / 4.0, 1.0);\noutputColor = v; }";
    let folder = Folder::with(&[("a.frag", code)]);
    let halves = RgbaImage::from_fn(8, 1, |x, _| Rgba([if x < 4 { 0 } else { 188 }, 0, 0, 255]));
    halves.save(folder.path().join("in.png")).unwrap();
    let picture = folder.render(&["a.frag", "--texture", "inputBuffer=in.png"]);
    let quarter = to_srgb(0.25) as f32;
    assert_colour(&picture, 5, 9, &[quarter, 1.0, quarter]);
    assert_colour(&picture, 60, 9, &[0.0, 1.0, quarter]);
}

#[test]
fn an_effect_has_its_vertex_support_and_its_colour_helpers() {
    let vertex = "varying float half_u; void mainSupport(const in vec2 uv) { half_u = uv.x / 2.0; }";
    let fragment = "varying float half_u;\n\
                    void mainImage(const in vec4 c, const in vec2 uv, const in float depth, out vec4 o) {\n\
                    vec4 v = vec4(RGBToHSL(vec3(0.2, 0.4, 0.8)), half_u / uv.x);\n\
                    vec3 back = HSLToRGB(v.xyz);\no = v * depth + back.x; }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    assert_near(&folder.probe("a.frag", 3, "v", &[])["max"], &[220.0 / 360.0, 0.6, 0.5, 0.5]);
    assert_near(&folder.probe("a.frag", 4, "back", &[])["max"], &[0.2, 0.4, 0.8]);
    assert!(folder.run(&["check", "a.frag", "--json"]).out.contains("the depth is a generated stand-in"));
}
