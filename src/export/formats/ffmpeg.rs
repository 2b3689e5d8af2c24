//! Sends frames down a pipe to the user's ffmpeg.

use super::{Error, Frames, Settings, Staged};
use crate::export::{output::WriterProcess, process::widen_pipe};
use crate::media::video::ffmpeg;
use std::io::{self, Write};
use std::path::Path;
use std::process::{ChildStdin, Stdio};
use std::thread::JoinHandle;

/// Players guess the matrix from the size unless they are told, and then shift the colours.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd";
/// ffmpeg 9 takes the tags from the frames, and older versions from the options below.
const FRAME_TAGS: &str = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
const COLOUR_TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

/// None of it is the user's text.
pub struct Codec {
    /// The arguments for a video that has sound.
    pub sound: &'static str,
    /// To go before the conversion, each with its comma.
    pub filters: String,
    pub arguments: String,
}

struct Running {
    input: ChildStdin,
    errors: JoinHandle<String>,
    process: WriterProcess,
}

/// `codec` is told the frames' size, which for a buffer is its own. Gives that size.
pub fn record(
    frames: &mut Frames,
    settings: &Settings,
    staged: &Staged,
    codec: impl Fn([u32; 2]) -> Codec + Sync,
) -> Result<[u32; 2], Error> {
    let (mut running, mut size, mut has_left) = (None, [0, 0], false);
    let soundtrack = frames.soundtrack;
    let sent = frames.in_order(|picture| {
        size = picture.dimensions().into();
        let ffmpeg = match &mut running {
            Some(ffmpeg) => ffmpeg,
            none => none.insert(start(size, settings, soundtrack, staged, codec(size))?),
        };
        ffmpeg.input.write_all(&picture).inspect_err(|_| has_left = true).map_err(|error| staged.failure(error))
    });
    // Where ffmpeg has stopped listening, its own words say why.
    if let Some(Running { input, errors, process }) = running.filter(|_| sent.is_ok() || has_left) {
        drop(input);
        let said = errors.join().unwrap_or_default();
        let status = process.0.lock().wait().map_err(|error| staged.failure(error))?;
        // Some versions say that the file's end could not be written, and still exit with 0.
        if !status.success() || said.contains("Error") {
            return Err(staged.failure(format!("ffmpeg failed ({status}): {}", said.trim())));
        }
    }
    sent.map(|()| size)
}

fn start(
    [width, height]: [u32; 2],
    settings: &Settings,
    soundtrack: Option<&Path>,
    staged: &Staged,
    codec: Codec,
) -> Result<Running, Error> {
    let Codec { sound, filters, arguments } = codec;
    let mut command = ffmpeg::command("ffmpeg");
    let input = format!("-y -f rawvideo -pix_fmt rgba -video_size {width}x{height} -framerate {}", settings.rate);
    command.args(input.split_whitespace()).args(["-i", "pipe:0"]);
    if let Some(soundtrack) = soundtrack {
        command.args(["-f", "wav", "-i"]).arg(ffmpeg::file_argument(soundtrack)).args(sound.split_whitespace());
    }
    let output = format!("-vf {filters}{TO_YUV},{FRAME_TAGS} {COLOUR_TAGS} -fflags +bitexact {arguments}");
    command.args(output.split_whitespace()).arg(ffmpeg::file_argument(&staged.temporary));
    let process = WriterProcess::start(command.stdin(Stdio::piped()).stdout(Stdio::null())).map_err(
        |error| match error.kind() {
            io::ErrorKind::NotFound => format!(
                "MP4 and WebM need ffmpeg, and there is none on the PATH. {}. GIF and PNG sequences work without it",
                ffmpeg::HOW_TO_GET
            ),
            _ => format!("ffmpeg cannot be started: {error}"),
        },
    )?;
    let mut child = process.0.lock();
    let (input, errors) = child.stdin.take().zip(child.stderr.take()).expect("both were piped");
    drop(child);
    widen_pipe(&input);
    Ok(Running { input, errors: ffmpeg::listen(errors), process })
}
