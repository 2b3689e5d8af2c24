//! Byte offsets to lines and back. As in GLSL, a line ends at LF, CRLF or a lone CR.

use std::ops::Range;

pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: Self::starts(text) }
    }

    /// The offset of each line.
    pub fn starts(text: &str) -> Vec<usize> {
        let bytes = text.as_bytes();
        let ends_line = |at: usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let starts = [0].into_iter().chain((0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at + 1));
        starts.collect()
    }

    /// The line and the column, in characters, both from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset);
        (line, self.text[self.starts[line - 1]..offset].chars().count() + 1)
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line(&self, line: usize) -> Option<Range<usize>> {
        let start = *self.starts.get(line.checked_sub(1)?)?;
        let end = self.starts.get(line).copied().unwrap_or(self.text.len());
        Some(start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len())
    }
}

#[cfg(test)]
mod tests {
    use super::LineIndex;

    #[test]
    fn every_line_end_counts_once() {
        let index = LineIndex::new("a\r\n草b\rc\n");
        assert_eq!(index.position(6), (2, 2));
        assert_eq!(index.position(8), (3, 1));
        assert_eq!(index.line(2), Some(3..7));
        assert_eq!(index.line(5), None);
    }
}
