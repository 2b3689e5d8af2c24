//! GIF, MP4 and WebM, read back with other decoders.

use super::*;
use crate::support::assert_colour;
use std::process::Command;

fn tool(folder: &Folder, command: &str) -> Vec<u8> {
    let words = words(command);
    let ran =
        Command::new(words[0]).args(&words[1..]).current_dir(folder.path()).output().expect("ffmpeg is installed");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    ran.stdout
}

/// As a player would show them, by the film's own colour tags.
fn frames(folder: &Folder, input: &str, [width, height]: [u32; 2]) -> Vec<RgbaImage> {
    let command =
        format!("ffmpeg -v error {input} -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -");
    let frame = |bytes: &[u8]| RgbaImage::from_raw(width, height, bytes.into()).expect("the size is as expected");
    tool(folder, &command).chunks((width * height * 4) as usize).map(frame).collect()
}

fn gif_frames(folder: &Folder) -> Vec<gif::Frame<'static>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(std::io::Cursor::new(read(folder, "a.gif"))).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    decoder.into_iter().map(Result::unwrap).collect()
}

#[test]
fn videos_keep_every_frame_and_its_colour_at_odd_sizes() {
    let folder =
        Folder::with(&[("a.frag", "uniform float time;\nvoid main() { gl_FragColor = vec4(0.9, time, 0.1, 1); }")]);
    for (name, size) in [("a.mp4", [34, 18]), ("a.webm", [33, 17])] {
        folder.ok(&words(&format!("render a.frag --size 33x17 --frames 2..9 --fps 10 --quality 100 -o {name}")));
        let frames = frames(&folder, &format!("-i {name}"), size);
        assert_eq!(frames.len(), 7, "{name}");
        for (frame, number) in frames.iter().zip(2u8..) {
            let wanted =
                RgbaImage::from_pixel(size[0], size[1], [230, (f32::from(number) * 25.5) as u8, 26, 255].into());
            assert!(mean_gap(frame, &wanted) < 2.0, "{name}, frame {number}: {:?}", frame.get_pixel(0, 0));
        }
        let fields = "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries,r_frame_rate";
        let tags = tool(&folder, &format!("ffprobe -v error -show_entries {fields} -of csv=p=0 {name}"));
        assert_eq!(
            String::from_utf8_lossy(&tags).trim_end_matches([',', '\r', '\n']),
            "yuv420p,tv,bt709,iec61966-2-1,bt709,10/1"
        );
    }
}

#[test]
fn webm_keeps_alpha() {
    let folder = Folder::with(&[("a.frag", "void main() { gl_FragColor = vec4(0.5, 0.5, 0.5, 0.25); }")]);
    folder.ok(&words("render a.frag --size 16x16 --frames 0..2 --alpha --quality 100 -o a.webm"));
    assert_colour(&frames(&folder, "-c:v libvpx-vp9 -i a.webm", [16, 16])[1], 8, 8, &[0.5, 0.5, 0.5, 0.25]);
}

#[test]
fn a_films_name_stays_text() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    for name in ["-y.mp4", "pipe:1 $(x); 'q' %d/草.MP4"] {
        folder.ok(&["render", "a.frag", "--size", "16x16", "--frames", "0..2", "-o", name]);
        assert_eq!(&read(&folder, name)[4..8], b"ftyp");
    }
}

#[test]
fn a_missing_ffmpeg_is_explained() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    let command = words("render a.frag --size 16x16 --frames 0..2 -o a.mp4");
    let ran = folder.command().env("PATH", folder.path()).args(command).output().unwrap();
    assert!(ran.status.code() == Some(1) && String::from_utf8_lossy(&ran.stderr).contains("install ffmpeg"));
    assert_eq!(listing(&folder), ["a.frag"]);
}

#[test]
#[cfg(unix)]
fn a_failing_ffmpeg_is_quoted_and_the_old_film_stays() {
    let folder = Folder::with(&[("a.frag", CLOCK), ("a.mp4", "old")]);
    // A shell takes ffmpeg's arguments for bad options of its own, and says so.
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("ffmpeg")).unwrap();
    let command = words("render a.frag --size 256x256 --frames 0..50 -o a.mp4");
    let ran = folder.command().env("PATH", folder.path()).args(command).output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.code() == Some(1) && said.contains("ffmpeg failed") && said.contains("option"), "{said}");
    assert_eq!((listing(&folder).len(), read(&folder, "a.mp4")), (3, b"old".into()));
}

#[test]
fn a_gif_keeps_time_and_few_colours_exactly() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    folder.ok(&words("render a.frag --size 4x8 --frames 0..30 --fps 30 -o a.gif"));
    let frames = gif_frames(&folder);
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum::<u16>()), (30, 100));
    let shown = self::frames(&folder, "-i a.gif -fps_mode passthrough", [4, 8]);
    assert_eq!(shown[12], folder.render(&words("a.frag --size 4x8 --time 0.4")));
}

#[test]
fn a_gifs_palette_serves_every_frame_and_what_is_still_stays_still() {
    let shader = "uniform float time;\nvoid main() {\n  vec2 p = gl_FragCoord.xy / 48.0;
  gl_FragColor = vec4(p.x, p.y, p.y > 0.5 ? 0.2 : time, 1.0);\n}\n";
    let folder = Folder::with(&[("a.frag", shader)]);
    folder.ok(&words("render a.frag --size 48x48 --frames 0..5 --fps 4 -o a.gif"));
    assert!(gif_frames(&folder)[4].buffer[..48 * 24 * 4].chunks(4).all(|pixel| pixel[3] == 0));
    let frames = frames(&folder, "-i a.gif -fps_mode passthrough", [48, 48]);
    let blurred = |picture: &RgbaImage| image::imageops::thumbnail(picture, 12, 12);
    for (frame, time) in [(0, "0"), (4, "1")] {
        let gap = mean_gap(
            &blurred(&frames[frame]),
            &blurred(&folder.render(&["a.frag", "--size", "48x48", "--time", time])),
        );
        assert!(gap < 2.5, "frame {frame}: {gap}");
    }
}
