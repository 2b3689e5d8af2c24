//! Every word of `scene.ron`'s format 1, as 0.2.0 read it, keeps its meaning. Users' scenes are stored in it, so
//! nothing here is to be brought up to date.

use crate::support::{Folder, assert_colour};
use fescue::plan::*;
use fescue::scene::{self, Shaders};
use fescue::source::MemoryFiles;
use glam::{Vec3, vec3};

#[track_caller]
fn plan(text: &str) -> Plan<Shaders> {
    let others = ["a.vert", "a.frag", "a.png", "a.obj"].map(|name| (name, ""));
    let files = MemoryFiles::new(others.into_iter().chain([("scene.ron", text)]));
    let scene = scene::load("scene.ron".as_ref(), None, &files);
    scene.plan.unwrap_or_else(|| panic!("{text}: {:?}", scene.diagnostics))
}

#[track_caller]
fn object(fields: &str) -> Draw<Shaders> {
    let passes = r#"passes: [(buffer: ["a", "b"], objects: [(fragment: "a.frag")])]"#;
    plan(&format!("(version: 1, {passes}, objects: [(vertex: \"a.vert\", {fields})])")).passes[1].draws.remove(0)
}

#[test]
fn each_input_is_the_same() {
    use Input::*;
    let binding = |text: &str| object(&format!("uniforms: {{ \"u\": {text} }}")).uniforms.remove(0).1;
    let names = "Time Delta Frame FrameRate Date Resolution Mouse MouseUnit MouseDrag MouseDown Clicks VertexCount
        InstanceCount Model ModelInverse View Projection ModelView ModelViewProjection NormalMatrix CameraPosition
        CameraClip Ambient";
    for name in names.split_whitespace() {
        let Binding::Input { input, scale, offset } = binding(&format!("{name}(2, (1, 3))")) else { panic!("{name}") };
        assert_eq!((&*format!("{input:?}"), scale, offset), (name, [2.0; 4], [1.0, 3.0, 0.0, 0.0]));
    }
    for (text, wanted) in [
        ("LightPosition", LightPosition(0).into()),
        ("light_color(2)", LightColour(2).into()),
        ("TextureSize(\"image\")", TextureSize("image".into()).into()),
        ("\"mouse-unit\"", MouseUnit.into()),
        ("[(1, 2), (true, false)]", Binding::Value(vec![1.0, 2.0, 1.0, 0.0])),
        ("\"#f03\"", Binding::Value(vec![1.0, 0.0, 0.2, 1.0])),
    ] {
        assert_eq!(binding(text), wanted, "{text}");
    }
}

#[test]
fn each_attribute_is_the_same_and_so_is_its_seed() {
    let attribute = |text: &str| object(&format!("attributes: {{ \"ab\": {text} }}")).attributes.remove(0).1;
    let names = "Position Normal Uv Colour Tangent TargetPosition TargetColour VertexIndex InstanceIndex";
    names.split(' ').for_each(|name| assert_eq!(format!("{:?}", attribute(name)), name));
    let random = |high, seed, per_instance| Attribute::Random { low: [0.0; 4], high, seed, per_instance };
    let start = Attribute::Constant([0.0; 4]).into();
    for (text, wanted) in [
        ("(1, 2)", Attribute::Constant([1.0, 2.0, 0.0, 1.0])),
        ("Random", random([1.0; 4], (257 + 97) * 257 + 98, false)),
        ("InstanceRandom(0, (2, 3), 7)", random([2.0, 3.0, 0.0, 1.0], 7, true)),
        ("FromMesh", Attribute::Named("ab".into())),
        ("FromMesh(property: \"size\")", Attribute::Named("size".into())),
        ("Feedback(\"next\")", Attribute::Feedback { varying: "next".into(), start, shared: false }),
    ] {
        assert_eq!(attribute(text), wanted, "{text}");
    }
}

#[test]
fn each_texture_is_the_same() {
    use {Filter::*, Wrap::*};
    let texture = |text: &str| object(&format!("textures: {{ \"t\": {text} }}")).textures.remove(0).1;
    for (text, wanted) in [
        ("\"a.png\"", (1, true, false, Mipmap, Clamp)),
        ("(file: \"a.png\", wrap: Repeat)", (1, true, false, Mipmap, Repeat)),
        ("Image(\"a.png\", Off, On, Nearest, Mirror)", (1, false, true, Nearest, Mirror)),
        ("Cube(\"a.png\", true, Linear)", (1, false, true, Linear, Clamp)),
        (&*format!("Cube(files: {:?})", ["a.png"; 6]), (6, false, false, Mipmap, Clamp)),
    ] {
        let Texture { source, filter, wrap, .. } = texture(text);
        let TextureSource::Image(ImageSource::Files { files, flip, srgb }) = source else { panic!("{text}") };
        assert_eq!((files.len(), flip, srgb, filter, wrap), wanted, "{text}");
    }
    for (text, wanted) in [
        ("Buffer(\"b\")", (TextureSource::Buffer(1), Linear, Clamp)),
        ("Depth(\"a\", Nearest, Repeat)", (TextureSource::Depth(0), Nearest, Repeat)),
        ("Keyboard(Nearest)", (TextureSource::Keyboard, Nearest, Clamp)),
        ("Noise", (TextureSource::Image(ImageSource::Noise { size: 256 }), Mipmap, Repeat)),
        ("Pattern(Linear, Mirror)", (TextureSource::Image(ImageSource::Pattern), Linear, Mirror)),
        ("Sample", (TextureSource::Image(ImageSource::Sample), Mipmap, Clamp)),
        ("(1, 0.2, 0)", (TextureSource::Image(ImageSource::Solid([255, 51, 0, 255])), Mipmap, Clamp)),
    ] {
        let Texture { source, filter, wrap, .. } = texture(text);
        assert_eq!((source, filter, wrap), wanted, "{text}");
    }
}

#[test]
fn each_mesh_and_layout_is_the_same() {
    let mesh = |text: &str| object(&format!("mesh: {text}")).geometry;
    for (name, spacing) in
        [("Plane", 1.5), ("Sphere", 2.5), ("Torus", 3.0), ("Box", 1.5), ("Grass", 20.0), ("UnityPlane", 12.0)]
    {
        let draw = object(&format!("mesh: {name}((4, 3), 2), instances: 5"));
        let Geometry::Mesh { mesh: MeshSource::Shape { shape, segments, size }, .. } = draw.geometry else { panic!() };
        assert_eq!((&*format!("{shape:?}"), segments, size), (name, Some((4, 3)), Some(Vec3::splat(2.0))));
        let layout = Layout::Grid(2.0 * spacing);
        let wanted = Instances { count: 5, layout, seed: 0, scale: (1.0, 1.0), turn: (0.0, 0.0), reach: None };
        assert_eq!(draw.instances, Some(wanted));
    }
    assert_eq!([mesh("Screen"), mesh("Vertices(9)")], [Geometry::FullScreen, Geometry::Vertices(9)]);
    assert_eq!(mesh("Sample"), MeshSource::SamplePoints { pixel_units: true }.into());
    assert_eq!(mesh("Text(\"hi\")"), MeshSource::Text { text: "hi".into(), height: 128.0, colour: [1.0; 4] }.into());
    let draw = object("mesh: \"a.obj\", morph_to: \"a.png\"");
    let Geometry::Mesh { mesh, target: Some(target) } = &draw.geometry else { panic!() };
    assert_eq!([mesh, target].map(|it| it.file().unwrap().path.to_str().unwrap()), ["a.obj", "a.png"]);

    let draw = object("instances: (count: 2, surface: \"torus\", scale: 1..=2, seed: 7, reach: 3)");
    let layout = Layout::Surface(Shape::Torus.into());
    let wanted = Instances { count: 2, layout, seed: 7, scale: (1.0, 2.0), turn: (0.0, 360.0), reach: Some(3.0) };
    assert_eq!(draw.instances, Some(wanted));
    let scattered = object("instances: (count: 2, scatter: (1, 2, 3), turn: (5, 9))").instances.unwrap();
    assert_eq!((scattered.layout, scattered.turn), (Layout::Scatter(vec3(1.0, 2.0, 3.0)), (5.0, 9.0)));
}

#[test]
fn each_render_state_is_the_same() {
    let solid = RenderState::SOLID;
    let blended = |blend| RenderState { blend: Some(blend), ..solid };
    for (fields, wanted) in [
        ("blend: Off, depth: On, cull: Back", solid),
        ("blend: None, depth: true, cull: false", RenderState { cull: Cull::Off, ..solid }),
        ("blend: Alpha", blended(Blend::ALPHA)),
        ("blend: Premultiplied", blended(Blend::PREMULTIPLIED)),
        ("blend: Add", blended(Blend::ADD)),
        ("blend: Multiply", blended(Blend::MULTIPLY)),
        ("depth: Test, cull: Front", RenderState { depth_write: false, cull: Cull::Front, ..solid }),
        ("depth: Off, cull: Off", RenderState::FLAT),
    ] {
        assert_eq!(object(fields).state, wanted, "{fields}");
    }
    for name in "Triangles TriangleStrip TriangleFan Points Lines LineStrip LineLoop".split(' ') {
        assert_eq!(format!("{:?}", object(&format!("primitive: {name}")).state.primitive.unwrap()), name);
    }
}

#[test]
fn the_camera_is_the_same() {
    let camera = |fields| plan(&format!("(camera: ({fields}), objects: (fragment: \"a.frag\"))")).camera;
    let framing = camera("direction: (1, 0, 0), margin: 2");
    assert_eq!((framing.pose, framing.direction, framing.margin, framing.fov), (None, Vec3::X, 2.0, 50.0));
    let placed = camera("position: (0, 0, 1), lookAt: (0, 1, 0), clip: 1..9, left_handed: true");
    assert_eq!((placed.pose, placed.clip, placed.left_handed), (Some((Vec3::Z, Vec3::Y)), Some((1.0, 9.0)), true));
}

#[test]
fn a_scene_that_the_panel_has_edited_draws_the_same() {
    let scene = r##"(
    version: 1,
    background: "#330066",
    ambient: 0.1,
    lights: [(position: (0, 0, 1), colour: (0.2, 0.4, 0.6))],
    camera: (position: (0, 0, 4), fov: 90),
    passes: [(buffer: "sum", bits: 16, size: 0.5, clear: Off, repeat: 4, objects: [(fragment: "add.frag")])],
    objects: [
        (
            vertex: "a.vert", // its partner is found
            position: (2, 0, 0), scale: 2,
            dialect: "three", defines: { "GAIN": 2.0 },
            mesh: Plane,
            instances: 1,
            blend: Add,
            textures: { "image": "../my pictures/dim.png" },
        ),
    ],
)"##;
    let vertex = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    let fragment = "uniform sampler2D sum, image; uniform vec3 lightColor, ambientLight; uniform float k = 0.1;
        void main() {
            float sampled = texture2D(image, vec2(0.5)).b * GAIN;
            gl_FragColor = vec4(texture2D(sum, vec2(0.5)).r + k, sampled + ambientLight.g, lightColor.g, 1.0);
        }";
    let add = "uniform sampler2D sum; void main() { gl_FragColor = texture2D(sum, vec2(0.5)) + 0.125; }";
    let folder =
        Folder::with(&[("s/scene.ron", scene), ("s/a.vert", vertex), ("s/a.frag", fragment), ("s/add.frag", add)]);
    image::RgbImage::from_pixel(2, 2, [0, 0, 51].into()).save(folder.write("my pictures/dim.png", "")).unwrap();
    let picture = folder.render(&["s"]);
    // The picture is 8 units wide at the origin, so the plane covers pixels 40 to 55.
    assert_colour(&picture, 38, 32, &[0.2, 0.0, 0.4]);
    assert_colour(&picture, 41, 32, &[0.2 + 0.5 + 0.1, 0.4 + 0.1, 0.4 + 0.4]);
    assert_colour(&picture, 57, 32, &[0.2, 0.0, 0.4]);
}
