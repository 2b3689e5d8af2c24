//! What the code does with a uniform, as far as the tokens round its name tell.

use crate::dialect::Written;
use rustc_hash::FxHashMap;

/// A use in which 0 would leave nothing to see. Of several, the last listed counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A factor, the weight of a `mix`, or an edge of a `smoothstep`.
    Weight,
    /// A divisor, an exponent, or what is normalised.
    Unit,
    LoopBound,
    /// What `gl_FragCoord` is divided by.
    PictureSize,
}

/// Where each word stands.
pub struct Uses<'a> {
    code: &'a Written,
    places: FxHashMap<&'a str, Vec<usize>>,
    /// For each token, the function whose brackets it stands directly in, and how many `,` or `;` are before it there.
    callers: Vec<(&'a str, usize)>,
}

impl<'a> Uses<'a> {
    pub fn of(code: &'a Written) -> Self {
        let (mut places, mut callers, mut open) = (FxHashMap::<_, Vec<_>>::default(), Vec::new(), Vec::new());
        for (at, token) in code.code.tokens.iter().enumerate() {
            match &*token.text {
                "(" => open.push((code.text(at.wrapping_sub(1)), 0)),
                ")" => drop(open.pop()),
                "," | ";" => open.last_mut().into_iter().for_each(|(_, argument)| *argument += 1),
                word if token.is_word() && code.text(at.wrapping_sub(1)) != "." => {
                    places.entry(word).or_default().push(at);
                }
                _ => {}
            }
            callers.push(open.last().copied().unwrap_or_default());
        }
        Self { code, places, callers }
    }

    /// The first token of each reading of this component, and the one after its last.
    fn readings(&self, name: &str, component: Option<usize>) -> impl Iterator<Item = (usize, usize)> {
        self.places.get(name).into_iter().flatten().filter_map(move |&at| {
            if self.code.text(at + 1) != "." {
                return Some((at, at + 1));
            }
            let letters = ["xrs", "ygt", "zbp", "waq"];
            let is_read = |component: usize| self.code.text(at + 2).contains(|it| letters[component].contains(it));
            component.is_none_or(is_read).then_some((at, at + 3))
        })
    }

    fn before(&self, at: usize, steps: usize) -> &'a str {
        self.code.text(at.wrapping_sub(steps))
    }

    /// The variables that only give the component a name, as `float radius = uParams.x;` does.
    pub fn aliases(&self, name: &str, component: usize) -> impl Iterator<Item = &'a str> {
        let is_whole = |(start, end): &(usize, usize)| self.before(*start, 1) == "=" && self.code.text(*end) == ";";
        let is_declared =
            |(start, _): &(usize, usize)| matches!(self.before(*start, 3), "float" | "int" | "vec2" | "vec3");
        self.readings(name, Some(component))
            .filter(is_whole)
            .filter(is_declared)
            .map(|(start, _)| self.before(start, 2))
    }

    pub fn role(&self, name: &str, component: Option<usize>) -> Option<Role> {
        self.readings(name, component).filter_map(|(start, end)| self.role_at(start, end)).max()
    }

    fn role_at(&self, mut start: usize, mut end: usize) -> Option<Role> {
        // A conversion or a guard, such as `max(uScale, 0.001)`, stands for its first argument.
        let is_wrapper = |name: &str| matches!(name, "float" | "int" | "vec2" | "vec3" | "abs" | "max" | "clamp");
        if self.before(start, 1) == "(" && is_wrapper(self.before(start, 2)) && matches!(self.code.text(end), ")" | ",")
        {
            end = (end..end + 8).find(|at| self.code.text(*at) == ")").map_or(end, |at| at + 1);
            start -= 2;
        }
        let (before, after) = (self.before(start, 1), self.code.text(end));
        let is_argument = matches!(before, "(" | ",") && matches!(after, ")" | ",");
        match (before, self.callers[start]) {
            ("/", _) if self.before(start, 4) == "gl_FragCoord" => Some(Role::PictureSize),
            ("<" | "<=", ("for", 1)) => Some(Role::LoopBound),
            ("/" | "/=" | "%", _) => Some(Role::Unit),
            (_, ("pow" | "mod", 1) | ("normalize", 0)) if is_argument => Some(Role::Unit),
            (_, ("mix", 2) | ("smoothstep", 1)) if is_argument => Some(Role::Weight),
            ("*" | "*=", _) => Some(Role::Weight),
            _ => (after == "*").then_some(Role::Weight),
        }
    }
}
