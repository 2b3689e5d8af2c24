//! A script's words, as Unity's editor on a desktop would compile it.

use regex::Regex;
use std::sync::LazyLock;

/// Symbols that are not defined there. Any other is taken to be.
const UNDEFINED: [&str; 7] =
    ["false", "UNITY_ANDROID", "UNITY_IOS", "UNITY_IPHONE", "UNITY_TVOS", "UNITY_WEBGL", "UNITY_SERVER"];

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"//[^\r\n]*|/\*(?s:.*?)(?:\*/|\z)|#[^\r\n]*",
        r#"@"[^"]*"?|"(?:\\.|[^"\\\r\n])*"?|'(?:\\.[0-9a-fA-F]*|[^'\\])'"#,
        r"0[xX][0-9a-fA-F]+|(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[a-zA-Z]*",
        r"[0-9a-zA-Z_]+|<<=?|>>=?|\+\+|--|&&|\|\||[-+*/%&|^=!<>]=|\S",
    ];
    Regex::new(&kinds.join("|")).expect("the pattern is valid")
});

fn holds(condition: &str) -> bool {
    let is_met = |term: &str| {
        let term = term.trim_matches(['(', ')', ' ', '\t']);
        term.starts_with('!') == UNDEFINED.contains(&term.trim_start_matches(['!', '(', ' ']))
    };
    condition.split("||").any(|all| all.split("&&").all(is_met))
}

/// Where the text is within one `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    BeforeTaken,
    Taken,
    AfterTaken,
}

pub fn words_of(code: &str) -> Vec<&str> {
    let (mut words, mut sections) = (Vec::new(), Vec::new());
    for word in WORD.find_iter(code).map(|found| found.as_str()) {
        let is_kept = sections.last().is_none_or(|it| *it == Section::Taken);
        let Some(directive) = word.strip_prefix('#') else {
            if is_kept && !word.starts_with("//") && !word.starts_with("/*") {
                words.push(word);
            }
            continue;
        };
        let directive = directive.split("//").next().unwrap_or_default().trim();
        let (name, condition) = directive.split_at(directive.bytes().take_while(u8::is_ascii_alphabetic).count());
        let tested = || if name == "else" || holds(condition) { Section::Taken } else { Section::BeforeTaken };
        match (name, sections.last_mut()) {
            ("if", _) => sections.push(if is_kept { tested() } else { Section::AfterTaken }),
            ("else" | "elif", Some(last)) if *last == Section::BeforeTaken => *last = tested(),
            ("else" | "elif", Some(last)) => *last = Section::AfterTaken,
            ("endif", _) => _ = sections.pop(),
            _ => {}
        }
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_directives_and_literals_hide_only_what_they_hold() {
        for (code, wanted) in [
            ("#region all else\r\na>>=1.5e-2f // c:\\\nb/* # */0x1F", "a >>= 1.5e-2f b 0x1F"),
            (r#"'{' '\'' "a//\"" @"c:\" x"#, r#"'{' '\'' "a//\"" @"c:\" x"#),
            ("#if UNITY_IOS || UNITY_ANDROID\na\n#elif !UNITY_WEBGL\nb\n#else\nc\n#endif\nd", "b d"),
            ("#if false\n#if UNITY_EDITOR\na\n#else\nb\n#endif\nc\n#else\nd\n#endif", "d"),
        ] {
            assert_eq!(super::words_of(code).join(" "), wanted);
        }
    }
}
