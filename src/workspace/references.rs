//! The names by which one file's text leads to another: in a scene, an include, an import or a model.

use crate::source::{extension, normalize, relative};
use regex::Regex;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Each kind is searched apart, so that an apostrophe in a comment hides no name.
static QUOTED: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r#""([^"\n]{1,400})""#,
        r"'([^'\n]{1,400})'",
        r"`([^`\n]{1,400})`",
        r"include\s*<([^<>\n]{1,400})>",
        r#"(?:require|import)\(([^"'`(),\n]{1,400})"#,
    ]
    .map(|pattern| Regex::new(pattern).expect("a valid pattern"))
});
/// Imports may leave these out.
const IMPLIED: [&str; 7] = ["js", "mjs", "jsx", "ts", "tsx", "glsl", "json"];

pub(super) struct Move<'a> {
    pub from: &'a Path,
    pub to: &'a Path,
    /// Where else a name may count from, if it leads to nothing from its own file's folder.
    pub roots: &'a [PathBuf],
    /// As before the move.
    pub exists: &'a dyn Fn(&Path) -> bool,
}

impl Move<'_> {
    /// The text of the file that was at `owner`, with each name leading where it did. `None` if nothing changes.
    pub fn follow(&self, owner: &Path, text: &str) -> Option<String> {
        let found = QUOTED.iter().flat_map(|pattern| pattern.captures_iter(text)).filter_map(|found| found.get(1));
        let mut edits: Vec<(Range<usize>, String)> =
            found.filter_map(|name| Some((name.range(), self.renamed(owner, name.as_str())?))).collect();
        edits.sort_by_key(|(range, _)| range.start);
        let (mut new, mut end) = (String::new(), 0);
        for (range, name) in edits {
            if range.start >= end {
                new += &text[end..range.start];
                new += &name;
                end = range.end;
            }
        }
        new += &text[end..];
        (new != text).then_some(new)
    }

    fn renamed(&self, owner: &Path, written: &str) -> Option<String> {
        let is_moved = owner == self.from && self.from.parent() != self.to.parent();
        let is_address = extension(owner) == "gltf";
        let decoded =
            if is_address { percent_encoding::percent_decode_str(written).decode_utf8().ok()? } else { written.into() };
        if !is_moved && !decoded.contains(&*self.from.file_stem()?.to_string_lossy()) {
            return None;
        }
        // `main.js#water` and `sea.frag?raw`, though a file's own name may have these too.
        let cuts = [Some(decoded.len()), decoded.rfind(['#', '?'])];
        let (end, (base, file, is_implied)) =
            cuts.into_iter().flatten().find_map(|end| Some((end, self.resolve(owner, &decoded[..end])?)))?;
        let (name, is_own_folder) = (&decoded[..end], Some(base) == owner.parent());
        if file != self.from && !(is_moved && is_own_folder) {
            return None;
        }
        let base = if is_moved && is_own_folder && !name.starts_with('/') { self.to.parent()? } else { base };
        let file = if file == self.from { self.to } else { &file };
        let mut new = relative(
            base,
            &if is_implied && IMPLIED.contains(&&*extension(file)) { file.with_extension("") } else { file.to_owned() },
        );
        if name.starts_with('/') {
            new.insert(0, '/');
        } else if name.starts_with('.')
            && !new.starts_with("../")
            && (name.starts_with("./") || extension(owner) != "ron")
        {
            // Without it, an import would name a package.
            new.insert_str(0, "./");
        }
        Some(if is_address { new.replace('%', "%25").replace(' ', "%20") } else { new } + &decoded[end..])
    }

    /// The folder that a name counts from, the file that it leads to, and whether it leaves out the extension.
    fn resolve<'a>(&'a self, owner: &'a Path, name: &str) -> Option<(&'a Path, PathBuf, bool)> {
        let name = name.replace("\\\\", "/").replace('\\', "/");
        let is_from_top = name.starts_with('/');
        let own = if is_from_top { Path::new("/") } else { owner.parent()? };
        // A scene's names count from itself alone.
        let roots = self.roots.iter().map(PathBuf::as_path).filter(|_| extension(owner) != "ron");
        [own].into_iter().chain(roots).find_map(|base| {
            let file = normalize(&base.join(name.trim_start_matches('/')));
            if name.contains('.') && (self.exists)(&file) {
                return Some((base, file, false));
            }
            let mut whole = IMPLIED.iter().filter(|_| name.contains('/')).map(|it| file.with_added_extension(it));
            whole.find(|file| (self.exists)(file)).map(|file| (base, file, true))
        })
    }
}
