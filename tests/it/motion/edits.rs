//! Edits to keys, against a plain list of them.

use fescue::plan::Ease;
use fescue::scene::edit::{self, Edit};
use fescue::scene::tracks::Tracks;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;

/// Each has keys of 1 at 1 s and of 2 at 2 s.
const FORMS: [&str; 3] = [
    "Keys([(1, 1), (2, 2)])",
    "keys(keys: [(1, 1), (2.0, 2)], after: Hold)",
    "Keys([\r\n\t\t(1, 1),\r\n\t\t(2, 2)\r\n\t])",
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_run_of_edits_leaves_the_keys_that_it_should(
        form in prop::sample::select(&FORMS[..]),
        steps in prop::collection::vec((0..4, 0..6u8, 0..6u8), 1..12),
    ) {
        let mut text = format!("( // Before.\r\n\tcamera: (fov: {form}), /* After. */ objects: [])");
        let mut wanted = BTreeMap::from([(1, (1.0, Ease::Linear)), (2, (2.0, Ease::Linear))]);
        for (kind, time, other) in steps {
            let tracks = Tracks::of(&text);
            let track = &tracks.all[0];
            let edits: Vec<Edit> = match (kind, track.key_at(time.into())) {
                (1, Some(key)) => {
                    let moved = wanted.remove(&time).unwrap();
                    wanted.insert(other, moved);
                    track.move_key(key, other.into())
                }
                (2, Some(key)) => {
                    let ease = Ease::NAMED[usize::from(other) % 5].1;
                    wanted.get_mut(&time).unwrap().1 = ease;
                    vec![track.ease_key(key, ease)]
                }
                (3, Some(key)) if wanted.len() > 1 => {
                    wanted.remove(&time);
                    vec![track.delete_key(key), track.set_loop(true), track.set_loop(false)]
                }
                _ => {
                    wanted.entry(time).or_default().0 = other.into();
                    vec![track.set_key(time.into(), &[other.into()])]
                }
            };
            text = edit::apply(&text, &edits).unwrap();
            let keys = Tracks::of(&text).all.remove(0).curve.keys;
            let got: Vec<_> = keys.iter().map(|key| (key.time as u8, (key.value[0], key.ease))).collect();
            prop_assert_eq!(got, Vec::from_iter(wanted.clone()), "{}", text);
            prop_assert!(text.contains("// Before.") && text.contains("/* After. */"));
        }
    }
}
