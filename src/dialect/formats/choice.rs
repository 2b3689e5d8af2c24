//! Tells the stages of the shaders in a page or a script, and pairs those that no material pairs.

use super::pair;
use crate::plan::Stage;
use crate::source::Diagnostic;
use crate::syntax::{Snippet, Token};

/// One stage's code, in a script element or a string.
#[derive(Clone)]
pub struct Found {
    pub name: String,
    pub stage: Stage,
    /// A piece for each file that it comes from.
    pub code: Vec<Snippet>,
    /// Its order in the file.
    pub at: usize,
    /// What to say, should it be chosen.
    pub problem: Option<Diagnostic>,
    /// A material has it, so it is no choice by itself.
    pub is_taken: bool,
}

impl Found {
    /// The name, less the words for its stage.
    fn stem(&self) -> String {
        let words = ["vertex", "fragment", "vert", "frag", "shader", "source", "src", "vs", "fs", "_", "-"];
        words.iter().fold(self.name.to_lowercase(), |name, word| name.replace(word, ""))
    }
}

/// The code decides. Pages often give both stages one `kind`, the script's type, and a name may be `vertigo`.
pub fn stage_of(code: &str, name: &str, kind: &str) -> Stage {
    let labels = [name.to_lowercase(), kind.into()];
    let says_vertex = |label: &String| {
        label.contains("vert") && !["invert", "convert", "vertical"].iter().any(|it| label.contains(it))
    };
    let is_labelled_vertex = labels.iter().any(says_vertex) && !labels.iter().any(|label| label.contains("frag"));
    pair::stage_by_code(code).unwrap_or(if is_labelled_vertex { Stage::Vertex } else { Stage::Fragment })
}

/// Whether text defines an entry point.
pub fn is_shader(code: &str) -> bool {
    let tokens: Vec<Token> = Token::generated(code).collect();
    let is_entry = |it: &[Token]| {
        matches!((&*it[0].text, &*it[1].text), ("void", "main" | "mainUv" | "mainImage") | ("vec4", "transition"))
            && it[2].is("(")
    };
    // A script may look for `void main() {` in order to patch a shader.
    tokens.windows(3).any(is_entry) && tokens.iter().any(|it| it.is("}"))
}

/// The shaders of the more numerous stage lead, and each is a choice. The others are their partners.
pub struct Pairs {
    leaders: Vec<Found>,
    partners: Vec<Found>,
}

impl Pairs {
    pub fn new(mut found: Vec<Found>) -> Self {
        found.sort_by_key(|it| it.at);
        let (vertices, fragments): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| it.stage == Stage::Vertex);
        if fragments.len() >= vertices.len() {
            Self { leaders: fragments, partners: vertices }
        } else {
            Self { leaders: vertices, partners: fragments }
        }
    }

    /// Each leader that no material has, with its index among all leaders.
    pub fn choices(&self) -> impl Iterator<Item = (usize, &Found)> {
        self.leaders.iter().enumerate().filter(|(_, leader)| !leader.is_taken)
    }

    /// A leader and its partner: by name, or else by order.
    pub fn pair(&self, index: usize) -> impl Iterator<Item = &Found> {
        let leader = &self.leaders[index];
        let stem = leader.stem();
        let namesakes: Vec<_> = self.partners.iter().filter(|it| it.stem() == stem).collect();
        let partner = match namesakes[..] {
            [only] => Some(only),
            _ if self.partners.len() == self.leaders.len() => self.partners.get(index),
            _ => self.partners.iter().rfind(|it| it.at < leader.at).or(self.partners.first()),
        };
        [leader].into_iter().chain(partner)
    }
}
