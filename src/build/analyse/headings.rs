//! The comments that stand above runs of declarations, as headings for their controls.

/// A longer comment is a remark.
const MOST_LETTERS: usize = 40;
/// What people draw lines with.
const RULERS: [char; 9] = ['/', '*', '-', '=', '#', '_', '~', '─', '━'];

struct Run {
    start: usize,
    end: usize,
    title: String,
    /// As in `// --- Water ---`. It then lasts across blank lines and remarks.
    is_ruled: bool,
    declarations: usize,
}

/// Of one file.
pub struct Headings(Vec<Run>);

impl Headings {
    pub fn of(text: &str) -> Self {
        let (mut runs, mut open) = (Vec::new(), None::<Run>);
        let (mut end, mut follows_ruler, mut follows_words) = (0, false, false);
        for whole in text.split_inclusive('\n') {
            end += whole.len();
            let line = whole.trim();
            let comment = line.strip_prefix("//").or_else(|| line.strip_prefix("/*")?.strip_suffix("*/"));
            let words = comment.map(|it| it.trim_matches(|it: char| it.is_whitespace() || RULERS.contains(&it)));
            let code = line.split("//").next().and_then(|it| it.split("/*").next()).unwrap_or_default().trim_end();
            match (comment, words) {
                (_, Some("")) => {}
                // Code that is commented out.
                (_, Some(words)) if words.contains(';') => {}
                (Some(comment), Some(words)) => {
                    let is_ruled = follows_ruler || comment.trim().len() > words.len() + 1;
                    if is_ruled || !open.as_ref().is_some_and(|run| run.is_ruled) {
                        runs.extend(open.take());
                        let is_title = words.chars().count() <= MOST_LETTERS && (is_ruled || !follows_words);
                        let title = words.trim_end_matches(':').into();
                        open = is_title.then_some(Run { start: end, end, title, is_ruled, declarations: 0 });
                    }
                }
                _ if line.is_empty() => runs.extend(open.take_if(|run| !run.is_ruled)),
                _ if line.starts_with('#') => {}
                _ if code.ends_with(';') && !code.contains(['{', '}']) => {
                    if let Some(run) = &mut open {
                        run.end = end;
                        run.declarations += 1;
                    }
                }
                _ => runs.extend(open.take()),
            }
            follows_ruler = words == Some("") && line.len() > 4 && !follows_words;
            follows_words = words.is_some_and(|words| !words.is_empty());
        }
        runs.extend(open);
        // A comment over one declaration is about that one.
        runs.retain(|run| run.is_ruled || run.declarations > 1);
        Self(runs)
    }

    pub fn above(&self, at: usize) -> Option<&str> {
        let run = self.0[..self.0.partition_point(|run| run.start <= at)].last()?;
        (at < run.end).then_some(&run.title)
    }
}
