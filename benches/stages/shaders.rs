//! The shaders that are edited. Each `code` is another program, and `number` changes one literal.

const HEADER: &str = "uniform vec2 resolution;\nuniform float time;\n";

fn ending(colour: &str, number: f32, animated: bool) -> String {
    let pulse = if animated { "    colour.b += 0.01 * sin(time);\n" } else { "" };
    format!(
        "    vec3 colour = {colour};\n    colour.r *= {number:.4};\n{pulse}    gl_FragColor = vec4(colour, 1.0);\n}}\n"
    )
}

pub fn small(code: u64, number: f32, animated: bool) -> String {
    let mut chance = fastrand::Rng::with_seed(code);
    let calls: String = (0..8).map(|_| ["sin(", "cos(", "fract(", "abs("][chance.usize(..4)]).collect();
    let colour = format!("vec3(0.5, 0.5, 0.1 * {calls}gl_FragCoord.x / resolution.x)))))))))");
    format!("{HEADER}void main() {{\n{}", ending(&colour, number, animated))
}

/// Cheap to draw, and with enough detail and motion to be work for an encoder.
pub const RIPPLES: &str = "uniform vec2 resolution;\nuniform float time;\nvoid main() {
    vec2 at = (gl_FragCoord.xy - 0.5 * resolution) / resolution.y;
    float wave = sin(40.0 * length(at) - 4.0 * time) + sin(30.0 * length(at - 0.3) + 3.0 * time);
    gl_FragColor = vec4(0.5 + 0.5 * cos(wave + vec3(0.0, 1.0, 2.0)), 1.0);\n}\n";

const SHAPES: &str = "
float ball(vec3 q) { return length(q) - 0.5; }
float crate(vec3 q) { return length(max(abs(q) - 0.35, 0.0)) - 0.04; }
float ring(vec3 q) { return length(vec2(length(q.xy) - 0.4, q.z)) - 0.12; }
float rod(vec3 q) { return length(vec3(q.x, max(abs(q.y) - 0.4, 0.0), q.z)) - 0.2; }
vec2 turn(vec2 v, float angle) { return cos(angle) * v + sin(angle) * vec2(-v.y, v.x); }
float melt(float a, float b) {
    float overlap = max(0.4 - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / 1.6;
}
float grain(vec3 at) {
    float sum = 0.0;
    for (float octave = 1.0; octave < 20.0; octave *= 2.0)
        sum += dot(sin(at * octave), cos(at.yzx * octave * 1.3)) / octave;
    return sum;
}
";

const LIGHT: &str = "
vec3 slope(vec3 at) {
    vec2 nudge = vec2(0.002, 0.0);
    return normalize(vec3(field(at + nudge.xyy), field(at + nudge.yxy), field(at + nudge.yyx)) - field(at));
}
float clearance(vec3 from, vec3 towards) {
    float least = 1.0, along = 0.06;
    for (int turn = 0; turn < 40 && along < 6.0; turn++) {
        float room = field(from + towards * along);
        least = min(least, 6.0 * room / along);
        along += max(room, 0.06);
    }
    return max(least, 0.0);
}
void main() {
    vec2 screen = (gl_FragCoord.xy - 0.5 * resolution) / resolution.y;
    vec3 eye = vec3(0.0, 2.2, 6.0);
    vec3 ray = normalize(vec3(screen.x, turn(vec2(screen.y, -1.0), -0.35)));
    float along = 0.0;
    for (int turn = 0; turn < 64 && along < 20.0; turn++) {
        float room = field(eye + ray * along);
        if (room < 0.002 * along) break;
        along += room;
    }
    vec3 lit = vec3(0.6, 0.7, 0.9) + 0.05 * grain(ray * 3.0);
    if (along < 20.0) {
        vec3 at = eye + ray * along;
        vec3 normal = slope(at);
        vec3 sun = vec3(0.48, 0.8, 0.36);
        float direct = max(dot(normal, sun), 0.0) * clearance(at, sun);
        float open = 0.0;
        for (float lift = 0.05; lift < 0.22; lift += 0.05) open += field(at + normal * lift) / lift * 0.25;
        lit = (0.6 + 0.1 * grain(at * 2.0)) * (direct + open * lit * 0.4);
    }
";

/// Twelve shapes in a new order for each `code`, so that every program costs about the same.
pub fn raymarcher(code: u64, number: f32, animated: bool) -> String {
    let mut chance = fastrand::Rng::with_seed(code);
    let mut shapes = ["ball", "crate", "ring", "rod"].repeat(3);
    chance.shuffle(&mut shapes);
    let placed = shapes.iter().enumerate().map(|(index, shape)| {
        let (x, z, plane) =
            ((index % 4) as f32 * 1.6 - 2.4, (index / 4) as f32 * 1.6 - 1.6, ["xy", "yz", "zx"][chance.usize(..3)]);
        format!(
            "    q = at - vec3({x:.1}, 0.0, {z:.1});\n    q.{plane} = turn(q.{plane}, {index}.5);\n    \
             q.x += 0.04 * sin(5.0 * q.y);\n    room = melt(room, {shape}(q));\n"
        )
    });
    let field = format!(
        "float field(vec3 at) {{\n    float room = at.y + 0.9;\n    vec3 q;\n{}    return room;\n}}",
        placed.collect::<String>()
    );
    format!("{HEADER}{SHAPES}{field}{LIGHT}{}", ending("sqrt(max(lit, 0.0))", number, animated))
}

pub type Shader = fn(u64, f32, bool) -> String;
pub const BOTH: [(&str, Shader); 2] = [("small shader", small), ("raymarcher", raymarcher)];
