//! A small and a large project for each host and each kind of asset.
//!
//! Each shows the colour (level, green, 0.5) all over. An edit changes the level, and an asset holds the green.

use super::assets::{Asset, Model};
use fescue::build::Options;
use image::ImageFormat;
use std::path::{Path, PathBuf};

pub const GREENS: [f32; 2] = [0.25, 0.75];
/// What Grayscale shows.
pub const PROBED: f32 = 0.4;

#[derive(Default)]
pub struct Case {
    pub name: String,
    /// The shader that is edited.
    pub file: &'static str,
    /// With `LEVEL` where an edit goes.
    code: String,
    others: Vec<(String, String)>,
    pub asset: Option<Asset>,
}

/// `LIBRARY` stands for functions, and `BODY` for statements that declare `shade`.
const HOSTS: [(&str, &str, &str); 13] = [
    ("GLSL", "a.frag", "LIBRARY void main() {\nBODY gl_FragColor = shade;\n}\n"),
    ("Shadertoy", "a.glsl", "LIBRARY void mainImage(out vec4 colour, vec2 at) {\nBODY colour = shade;\n}\n"),
    ("glslViewer", "a.frag", "uniform vec2 u_resolution;\nLIBRARY void main() {\nBODY gl_FragColor = shade;\n}\n"),
    ("twigl", "a.frag", "LIBRARY void main() {\nBODY gl_FragColor = shade * sign(r.x);\n}\n"),
    ("doxas", "a.frag", "uniform float t;\nuniform vec2 r;\nLIBRARY void main() {\nBODY gl_FragColor = shade;\n}\n"),
    (
        "Sandbox",
        "a.frag",
        "precision highp float;\nuniform vec2 resolution, mouse;\n\
         LIBRARY void main() {\nBODY gl_FragColor = shade;\n}\n",
    ),
    ("Bonzomatic", "a.glsl", "uniform vec2 v2Resolution;\nout vec4 c;\nLIBRARY void main() {\nBODY c = shade;\n}\n"),
    ("ISF", "a.fs", "/*{}*/\nLIBRARY void main() {\nBODY gl_FragColor = shade * sign(RENDERSIZE.x);\n}\n"),
    ("gl-transitions", "a.glsl", "LIBRARY vec4 transition(vec2 at) {\nBODY return shade + 1e-4 * getToColor(at);\n}\n"),
    ("TouchDesigner", "a.frag", "out vec4 c;\nLIBRARY void main() {\nBODY c = TDOutputSwizzle(shade);\n}\n"),
    (
        "vertexshaderart",
        "a.vert",
        "LIBRARY void main() {\nBODY v_color = shade;\n\
         gl_Position = vec4(vertexId == 1.0 ? 3.0 : -1.0, vertexId == 2.0 ? 3.0 : -1.0, 0.0, 1.0);\n}\n",
    ),
    ("three.js", "a.vert", VERTEX),
    (
        "Unity",
        "a.shader",
        "Shader \"Wide\" { SubShader { Pass {\nCull Off\nCGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n\
         #include \"UnityCG.cginc\"\n\
         LIBRARY float4 vert(float4 v : POSITION) : SV_POSITION { return float4(v.xz, 0, 1); }\n\
         float4 frag(float4 pixel : SV_POSITION) : SV_Target {\nBODY return shade;\n}\nENDCG\n} } }\n",
    ),
];
const VERTEX: &str = "varying vec4 tint;\nLIBRARY void main() {\nBODY tint = shade;\n\
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);\n}\n";
const TINTED: &str = "varying vec4 tint;\nvoid main() { gl_FragColor = tint; }\n";

/// Six lines.
fn function(index: usize) -> String {
    let (x, y) = (index % 13, index % 7);
    format!(
        "float shape{index}(vec3 p, float near) {{\n    vec3 q = p - vec3({x}.5, {y}.25, 0.{index});\n    \
         q.xz = abs(q.xz) - 0.{y}3;\n    float far = length(q) - 0.{x}1 + 0.02 * cos(q.y * {x}.7);\n    \
         return min(near, far);\n}}\n"
    )
}

fn functions(count: usize) -> String {
    (0..count).map(function).collect()
}

impl Case {
    /// `calls` of the library's functions are used. `green` is an expression.
    fn new(name: String, (file, template): (&'static str, &str), library: &str, calls: usize, green: &str) -> Self {
        let at = match file {
            "a.vert" if template.contains("vertexId") => "vec3(vertexId, 1.0, 2.0)",
            "a.vert" => "position",
            "a.shader" => "pixel.xyz * 0.01",
            _ => "gl_FragCoord.xyz * 0.01",
        };
        let calls: String = (0..calls).map(|index| format!("near = shape{index}(p, near);\n")).collect();
        let body = format!(
            "vec3 p = {at};\nfloat near = length(p);\n{calls}float level = LEVEL;\n\
             float testValue = {PROBED} + 1e-5 * near;\n\
             vec4 shade = vec4(level, {green}, 0.5 + 1e-5 * testValue, 1.0);\n"
        );
        let mut code = template.replace("LIBRARY ", library).replace("BODY ", &body);
        if file == "a.shader" {
            code = code.replace("vec", "float");
        }
        let others = template.contains("tint").then(|| ("a.frag".into(), TINTED.into())).into_iter().collect();
        Self { name, file, code, others, asset: None }
    }

    /// Each `edit` is another program, with the level that is given beside it.
    pub fn edited(&self, edit: usize) -> (String, f32) {
        let level = [0.2, 0.8][edit % 2];
        let code = format!("{level} + 1e-4 * {}p.x{}", "sin(".repeat(edit + 1), ")".repeat(edit + 1));
        (self.code.replace("LEVEL", &code), level)
    }

    pub fn probed_line(&self) -> usize {
        1 + self.code.lines().position(|line| line.starts_with("float testValue")).unwrap()
    }

    /// Writes all but the asset.
    pub fn write(&self, folder: &Path) {
        std::fs::write(folder.join(self.file), self.edited(0).0).unwrap();
        self.others.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
    }

    /// What to open.
    pub fn paths(&self, folder: &Path) -> Vec<PathBuf> {
        let scene = self.others.iter().map(|(name, _)| name.as_str()).find(|name| *name == "scene.ron");
        let names = [scene.unwrap_or(self.file).into()].into_iter().chain(self.asset.map(Asset::file));
        names.map(|name| folder.join(name)).collect()
    }

    pub fn build(&self, folder: &Path) -> fescue::build::Build {
        fescue::build::Build::new(&self.paths(folder), &Options::default(), &fescue::project::Disk)
    }
}

/// `header` is a file of the caller's, such as a list of a library's includes.
pub fn all(header: Option<&Path>) -> Vec<Case> {
    let (mut cases, green) = (Vec::new(), &GREENS[0].to_string());
    let plain = (HOSTS[0].1, HOSTS[0].2);
    for (host, file, template) in HOSTS {
        cases.push(Case::new(format!("{host}, small"), (file, template), &functions(2), 2, green));
        cases.push(Case::new(format!("{host}, 3,000 lines"), (file, template), &functions(500), 20, green));
    }
    let toy = (HOSTS[1].1, HOSTS[1].2);
    cases.push(Case::new("Shadertoy, 3,000 lines that all run".into(), toy, &functions(430), 430, green));

    let includes: String = (0..200).map(|index| format!("#include \"{index}.glsl\"\n")).collect();
    let included = |index: usize| {
        let (before, code): (_, String) = (index / 2, (3 * index..3 * index + 3).map(function).collect());
        let text = format!("#ifndef PART{index}\n#define PART{index}\n#include \"{before}.glsl\"\n{code}#endif\n");
        (format!("{index}.glsl"), text)
    };
    let others = (0..200).map(included).collect();
    cases.push(Case { others, ..Case::new("200 includes".into(), plain, &includes, 20, green) });
    if let Some(header) = header {
        let include = format!("#include \"{}\"\n", fescue::project::absolute(header).display());
        cases.push(Case::new("the given header".into(), plain, &include, 0, green));
    }

    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::OpenExr, ImageFormat::Hdr];
    for (format, size) in formats.into_iter().flat_map(|it| [(it, [512, 512]), (it, [8192, 4096])]) {
        let (name, green) = (format!("{format:?}, {}x{}", size[0], size[1]), "texture2D(u_tex0, p.xy * 0.07).g");
        let case = Case::new(name, plain, "uniform sampler2D u_tex0;\n", 0, green);
        cases.push(Case { asset: Some(Asset::Image(format, size)), ..case });
    }

    let flat = |position: &str| {
        VERTEX
            .replace("projectionMatrix * modelViewMatrix * vec4(position, 1.0)", &format!("vec4({position}.xy, 0, 1)"))
    };
    let models = [("OBJ", Model::Obj), ("PLY", Model::PlyBinary), ("PLY as text", Model::PlyText), ("GLB", Model::Glb)];
    for ((title, model), triangles) in models.into_iter().flat_map(|it| [(it, 2000), (it, 1_000_000)]) {
        let (name, green) = (format!("{title}, {triangles} triangles"), "position.z + 1e-4 * normal.z");
        let case = Case::new(name, ("a.vert", &flat("position")), "", 0, green);
        cases.push(Case { asset: Some(Asset::Model(model, triangles)), ..case });
    }

    for (count, scale) in [(1000, 0.2), (1_000_000, 0.006)] {
        let vertex = flat("(modelMatrix * vec4(position, 1.0))");
        let mut case = Case::new(format!("{count} instances"), ("a.vert", &vertex), "", 0, green);
        let instances = format!("(count: {count}, scatter: (2, 2, 0), scale: {scale}, turn: 0)");
        let scene = format!("(objects: [(vertex: \"a.vert\", mesh: Plane(segments: (1, 1)), instances: {instances})])");
        case.others.push(("scene.ron".into(), scene));
        cases.push(case);
    }
    cases
}
