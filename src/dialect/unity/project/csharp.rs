//! The values that a C# script hands to a material, as far as they can be told without running it.

use crate::plan::{Binding, Input};
use crate::syntax::lexer::lex;
use rustc_hash::FxHashMap;

/// Of names and brackets within each other.
const MOST_DEPTH: u8 = 8;
/// Of operands in one script, since names that are made of each other multiply.
const MOST_STEPS: u32 = 10_000;
/// What stands in for the size of a render texture or of the screen.
const SIZES: [(&str, f64); 4] = [("width", 1280.0), ("pixelWidth", 1280.0), ("height", 720.0), ("pixelHeight", 720.0)];
const COLOURS: [(&str, [f64; 3]); 10] = [
    ("white", [1.0; 3]),
    ("black", [0.0; 3]),
    ("gray", [0.5; 3]),
    ("grey", [0.5; 3]),
    ("red", [1.0, 0.0, 0.0]),
    ("green", [0.0, 1.0, 0.0]),
    ("blue", [0.0, 0.0, 1.0]),
    ("cyan", [0.0, 1.0, 1.0]),
    ("magenta", [1.0, 0.0, 1.0]),
    ("yellow", [1.0, 0.92, 0.016]),
];

/// What the inspector has set a component's fields to.
pub type Fields = FxHashMap<String, Vec<f64>>;

/// Each `SetFloat`, `SetInt`, `SetColor` or `SetVector` whose value can be worked out, by the uniform's name.
pub fn values(code: &str, fields: &Fields) -> Vec<(String, Binding)> {
    let words: Vec<_> = lex(code).filter(|(lexeme, _)| !lexeme.is_blank()).map(|(_, range)| &code[range]).collect();
    let mut declared = FxHashMap::default();
    for (at, three) in words.windows(3).enumerate().filter(|(_, three)| is_name(three[0]) && three[2] == "=") {
        declared.entry(three[1]).or_insert(at + 3);
    }
    let mut reader = Reader { words: &words, declared, fields, at: 0, steps: 0 };
    let is_setter = |word: &str| {
        let kind = word.strip_prefix("SetGlobal").or(word.strip_prefix("Set"));
        matches!(kind, Some("Float" | "Int" | "Integer" | "Color" | "Vector"))
    };
    (0..words.len()).filter(|at| is_setter(words[*at])).filter_map(|at| reader.setting(at + 1)).collect()
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// A scalar goes with each component.
fn combined(left: &[f64], sign: &str, right: &[f64]) -> Vec<f64> {
    let pairs = left.iter().cycle().zip(right.iter().cycle()).take(left.len().max(right.len()));
    let each = pairs.map(|(a, b)| match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        _ => a / b,
    });
    each.collect()
}

struct Reader<'a> {
    words: &'a [&'a str],
    /// Where each variable's initialiser starts.
    declared: FxHashMap<&'a str, usize>,
    fields: &'a Fields,
    at: usize,
    steps: u32,
}

impl<'a> Reader<'a> {
    fn ahead(&self, count: usize) -> &'a [&'a str] {
        self.words.get(self.at..self.at + count).unwrap_or_default()
    }

    fn eat(&mut self, wanted: &[&str]) -> bool {
        let found = self.ahead(wanted.len()) == wanted;
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    fn expect(&mut self, wanted: &str) -> Option<()> {
        self.eat(&[wanted]).then_some(())
    }

    fn word(&mut self) -> Option<&'a str> {
        self.at += 1;
        self.words.get(self.at - 1).copied()
    }

    /// `a.b.c`
    fn path(&mut self) -> Option<Vec<&'a str>> {
        let mut path = vec![self.word()?];
        while self.eat(&["."]) {
            path.push(self.word()?);
        }
        Some(path)
    }

    /// `("_Name", value)`, or with a variable that holds the name or its id.
    fn setting(&mut self, start: usize) -> Option<(String, Binding)> {
        self.at = start;
        self.expect("(")?;
        let mut name = *self.path()?.last()?;
        if let Some(start) = self.declared.get(name) {
            name = self.words[*start..].iter().take(5).find(|word| word.starts_with('"'))?;
        }
        self.expect(",")?;
        let value = match self.ahead(4) {
            ["Time", ".", "time" | "timeSinceLevelLoad" | "realtimeSinceStartup" | "unscaledTime", ")"] => {
                Input::Time.into()
            }
            _ => {
                let numbers = self.choice(0).filter(|all| all.iter().all(|it| it.is_finite()))?;
                self.expect(")")?;
                Binding::Value(numbers)
            }
        };
        Some((name.strip_prefix('"')?.trim_end_matches('"').into(), value))
    }

    fn choice(&mut self, depth: u8) -> Option<Vec<f64>> {
        let condition = self.chain(&["+", "-"], depth)?;
        if !self.eat(&["?"]) {
            return Some(condition);
        }
        let then = self.choice(depth + 1)?;
        self.expect(":")?;
        let otherwise = self.choice(depth + 1)?;
        Some(if condition == [0.0] { otherwise } else { then })
    }

    /// A sum of products, or a product of operands.
    fn chain(&mut self, signs: &[&str], depth: u8) -> Option<Vec<f64>> {
        let part = |own: &mut Self| if signs[0] == "+" { own.chain(&["*", "/"], depth) } else { own.operand(depth) };
        let mut value = part(self)?;
        while let Some(sign) = signs.iter().find(|sign| self.eat(&[sign])) {
            value = combined(&value, sign, &part(self)?);
        }
        Some(value)
    }

    fn operand(&mut self, depth: u8) -> Option<Vec<f64>> {
        self.steps += 1;
        if depth > MOST_DEPTH || self.steps > MOST_STEPS {
            None
        } else if self.eat(&["(", "float", ")"]) {
            self.operand(depth + 1)
        } else if self.eat(&["(", "int", ")"]) {
            Some(self.operand(depth + 1)?.iter().map(|it| it.trunc()).collect())
        } else if self.eat(&["-"]) {
            Some(combined(&[0.0], "-", &self.operand(depth + 1)?))
        } else if self.eat(&["("]) {
            let inner = self.choice(depth + 1)?;
            self.expect(")").map(|()| inner)
        } else if self.eat(&["new"]) {
            self.constructed(depth + 1)
        } else {
            let path = self.path()?;
            self.named(&path, depth + 1)
        }
    }

    /// What follows `new`. The Post Processing package wraps each value in a parameter.
    fn constructed(&mut self, depth: u8) -> Option<Vec<f64>> {
        let ty = self.word()?;
        self.eat(&["(", ")"]);
        if self.eat(&["{", "value", "="]) {
            let value = self.choice(depth)?;
            return self.expect("}").map(|()| value);
        }
        self.expect("(")?;
        let mut numbers = self.choice(depth)?;
        while numbers.len() < 4 && self.eat(&[","]) {
            numbers.extend(self.choice(depth)?);
        }
        self.expect(")")?;
        if ty == "Color" {
            numbers.resize(4, 1.0);
        }
        matches!(ty, "Color" | "Vector2" | "Vector3" | "Vector4").then_some(numbers)
    }

    fn named(&mut self, path: &[&str], depth: u8) -> Option<Vec<f64>> {
        let component = |letter: &str| ["xyzw", "rgba"].iter().find_map(|all| all.find(letter));
        match *path {
            ["true"] => Some(vec![1.0]),
            ["false"] => Some(vec![0.0]),
            [number] if !is_name(number) => Some(vec![number.trim_end_matches(['f', 'F']).parse().ok()?]),
            ["Color", name] => COLOURS.iter().find(|it| it.0 == name).map(|&(_, [r, g, b])| vec![r, g, b, 1.0]),
            ["Vector2" | "Vector3" | "Vector4", "one"] => Some(vec![1.0; 4]),
            [name] | ["this" | "settings", name] | ["settings", name, "value"] => self.variable(name, depth),
            [name, letter] if letter.len() == 1 => Some(vec![*self.variable(name, depth)?.get(component(letter)?)?]),
            [.., last] => SIZES.iter().find(|(name, _)| *name == last).map(|(_, size)| vec![*size]),
            [] => None,
        }
    }

    fn variable(&mut self, name: &str, depth: u8) -> Option<Vec<f64>> {
        if let Some(numbers) = self.fields.get(name) {
            return Some(numbers.clone());
        }
        let resume = std::mem::replace(&mut self.at, *self.declared.get(name)?);
        let value = self.choice(depth).filter(|_| matches!(self.ahead(1), [";" | ","]));
        self.at = resume;
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(expression: &str) -> Option<Binding> {
        let code = format!(
            "public float gain = 1.5f, other; [Range(0, 4)] int steps = 3; bool on = true; float ring = ring + 1;
            public Vector2 middle = new Vector2(.25f, 2); public float tuned = 1; float unset;
            FloatParameter blend = new FloatParameter {{ value = 0.5f }};
            static readonly int Id = Shader.PropertyToID(\"_A\"); // m.SetFloat(\"_A\", 9);
            void Update() {{ m.SetVector(Ids.Id, {expression}); }}"
        );
        let (name, value) = values(&code, &[("tuned".into(), vec![7.0])].into_iter().collect()).pop()?;
        assert_eq!(name, "_A");
        Some(value)
    }

    #[test]
    fn arithmetic_on_fields_is_worked_out() {
        let cases: [(&str, &[f64]); 7] = [
            ("1.0f + steps * this.gain", &[5.5]),
            ("-(tuned - 1) / (float)steps", &[-2.0]),
            ("on ? (int)gain : 0", &[1.0]),
            ("new Color(middle.y, middle.x, 0) * 2", &[4.0, 0.5, 0.0, 2.0]),
            ("Color.cyan", &[0.0, 1.0, 1.0, 1.0]),
            ("settings.blend.value", &[0.5]),
            ("640 / source.width", &[0.5]),
        ];
        for (expression, wanted) in cases {
            assert_eq!(value(expression), Some(Binding::Value(wanted.into())), "{expression}");
        }
        assert_eq!(value("Time.time"), Some(Input::Time.into()));
    }

    #[test]
    fn what_only_a_run_would_tell_is_left_out() {
        for expression in ["unset", "ring", "gain / 0", "Mathf.Sin(gain)", "gain % 2", "other.gain", "new", "(((("] {
            assert_eq!(value(expression), None, "{expression}");
        }
        assert_eq!(value(&"-(".repeat(100_000)), None);
    }
}
