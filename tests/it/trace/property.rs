//! Random programs on integers, whose every assignment a small interpreter here works out as well.

use super::{steps, trace_at};
use crate::support::Folder;
use serde_json::json;

const NAMES: [&str; 3] = ["a", "b", "c"];

enum Statement {
    /// `x = (y * k + 1) % 97;`
    Set(usize, usize, i64),
    /// `x = (y += k) % 5;`
    SetWithin(usize, usize, i64),
    /// `swap(x, y);`
    Swap(usize, usize),
    IfOdd(usize, Vec<Statement>, Vec<Statement>),
    /// So many turns, left early when the variable divides by 7.
    Loop(u32, usize, Vec<Statement>),
}

fn block(random: &mut fastrand::Rng, depth: u32) -> Vec<Statement> {
    let statement = |random: &mut fastrand::Rng| {
        let x = random.usize(..3);
        let (y, k) = ((x + random.usize(1..3)) % 3, random.i64(1..9));
        match random.u32(..if depth < 3 { 5 } else { 3 }) {
            0 => Statement::Set(x, y, k),
            1 => Statement::SetWithin(x, y, k),
            2 => Statement::Swap(x, y),
            3 => Statement::IfOdd(x, block(random, depth + 1), block(random, depth + 1)),
            _ => Statement::Loop(random.u32(..4), x, block(random, depth + 1)),
        }
    };
    (0..random.usize(1..4)).map(|_| statement(random)).collect()
}

/// A lone statement gets no braces, which is where a rewrite most easily goes wrong.
fn write(statements: &[Statement]) -> String {
    let each = statements.iter().map(|statement| match statement {
        Statement::Set(x, y, k) => format!("{} = ({} * {k} + 1) % 97;", NAMES[*x], NAMES[*y]),
        Statement::SetWithin(x, y, k) => format!("{} = ({} += {k}) % 5;", NAMES[*x], NAMES[*y]),
        Statement::Swap(x, y) => format!("swap({}, {});", NAMES[*x], NAMES[*y]),
        Statement::IfOdd(x, then, otherwise) => {
            format!("if ({} % 2 == 1) {} else {}", NAMES[*x], write(then), write(otherwise))
        }
        Statement::Loop(turns, x, body) => {
            format!("for (int i = 0; i < {turns}; i++) if ({} % 7 == 0) break; else {}", NAMES[*x], write(body))
        }
    });
    let all = each.collect::<Vec<_>>().join("\n");
    if statements.len() == 1 { all } else { format!("{{ {all} }}") }
}

fn run(statements: &[Statement], values: &mut [i64; 3], log: &mut Vec<(&str, i64)>) {
    for statement in statements {
        let before = *values;
        let writes = match statement {
            &Statement::Set(x, y, k) => vec![(x, (before[y] * k + 1) % 97)],
            &Statement::SetWithin(x, y, k) => vec![(y, before[y] + k), (x, (before[y] + k) % 5)],
            &Statement::Swap(x, y) => vec![(x, before[y]), (y, before[x])],
            Statement::IfOdd(x, then, otherwise) => {
                run(if before[*x] % 2 == 1 { then } else { otherwise }, values, log);
                Vec::new()
            }
            Statement::Loop(turns, x, body) => {
                for _ in 0..*turns {
                    if values[*x] % 7 != 0 {
                        run(body, values, log);
                    }
                }
                Vec::new()
            }
        };
        for (variable, value) in writes {
            values[variable] = value;
            log.push((NAMES[variable], value));
        }
    }
}

#[test]
fn assignments_are_those_of_an_interpreter() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let program: Vec<_> = (0..3).flat_map(|_| block(&mut random, 0)).collect();
        let code = format!(
            "void swap(inout int x, inout int y) {{ int t = x; x = y; y = t; }}\n\
             void main() {{ int a = int(gl_FragCoord.x), b = int(gl_FragCoord.y), c = 3;\n{}\ngl_FragColor = vec4(a, b, c, 1); }}",
            write(&program)
        );
        let (mut values, mut wanted) = ([5, 22, 3], vec![("a", 5), ("b", 22), ("c", 3)]);
        run(&program, &mut values, &mut wanted);

        let answer = trace_at(&Folder::with(&[("a.frag", &code)]), "a.frag --at 5,22", seed % 4 == 0);
        let own = steps(&answer).iter().filter(|it| NAMES.iter().any(|name| it["name"] == *name));
        let found: Vec<_> = own.map(|it| json!([it["name"], it["value"][0]])).collect();
        assert_eq!(json!(found), json!(wanted), "seed {seed}:\n{code}");
        assert_eq!(answer["result"], json!([values[0] as f64, values[1] as f64, values[2] as f64, 1.0]));
    }
}
