//! Godot's text files of scenes and resources: sections in square brackets, each with lines of `key = value`.

use crate::syntax::lexer::{Lexeme, lex};
use rustc_hash::FxHashMap;

const KINDS: [&str; 6] = ["ext_resource", "sub_resource", "resource", "node", "gd_resource", "connection"];

pub struct Resources<'a> {
    pub sections: Vec<Section<'a>>,
    /// By whether it is another file, and by id.
    by_id: FxHashMap<(bool, &'a str), usize>,
}

pub struct Section<'a> {
    pub kind: &'a str,
    header: &'a str,
    /// The first line of each value.
    properties: FxHashMap<&'a str, &'a str>,
}

impl<'a> Resources<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut sections: Vec<Section> = Vec::new();
        for line in text.split(['\n', '\r']) {
            let header = line.strip_prefix('[').unwrap_or_default();
            let kind = header.split([' ', ']']).next().unwrap_or_default();
            if KINDS.contains(&kind) {
                // A file's own resource has its type in the file's first line.
                let header = sections.first().filter(|_| kind == "resource").map_or(header, |first| first.header);
                sections.push(Section { kind, header, properties: FxHashMap::default() });
            } else if let Some(((key, value), section)) = line.split_once(" = ").zip(sections.last_mut()) {
                section.properties.insert(key, value);
            }
        }
        let ids = sections.iter().enumerate();
        let by_id = ids.filter_map(|(at, it)| Some(((it.kind == "ext_resource", it.attribute("id")?), at))).collect();
        Self { sections, by_id }
    }

    /// What `ExtResource("id")` or `SubResource("id")` names.
    pub fn named(&self, value: &str) -> Option<&Section<'a>> {
        let (kind, id) = value.split_once("Resource(")?;
        let by_id: &FxHashMap<(bool, &str), usize> = &self.by_id;
        by_id.get(&(kind == "Ext", id.trim_matches([' ', '"', ')']))).map(|at| &self.sections[*at])
    }

    pub fn follow(&self, section: &Section, key: &str) -> Option<&Section<'a>> {
        self.named(section.get(key)?)
    }
}

impl<'a> Section<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let value = self.header.split_once(&format!(" {name}="))?.1;
        match value.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => value.split([' ', ']']).next(),
        }
    }

    pub fn class(&self) -> &'a str {
        self.attribute("type").unwrap_or_default()
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.properties.get(key).copied()
    }

    /// Godot leaves out a property that has its usual value.
    pub fn numbers<const N: usize>(&self, key: &str, usual: [f64; N]) -> [f64; N] {
        self.get(key).and_then(|value| numbers(value).try_into().ok()).unwrap_or(usual)
    }
}

/// Those of `0.5`, `true`, `Color(1, 0, 0, 1)` or an array.
pub fn numbers(value: &str) -> Vec<f64> {
    let found = lex(value).filter_map(|(lexeme, range)| match (lexeme, &value[range.clone()]) {
        (_, "true") => Some(1.0),
        (_, "false") => Some(0.0),
        (Lexeme::Number, digits) => {
            digits.parse::<f64>().ok().map(|size| if value[..range.start].ends_with('-') { -size } else { size })
        }
        _ => None,
    });
    found.collect()
}
