//! Writes a compiled text again, with includes of the user's code in place of what they match.

use super::candidates::{Candidate, Piece};
use super::catalogue::chunk_folder;
use super::compiled::Compiled;
use super::folder::Folder;
use super::matcher::{Gap, GapKind};
use super::pattern::IncludeKind;
use super::tokens::tidy;
use crate::source::relative;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

/// What a hole held is written out on its line if it is no longer than this.
const LONGEST_VALUE: usize = 80;

/// `place` is the folder that the text will lie in. What fills holes and chunks is added to `folder`.
pub fn write(text: &Compiled, chosen: &[Candidate], place: &Path, folder: &mut Folder) -> String {
    let mut pieces: Vec<&Piece> = chosen.iter().flat_map(|it| &it.pieces).collect();
    pieces.sort_by_key(|Piece { found, .. }| (found.bytes.start, !found.bytes.is_empty(), Reverse(found.bytes.end)));
    let mut writer = Writer { text: &text.text, place, folder, chunks: None };
    if text.text.contains("SHADER_NAME") {
        let chunks = chosen.first().and_then(|it| chunk_folder(&it.source.path));
        writer.chunks = chunks.map(|chunks| relative(place, &chunks));
    }
    writer.write(0..text.text.len(), &pieces)
}

/// How a file in `place` names a piece.
pub fn reference(piece: &Piece, place: &Path) -> String {
    let mut name = relative(place, &piece.source.path);
    if !piece.source.name.is_empty() || piece.section.is_some() {
        name = format!("{name}#{}{}", piece.source.name, piece.section.map_or("", |it| it.suffix()));
    }
    name
}

struct Writer<'a> {
    text: &'a str,
    place: &'a Path,
    folder: &'a mut Folder,
    /// The installed three.js's, until they have been named.
    chunks: Option<String>,
}

impl Writer<'_> {
    fn write(&mut self, bytes: Range<usize>, pieces: &[&Piece]) -> String {
        let mut written = String::new();
        let mut from = bytes.start;
        for (at, piece) in pieces.iter().enumerate() {
            if piece.lies_in(&(from..bytes.end)) {
                written += self.text[from..piece.found.bytes.start].trim_end_matches([' ', '\t']);
                if !written.is_empty() && !written.ends_with('\n') {
                    written.push('\n');
                }
                written += &self.include(piece, &pieces[at + 1..]);
                from = piece.found.bytes.end;
            }
        }
        written += &self.text[from..bytes.end];
        tidy(&written)
    }

    /// `later` holds the pieces that lie in this one's gaps.
    fn include(&mut self, piece: &Piece, later: &[&Piece]) -> String {
        let mut lines: Vec<String> =
            self.chunks.take().map(|it| format!("#pragma fescue chunks \"{it}\"")).into_iter().collect();
        let mut fills: FxHashMap<&str, String> = FxHashMap::default();
        for gap in &piece.found.gaps {
            let (key, numbered) = match &gap.kind {
                GapKind::Hole(hole) => (&hole.key, hole.numbered_key()),
                GapKind::Include { name, .. } => (name, name.clone()),
            };
            let fill = self.fill(gap, key, later);
            match fills.get(&**key) {
                Some(first) if *first == fill => {}
                Some(_) => lines.push(format!("#pragma fescue fill \"{numbered}\" {fill}")),
                None => {
                    lines.push(format!("#pragma fescue fill \"{key}\" {fill}"));
                    fills.insert(key, fill);
                }
            }
        }
        // The preprocessor does glslify's renaming by itself, for the modules that it has.
        let lacks_module =
            |gap: &Gap| matches!(&gap.kind, GapKind::Include { origin, .. } if *origin != IncludeKind::Chunk);
        let is_linked = !piece.source.whole.aliases.is_empty() && !piece.found.gaps.iter().any(lacks_module);
        let is_renamed = |word: &str| !is_linked || word.starts_with("NUM_");
        let renames: Vec<_> = piece.found.renames.iter().filter(|(word, _)| is_renamed(word)).collect();
        lines.extend(renames.iter().map(|(word, compiled)| format!("#define {word} {compiled}")));
        lines.push(format!("#include \"{}\"", reference(piece, self.place)));
        lines.extend(
            renames.iter().filter(|(word, _)| !word.starts_with("NUM_")).map(|(word, _)| format!("#undef {word}")),
        );
        lines.join("\n") + "\n"
    }

    fn fill(&mut self, gap: &Gap, key: &str, later: &[&Piece]) -> String {
        let content = self.write(gap.bytes.clone(), later);
        let is_short =
            content.len() <= LONGEST_VALUE && !content.contains(['#', '"', '\r', '\n']) && !content.contains("//");
        if content.is_empty() || (is_short && matches!(gap.kind, GapKind::Hole(_))) {
            return format!("text \"{content}\"");
        }
        format!("file \"{}\"", self.folder.add(key, "glsl", &content))
    }
}
