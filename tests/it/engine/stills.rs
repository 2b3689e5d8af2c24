//! An export's picture, drawn by the editor's engine.

use super::plans::{at, counter, render};
use super::session::Session;
use crate::support::{BINARY, Folder};
use fescue::build::{Build, Options, Variant};
use fescue::engine::{Inputs, Still, View};
use fescue::export::{Format, Job, Settings, Shown};
use fescue::project::Disk;
use image::{Rgb, RgbImage};
use std::sync::atomic::AtomicBool;

const SHADER: &str = "uniform sampler2D u_tex0;\nuniform vec2 u_resolution;
    void main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / u_resolution); }";

#[test]
fn an_export_beside_the_editor_reads_no_asset_again_and_is_the_command_lines_picture() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let (mut random, asset) = (fastrand::Rng::with_seed(1), folder.path().join("noise.png"));
    RgbImage::from_fn(700, 700, |_, _| Rgb([(); 3].map(|()| random.u8(..)))).save(&asset).unwrap();
    let wanted = folder.render(&["a.frag", "noise.png", "--size", "90x50", "--supersample", "2"]);
    let build = Build::new(&[folder.path().join("a.frag"), asset.clone()], &Options::default(), &Disk);
    let mut session = Session::with(build.prepare(&Variant::default()).unwrap().plan);
    session.frame();

    // Only what the engine holds can now give the picture.
    std::fs::write(&asset, vec![0; 2 << 20]).unwrap();
    let output = folder.path().join("exported.png");
    let settings = Settings::new(Format::named("png").unwrap(), output.clone(), Inputs::at_frame([90, 50], 0, 60.0));
    let (job, _) = Job::new(&build, &Shown::Colour, &[], Settings { supersample: 2, ..settings }).unwrap();
    for _ in 0..3 {
        let outcome = job.run_beside(|still| session.client.stills().draw(still, &AtomicBool::new(false)));
        assert_eq!(outcome, Some(Ok(Vec::new())));
        assert!(image::open(&output).unwrap().into_rgba8() == wanted);
        // The live picture goes on, and deletes what the export has left.
        session.change(|request| request.inputs.size[0] += 1);
        session.frame();
    }
}

#[test]
fn a_still_that_the_engine_cannot_draw_is_refused_at_once() {
    let still = |plan| Still { plan, inputs: at(2), view: View::default() };
    let (cancelled, painted) = (AtomicBool::new(false), || super::plans::painted("vec4(time, 1, 0, 1)"));
    let mut session = Session::start(BINARY, Default::default());
    session.submit(painted());
    session.frame();
    let stills = session.client.stills();
    assert_eq!(stills.draw(still(painted()), &cancelled).unwrap().bytes, render(painted(), &at(2)).into_raw());
    assert!(stills.draw(still(counter(1.0)), &cancelled).is_none(), "it has feedback");
    assert!(stills.draw(still(super::plans::painted("mistake")), &cancelled).is_none());
    session.client.stop(session.epoch);
    assert!(stills.draw(still(painted()), &cancelled).is_none(), "there is no child");
}
