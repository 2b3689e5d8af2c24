//! Each export format, beside the driver's frames and `ffmpeg` writing the same frames with its usual settings.

use super::{Wide, cases, floors, heading, row, time_command};
use crate::bare::Bare;
use crate::rig::{build, plain, timed};
use crate::shaders;
use std::process::Command;
use std::time::Duration;

/// The file, and how many frames of what size it holds.
const PICTURES: [(&str, u32, [u32; 2]); 14] = [
    ("a.png", 1, [1280, 720]),
    ("a.png", 1, [3840, 2160]),
    ("a.jpg", 1, [1280, 720]),
    ("a.jpg", 1, [3840, 2160]),
    ("a.exr", 1, [1280, 720]),
    ("a.exr", 1, [3840, 2160]),
    ("a%03d.png", 10, [320, 180]),
    ("a%03d.png", 120, [1280, 720]),
    ("a.gif", 10, [320, 180]),
    ("a.gif", 120, [1280, 720]),
    ("a.mp4", 10, [320, 180]),
    ("a.mp4", 120, [1280, 720]),
    ("a.webm", 10, [320, 180]),
    ("a.webm", 120, [1280, 720]),
];

pub fn exports(wide: &Wide, bare: &Bare, runs: usize) {
    let folder = tempfile::tempdir().unwrap();
    let start = floors::start(runs);
    let time = |mut command: Command, arguments: &str, runs| {
        time_command(command.current_dir(folder.path()).args(arguments.split(' ')), runs)
    };
    let fescue = |arguments: &str, runs| time(wide.command(folder.path()), arguments, runs);
    let ffmpeg = |arguments: &str| time(Command::new("ffmpeg"), &format!("-y {arguments}"), 1);

    std::fs::write(folder.path().join("a.frag"), shaders::RIPPLES).unwrap();
    let plan = plain(&build(shaders::RIPPLES));
    heading(&["by the driver", "with ffmpeg"]);
    for (file, count, [width, height]) in PICTURES.into_iter().filter(|(file, ..)| wide.wants(file)) {
        let (size, frames) = (format!("{width}x{height}"), format!("--frames 0..{count}"));
        let ((), drawing) = timed(|| {
            let bound = bare.bind(&plan.passes[0].draws[0], [width, height]);
            (0..count).for_each(|_| bound.frame());
        });
        fescue(&format!("render a.frag --size {size} {frames} -o f%03d.png"), 1);
        ffmpeg(&format!("-i f%03d.png -frames:v {count} -f rawvideo -pix_fmt rgba raw"));
        let encoding = ffmpeg(&format!("-f rawvideo -pix_fmt rgba -s {size} -i raw {file}"));
        let frames = if count > 1 { &frames } else { "--time 0" };
        let whole = fescue(&format!("render a.frag --size {size} {frames} -o {file}"), runs);
        let floors = [Duration::ZERO, encoding].map(|encoding| Some((whole, start + drawing + encoding)));
        row(&format!("{file}, {count} of {size}"), floors);
    }

    let formats = ["html", "wgsl", "spirv"];
    heading(&formats);
    for case in cases::all(None).into_iter().filter(|case| case.name.starts_with("Shadertoy")) {
        case.write(folder.path());
        let link = bare.bind(&plain(&case.build(folder.path())).passes[0].draws[0], [1, 1]).link_time;
        let export = |format| Some((fescue(&format!("export {} --to {format} -o out", case.file), runs), start + link));
        row(&case.name, formats.map(export));
    }
}
