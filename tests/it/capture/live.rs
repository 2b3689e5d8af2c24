//! Edits in a page that stays open. The page tells its own server what its canvas shows.

use super::*;
use fescue::capture::{Cancel, Error, ObjectId, Options, Page, PageObject, Session, Uniforms};
use fescue::plan::StageMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

const REPORTING: &str = r#"
    start("webgl2", { preserveDrawingBuffer: true });
    texture(); gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array([0, 0, 30, 255]));
    paint("uniform float level; uniform sampler2D t;", "texture(t, vec2(0)) + vec4(level / 255.0, 0, 0, 0)");
    gl.uniform1f(at("level"), 10);
    setInterval(async () => {
        const pixel = new Uint8Array(4);
        gl.readPixels(1, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
        await fetch(`/shows/${pixel.slice(0, 3)}/${gl.getError()}`);
    }, 100);"#;

/// A server's address, and the colours that its page reports.
fn serve(page: String) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    let (report, reports) = mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (page, report) = (page.clone(), report.clone());
            std::thread::spawn(move || {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                if let Some(shown) = request.first().and_then(|it| it.split(' ').nth(1)?.strip_prefix("/shows/")) {
                    _ = report.send(shown.to_owned());
                }
                _ = write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}");
            });
        }
    });
    (address, reports)
}

#[track_caller]
fn assert_shows(reports: &Receiver<String>, colour: &str) {
    reports.try_iter().for_each(drop);
    let mut seen = Vec::new();
    while seen.len() < 100 {
        let report = reports.recv_timeout(Duration::from_secs(60)).unwrap();
        let (shown, error) = report.split_once('/').unwrap();
        assert_eq!(error, "0", "the page met a WebGL error");
        if shown == colour {
            return;
        }
        seen.push(report);
    }
    panic!("wanted {colour}, and saw {seen:?}");
}

fn shaders(colour: &str) -> StageMap<String> {
    let vertex = "#version 300 es\nin vec4 corner; void main() { gl_Position = corner; }";
    let declarations = "#version 300 es\nprecision highp float; uniform sampler2D t; uniform float level; out vec4 c;";
    StageMap::pair(vertex.into(), format!("{declarations} void main() {{ c = texture(t, vec2(0)) + {colour}; }}"))
}

fn level(object: ObjectId, value: f64) -> (ObjectId, Uniforms) {
    (object, [("level".into(), vec![value])].into())
}

fn open(folder: &Folder, drawing: &str, cancel: &Cancel) -> (Session, Receiver<String>) {
    let (address, reports) = serve(page(&format!("{REPORTING} {drawing}")));
    let options = Options { browser: Some(BROWSER.into()), record: Duration::from_millis(200), ..Options::default() };
    (Session::open(&Page::find(&address, folder.path(), None).unwrap(), options, cancel.clone()).unwrap(), reports)
}

fn edits_show_in(drawing: &str) {
    let (folder, cancel) = (Folder::with(&[]), Cancel::default());
    let (session, reports) = open(&folder, drawing, &cancel);
    assert_shows(&reports, "10,0,30");
    session.wait(Some(Duration::from_millis(200))).unwrap();
    let capture = || session.capture(&folder.path().join("scene"), &Cancel::default(), &|_| {}).unwrap().objects;
    let (name, PageObject { id, program, .. }) = capture().pop_first().unwrap();

    session.hold_uniforms(program, &[level(id, 50.0)]).unwrap();
    assert_shows(&reports, "50,0,30");
    session.swap(program, &shaders("vec4(0, level / 255.0, 0, 0)")).unwrap();
    assert_shows(&reports, "0,50,30");
    let refused = session.swap(program, &shaders("misspelt"));
    assert!(matches!(&refused, Err(Error::Shader(log)) if log.contains("misspelt")), "{refused:?}");
    session.hold_uniforms(program, &[]).unwrap();
    assert_shows(&reports, "0,10,30");

    // A capture holds the page's own shaders and values, under the same names.
    assert_eq!(capture()[&name].program, program);
    assert_cells(&picture_at(&folder, 0.0), &[[10.0 / 255.0, 0.0, 30.0 / 255.0]]);
    assert_eq!(session.loads(), 1);
    cancel.cancel();
    assert!(matches!(session.wait(None), Err(Error::Cancelled)));
}

#[test]
fn edits_show_in_a_page_that_draws_all_the_time() {
    edits_show_in("loop(fill);");
}

#[test]
fn edits_show_in_a_page_that_drew_once_and_moved_on() {
    edits_show_in("fill(); gl.useProgram(null); gl.bindTexture(gl.TEXTURE_2D, null); gl.viewport(9, 9, 1, 1);");
}

/// Three objects share a program and a mesh, and each writes one channel. Once the second has been changed,
/// their order turns with every frame, as when a library sorts them. The third comes when the first has been changed.
#[test]
fn a_value_is_held_for_its_own_object_alone() {
    let drawing = r#"
        paint("uniform float level;", "vec4(level / 255.0)");
        let objects = [[0, 10], [1, 20]];
        loop(() => {
            for (const [channel, level] of objects) {
                gl.colorMask(channel === 0, channel === 1, channel === 2, true);
                gl.uniform1f(at("level"), level);
                fill();
            }
            const pixel = new Uint8Array(4);
            gl.readPixels(1, 1, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
            if (pixel[1] !== 20) objects.push(objects.shift());
            if (pixel[0] === 70 && objects.length < 3) objects.unshift([2, 30]);
        });"#;
    let folder = Folder::with(&[]);
    let (session, reports) = open(&folder, drawing, &Cancel::default());
    assert_shows(&reports, "10,20,0");
    let objects = session.capture(&folder.path().join("scene"), &Cancel::default(), &|_| {}).unwrap().objects;
    let with_level = |value| objects.values().find(|it| it.values["level"] == [value]).unwrap();
    let (red, green) = (with_level(10.0), with_level(20.0));
    assert_eq!(red.program, green.program);

    let assert_stays = |colour: &str| {
        assert_shows(&reports, colour);
        reports.iter().take(5).for_each(|report| assert_eq!(report, format!("{colour}/0")));
    };
    session.hold_uniforms(red.program, &[level(green.id, 50.0)]).unwrap();
    assert_stays("10,50,0");
    session.hold_uniforms(red.program, &[level(red.id, 70.0), level(green.id, 60.0)]).unwrap();
    assert_stays("70,60,30");
}
