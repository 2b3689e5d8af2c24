//! Sound files, as people really have them, and broken.

use super::*;
use crate::support::Folder;
use fescue::media::{Error, Resampler};
use fescue::plan::AssetFile;
use proptest::prelude::*;
use std::path::PathBuf;
use std::process::Command;

fn open(path: PathBuf) -> Result<Arc<Clip>, Error> {
    Clip::open(&AssetFile { path, stamp: 0 })
}

/// Half a second of 440 Hz on the left alone, at 48 kHz, as ffmpeg encodes it.
fn encoded(folder: &Folder, name: &str) -> PathBuf {
    let samples: Vec<_> = sine(440.0, 0.5, 48_000, 0.5).into_iter().flat_map(|it| [it, 0.0]).collect();
    folder.write("source.wav", wav(&samples, 2, 48_000));
    let arguments = ["-v", "error", "-i", "source.wav", name];
    assert!(Command::new("ffmpeg").args(arguments).current_dir(folder.path()).status().unwrap().success());
    folder.path().join(name)
}

#[test]
fn each_format_gives_the_same_wave_at_the_same_time() {
    let folder = Folder::with(&[]);
    let wanted = sine(440.0, 0.5, RATE, 0.5);
    for name in ["a.wav", "my song.MP3", "a.ogg", "a.flac"] {
        let clip = open(encoded(&folder, name)).unwrap();
        assert!((clip.seconds() - 0.5).abs() < 0.01, "{name}: {}", clip.seconds());
        let gaps =
            clip.samples().iter().zip(&wanted).map(|([left, right], wanted)| (left - wanted).abs() + right.abs());
        let worst = gaps.skip(2000).take(18_000).fold(0.0, f32::max);
        assert!(worst < 0.05, "{name}: {worst}");
    }
}

#[test]
fn further_channels_are_mixed_in_and_what_is_no_number_is_silence() {
    let folder = Folder::with(&[]);
    let first = |name, samples: &[f32]| {
        open(folder.write(name, wav(samples, samples.len() as u16, RATE))).unwrap().samples()[0]
    };
    assert_eq!(first("mono.wav", &[0.25]), [0.25, 0.25]);
    assert_eq!(first("nan.wav", &[f32::NAN, f32::INFINITY]), [0.0, 0.0]);
    let [left, right] = first("six.wav", &[0.1, 0.0, 0.2, 0.9, 0.0, 0.4]);
    assert!((left - 0.2414).abs() < 1e-3 && (right - 0.4243).abs() < 1e-3, "{left} {right}");
}

#[test]
fn a_missing_or_broken_file_is_named() {
    let code = "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, vec2(p.x / 64., .25)); }";
    let folder = Folder::with(&[("a.glsl", code), ("text.mp3", "not a sound"), ("empty.wav", "")]);
    folder.write("slow.wav", wav(&[0.0; 100], 1, 3));
    folder.write("cut.wav", &tone(100, 0.1)[..30]);
    for name in ["none.wav", "text.mp3", "empty.wav", "slow.wav", "cut.wav"] {
        let said = folder.fails(&["render", "a.glsl", "--audio", name, "-o", "a.png", "--size", "8x8"]);
        assert!(said.contains(name), "{said}");
    }
    assert!(matches!(open(encoded(&folder, "a.opus")), Err(Error::Coding { .. } | Error::Unknown { .. })));
}

#[test]
fn a_stated_length_past_the_limit_is_refused_unless_a_pipe_made_it_up() {
    let folder = Folder::with(&[]);
    // FLAC's count of samples ends at byte 26.
    let mut long = std::fs::read(encoded(&folder, "a.flac")).unwrap();
    long[22..26].copy_from_slice(&(48_000u32 * 61 * 60).to_be_bytes());
    assert!(matches!(open(folder.write("long.flac", long)), Err(Error::TooLong { .. })));

    let mut piped = tone(100, 0.1);
    let data = piped.windows(4).position(|word| word == b"data").unwrap() + 4;
    piped[4..8].copy_from_slice(&0x7fff_f100u32.to_le_bytes());
    piped[data..data + 4].copy_from_slice(&0x7fff_f000u32.to_le_bytes());
    assert!((open(folder.write("piped.wav", piped)).unwrap().seconds() - 2.0).abs() < 0.05);
}

#[test]
fn damage_gives_an_error_or_numbers() {
    let folder = Folder::with(&[]);
    let mut random = fastrand::Rng::with_seed(21);
    for name in ["a.wav", "a.mp3", "a.ogg", "a.flac"] {
        let whole = std::fs::read(encoded(&folder, name)).unwrap();
        for turn in 0..6 {
            let mut bytes = whole[..random.usize(100..4000.min(whole.len()))].to_vec();
            let reach = if turn % 2 == 0 { 100 } else { bytes.len() };
            bytes[random.usize(..reach)] = random.u8(..);
            match open(folder.write(&format!("{turn}{name}"), bytes)) {
                Ok(clip) => assert!(clip.samples().as_flattened().iter().all(|it| it.is_finite())),
                Err(error) => assert!(error.to_string().contains(name), "{error}"),
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: proptest::test_runner::RngSeed::Fixed(21), ..Default::default() })]

    #[test]
    fn resampling_in_any_pieces_keeps_a_tone_in_place(
        rate in prop::sample::select(vec![8000, 22_050, 32_000, 48_000, 96_000]),
        piece in 1usize..3000,
    ) {
        let (mut resampler, mut out) = (Resampler::new(rate, RATE).unwrap(), Vec::new());
        both_sides(sine(100.0, 0.5, rate, 0.1)).chunks(piece).for_each(|piece| resampler.push(piece, &mut out));
        resampler.finish(&mut out);
        prop_assert!(out.len() >= 4410);
        let gaps = out.iter().zip(sine(100.0, 0.5, RATE, 0.09)).skip(400).map(|(got, wanted)| (got[0] - wanted).abs());
        prop_assert!(gaps.fold(0.0, f32::max) < 0.01);
    }
}

#[test]
fn a_kind_of_sound_that_is_not_read_gets_advice_however_it_is_given() {
    let shader = "uniform sampler2D x;\nvoid main() { gl_FragColor = texture2D(x, vec2(0.5)); }";
    let folder = Folder::with(&[("a.frag", shader), ("My Song.M4A", "\0\0\0 ftypM4A ")]);
    for given in ["My Song.M4A", "--texture=x=My Song.M4A"] {
        let error = folder.fails(&["render", "a.frag", given, "-o", "a.png"]);
        assert!(error.contains("My Song.M4A") && error.contains("convert it to WAV"), "{given}: {error}");
    }
}
