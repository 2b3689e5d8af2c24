//! A camera, read by the user's ffmpeg. It is on for just as long as a [`Camera`] lives.

use super::video::VideoError;
use super::video::ffmpeg::{self, Decoder, Stopper};
use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// ffmpeg's name for this system's cameras.
pub const SYSTEM_DRIVER: &str = if cfg!(target_os = "macos") {
    "avfoundation"
} else if cfg!(windows) {
    "dshow"
} else {
    "v4l2"
};
/// Every frame goes down the engine's pipe, so a larger one is shrunk to fit this.
const SHRINK: &str = "scale='min(iw,1280)':'min(ih,720)':force_original_aspect_ratio=decrease";
const RETRY: Duration = Duration::from_secs(1);

/// RGBA, top row first.
#[derive(Clone, Serialize, Deserialize)]
pub struct CameraFrame {
    /// No other frame has it.
    pub number: u64,
    pub size: [u32; 2],
    #[serde(serialize_with = "write_whole", deserialize_with = "read_whole")]
    pub bytes: Arc<[u8]>,
}

/// serde would take the bytes one by one.
fn write_whole<S: Serializer>(bytes: &Arc<[u8]>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

fn read_whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
    <&[u8]>::deserialize(deserializer).map(Arc::from)
}

impl PartialEq for CameraFrame {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl std::fmt::Debug for CameraFrame {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "CameraFrame({})", self.number)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CameraError {
    #[error("No camera was found")]
    NoneFound,
    #[error("The camera cannot be read ({0})")]
    Unreadable(String),
    #[error("The camera has stopped")]
    Stopped,
    #[error("The camera cannot be read: {0}")]
    Ffmpeg(#[from] VideoError),
}

#[derive(Clone, Debug, PartialEq)]
pub struct CameraDevice {
    /// As ffmpeg takes it.
    pub id: String,
    pub title: String,
}

#[derive(Default)]
struct State {
    is_off: bool,
    process: Option<Stopper>,
    frame: Option<CameraFrame>,
    trouble: Option<CameraError>,
    devices: Vec<CameraDevice>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    turned_off: Condvar,
}

/// No method waits. A camera that is missing or pulled out is tried again until it is there.
pub struct Camera(Arc<Shared>);

impl Camera {
    /// `driver` is one of ffmpeg's input formats. An empty `device` is the first that it finds.
    pub fn open(driver: &'static str, device: String) -> Self {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        std::thread::spawn(move || {
            loop {
                let trouble = film(&theirs, driver, &device).err();
                let mut state = theirs.state.lock();
                state.frame = None;
                state.process = None;
                state.trouble = trouble;
                theirs.turned_off.wait_while_for(&mut state, |state| !state.is_off, RETRY);
                if state.is_off {
                    return;
                }
            }
        });
        Self(shared)
    }

    /// The newest.
    pub fn frame(&self) -> Option<CameraFrame> {
        self.0.state.lock().frame.clone()
    }

    pub fn trouble(&self) -> Option<CameraError> {
        self.0.state.lock().trouble.clone()
    }

    /// As they were when this one was last opened.
    pub fn devices(&self) -> Vec<CameraDevice> {
        self.0.state.lock().devices.clone()
    }
}

impl Drop for Camera {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.is_off = true;
        state.process.iter().for_each(Stopper::stop);
        self.0.turned_off.notify_all();
    }
}

/// Until the camera is lost or turned off.
fn film(shared: &Shared, driver: &str, device: &str) -> Result<(), CameraError> {
    static FRAMES: AtomicU64 = AtomicU64::new(0);
    let devices = list(driver)?;
    shared.state.lock().devices = devices.clone();
    let mut command = ffmpeg::command("ffmpeg");
    command.args(["-fflags", "nobuffer", "-f", driver]);
    match (driver, if device.is_empty() { devices.first().map(|it| &*it.id) } else { Some(device) }) {
        // It lists no devices, and its usual rate is one that few cameras have.
        ("avfoundation", id) => command.args(["-framerate", "30", "-i", &format!("{}:none", id.unwrap_or("default"))]),
        (_, None) => return Err(CameraError::NoneFound),
        ("dshow", Some(id)) => command.args(["-i", &format!("video={id}")]),
        (_, Some(id)) => command.args(["-i", id]),
    };
    // Stamps as steady as the rate keep ffmpeg from repeating or dropping frames.
    command.args(["-vf", &format!("{SHRINK},setpts=N/30/TB"), "-r", "30"]);

    let mut state = shared.state.lock();
    if state.is_off {
        return Ok(());
    }
    let mut decoder = Decoder::start(command)?;
    state.process = Some(decoder.stopper());
    drop(state);
    while let Some(picture) = decoder.next_frame()? {
        let (number, size) = (FRAMES.fetch_add(1, Relaxed), picture.dimensions().into());
        let frame = CameraFrame { number, size, bytes: picture.into_raw().into() };
        let mut state = shared.state.lock();
        state.frame = Some(frame);
        state.trouble = None;
    }
    Err(decoder.complaint().map_or(CameraError::Stopped, CameraError::Unreadable))
}

fn list(driver: &str) -> Result<Vec<CameraDevice>, VideoError> {
    let listed = ffmpeg::command("ffmpeg").args(["-sources", driver]).output();
    let listed = listed.map_err(|error| VideoError::start("ffmpeg", &error))?;
    Ok(String::from_utf8_lossy(&listed.stdout).lines().filter_map(device_on).collect())
}

/// From a line such as `* /dev/video0 [Front camera] (video)`.
fn device_on(line: &str) -> Option<CameraDevice> {
    let (id, rest) = line.trim_start_matches(['*', ' ']).split_once(" [")?;
    let (title, kinds) = rest.rsplit_once(']')?;
    (kinds.trim() != "(audio)").then(|| CameraDevice { id: id.into(), title: title.into() })
}
