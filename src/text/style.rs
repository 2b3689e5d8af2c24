//! How a text ends its lines and indents them, so that new text matches.

pub const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub line_end: &'static str,
    /// One level of indentation.
    pub indent: &'static str,
}

impl Default for Style {
    fn default() -> Self {
        Self { line_end: "\n", indent: "    " }
    }
}

impl Style {
    /// What `text` mostly does. Where it gives no sign, this style stands.
    pub(super) fn learn(self, text: &str) -> Self {
        const SPACES: &str = "        ";
        let sample = &text[..text.floor_char_boundary(1 << 16)];
        let both = sample.matches("\r\n").count();
        let alone = |end| sample.matches(end).count() - both;
        let line_ends = [("\r", alone('\r')), ("\r\n", both), ("\n", alone('\n'))];

        let mut indents = [("\t", 0), (SPACES, 0), (&SPACES[..3], 0), (&SPACES[..2], 0), (&SPACES[..4], 0)];
        let mut previous = "";
        for line in sample.split(['\r', '\n']).filter(|line| !line.trim().is_empty()) {
            let indent = super::motion::indentation(line);
            if let Some(found) = indents.iter_mut().find(|(unit, _)| indent.strip_prefix(previous) == Some(unit)) {
                found.1 += 1;
            }
            previous = indent;
        }
        let commonest = |votes: &[(&'static str, usize)]| {
            votes.iter().filter(|(_, count)| *count > 0).max_by_key(|(_, count)| *count).map(|(choice, _)| *choice)
        };
        Self {
            line_end: commonest(&line_ends).unwrap_or(self.line_end),
            indent: commonest(&indents).unwrap_or(self.indent),
        }
    }

    /// `text` with this style's line ends.
    pub fn adopt(self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', self.line_end)
    }

    /// The bytes that one level takes off the end of `indentation`.
    pub(super) fn last_level(self, indentation: &str) -> usize {
        let width = if self.indent == "\t" { TAB_WIDTH } else { self.indent.len() };
        match indentation.len() - indentation.trim_end_matches(' ').len() {
            0 => indentation.len().min(1),
            spaces => (spaces - 1) % width + 1,
        }
    }
}
