//! Drafts: that they compute what the plain code does, and that the plain program always has the last word.

use super::plans::{at, engine_with, flat, into, reading, render, with_buffers};
use super::session::{Session, pixel};
use fastrand::Rng;
use fescue::engine::{Frame, Inputs, View};
use fescue::plan::{Fault, Plan, Stage, TextureSource};
use fescue::rewrite::draft;

/// On whole numbers, so that no rounding can excuse a difference. `noted` and `bump` write what `peek` reads.
const FUNCTIONS: &str = "
    uint total = 1u;
    uint stir(uint x) {
        uvec4 v = uvec4(x, x + 1u, x * 3u, x ^ 7u);
        v = v * 1664525u + v.yzwx; v ^= v >> 13u; v = v * v.wxyz + 9u; v ^= v >> 11u; v = v * 69069u + v.zwxy;
        v = v * 22695477u + v.yzwx; v ^= v >> 15u; v = v * v.zwxy + 5u; v ^= v >> 9u; v = v * 134775813u + v.wxyz;
        return v.x ^ v.y ^ v.z ^ v.w;
    }
    uint pure(uint x, uint k) { return stir(x) * k + stir(x + k) + stir(x ^ 5u); }
    uint noted(uint x) { total = total * 31u + x; return pure(x, 3u); }
    uint peek(uint x) { return pure(x + total, 7u); }
    uint trade(inout uint kept, out uint given) { given = pure(kept, 9u); kept += 3u; return given ^ kept; }
    void bump(uint x) { total += pure(x, total | 1u); }";

fn variable(random: &mut Rng) -> &'static str {
    ["a", "b", "c"][random.usize(..3)]
}

/// A call, most often of the favourite function, so that calls repeat.
fn call(random: &mut Rng, favourite: u8, depth: u8) -> String {
    let argument = expression(random, favourite, depth);
    match if random.u8(..4) == 0 { random.u8(..4) } else { favourite } {
        0 => format!("pure({argument}, {}u)", random.u8(1..3)),
        1 => format!("noted({argument})"),
        2 => format!("peek({argument})"),
        _ => ["trade(a, b)", "trade(c, a)"][random.usize(..2)].into(),
    }
}

fn expression(random: &mut Rng, favourite: u8, depth: u8) -> String {
    let Some(depth) = depth.checked_sub(1) else { return variable(random).into() };
    let [first, second] = [(); 2].map(|()| call(random, favourite, depth));
    match random.u8(..12) {
        0..=5 => format!("{first} * 3u + {}", variable(random)),
        6 | 7 => format!("({first} - {second})"),
        8 => format!("({} % 2u == 0u ? {first} : {second})", variable(random)),
        9 => format!("uint({first} % 2u == 0u && {second} % 2u == 0u)"),
        10 => format!("(b = {first}, b + {second})"),
        _ => format!("(uint(total++ % 2u == 0u) + {first})"),
    }
}

fn block(random: &mut Rng, depth: u8, in_loop: bool) -> String {
    let (favourite, mut code, mut hides_a) = (random.u8(..4), String::new(), false);
    for index in 0..random.usize(2..6) {
        let nesting = 1 + u8::from(random.u8(..8) == 0);
        let [value, other] = [nesting, 1].map(|nesting| expression(random, favourite, nesting));
        let name = variable(random);
        code += &match random.u8(..14) {
            0 if depth > 0 => format!("for (int i = 0; i < 3; i++) {{ {} }}", block(random, depth - 1, true)),
            1 if depth > 0 => format!("if (({value}) % 2u == 0u) {{ {} }}", block(random, depth - 1, in_loop)),
            2 if in_loop => format!("if ({name} % 3u == 0u) {};", ["break", "continue"][index % 2]),
            3 => format!("if ({name} % 7u == 0u) return {value};"),
            4 if !std::mem::replace(&mut hides_a, true) => format!("uint a = {value};"),
            5 => format!("uint x{index} = {value}, y{index} = x{index} + {other}; c ^= y{index};"),
            6 => format!("bump({name}); bump(b);"),
            7 => format!("const uint k{index} = 5u; uint list{index}[2] = uint[2](k{index}, b); c += list{index}[1];"),
            8 => format!("{name} = {name} * 5u + total;"),
            _ => format!("{name} = {value};"),
        };
    }
    code + "b += a;"
}

#[test]
fn a_draft_of_any_code_computes_the_same_numbers() {
    let mut engine = engine_with(Plan::single(Vec::new()));
    let mut folded = 0;
    for seed in 0..30 {
        let body = block(&mut Rng::with_seed(seed), 1, false);
        let functions =
            format!("{FUNCTIONS} uint run(uint a, uint b, uint c) {{ {{ {body} }} return a ^ b * 3u ^ c; }}");
        let main = "uint result = run(uint(gl_FragCoord.x), uint(gl_FragCoord.y), 5u);
            colour = unpackUnorm4x8(stir(result + total));";
        let plain = flat(&functions, main);
        let text = draft(&plain.shaders.colour.stages[Stage::Fragment], Stage::Fragment, 450, &[]).unwrap().text;
        folded += usize::from(text.matches("_iteration = ").count() > 1);
        let mut drafted = plain.clone();
        drafted.shaders.colour.stages.insert(Stage::Fragment, text.into());
        let [plain, drafted] = [plain, drafted].map(|draw| {
            engine.load(Plan::single(vec![draw]));
            engine.render(&at(0), &View::default()).unwrap_or_else(|faults| panic!("seed {seed}: {faults:?}\n{body}"))
        });
        assert!(plain == drafted, "seed {seed}: {body}");
    }
    assert!(folded >= 10, "only {folded} had a fold besides that in `pure`");
}

#[test]
fn a_draft_has_one_copy_of_a_repeated_call_and_none_of_what_is_unused() {
    let code = format!("{FUNCTIONS} out uint result; void main() {{ result = pure(1u, total) + pure(2u, total); }}");
    let draft = draft(&code, Stage::Fragment, 330, &[]).unwrap();
    let count = |name: &str| draft.text.matches(name).count();
    assert_eq!([count("pure"), count("stir"), count("peek")], [2, 2, 0], "a definition and a call:\n{}", draft.text);
    assert!(draft.size < draft.plain_size);
}

#[test]
fn code_that_cannot_be_followed_has_no_draft() {
    for code in ["void main() { float x = ; }", "void f() { f(); } void main() { f(); }", "void other() {}", ""] {
        assert!(draft(code, Stage::Fragment, 330, &[]).is_none(), "{code}");
    }
}

/// Declarations for [`SLOW`], which is large once its calls are copied.
fn slow_functions(more: &str) -> String {
    let sum = |name: &str| (0..6).map(|index| format!("{name}(x + {index}u)")).collect::<Vec<_>>().join(" + ");
    format!(
        "{FUNCTIONS} {more} uint six(uint x) {{ return {}; }} uint all_of(uint x) {{ return {}; }}",
        sum("stir"),
        sum("six")
    )
}

const SLOW: &str = "unpackUnorm4x8(all_of(uint(gl_FragCoord.x + gl_FragCoord.y * 16.0)))";

fn slow(more: &str) -> Plan {
    Plan::single(vec![flat(&slow_functions(more), &format!("colour = {SLOW};"))])
}

fn assert_is_the_command_lines(frame: &Frame, plan: Plan, inputs: &Inputs) {
    let [width, height] = frame.picture.size;
    let wanted = render(plan, inputs);
    assert_eq!(wanted.dimensions(), (width, height));
    for (x, y, wanted) in wanted.enumerate_pixels() {
        assert_eq!(pixel(&frame.picture, x, height - 1 - y), [wanted[0], wanted[1], wanted[2], 255], "at {x}, {y}");
    }
}

#[test]
fn a_slow_program_is_shown_as_a_draft_and_settles_on_the_command_lines_picture() {
    let mut session = Session::with(slow(""));
    assert!(session.frame_where(|_| true).is_draft);
    let settled = session.frame_where(|frame| !frame.is_draft);
    assert_is_the_command_lines(&settled, slow(""), &at(0));

    let other = session.submit(slow("const int other = 1;"));
    session.frame_of(other);
    let undone = session.submit(slow(""));
    assert!(!session.frame_of(undone).is_draft, "the plain program was compiled already");
}

#[test]
fn a_large_table_has_its_numbers_in_a_draft() {
    let numbers: Vec<_> = (0..1024).map(|index| (index * 7 % 256).to_string()).collect();
    let table = format!("const int table[1024] = int[]({});", numbers.join(", "));
    let body = "colour = vec4(table[int(gl_FragCoord.x) * 50], 0, 0, 255) / 255.0;";
    let frame = Session::with(Plan::single(vec![flat(&table, body)])).frame();
    assert!(frame.is_draft);
    assert_eq!(
        [0, 3, 15].map(|x| pixel(&frame.picture, x, 0)[0]),
        [0, 3 * 350 % 256, 15 * 350 % 256].map(|it| it as u8)
    );
}

#[test]
fn an_error_that_a_draft_leaves_out_still_comes() {
    let mut session = Session::with(slow("float unused() { return missing; }"));
    let faults = session.faults();
    assert!(matches!(&faults[..], [Fault::Compile { log, .. }] if log.contains("missing")), "{faults:?}");
}

#[test]
fn a_draft_that_does_not_compile_gives_way_in_silence() {
    // The draft declares a uniform of this name too.
    let plan = slow("uniform float _fe_nought;");
    let mut session = Session::with(plan.clone());
    let first = session.until(|event| match event {
        fescue::engine::client::Event::Checked { faults, .. } if !faults.is_empty() => panic!("{faults:?}"),
        fescue::engine::client::Event::Frame(frame) if frame.scale == 1.0 => Some(frame),
        _ => None,
    });
    assert!(!first.is_draft);
    assert_is_the_command_lines(&first, plan, &at(0));
}

#[test]
fn only_passes_that_leave_nothing_for_the_next_frame_get_a_draft() {
    let pass = |targets: &[usize], functions: &str, added: &str| {
        let body = format!("colour = texelFetch(last, ivec2(gl_FragCoord), 0) * 0.5 + {added};");
        let draw = flat(&format!("uniform sampler2D last; {functions}"), &body);
        into(targets, reading(draw, &[("last", TextureSource::Buffer(0))]))
    };
    let slow = slow_functions("");
    let begins_as_draft = |passes| Session::with(with_buffers(1, passes)).frame_where(|_| true).is_draft;
    assert!(!begins_as_draft(vec![pass(&[0], &slow, SLOW), pass(&[], "", "0.1")]));
    assert!(begins_as_draft(vec![pass(&[0], "", "0.1"), pass(&[], &slow, SLOW)]));
}

#[test]
fn a_frame_that_comes_in_strips_is_whole_and_upright() {
    let plan =
        Plan::single(vec![flat("", "colour = vec4(ivec4(gl_FragCoord.xyy / vec3(1, 1, 256), 0) % 256) / 255.0;")]);
    let mut session = Session::with(plan.clone());
    // The second is of the first one's area, and so gets its memory.
    for size in [[2001, 1501], [1501, 2001]] {
        session.change(|request| request.inputs.size = size);
        let frame = session.frame_where(|frame| frame.picture.size == size);
        assert_is_the_command_lines(&frame, plan.clone(), &session.request.inputs);
        frame.picture.recycle();
    }
}
