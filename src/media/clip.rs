//! A whole sound in memory, and the decoding of a file into one.

use super::signal::to_stereo;
use super::{Error, Extent, RATE, Resampler, Sample, Signal};
use crate::plan::AssetFile;
use parking_lot::Mutex;
use std::io::{Cursor, ErrorKind};
use std::path::Path;
use std::sync::{Arc, Weak};
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

/// The usual extensions of sound files. A file's content, and not its name, decides how it is read.
pub const AUDIO_EXTENSIONS: [&str; 5] = ["wav", "mp3", "ogg", "oga", "flac"];

/// A minute takes 21 MB.
const MOST_MINUTES: usize = 60;

/// The files that something in this process holds.
static OPEN: Mutex<Vec<(AssetFile, Weak<Clip>)>> = Mutex::new(Vec::new());

pub fn is_audio_by_name(path: &Path) -> bool {
    AUDIO_EXTENSIONS.contains(&&*crate::source::extension(path))
}

/// What to do with a file whose name is that of a kind of sound which is not read.
pub fn advice_to_convert(path: &Path) -> Option<&'static str> {
    let is_unread = ["m4a", "aac", "aif", "aiff", "caf", "opus", "wma"].contains(&&*crate::source::extension(path));
    is_unread.then_some("this is a kind of sound that Fescue does not read; convert it to WAV, MP3, Ogg Vorbis or FLAC")
}

#[derive(Default)]
pub struct Clip(Vec<Sample>);

impl Clip {
    pub fn new(samples: Vec<Sample>) -> Self {
        Self(samples)
    }

    /// Decodes the file, unless this process holds it already.
    pub fn open(file: &AssetFile) -> Result<Arc<Self>, Error> {
        // Each of a plan's programs asks for it at once, and the first does the work.
        static DECODING: Mutex<()> = Mutex::new(());
        if let Some(clip) = Self::ready(file) {
            return Ok(clip);
        }
        let _turn = DECODING.lock();
        if let Some(clip) = Self::ready(file) {
            return Ok(clip);
        }
        // The decoders have been known to panic on a damaged file.
        let damaged = || Error::Damaged { path: file.path.clone(), reason: "its decoder gave up".into() };
        let clip = Arc::new(Self(std::panic::catch_unwind(|| decode(&file.path)).map_err(|_| damaged())??));
        let mut open = OPEN.lock();
        open.retain(|(_, clip)| clip.strong_count() > 0);
        open.push((file.clone(), Arc::downgrade(&clip)));
        Ok(clip)
    }

    /// The same, but it never decodes or waits.
    pub fn ready(file: &AssetFile) -> Option<Arc<Self>> {
        OPEN.lock().iter().filter(|(known, _)| known == file).find_map(|(_, clip)| clip.upgrade())
    }

    pub fn samples(&self) -> &[Sample] {
        &self.0
    }

    pub fn seconds(&self) -> f64 {
        self.0.len() as f64 / f64::from(RATE)
    }
}

impl Signal for Clip {
    fn read(&self, first: i64, out: &mut [Sample]) {
        out.fill([0.0; 2]);
        let (start, end) = (first.max(0), (first + out.len() as i64).min(self.0.len() as i64));
        if start < end {
            out[(start - first) as usize..(end - first) as usize]
                .copy_from_slice(&self.0[start as usize..end as usize]);
        }
    }

    fn extent(&self) -> Extent {
        Extent::Until(self.0.len() as i64)
    }
}

fn decode(path: &Path) -> Result<Vec<Sample>, Error> {
    let bytes = crate::project::read_bytes(path).map_err(|source| Error::Unreadable { path: path.into(), source })?;
    // A WAV file that was written down a pipe states any length at all.
    let states_its_length = !bytes.starts_with(b"RIFF");
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let found = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    let mut reader = found.map_err(|failure| match failure {
        Failure::Unsupported(_) => Error::Unknown { path: path.into() },
        failure => damaged(path, &failure),
    })?;
    let stated_seconds = reader
        .default_track(TrackType::Audio)
        .and_then(|track| track.num_frames?.checked_div(track.codec_params.as_ref()?.audio()?.sample_rate?.into()));
    if states_its_length && stated_seconds > Some(MOST_MINUTES as u64 * 60) {
        return Err(too_long(path));
    }
    let mut samples = Vec::new();
    // An Ogg file may be several streams, one after another.
    while decode_stream(path, &mut *reader, &mut samples)? {}
    samples.shrink_to_fit();
    Ok(samples)
}

fn too_long(path: &Path) -> Error {
    Error::TooLong { path: path.into(), minutes: MOST_MINUTES }
}

fn damaged(path: &Path, reason: &dyn std::fmt::Display) -> Error {
    Error::Damaged { path: path.into(), reason: reason.to_string() }
}

/// Adds a stream to `samples`, and tells whether another follows. As players do, it ends where a file is cut short,
/// and leaves a gap for a packet that is damaged.
fn decode_stream(path: &Path, reader: &mut dyn FormatReader, samples: &mut Vec<Sample>) -> Result<bool, Error> {
    let coding = || Error::Coding { path: path.into() };
    let track = reader.default_track(TrackType::Audio).ok_or_else(coding)?;
    let settings = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(coding)?;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(settings, &Default::default()).map_err(|_| coding())?;
    let (id, rate) = (track.id, settings.sample_rate.unwrap_or_default());
    let mut resampler = Resampler::new(rate, RATE).map_err(|error| damaged(path, &error))?;
    let (start, mut decoded, mut flaw) = (samples.len(), 0, None);
    let (mut interleaved, mut packet_samples) = (Vec::<f32>::new(), Vec::new());
    let has_more = loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == id => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break false,
            Err(Failure::ResetRequired) => break true,
            Err(Failure::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof && decoded > 0 => break false,
            Err(failure) => return Err(damaged(path, &failure)),
        };
        match decoder.decode(&packet) {
            Ok(buffer) => {
                buffer.copy_to_vec_interleaved(&mut interleaved);
                packet_samples.clear();
                packet_samples.extend(interleaved.chunks_exact(buffer.num_planes().max(1)).map(to_stereo));
            }
            Err(failure) => {
                flaw = Some(failure);
                packet_samples.fill([0.0; 2]);
            }
        }
        decoded += packet_samples.len();
        resampler.push(&packet_samples, samples);
        if samples.len() > MOST_MINUTES * 60 * RATE as usize {
            return Err(too_long(path));
        }
    };
    if let (Some(flaw), 0) = (flaw, decoded) {
        return Err(damaged(path, &flaw));
    }
    resampler.finish(samples);
    samples.truncate(start + (decoded as u64 * u64::from(RATE) / u64::from(rate)) as usize);
    Ok(has_more)
}
