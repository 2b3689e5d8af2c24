//! Reads drivers' compile logs.
//!
//! | driver | a line |
//! |---|---|
//! | Mesa | `0:12(5): error: text` |
//! | NVIDIA | `0(12) : error C1008: text` |
//! | AMD, Intel, Apple | `ERROR: 0:12: text` |

use crate::plan::Stage;
use crate::source::Severity;

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub severity: Severity,
    /// NVIDIA's link log has a heading for each stage.
    pub stage: Option<Stage>,
    /// From 1, in the text that the driver was given.
    pub line: Option<usize>,
    pub message: String,
}

/// Text in no known form is kept whole: after the entry that it follows, or as an entry of its own.
pub fn read(log: &str) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut stage = None;
    for line in log.lines().map(|line| line.trim_matches([' ', '\t', '\r', '\0'])).filter(|line| !is_filler(line)) {
        if let Some(title) = line.strip_suffix(" info") {
            let named = Stage::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(title));
            if named.is_some() || title == "Link" {
                stage = named;
                continue;
            }
        }
        match (entry(line), entries.last_mut()) {
            (Some(entry), _) => entries.push(Entry { stage, ..entry }),
            (None, Some(last)) => last.message.extend(["\n", line]),
            (None, None) => entries.push(Entry { severity: Severity::Error, stage, line: None, message: line.into() }),
        }
    }
    entries
}

fn is_filler(line: &str) -> bool {
    let is_heading = line.ends_with("with the following errors:");
    is_heading || line.chars().all(|it| it == '-') || line.contains("compilation errors")
}

fn number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// `0:12(5)`, `0:12` or `0(12)`, and what follows the colon after it.
fn location(text: &str) -> Option<(usize, &str)> {
    let rest = number(text).map_or(text, |(_, rest)| rest);
    let (line, rest) = number(rest.strip_prefix([':', '('])?)?;
    Some((line, rest.split_once(':')?.1.trim_start()))
}

/// `error: `, `ERROR: `, `error C1008: `, `preprocessor error: ` or `error(#143) `, and what follows.
fn severity(text: &str) -> Option<(Severity, &str)> {
    let (label, rest) = text.split_once(if text.starts_with("error(#") { ')' } else { ':' })?;
    let label = label.to_lowercase();
    let mut words = label.split([' ', '(']).take(2);
    let severity = words.find_map(|word| {
        [("error", Severity::Error), ("warning", Severity::Warning)].into_iter().find(|it| it.0 == word)
    });
    Some((severity.filter(|_| label.len() < 24)?.1, rest.trim_start()))
}

fn entry(text: &str) -> Option<Entry> {
    let (level, line, message) = match location(text) {
        Some((line, rest)) => severity(rest).map(|(level, message)| (level, Some(line), message))?,
        None => {
            let (level, rest) = severity(text)?;
            let (line, rest) = location(rest).map_or((None, rest), |(line, rest)| (Some(line), rest));
            (level, line, if rest.starts_with("error(#") { severity(rest)?.1 } else { rest })
        }
    };
    Some(Entry { severity: level, stage: None, line: line.filter(|line| *line > 0), message: message.into() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn each_driver_gives_its_line_and_message() {
        let logs = [
            ("0:12(5): error: `x' undeclared\n", Some(12), "`x' undeclared"),
            ("0:3(1): preprocessor error: syntax error", Some(3), "syntax error"),
            ("0(7) : error C1503: undefined variable \"x\"\n", Some(7), "undefined variable \"x\""),
            ("Fragment info\n-------------\n0(9) : error C5145: must write\n", Some(9), "must write"),
            ("(0) : error C5052: gl_FragColor is not accessible", None, "gl_FragColor is not accessible"),
            (
                "Fragment shader failed to compile with the following errors:\r\nERROR: 0:4: error(#143) Undeclared identifier: x\r\n\
                 ERROR: error(#273) 1 compilation errors.  No code generated\r\n",
                Some(4),
                "Undeclared identifier: x",
            ),
            ("ERROR: 0:21: 'x' : undeclared identifier \n\0", Some(21), "'x' : undeclared identifier"),
            ("ERROR: 0:2: Use of undeclared identifier 'x'", Some(2), "Use of undeclared identifier 'x'"),
            (
                "error: fragment shader input `v' has no matching output",
                None,
                "fragment shader input `v' has no matching output",
            ),
            ("the sky fell\non line 4", None, "the sky fell\non line 4"),
        ];
        for (log, line, message) in logs {
            let stage = log.starts_with("Fragment info").then_some(Stage::Fragment);
            assert_eq!(read(log), [Entry { severity: Severity::Error, stage, line, message: message.into() }], "{log}");
        }
        assert_eq!(read("WARNING: 0:1: extension is not supported")[0].severity, Severity::Warning);
    }

    #[test]
    fn a_link_logs_headings_name_the_stages() {
        let log = "Geometry info\n-------------\n(0) : error C6029: No output primitive type\n\n\
            Tessellation control info\n-----\n(0) : error C6029: No vertices\n\nLink info\n-----\nerror: no match\n";
        let found: Vec<_> = read(log).into_iter().map(|it| (it.stage, it.message)).collect();
        let wanted = [
            (Some(Stage::Geometry), "No output primitive type".to_owned()),
            (Some(Stage::TessControl), "No vertices".to_owned()),
            (None, "no match".to_owned()),
        ];
        assert_eq!(found, wanted);
    }

    proptest! {
        #![proptest_config(crate::syntax::tests::seeded())]
        #[test]
        fn no_log_loses_its_last_words(log in "([0-9:() ]|error|ERROR|warning|#|草|\n){0,24}") {
            let entries = read(&format!("{log}\nlast words"));
            prop_assert!(entries.last().is_some_and(|entry| entry.message.ends_with("last words")));
        }
    }
}
