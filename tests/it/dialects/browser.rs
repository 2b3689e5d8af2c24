//! Warnings for what a browser would refuse.

use super::build;

/// The code with every offered fix applied.
fn fixed(code: &str) -> String {
    let mut fixes: Vec<_> = build(&[("a.frag", code)]).diagnostics.into_iter().filter_map(|it| it.fix).collect();
    fixes.sort_by_key(|fix| std::cmp::Reverse(fix.place.range.start));
    let mut text = code.to_owned();
    fixes.into_iter().for_each(|fix| text.replace_range(fix.place.range, &fix.text));
    text
}

fn toy(body: &str) -> String {
    format!("#define N 4\nfloat f(float x) {{ return x; }}\nvoid mainImage(out vec4 o, vec2 u) {{ int i; {body} }}")
}

#[test]
fn each_silent_conversion_gets_its_fix() {
    for (wrong, right) in [
        ("float a = 1; a *= -2;", "float a = 1.0; a *= -2.0;"),
        ("o.x = u.x < 3 ? 1 : .5;", "o.x = u.x < 3.0 ? 1.0 : .5;"),
        ("o.x = pow(u.x, 2) + f(i) + sqrt(2);", "o.x = pow(u.x, 2.0) + f(float(i)) + sqrt(2.0);"),
        ("u = u / N + ivec2(i);", "u = u / float(N) + vec2(ivec2(i));"),
        ("uint h = 7; o.x = 010;", "uint h = 7u; o.x = float(010);"),
        ("o = texture2D(iChannel0, u) * iGlobalTime;", "o = texture(iChannel0, u) * iTime;"),
    ] {
        assert_eq!(fixed(&toy(wrong)), toy(right));
    }
}

#[test]
fn right_code_raises_no_alarm() {
    let body =
        "o = vec4(1, i, N, 2u << i); i = clamp(abs(i), 0, max(N, 1)) % 2; bool same = any(equal(ivec2(i), ivec2(1)));";
    assert_eq!(build(&[("a.frag", &toy(body))]).diagnostics, []);
}

#[test]
fn only_code_for_the_web_is_warned() {
    let main = "uniform float time; uniform vec2 resolution; void main() { gl_FragColor = vec4(time * 2); }";
    for (opening, warnings) in [("", 0), ("#version 330\nprecision highp float;", 0), ("precision highp float;", 1)] {
        assert_eq!(build(&[("a.frag", &format!("{opening}\n{main}"))]).diagnostics.len(), warnings, "{opening}");
    }
}

#[test]
fn webgl_1_lacks_what_came_later() {
    let code =
        "#version 100\nuniform sampler2D s; void main() { vec2 p = vec2(.5f); gl_FragColor = tanh(texture(s, p)); }";
    let right = "#version 100\nprecision highp float; uniform sampler2D s; \
                 void main() { vec2 p = vec2(.5); gl_FragColor = tanh(texture2D(s, p)); }";
    assert_eq!(fixed(code), right);
    let left: Vec<_> = build(&[("a.frag", right)]).diagnostics.into_iter().map(|it| it.message).collect();
    assert_eq!(left, ["WebGL 1 has no `tanh`"]);
}
