//! Where the fuzzer starts from: the project's own examples, the strings of its tests, and `fuzz/seeds`.

use super::input::SEPARATOR;
use super::targets::Target;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Of an input. Larger ones are slower, and reach little more.
pub const MOST_BYTES: usize = 4096;

/// Each group is one example, one sample of the docs, or the strings of one test.
pub fn texts(root: &Path) -> Vec<Vec<String>> {
    let mut groups = Vec::new();
    for file in ["shaders", "docs", "tests", "src"].iter().flat_map(|folder| files_under(&root.join(folder))) {
        let Ok(text) = fs::read_to_string(&file) else { continue };
        match file.extension().and_then(|it| it.to_str()) {
            Some("rs") => groups.extend(text.split("#[test]").map(strings_of)),
            Some("md") => groups.extend(text.split("```").skip(1).step_by(2).map(|it| vec![after_first_line(it)])),
            _ => groups.push(vec![text]),
        }
    }
    groups
}

pub fn seeds(target: &Target, texts: &[Vec<String>], root: &Path) -> BTreeSet<Vec<u8>> {
    let written = files_under(&root.join("fuzz/seeds").join(target.name));
    let mut seeds: BTreeSet<_> = written.iter().map(|file| fs::read(file).unwrap()).collect();
    for group in texts {
        let mains = group.iter().filter(|text| target.signs.iter().any(|sign| text.contains(sign)));
        seeds.extend(mains.map(|main| format!("{main}{}", other_files(group, main)).into_bytes()));
    }
    seeds.retain(|seed| seed.len() <= MOST_BYTES);
    seeds
}

/// The short strings in the code that the target runs: its keywords, mostly.
pub fn words(target: &Target, root: &Path) -> Vec<String> {
    let files = target.sources.iter().flat_map(|folder| files_under(&root.join("src").join(folder)));
    let strings = files.flat_map(|file| strings_of(&fs::read_to_string(file).unwrap()));
    let words: BTreeSet<_> = strings.filter(|it| (1..32).contains(&it.len()) && !it.contains([' ', '{'])).collect();
    words.into_iter().collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.is_file().then(|| path.to_owned())),
    }
}

fn after_first_line(block: &str) -> String {
    block.split_once('\n').unwrap_or_default().1.into()
}

/// A test gives a file as its name and then its text.
fn other_files(strings: &[String], main: &str) -> String {
    let is_name = |it: &str| it.contains('.') && it.len() < 40 && !it.contains([' ', '\n']);
    let files = strings.windows(2).filter(|pair| is_name(&pair[0]) && pair[1].contains(' ') && pair[1] != main);
    files.take(4).map(|pair| format!("{SEPARATOR}{}\n{}", pair[0], pair[1])).collect()
}

/// The string literals of Rust code, near enough.
fn strings_of(code: &str) -> Vec<String> {
    let (mut strings, code) = (Vec::new(), code.replace("'\"'", ""));
    let mut rest = &code[..];
    while let Some((before, after)) = rest.split_once('"') {
        let lead = before.trim_end_matches('#');
        let (string, after) = if lead.ends_with('r') {
            let (raw, after) = after.split_once(&format!("\"{}", &before[lead.len()..])).unwrap_or_default();
            (raw.to_owned(), after)
        } else {
            unescaped(after)
        };
        let is_format = lead.trim_end_matches('r').trim_end().ends_with("format!(");
        strings.push(if is_format { string.replace("{{", "{").replace("}}", "}") } else { string });
        rest = after;
    }
    strings
}

/// A string up to its closing quote, and what follows that.
fn unescaped(code: &str) -> (String, &str) {
    let (mut string, mut rest) = (String::new(), code.chars());
    while let Some(letter) = rest.next().filter(|it| *it != '"') {
        match (letter == '\\').then(|| rest.next()).flatten() {
            None => string.push(letter),
            Some('n') => string.push('\n'),
            Some('r') => string.push('\r'),
            Some('t') => string.push('\t'),
            Some('\n') => rest = rest.as_str().trim_start().chars(),
            Some(other) => string.push(other),
        }
    }
    (string, rest.as_str())
}
