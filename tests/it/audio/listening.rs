//! The analysis itself: against the hosts' own step-by-step sums, and in any order of frames.

use super::*;
use fescue::media::{Ring, Signal, position_at, stand_in};
use fescue::plan::{AudioTexture, AudioValue, BonzomaticFft, BonzomaticTexture, History};

const STEP: i64 = 735;
const BONZOMATIC: [BonzomaticTexture; 3] =
    [BonzomaticTexture::Raw, BonzomaticTexture::Smoothed, BonzomaticTexture::Integrated];

fn bonzomatic(which: BonzomaticTexture, normalised: bool) -> AudioTexture {
    AudioTexture::Bonzomatic(which, BonzomaticFft { normalised, ..BonzomaticFft::default() })
}

#[test]
fn the_order_of_frames_changes_no_bit() {
    let signal = busy_signal(0.6);
    let mut textures = vec![AudioTexture::Shadertoy, AudioTexture::GlslViewer, AudioTexture::History(History::Volume)];
    textures.extend(BONZOMATIC.map(|which| bonzomatic(which, true)));
    let mut random = fastrand::Rng::with_seed(21);
    let mut wandering = listener(&signal);
    for turn in 0..6 {
        let position = if turn % 2 == 0 { random.i64(0..30_000) } else { random.i64(0..40) * STEP };
        let mut fresh = listener(&signal);
        for &texture in &textures {
            assert!(
                wandering.texels(texture, position) == fresh.texels(texture, position),
                "{texture:?} at {position}"
            );
        }
        for value in AudioValue::LEVELS {
            assert_eq!(wandering.value(value, position), fresh.value(value, position));
        }
    }
}

/// The host's loop, run once for each frame on the plain spectrum.
#[test]
fn bonzomatics_textures_are_its_running_sums() {
    let mut listener = listener(&busy_signal(0.7));
    for normalised in [false, true] {
        let (mut smoothed, mut slight, mut summed, mut peak) = (0.0, 0.0, 0.0, 0.01f32);
        for frame in 1..50 {
            let plain = reds(listener.texels(bonzomatic(BonzomaticTexture::Raw, false), frame * STEP));
            let raw = if normalised { plain[40] * 1024.0 / peak } else { plain[40] };
            let largest = plain.iter().map(|it| it * 1024.0).fold(0.01, f32::max);
            peak = if largest > peak { largest } else { 0.995 * peak + 0.005 * largest };
            smoothed = 0.9 * smoothed + 0.1 * raw;
            slight = 0.6 * slight + 0.4 * raw;
            summed = (summed + slight) % 1024.0;
            for (which, wanted) in BONZOMATIC.into_iter().zip([raw, smoothed, summed]) {
                let got = reds(listener.texels(bonzomatic(which, normalised), frame * STEP))[40];
                assert!((got - wanted).abs() <= 1e-3 * wanted + 1e-6, "{which:?} in {frame}: {got}, wanted {wanted}");
            }
        }
    }
}

#[test]
fn the_stand_ins_sums_grow_evenly_for_ever() {
    let mut listener = Listener::new(stand_in());
    let mut at = |time| reds(listener.texels(bonzomatic(BonzomaticTexture::Integrated, false), position_at(time)))[300];
    let (first, once) = (at(2.0), at(6.0) - at(2.0));
    assert!(once > 0.1 && (at(402.0) - first - 100.0 * once).abs() < 0.01 * once, "{once}");
    assert!([-1e300, 1e300].map(at).iter().all(|sum| (0.0..=1024.0).contains(sum)));
}

#[test]
fn each_band_hears_its_own_tone_however_loud() {
    for (index, frequency, amplitude) in [(0, 100.0, 0.05), (1, 1000.0, 0.9), (2, 8000.0, 0.1)] {
        // It fades in, since a sudden start is heard in every band.
        let faded = sine(frequency, amplitude, RATE, 0.5)
            .into_iter()
            .zip(0u16..)
            .map(|(it, at)| it * f32::from(at.min(5000)) / 5000.0);
        let mut listener = listener(&both_sides(faded.collect()));
        for (band, value) in AudioValue::LEVELS.into_iter().take(3).enumerate() {
            let level = listener.value(value, position_at(0.5));
            assert!((level - f32::from(band == index)).abs() < 0.02, "{value:?} of {frequency} Hz: {level}");
        }
    }
}

#[test]
fn each_drum_is_one_beat_and_a_held_bass_is_none() {
    let drums =
        sine(60.0, 0.6, RATE, 2.0).into_iter().zip(0..).map(|(it, at)| it * (-((at % 22_050) as f32) / 4000.0).exp());
    let mixed = drums.zip(sine(120.0, 0.1, RATE, 2.0)).map(|(drum, bass)| drum + bass);
    let mut listener = listener(&both_sides(mixed.collect()));
    let beats: Vec<_> = (0..120).filter(|step| listener.value(AudioValue::Beat, step * STEP) == 1.0).collect();
    assert!(beats.len() == 4 && beats.iter().all(|step| (1..=2).contains(&(step % 30))), "{beats:?}");
}

#[test]
fn a_recording_is_read_by_its_name_until_it_ends_or_is_overwritten() {
    let ring = Ring::create().unwrap();
    let live = ring.live(0.0, 0);
    let reader = Ring::open(&live).unwrap();
    let read = |first| {
        let mut out = [[9.0; 2]; 2];
        reader.read(first, &mut out);
        out
    };
    ring.push(&[[0.25, -0.5]]);
    assert_eq!(read(0), [[0.25, -0.5], [0.0; 2]]);
    ring.push(&vec![[1.0; 2]; 600_000]);
    assert_eq!([read(0), read(600_000)], [[[0.0; 2]; 2], [[1.0; 2], [0.0; 2]]]);
    drop(ring);
    let _next = Ring::create().unwrap();
    assert!(Ring::open(&live).is_none());
}
