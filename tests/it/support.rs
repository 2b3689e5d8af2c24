//! A scratch folder in which to run the real binary.

use image::RgbaImage;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_fescue");

pub struct Folder(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The binary, in this folder, with no display and with its state kept inside the folder.
    pub fn command(&self) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("FESCUE_STATE_DIR", self.path().join(".state"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let output = self.command().args(arguments).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran =
            Ran { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) };
        assert!(!ran.err.contains("panicked"), "{}", ran.err);
        ran
    }

    /// Runs a command that must succeed, and gives its standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{arguments:?}: {}", ran.err);
        ran.out
    }

    /// Runs a command that must blame its input, and gives its standard error.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 1, "{arguments:?}: {}", ran.err);
        ran.err
    }

    /// `fescue render`, at 64 by 64 unless the arguments give a size.
    #[track_caller]
    pub fn render(&self, arguments: &[&str]) -> RgbaImage {
        let size: &[&str] = if arguments.contains(&"--size") { &[] } else { &["--size", "64x64"] };
        self.ok(&[&["render", "-o", "out.png"], size, arguments].concat());
        image::open(self.path().join("out.png")).unwrap().to_rgba8()
    }

    /// `fescue probe --json`, at 64 by 64.
    #[track_caller]
    pub fn probe(&self, path: &str, line: usize, expression: &str, more: &[&str]) -> serde_json::Value {
        let line = line.to_string();
        let fixed = ["probe", path, "--line", &line, "--expr", expression, "--size", "64x64", "--json"];
        serde_json::from_str(&self.ok(&[&fixed, more].concat())).unwrap()
    }
}

/// Whether the driver can be told to pose as another, which only Linux's Mesa can.
pub const CAN_POSE: bool = cfg!(target_os = "linux");

/// Makes Mesa pose as an OpenGL such as "4.1".
pub fn pose_as<'a>(command: &'a mut Command, version: &str) -> &'a mut Command {
    command.env("MESA_GL_VERSION_OVERRIDE", version).env("MESA_GLSL_VERSION_OVERRIDE", version.replace('.', "") + "0")
}

/// `x` and `y` count from the bottom left, as `gl_FragCoord` does.
#[track_caller]
pub fn assert_colour(picture: &RgbaImage, x: u32, y: u32, wanted: &[f32]) {
    let got = picture.get_pixel(x, picture.height() - 1 - y).0;
    let near =
        got.iter().zip(wanted).all(|(&got, wanted)| (f32::from(got) - 255.0 * wanted.clamp(0.0, 1.0)).abs() <= 2.0);
    assert!(near, "pixel {x},{y} is {got:?}, wanted {wanted:?}");
}

#[track_caller]
pub fn assert_near(got: &serde_json::Value, wanted: &[f64]) {
    let numbers: Vec<f64> = serde_json::from_value(got.clone()).unwrap_or_else(|_| panic!("{got}, wanted {wanted:?}"));
    let near = numbers.len() == wanted.len() && numbers.iter().zip(wanted).all(|(a, b)| (a - b).abs() <= 2e-3);
    assert!(near, "{got}, wanted {wanted:?}");
}

/// The share of pixels that differ visibly.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..3).any(|c| a[c].abs_diff(b[c]) > 3);
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / f64::from(a.width() * a.height())
}
