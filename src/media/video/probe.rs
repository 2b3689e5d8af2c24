//! What ffprobe says of a file.

use super::{ONLY_VIDEO_FILES, Video, VideoError, ffmpeg};
use serde_json::Value;
use std::path::Path;

const ENTRIES: &str = "stream=width,height,codec_name,color_space,r_frame_rate,avg_frame_rate,start_time,duration\
    :stream_tags:format=duration";
/// Recordings of screens and browsers give the unit of their clock as their rate.
const FASTEST: f64 = 240.0;
const USUAL_RATE: f64 = 60.0;

pub(super) fn probe(path: &Path) -> Result<Video, VideoError> {
    let json: Value = serde_json::from_slice(&ask(path, ENTRIES, "json")?).unwrap_or_default();
    let stream = json["streams"].get(0).ok_or(VideoError::NoPicture)?;
    let [width, height] = ["width", "height"].map(|side| stream[side].as_u64().unwrap_or(0) as u32);
    ffmpeg::check_size(width, height)?;

    let mut rates = ["r_frame_rate", "avg_frame_rate"].into_iter().filter_map(|name| fraction(&stream[name]));
    let rate = rates.find(|rate| (1e-3..=FASTEST).contains(rate)).unwrap_or(USUAL_RATE);
    let start = number(&stream["start_time"]).unwrap_or(0.0);
    let tag = |name: &str| stream["tags"].as_object()?.iter().find(|it| it.0.eq_ignore_ascii_case(name))?.1.as_str();
    // Matroska tells where the pictures end. The whole file's length may be that of its sound.
    let end = || tag("duration").and_then(clock_time).or_else(|| number(&json["format"]["duration"]));
    let seconds = match number(&stream["duration"]).or_else(|| Some(end()? - start)).filter(|it| *it > 0.0) {
        Some(seconds) => seconds,
        None => last_packet(path)? - start + 1.0 / rate,
    };
    let decoder = match stream["codec_name"].as_str().filter(|_| tag("alpha_mode") == Some("1")) {
        Some("vp9") => Some("libvpx-vp9"),
        Some("vp8") => Some("libvpx"),
        _ => None,
    };
    // Players guess this from the size too.
    let is_tagged = stream["color_space"].as_str().is_some_and(|space| space != "unknown");
    let matrix = if !is_tagged && height >= 720 { "bt709" } else { "auto" };
    let frames = ((seconds * rate).round() as u64).clamp(1, u32::MAX.into());
    Ok(Video {
        path: path.into(),
        rate,
        frames,
        frame_bytes: width as usize * height as usize * 4,
        start,
        decoder,
        matrix,
    })
}

fn ask(path: &Path, entries: &str, form: &str) -> Result<Vec<u8>, VideoError> {
    let mut command = ffmpeg::command("ffprobe");
    command.args(ONLY_VIDEO_FILES).args(["-select_streams", "V:0", "-show_entries", entries, "-of", form]);
    let output = command.arg(ffmpeg::file_argument(path)).output().map_err(|it| VideoError::start("ffprobe", &it))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = ffmpeg::first_complaint(&String::from_utf8_lossy(&output.stderr));
    Err(VideoError::Unreadable(said.unwrap_or_else(|| output.status.to_string())))
}

/// For a file that was written as a stream, and so never learnt its length.
fn last_packet(path: &Path) -> Result<f64, VideoError> {
    let listed = ask(path, "packet=pts_time", "default=nw=1:nk=1")?;
    let listed = String::from_utf8_lossy(&listed);
    listed.lines().filter_map(|line| line.trim().parse::<f64>().ok()).reduce(f64::max).ok_or(VideoError::NoPicture)
}

fn number(text: &Value) -> Option<f64> {
    text.as_str()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn fraction(text: &Value) -> Option<f64> {
    let (above, below) = text.as_str()?.split_once('/')?;
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?)
}

/// `01:02:03.5`, in seconds.
fn clock_time(text: &str) -> Option<f64> {
    text.split(':').try_fold(0.0, |seconds, part| Some(seconds * 60.0 + part.parse::<f64>().ok()?))
}
