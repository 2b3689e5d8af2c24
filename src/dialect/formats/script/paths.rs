//! The files that a script's imports and addresses lead to.

use super::EXTENSIONS;
use crate::source::folders_above;
use crate::source::{Files, extension, file_name, normalize};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// The file of an import. Of a package, only files that are no scripts are followed, such as LYGIA's.
pub fn find_module(
    specifier: &str,
    from: &Path,
    files: &dyn Files,
    dependencies: &mut Vec<PathBuf>,
) -> Option<PathBuf> {
    let below = |rest: &str, roots: &[&str]| -> Vec<PathBuf> {
        folders_above(from).flat_map(|folder| roots.iter().map(move |root| folder.join(root).join(rest))).collect()
    };
    let kind = extension(Path::new(specifier));
    let bases = if specifier.contains("//") {
        return None;
    } else if specifier.starts_with('.') {
        vec![from.parent()?.join(specifier)]
    } else if let Some(rest) = ["/", "@/", "~/"].iter().find_map(|alias| specifier.strip_prefix(alias)) {
        below(rest, &["", "src", "public", "static"])
    } else if matches!(&*kind, "glsl" | "vert" | "frag" | "vs" | "fs") {
        below(specifier, &["node_modules"])
    } else {
        return None;
    };
    let found = bases.iter().flat_map(|base| candidates(&normalize(base))).find(|path| files.stamp(path).is_some());
    dependencies.extend(found.clone().or_else(|| bases.first().map(|base| normalize(base))));
    found
}

fn candidates(base: &Path) -> Vec<PathBuf> {
    let mut all = vec![base.to_owned()];
    all.extend(EXTENSIONS.map(|ending| base.with_added_extension(ending)));
    all.extend(EXTENSIONS.map(|ending| base.join("index").with_extension(ending)));
    // TypeScript names a module by what it will be compiled to.
    if extension(base) == "js" {
        all.extend(["ts", "tsx"].map(|ending| base.with_extension(ending)));
    }
    all
}

/// The file at an address, which counts from a page that may be in any folder above the script, or from a server's root.
pub fn find_asset(address: &str, from: &Path, files: &dyn Files) -> Option<PathBuf> {
    let path = address.split(['?', '#']).next()?;
    let path = percent_encoding::percent_decode_str(path.trim_start_matches(['@', '~']).trim_start_matches('/'))
        .decode_utf8_lossy();
    let roots = folders_above(from).flat_map(|folder| ["", "public", "static", "src"].map(|root| folder.join(root)));
    let found = roots.map(|root| normalize(&root.join(&*path))).find(|path| files.stamp(path).is_some());
    found.or_else(|| find_asset(&without_site(address)?[1..], from, files))
}

/// The first wanted file in a script's folder or the two levels below it, or else in the folder above and those in that.
pub fn find_nearby(script: &Path, files: &dyn Files, is_wanted: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    const MOST_FOLDERS: usize = 64;
    let mut folders: VecDeque<_> = folders_above(script).zip([2, 1]).collect();
    for _ in 0..MOST_FOLDERS {
        let (folder, levels) = folders.pop_front()?;
        let mut entries =
            files.list(if folder.as_os_str().is_empty() { Path::new(".") } else { &folder }).unwrap_or_default();
        entries.retain(|it| !file_name(it).starts_with('.') && file_name(it) != "node_modules");
        entries.sort();
        if let Some(found) = entries.iter().find(|it| is_wanted(it)) {
            return Some(normalize(found));
        }
        for below in entries.into_iter().rev().filter(|it| levels > 0 && it.extension().is_none()) {
            folders.push_front((below, levels - 1));
        }
    }
    None
}

/// `/art/shaders/a.frag` as `/shaders/a.frag`. GitHub Pages serves a project under its name, which its folder may not have.
pub fn without_site(address: &str) -> Option<&str> {
    let rest = address.strip_prefix('/')?;
    let within = &rest[rest.find('/').filter(|at| *at > 0)?..];
    (!within.starts_with("//")).then_some(within)
}
