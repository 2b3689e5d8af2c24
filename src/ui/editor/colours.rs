//! The kind of every piece of a text, worked out only as far as someone looks, and again only from an edit on.

use super::scanner::{Kind, Mode, scan};
use crate::text::Buffer;
use crate::ui::theme::rgb;
use eframe::egui::{Color32, Visuals};
use std::ops::Range;

/// How far back an edit can change what a piece is, as when it closes a quotation.
const LOOK_BACK: usize = 512;
/// How far a bracket's partner is looked for.
const REACH: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub end: usize,
    pub kind: Kind,
    /// After it.
    mode: Mode,
}

#[derive(Default)]
pub struct Colours {
    start: Mode,
    revision: u64,
    pieces: Vec<Piece>,
}

impl Colours {
    pub fn new(start: Mode) -> Self {
        Self { start, revision: 0, pieces: Vec::new() }
    }

    pub fn start(&self) -> Mode {
        self.start
    }

    fn index(&self, at: usize) -> usize {
        self.pieces.partition_point(|piece| piece.end <= at)
    }

    /// Scans until the piece that holds the byte `at` is known.
    fn reach(&mut self, buffer: &Buffer, at: usize) {
        if self.revision != buffer.revision() {
            let edit = buffer.changed_since(self.revision).start;
            self.pieces.truncate(self.index(edit.saturating_sub(LOOK_BACK)));
            self.revision = buffer.revision();
        }
        let text = buffer.text();
        let (mut end, mut mode) = self.pieces.last().map_or((0, self.start), |piece| (piece.end, piece.mode));
        while end <= at && end < text.len() {
            let (length, kind, next) = scan(&text[end..], mode);
            end += length;
            mode = next;
            self.pieces.push(Piece { end, kind, mode });
        }
    }

    /// The pieces from the one that holds the start of `range`, at least to its end.
    pub fn pieces(&mut self, buffer: &Buffer, range: &Range<usize>) -> &[Piece] {
        self.reach(buffer, range.end);
        &self.pieces[self.index(range.start)..]
    }

    /// Of the byte at `at`.
    pub fn kind(&mut self, buffer: &Buffer, at: usize) -> Kind {
        self.pieces(buffer, &(at..at)).first().map_or(Kind::Plain, |piece| piece.kind)
    }

    pub fn mode(&mut self, buffer: &Buffer, at: usize) -> Mode {
        self.reach(buffer, at);
        self.pieces[..self.index(at)].last().map_or(self.start, |piece| piece.mode)
    }

    /// A bracket that touches `at`, and its partner. Those in comments and quotations do not count.
    pub fn brackets(&mut self, buffer: &Buffer, at: usize) -> Option<[usize; 2]> {
        const BRACKETS: &[u8] = b"()[]{}";
        let bytes = buffer.text().as_bytes();
        let (start, which) = [at, at.saturating_sub(1)].into_iter().find_map(|at| {
            let which = BRACKETS.iter().position(|bracket| bytes.get(at) == Some(bracket))?;
            (self.kind(buffer, at) == Kind::Sign).then_some((at, which))
        })?;
        let (same, partner) = (BRACKETS[which], BRACKETS[which ^ 1]);
        let mut depth = 0;
        let closes = |&at: &usize| {
            if (bytes[at] == same || bytes[at] == partner) && self.kind(buffer, at) == Kind::Sign {
                depth += if bytes[at] == same { 1 } else { -1 };
            }
            depth == 0
        };
        let found = match which % 2 {
            0 => (start..bytes.len()).take(REACH).find(closes),
            _ => (0..=start).rev().take(REACH).find(closes),
        };
        Some([start, found?])
    }
}

pub fn colour(kind: Kind, visuals: &Visuals) -> Color32 {
    let (dark, light) = match kind {
        Kind::Plain => (0xdcdfe4, 0x24292f),
        Kind::Keyword => (0xd49be8, 0x8a2fb0),
        Kind::Type => (0x6fcfc6, 0x0a726d),
        Kind::Function => (0x82b8f5, 0x1d5bbf),
        Kind::Given => (0xe8d083, 0x7d5f00),
        Kind::Number => (0xf5a86e, 0xb44a09),
        Kind::Text => (0xa8d284, 0x34751f),
        Kind::Comment => (0x86918f, 0x687370),
        Kind::Directive => (0xee93a8, 0xb3285a),
        Kind::Sign => (0xa9b1bc, 0x525b66),
        Kind::Odd => return visuals.warn_fg_color,
    };
    rgb(if visuals.dark_mode { dark } else { light })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Edit, Transaction, UndoStep};

    #[track_caller]
    fn check(file: &str, text: &str, wanted: &[(&str, Kind)]) {
        let (buffer, mut colours) = (Buffer::new(text), Colours::new(Mode::of(file.as_ref())));
        for &(piece, kind) in wanted {
            assert_eq!(colours.kind(&buffer, text.find(piece).unwrap()), kind, "{piece}");
        }
    }

    #[test]
    fn each_language_is_told_apart() {
        use Kind::*;
        let shader = "#define A\nuniform half4 c; // 草\nx = sin(1.5e3) *\u{3000}gl_FragCoord;";
        let wanted = [("define", Directive), ("uniform", Keyword), ("half4", Type), ("草", Comment), ("sin", Function)];
        check("a.frag", shader, &wanted);
        check("a.frag", shader, &[("e3", Number), ("\u{3000}", Odd), ("gl_", Given)]);
        let page =
            "<p>float</p><SCRIPT type='x-shader/x-vertex'>vec2 a; // b</script>for<script>let s = `mat3 m;`, vec4";
        let wanted = [("float", Plain), ("type", Given), ("vec2", Type), ("for<", Plain), ("let", Keyword)];
        check("a.HTML", page, &wanted);
        check("a.html", page, &[("mat3", Type), ("vec4", Plain)]);
        check("scene.ron", "(mesh: Grass, file: \"a\")", &[("mesh", Given), ("Grass", Type), ("\"a", Text)]);
    }

    #[test]
    fn brackets_in_comments_do_not_pair() {
        let buffer = Buffer::new("f(a /* ) */, (b))");
        assert_eq!(Colours::new(Mode::Shader).brackets(&buffer, 1), Some([1, 16]));
        assert_eq!(Colours::new(Mode::Shader).brackets(&buffer, 17), Some([16, 1]));
    }

    #[test]
    fn colours_after_edits_are_those_of_a_fresh_scan() {
        let parts =
            ["/*", "*/", "//", "\n", "\"", "'", "`", "<script>", "</script>", "<!--", "-->", "草", "f", "(", "1."];
        let mut random = fastrand::Rng::with_seed(3);
        let (mut buffer, mut kept) = (Buffer::new(&"<script>\nfloat a = 1.0;\n".repeat(60)), Colours::new(Mode::Page));
        for _ in 0..200 {
            let at = buffer.text().floor_char_boundary(random.usize(..buffer.text().len()));
            buffer.apply(Transaction::new([Edit::insert(at, parts[random.usize(..parts.len())])]), UndoStep::Alone);
            let all = 0..buffer.text().len();
            assert_eq!(kept.pieces(&buffer, &all), Colours::new(Mode::Page).pieces(&buffer, &all));
        }
    }
}
