//! The fuzzer's targets, on a few of their seeds, so that they keep up with the code. scripts/fuzz does the fuzzing.

#[path = "../../fuzz/code.rs"]
mod code;
#[path = "../../fuzz/input.rs"]
mod input;
#[path = "../../fuzz/seeds.rs"]
mod seeds;
#[path = "../../fuzz/targets.rs"]
mod targets;

use crate::support::Folder;
use std::path::Path;

#[test]
fn each_target_has_words_and_seeds_and_takes_them() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let texts = seeds::texts(root);
    for target in targets::TARGETS {
        let (folder, seeds) = (Folder::with(&[]), seeds::seeds(target, &texts, root));
        assert!(!seeds.is_empty() && !seeds::words(target, root).is_empty(), "{}", target.name);
        seeds.iter().rev().take(3).for_each(|seed| (target.run)(seed, folder.path()));
    }
}
