//! A script's words, and where its fields, properties and methods are among them. All its classes count as one.

use super::words::words_of;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

#[derive(Default)]
pub struct Outline<'a> {
    words: Vec<&'a str>,
    /// For each word, the index of the next; for an opening bracket, of the one after its partner.
    after: Vec<usize>,
    /// The indices of the words that start with `Blit`.
    blits: Vec<usize>,
    pub members: FxHashMap<&'a str, Member<'a>>,
    /// A derived class's come first. No list is empty.
    pub methods: FxHashMap<&'a str, Vec<Method<'a>>>,
    /// The middle of each field's `[Range]`.
    pub middles: FxHashMap<&'a str, f64>,
    pub classes: FxHashSet<&'a str>,
    /// With their constants.
    pub enums: FxHashMap<&'a str, FxHashMap<&'a str, f64>>,
    /// Where the outermost class that is being read ends.
    class_end: usize,
    /// The bodies of classes within classes. They are read last, so that their names hide none of the outer ones.
    inner_classes: Vec<Range<usize>>,
}

/// Code is known by the index of its first word.
pub enum Member<'a> {
    Field { ty: &'a str, initialiser: Option<usize>, is_serialised: bool },
    Property { ty: &'a str, getter: usize, setter: Option<usize> },
}

pub struct Method<'a> {
    pub ty: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    /// A block, or an expression.
    pub body: usize,
}

pub struct Parameter<'a> {
    pub ty: &'a str,
    pub name: &'a str,
    pub default: Option<usize>,
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

fn middle_of_range(head: &[&str]) -> Option<f64> {
    let start = head.windows(2).position(|pair| pair == ["Range", "("])? + 2;
    let within: String = head[start..].iter().take_while(|word| **word != ")").copied().collect();
    let end = |text: &str| text.trim_end_matches(['f', 'F']).parse::<f64>().ok();
    let (low, high) = within.split_once(',')?;
    Some(end(low)?.midpoint(end(high)?))
}

impl<'a> Outline<'a> {
    pub fn of(code: &'a str) -> Self {
        let words = words_of(code);
        let (mut after, mut open): (Vec<_>, _) = ((1..=words.len()).collect(), Vec::new());
        for (at, word) in words.iter().enumerate() {
            match *word {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|partner| after[partner] = at + 1),
                _ => {}
            }
        }
        open.into_iter().for_each(|unclosed| after[unclosed] = words.len());
        let blits = (0..words.len()).filter(|at| words[*at].starts_with("Blit")).collect();
        let mut outline = Self { words, after, blits, ..Self::default() };
        outline.declarations(0..outline.words.len());
        outline.class_end = usize::MAX;
        while let Some(body) = outline.inner_classes.pop() {
            outline.declarations(body);
        }
        outline
    }

    fn declarations(&mut self, mut words: Range<usize>) {
        while !words.is_empty() {
            words.start = self.declaration(words.start);
        }
    }

    /// Empty beyond the end.
    pub fn word(&self, at: usize) -> &'a str {
        self.words.get(at).copied().unwrap_or_default()
    }

    pub fn after(&self, at: usize) -> usize {
        self.after.get(at).copied().unwrap_or(at + 1)
    }

    pub fn has_blit(&self, start: usize, end: usize) -> bool {
        self.blits.get(self.blits.partition_point(|at| *at < start)).is_some_and(|at| *at < end)
    }

    /// The first of these words outside brackets, or else the end of the enclosing bracket.
    pub fn find(&self, mut at: usize, wanted: &[&str]) -> usize {
        while !wanted.contains(&self.word(at)) && !matches!(self.word(at), "" | ")" | "]" | "}") {
            at = self.after(at);
        }
        at
    }

    /// Where what follows `=>`, or a block, starts.
    fn body(&self, at: usize) -> Option<usize> {
        match (self.word(at), self.word(at + 1)) {
            ("{", _) => Some(at),
            ("=", ">") => Some(at + 2),
            _ => None,
        }
    }

    /// Reads one, and tells where the next starts. Those of a class follow as if it had no braces.
    fn declaration(&mut self, start: usize) -> usize {
        let end = self.find(start, &["{", "(", "=", ";", ","]);
        let head = &self.words[start..end];
        let named = |keyword: &str| head.iter().position(|it| *it == keyword).map(|at| self.word(start + at + 1));
        let is_serialised = head.iter().any(|word| matches!(*word, "public" | "SerializeField"))
            && !head.iter().any(|word| matches!(*word, "static" | "const" | "readonly" | "NonSerialized"));
        let (ty, name) = if let [.., ty, name] = *head { (ty, name) } else { ("", "") };
        let middle = middle_of_range(head);
        if let Some(name) = named("namespace") {
            self.classes.insert(name);
            end + 1
        } else if let Some(name) = named("class").or(named("struct")) {
            self.classes.insert(name);
            let brace = self.find(end, &["{", ";"]);
            if start < self.class_end {
                self.inner_classes.push(brace + 1..self.after(brace));
                return self.after(brace);
            }
            self.class_end = self.after(brace);
            brace + 1
        } else if let Some(name) = named("enum") {
            self.enums.insert(name, self.constants(end + 1));
            self.after(end)
        } else if self.word(end) == "(" {
            let rest = self.find(self.after(end), &["{", "=", ";"]);
            if let Some(body) = self.body(rest) {
                let method = Method { ty, parameters: self.parameters(end + 1), body };
                self.methods.entry(name).or_default().push(method);
            }
            self.after(rest).max(if self.word(rest) == "=" { self.find(rest, &[";"]) + 1 } else { 0 })
        } else if let Some(body) = self.body(end) {
            self.property(ty, name, body)
        } else {
            self.middles.extend(middle.map(|middle| (name, middle)));
            self.fields(ty, end, is_serialised)
        }
    }

    fn property(&mut self, ty: &'a str, name: &'a str, body: usize) -> usize {
        let accessor = |keyword| self.body(self.find(body + 1, &[keyword]) + 1);
        let is_block = self.word(body) == "{";
        let (getter, setter) = if is_block { (accessor("get"), accessor("set")) } else { (Some(body), None) };
        let end = if is_block { self.after(body) } else { self.find(body, &[";"]) + 1 };
        let initialiser = (self.word(end) == "=").then_some(end + 1);
        let automatic = Member::Field { ty, initialiser, is_serialised: false };
        self.members.entry(name).or_insert(getter.map_or(automatic, |getter| Member::Property { ty, getter, setter }));
        end
    }

    /// `at` is just after the first one's name.
    fn fields(&mut self, ty: &'a str, mut at: usize, is_serialised: bool) -> usize {
        loop {
            let (name, initialiser) = (self.word(at.wrapping_sub(1)), (self.word(at) == "=").then_some(at + 1));
            if is_name(name) && !ty.is_empty() && ty != "." && ty != "using" {
                self.members.entry(name).or_insert(Member::Field { ty, initialiser, is_serialised });
            }
            at = self.find(at, &[",", ";"]);
            if self.word(at) != "," || !matches!(self.word(at + 2), "=" | "," | ";") {
                return at + 1;
            }
            at += 2;
        }
    }

    fn constants(&self, mut at: usize) -> FxHashMap<&'a str, f64> {
        let (mut constants, mut number) = (FxHashMap::default(), 0.0);
        while is_name(self.word(at)) {
            let end = self.find(at, &[","]);
            if self.word(at + 1) == "=" {
                number = self.words[at + 2..end].concat().parse().unwrap_or(f64::NAN);
            }
            constants.insert(self.word(at), number);
            number += 1.0;
            at = end + usize::from(self.word(end) == ",");
        }
        constants
    }

    /// The type of the elements in the braces that open here, after `float[] a =`, `new float[2]` or `new List<float>()`.
    pub fn element_type(&self, brace: usize) -> &'a str {
        let mut before = (0..brace).rev().take(6).take_while(|at| self.word(*at) != ";");
        before.find(|at| matches!(self.word(*at), "[" | ">")).map_or("", |at| self.word(at.wrapping_sub(1)))
    }

    fn parameters(&self, mut at: usize) -> Vec<Parameter<'a>> {
        let mut parameters = Vec::new();
        while is_name(self.word(at)) {
            let end = self.find(at, &[",", "="]);
            let default = (self.word(end) == "=").then_some(end + 1);
            parameters.push(Parameter { ty: self.word(end.wrapping_sub(2)), name: self.word(end - 1), default });
            at = self.find(end, &[","]);
            at += usize::from(self.word(at) == ",");
        }
        parameters
    }
}
