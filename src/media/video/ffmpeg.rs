//! The user's ffmpeg, as a child process. No crash in a codec can reach ours.

use super::VideoError;
use image::RgbaImage;
use parking_lot::Mutex;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::thread::JoinHandle;

pub const HOW_TO_GET: &str = "Get it with `sudo apt install ffmpeg` (Debian, Ubuntu), `brew install ffmpeg` (macOS) or \
    `winget install ffmpeg` (Windows), or from ffmpeg.org";
/// The longest side of a frame.
pub const SIDE_LIMIT: u32 = 8192;

/// `ffmpeg` or `ffprobe`, saying nothing but its errors.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.args(["-hide_banner", "-loglevel", "error"]).stdin(Stdio::null()).stderr(Stdio::piped());
    if cfg!(target_os = "macos") {
        // An app that the Finder starts has none of the shell's PATH, and so would miss Homebrew's and MacPorts' programs.
        let mut path = std::env::var_os("PATH").filter(|path| !path.is_empty()).unwrap_or("/usr/bin".into());
        path.push(":/opt/homebrew/bin:/usr/local/bin:/opt/local/bin");
        command.env("PATH", path);
    }
    // Ctrl-C is for us to answer.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// With this prefix, no name can pass for an option or a protocol.
pub fn file_argument(path: &std::path::Path) -> std::ffi::OsString {
    let mut argument = std::ffi::OsString::from("file:");
    argument.push(path);
    argument
}

/// Keeps the start of what a program says, and lets it say the rest.
pub fn listen(mut errors: impl Read + Send + 'static) -> JoinHandle<String> {
    std::thread::spawn(move || {
        let mut said = Vec::new();
        _ = errors.by_ref().take(2000).read_to_end(&mut said);
        _ = io::copy(&mut errors, &mut io::sink());
        String::from_utf8_lossy(&said).into_owned()
    })
}

/// The first thing that it said, less the name and address of the part that said it.
pub fn first_complaint(said: &str) -> Option<String> {
    let line = said.lines().map(str::trim).find(|line| !line.is_empty())?;
    Some(line.split_once("] ").filter(|_| line.starts_with('[')).map_or(line, |(_, rest)| rest).to_owned())
}

/// Dropping it ends the process.
pub struct Decoder {
    process: Stopper,
    output: BufReader<ChildStdout>,
    errors: Option<JoinHandle<String>>,
}

/// Ends a decoder's process from another thread.
#[derive(Clone)]
pub struct Stopper(Arc<Mutex<Child>>);

impl Stopper {
    pub fn stop(&self) {
        // It fails only where the process has ended already.
        _ = self.0.lock().kill();
    }
}

impl Decoder {
    /// `command` has its input and its filters.
    pub fn start(mut command: Command) -> Result<Self, VideoError> {
        // Each frame tells its own size, which a camera or a turned phone chooses.
        command.args("-nostdin -map 0:V:0 -c:v pam -threads 1 -pix_fmt rgba -f image2pipe pipe:1".split(' '));
        let mut child = command.stdout(Stdio::piped()).spawn().map_err(|error| VideoError::start("ffmpeg", &error))?;
        let (output, errors) = child.stdout.take().zip(child.stderr.take()).expect("both were piped");
        let process = Stopper(Arc::new(Mutex::new(child)));
        Ok(Self { process, output: BufReader::new(output), errors: Some(listen(errors)) })
    }

    pub fn stopper(&self) -> Stopper {
        self.process.clone()
    }

    /// Waits for the next frame. `None` once there are no more.
    pub fn next_frame(&mut self) -> Result<Option<RgbaImage>, VideoError> {
        let (mut width, mut height) = (0, 0);
        loop {
            let mut line = String::new();
            if self.output.by_ref().take(64).read_line(&mut line).unwrap_or(0) == 0 {
                return Ok(None);
            }
            match line.trim().split_once(' ') {
                Some(("WIDTH", number)) => width = number.parse().unwrap_or(0),
                Some(("HEIGHT", number)) => height = number.parse().unwrap_or(0),
                None if line.trim() == "ENDHDR" => break,
                _ => {}
            }
        }
        check_size(width, height)?;
        let mut bytes = vec![0; width as usize * height as usize * 4];
        Ok(self.output.read_exact(&mut bytes).ok().and_then(|()| RgbaImage::from_raw(width, height, bytes)))
    }

    /// For when the frames have ended: what was wrong, if anything.
    pub fn complaint(mut self) -> Option<String> {
        self.process.stop();
        first_complaint(&self.errors.take()?.join().ok()?)
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        self.process.stop();
        _ = self.process.0.lock().wait();
    }
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), VideoError> {
    let fits = |side| (1..=SIDE_LIMIT).contains(&side);
    if fits(width) && fits(height) { Ok(()) } else { Err(VideoError::Size(width, height)) }
}
