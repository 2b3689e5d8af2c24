//! What a page or a web project gets when it is opened, with no browser run.

use crate::support::{Folder, assert_colour};
use crate::workspace::rig::Manual;
use fescue::plan::{Draw, Geometry};
use fescue::workspace::{OfferKind, ValueCommand, file_name};

const PLACE: &str = "gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);";
/// A square, in three.js's old JSON.
const TUFT: &str = r#"{"vertices": [-9,0,0, 9,0,0, 9,18,0, -9,18,0], "faces": [0,0,1,2, 0,0,2,3]}"#;
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn vertex(declarations: &str, body: &str) -> String {
    format!("{declarations}\nvoid main() {{ vec3 p = position; {body} {PLACE} }}")
}

fn page(vertex: &str, script: &str) -> String {
    format!(
        "<script type='x-shader/x-vertex'>{vertex}</script>\n\
         <script type='x-shader/x-fragment'>void main() {{ gl_FragColor = vec4(1.0); }}</script>\n{script}"
    )
}

fn draws(manual: &Manual) -> Vec<Draw> {
    let plan = &manual.workspace.newest_plan().unwrap().prepared.as_ref().unwrap().plan;
    plan.draws().map(|(_, draw)| draw.clone()).collect()
}

fn model_of(geometry: &Geometry) -> Option<String> {
    geometry.files().first().map(|file| file_name(&file.path))
}

#[test]
fn each_kind_of_project_offers_its_page() {
    let (page, script) =
        (page(&vertex("", ""), ""), "const fragmentShader = `void main() { gl_FragColor = vec4(1.0); }`;");
    let vite = r#"{"devDependencies": {"vite": "^7.0.0"}}"#;
    let folder = Folder::with(&[
        ("plain/index.html", &page),
        ("plain/js/main.js", script),
        ("repository/.git/HEAD", ""),
        ("repository/demos/one.html", &format!("{page}<img src='../logo.png'>")),
        ("served/package.json", vite),
        ("served/index.html", "<script type='module' src='/src/main.js'></script>"),
        ("served/src/a.vert", &vertex("", "")),
        ("built/package.json", vite),
        ("built/index.html", ""),
        ("built/dist/index.html", ""),
        ("loose/main.js", script),
        ("loose/a.frag", "void main() { gl_FragColor = vec4(1.0); }"),
    ]);
    let file = || OfferKind::File { missing_script: None };
    for (opened, wanted) in [
        ("plain", Some((file(), "index.html", "plain"))),
        ("plain/index.html", Some((file(), "index.html", "plain"))),
        ("plain/js/main.js", Some((file(), "index.html", "plain"))),
        ("repository/demos/one.html", Some((file(), "demos/one.html", "repository"))),
        ("served", Some((OfferKind::DevServer, "http://localhost:5173/", "served"))),
        ("served/src/a.vert", Some((OfferKind::DevServer, "http://localhost:5173/", "served"))),
        ("built", Some((file(), "dist/index.html", "built"))),
        ("loose/main.js", Some((OfferKind::Unknown, "", "loose"))),
        ("loose/a.frag", None),
        ("example:grass", None),
        ("example:new-page", None),
    ] {
        let manual = Manual::open(&folder, opened);
        let offer = manual.workspace.offer().map(|it| (it.kind.clone(), it.address.as_str(), it.root.clone()));
        assert_eq!(offer, wanted.map(|(kind, address, root)| (kind, address, folder.path().join(root))), "{opened}");
        assert!(manual.workspace.page().connection().is_none(), "nothing is run unasked");
    }
}

#[test]
fn a_page_runs_on_the_model_that_it_names_or_has_beside_it() {
    let names = |name: &str| format!("<script>loader.load('{name}');</script>");
    let (placed, flat) = (vertex("", ""), "void main() { gl_Position = vec4(position, 1.0); }");
    for (vertex, script, files, wanted) in [
        (&*placed, String::new(), &["tuft.js"][..], Some("tuft.js")),
        (&placed, String::new(), &["tuft.js", "rock.obj"], None),
        (&placed, names("models/rock.obj"), &["tuft.js", "models/rock.obj"], Some("rock.obj")),
        (&placed, names("rock.obj") + "<script>loader.setMeshoptDecoder(decoder)</script>", &["rock.obj"], None),
        (flat, String::new(), &["rock.obj"], None),
    ] {
        let folder = Folder::with(&[("page.html", &page(vertex, &script)), ("other.js", "let vertices, faces;")]);
        for file in files {
            folder.write(file, if file.ends_with(".js") { TUFT } else { TRIANGLE });
        }
        let manual = Manual::open(&folder, "page.html");
        assert_eq!(model_of(&draws(&manual)[0].geometry).as_deref(), wanted, "{script} {files:?}");
    }
    let folder = Folder::with(&[("page.html", &page(&placed, "")), ("rock.obj", TRIANGLE)]);
    let (triangle, sphere) = (folder.render(&["page.html"]), folder.render(&["page.html", "--mesh", "sphere"]));
    assert_colour(&triangle, 27, 27, &[1.0; 3]);
    assert_colour(&triangle, 38, 38, &[0.0; 3]);
    assert_colour(&sphere, 38, 38, &[1.0; 3]);
}

#[test]
fn a_page_without_its_scripts_has_its_own_tuft_on_the_field() {
    let sways = vertex("uniform float time;", "p.x += sin(time) * uv.y * uv.y;");
    let folder = Folder::with(&[("page.html", &page(&sways, "<script src='js/main.js'></script>")), ("tuft.js", TUFT)]);
    let mut manual = Manual::open(&folder, "page.html");
    let missing_script = Some(folder.path().join("js/main.js"));
    assert_eq!(manual.workspace.offer().unwrap().kind, OfferKind::File { missing_script });
    manual.apply(ValueCommand::ToggleGrass);
    let tufts = draws(&manual).into_iter().find(|draw| draw.instances.is_some()).unwrap();
    assert_eq!((model_of(&tufts.geometry).unwrap(), tufts.instances.unwrap().count), ("tuft.js".into(), 256));
    let build = manual.workspace.analysis().unwrap();
    assert_eq!((build.host, &*build.controls[0].name), ("three.js", "time"));
}

#[test]
fn the_grass_is_offered_only_to_shaders_that_suit_it() {
    let time = "uniform float uTime;";
    for (name, code, suits) in [
        ("a.vert", vertex(time, "p.x += sin(uTime) * uv.y;"), true),
        ("blade.vert", vertex("", ""), true),
        ("a.vert", vertex("", ""), false),
        ("a.vert", vertex(time, "p.z += sin(uTime + uv.x) * uv.y;"), false),
        ("a.vert", vertex(time, "p.x += sin(uTime) * uv.y; gl_PointSize = 2.0;"), false),
        ("grass.vert", "void main() { gl_Position = vec4(position, 1.0); }".into(), false),
    ] {
        let manual = Manual::open(&Folder::with(&[(name, &code)]), name);
        assert_eq!(manual.workspace.analysis().unwrap().fits_grass, suits, "{name}: {code}");
    }
}
