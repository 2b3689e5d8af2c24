//! `fescue render`

use super::arguments::{Target, finite, range, size};
use super::export::{prepare, run};
use super::report::Failure;
use crate::engine::Inputs;
use crate::export::{FORMATS, Format, Kind, SUPERSAMPLE_LIMIT, Settings, Shown, USUAL_SIZE};
use clap::{Args, value_parser};
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

const KINDS: [Kind; 3] = [Kind::Still, Kind::Video, Kind::Sound];
const SUPERSAMPLES: RangeInclusive<i64> = 1..=SUPERSAMPLE_LIMIT as i64;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    target: Target,
    #[arg(short, value_name = "FILE", allow_hyphen_values = true, help = output_help())]
    output: PathBuf,
    /// [default: the scene's `size`, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// A still's time, in seconds
    #[arg(long, value_name = "T", value_parser = finite, default_value = "0", allow_negative_numbers = true)]
    time: f64,
    /// From frame A up to B, which is left out. Frame k is at k / fps [default for .wav: 180 seconds]
    #[arg(long, value_name = "A..B", value_parser = range, conflicts_with = "time")]
    frames: Option<Range<u32>>,
    /// Frames a second, such as 24 or 30000/1001 [default: 60; for GIF, 50]
    #[arg(long, value_name = "N", value_parser = rate)]
    fps: Option<f64>,
    #[arg(long, help = only_for("Keep the shaders' alpha, and make a black background transparent", |it| it.has_alpha))]
    alpha: bool,
    /// Draw N times as large each way, and average
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(SUPERSAMPLES))]
    supersample: u32,
    #[arg(help = only_for("From 1 to 100", |it| it.is_lossy))]
    #[arg(long, value_name = "Q", default_value_t = Settings::QUALITY, value_parser = value_parser!(u8).range(1..=100))]
    quality: u8,
    /// Draw in tiles of about this side, to keep each draw short [default: only past 4096]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(16..=4096))]
    tile: Option<u32>,
}

fn endings(wanted: fn(&Format) -> bool) -> String {
    let formats = FORMATS.iter().filter(|format| KINDS.contains(&format.kind()) && wanted(format));
    formats.map(|format| format!(".{}", format.extensions[0])).collect::<Vec<_>>().join(", ")
}

fn output_help() -> String {
    format!("A file ({}), or a pattern such as f%04d.png", endings(|_| true))
}

fn only_for(help: &str, wanted: fn(&Format) -> bool) -> String {
    format!("{help} ({})", endings(wanted))
}

fn rate(text: &str) -> Result<f64, String> {
    let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
    let rate = finite(frames)? / finite(seconds)?;
    if (0.01..=1000.0).contains(&rate) { Ok(rate) } else { Err("it must be from 0.01 to 1000".into()) }
}

impl Render {
    pub fn run(self) -> Result<(), Failure> {
        let Self { target, output, size, time, frames, fps, alpha, supersample, quality, tile } = self;
        let format = Format::for_file(&output, &KINDS).map_err(Failure::Usage)?;
        let rate = fps.unwrap_or(format.usual_rate);
        let still = Settings::new(format, output, Inputs::at_time(size.unwrap_or(USUAL_SIZE), time, rate));
        let mut settings = Settings { frames, rate, alpha, supersample, quality, tile, ..still };
        settings.check().map_err(Failure::Usage)?;
        let build = target.build_or_report()?;
        settings.inputs.size = size.or(build.size()).unwrap_or(USUAL_SIZE);
        let (job, prepared) = prepare(&build, &Shown::Colour, settings)?;
        run(&build, &prepared, |progress| job.run(progress))
    }
}
