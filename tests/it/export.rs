//! End-to-end tests: export. They need `ffmpeg`, `ffprobe` and Chromium on the PATH.

mod code;
mod dialog;
mod files;
mod films;
pub mod pages;
mod pictures;

use crate::support::Folder;
use image::RgbaImage;

/// Red is the time, and green the height.
const CLOCK: &str = "uniform float time;\nuniform vec2 resolution;
void main() { gl_FragColor = vec4(time, gl_FragCoord.y / resolution.y, 0.0, 1.0); }\n";

/// Takes a long while for any frame of a fair size.
const SLOW: &str = "uniform float time;\nvoid main() {\n  float sum = time;
  for (int i = 0; i < 300; i++) sum = sin(sum + gl_FragCoord.x);\n  gl_FragColor = vec4(sum);\n}\n";

/// A buffer that adds up the frames' times, and drifts to the right.
const FEEDBACK: [(&str, &str); 3] = [
    (
        "scene.ron",
        r#"(passes: [(buffer: "sum", bits: 32, objects: [(fragment: "add.frag")])],
            objects: [(fragment: "show.frag")])"#,
    ),
    (
        "add.frag",
        "uniform sampler2D sum;\nuniform float time;\nvoid main() {\n  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 left = at.x == 0 ? vec4(0.0) : texelFetch(sum, at - ivec2(1, 0), 0);
  gl_FragColor = left + vec4(0.05, time, gl_FragCoord.y / 800.0, 0.0);\n}\n",
    ),
    (
        "show.frag",
        "uniform sampler2D sum;\nvoid main() { gl_FragColor = texelFetch(sum, ivec2(gl_FragCoord.xy), 0); }\n",
    ),
];

/// What desktop GLSL takes and stricter compilers do not. Its colour is (0.25, 0.5, 0.75).
const HABITS: &str = "#version 430
uniform float gain = 0.125;
uniform bool on = true;
uniform float weights[3];
uniform mat2 turn = mat2(1.0);
uniform sampler2D image;
out vec4 colour;
struct Hit { float t; vec2 uv; };
struct Path { float steps[2]; };
float later(const in float x);
float twice = gain * 2;
int calls;
bool counted() { calls++; return true; }
void bump(inout float x) { x += 1; }
float grown(inout float x) { bump(x); return x; x = sin(x); }
float alpha_of(sampler2D from) { return texture(from, vec2(0.5)).a; }
float pick(int n) {
  float sum = 0;
  switch (n) { case 0: case 1: sum += 0.25; case 2: sum += 0.25; break; case 3: return 9; default: sum = 7; }
  return sum;
}
void main() {
  const float half_of = 0.5 * twice;
  float list[] = {1, 2, 3}, a__b = 0;
  Hit near = Hit(1, vec2(0)), far = {2, {0, 0}};
  Hit hit = on && near != far ? near : far;
  mat2 m = mat2(vec4(1, 0, 0, 1)) * turn;
  bump(a__b), bump(a__b);
  bump(far.t);
  for (int i = 0; i < 1.5; i++) a__b += float((ivec2(4) % 2).x) + grown(list[0]) * 0 + min(1e100, far.t) - 3;
  bool skipped = !on && counted();
  float never = on ? 0.0 : 0.0 / 0.0;
  float red = half_of.xx.y * a__b + weights[1] + calls + never;
  float green = pick(1) * hit.t * dot(1.0, 1.0) * m[1][1] * (isnan(red) ? 0 : 1);
  Path path = Path(float[](1, 1));
  path.steps[0].x = refract(-1.0, 1.0, path.steps[1]);
  int k = 1;
  switch (k) { case 1: int k = 2; red *= k / 2 * -path.steps[0]; break; default: red = 0; }
  if (any(equal(uvec2(16777217u + calls), uvec2(16777216u)))) green = 0;
  colour = vec4(red, green, later(list.length()) * float(-1u > 0u) * alpha_of(image), 1);
}
float later(const in float x) { return max(fma(x, 0.25, 0), 0); }
";

fn open(folder: &Folder, name: &str) -> RgbaImage {
    image::open(folder.path().join(name)).unwrap().to_rgba8()
}

fn read(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path().join(name)).unwrap()
}

/// The names in the folder, hidden ones included.
fn listing(folder: &Folder) -> Vec<String> {
    let entries = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = entries.collect();
    names.sort();
    names
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

/// The mean difference of red, green and blue, out of 255.
fn mean_gap(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let gaps = a.pixels().zip(b.pixels()).flat_map(|(a, b)| (0..3).map(|at| f64::from(a[at].abs_diff(b[at]))));
    gaps.sum::<f64>() / f64::from(3 * a.width() * a.height())
}
