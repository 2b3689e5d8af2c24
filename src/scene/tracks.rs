//! The keys in a scene's text, by address, and the edits that set, move, ease and delete them.

use super::edit::{self, Address, Edit};
use super::syntax::{self, Node, Value};
use super::value::same_word;
pub use crate::plan::key_time;
use crate::plan::{Curve, Ease, Key};
use regex::Regex;
use std::sync::LazyLock;

/// What a scene's text says of time and of presets. Keys that cannot be read are left out.
#[derive(Debug, Default)]
pub struct Tracks {
    pub all: Vec<Track>,
    pub presets: Vec<String>,
    /// The scene's own `preset`.
    pub chosen: Option<String>,
}

/// One value that has keys.
#[derive(Debug)]
pub struct Track {
    pub address: Address,
    /// Such as `pond: tint`.
    pub title: String,
    /// Where its name starts in the text.
    pub name_at: usize,
    /// The preset that it is a part of.
    pub preset: Option<String>,
    /// Its values are as they are written, but that all have as many numbers.
    pub curve: Curve,
    /// Of its keys, and of the word after them.
    list: Address,
    ending: Address,
}

/// A value for a control of so many numbers: one stands for all, and a colour gains or loses its alpha.
pub fn sized(mut value: Vec<f64>, count: usize) -> Vec<f64> {
    let padding = if let [one] = value[..] { one } else { f64::from(value.len() == 3 && count == 4) };
    value.resize(count, padding);
    value
}

impl Tracks {
    pub fn of(text: &str) -> Self {
        // A capture's scene is large, and seldom has either.
        static SIGN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)keys|preset").expect("it is a pattern"));
        let Some(Ok(root)) = SIGN.is_match(text).then(|| syntax::parse(text)) else { return Self::default() };
        let presets = root.field("presets").map_or(&[][..], Node::written);
        let mut tracks = Self {
            all: Vec::new(),
            presets: presets.iter().map(|it| it.key.clone()).collect(),
            chosen: root.field("preset").and_then(|it| it.text().ok()).map(String::from),
        };
        tracks.search(text, &root, &Address::root(), "");
        for track in &mut tracks.all {
            let within = track.address.parent();
            track.preset = tracks.presets.iter().find(|name| within == Some(preset_address(name))).cloned();
        }
        tracks
    }

    /// `owner` is what to call the thing whose fields these are.
    fn search(&mut self, text: &str, node: &Node, address: &Address, owner: &str) {
        let shader =
            || node.field("fragment").or(node.field("vertex")).or(node.field("from")).or(node.field("compute"));
        let owner = node.field("name").or_else(shader).and_then(|it| it.text().ok()).unwrap_or(owner);
        let is_map = text[node.range.clone()].ends_with('}');
        for entry in node.written() {
            let address = if is_map { address.key(&entry.key) } else { address.field(&entry.key) };
            let is = |word| !is_map && same_word(&entry.key, word);
            if entry.value.is_keys() {
                let title = if owner.is_empty() { entry.key.clone() } else { format!("{owner}: {}", entry.key) };
                self.all.extend(Track::new(&entry.value, address, title, entry.key_range.start));
            } else if is("objects") || is("passes") || is("lights") {
                for (index, item) in entry.value.items().iter().enumerate() {
                    let owner = if is("lights") { format!("light {}", index + 1) } else { String::new() };
                    self.search(text, item, &address.item(index), &owner);
                }
            } else {
                self.search(text, &entry.value, &address, if is_map || is("camera") { &entry.key } else { owner });
            }
        }
    }

    /// `values` is RON. Each preset gets a line of its own.
    pub fn add_preset(&self, name: &str, values: String) -> Edit {
        if !self.presets.is_empty() {
            return Edit::Set(preset_address(name), values);
        }
        let entry = format!("{}: {}", edit::quoted(name), values.replace('\n', "\n    "));
        Edit::Set(Address::root().field("presets"), format!("{{\n    {entry},\n}}"))
    }

    pub fn at(&self, address: &Address) -> Option<&Track> {
        self.all.iter().find(|track| track.address == *address)
    }
}

pub fn preset_address(name: &str) -> Address {
    Address::root().field("presets").key(name)
}

/// The edit that gives a value its first key.
pub fn first_key(address: &Address, time: f64, value: &[f64]) -> Edit {
    // Vectors soon fill a line.
    let key = spell_key(time, value);
    Edit::Set(
        address.clone(),
        if value.len() > 1 { format!("Keys([\n    {key},\n])") } else { format!("Keys([{key}])") },
    )
}

/// The edit that gives a value these keys, in place of all that it has.
pub fn all_keys(address: &Address, keys: &[Key]) -> Edit {
    let spell = |key: &Key| match key.ease {
        Ease::Linear => spell_key(key.time, &key.value),
        ease => format!("({}, {}, {ease:?})", key.time, edit::numbers(&key.value)),
    };
    let on_a_line = if keys.first().is_some_and(|key| key.value.len() > 1) { 2 } else { 5 };
    let lines: Vec<_> = keys.chunks(on_a_line).map(|keys| Vec::from_iter(keys.iter().map(spell)).join(", ")).collect();
    Edit::Set(address.clone(), format!("Keys([\n    {},\n])", lines.join(",\n    ")))
}

fn spell_key(time: f64, value: &[f64]) -> String {
    format!("({time}, {})", edit::numbers(value))
}

impl Track {
    fn new(node: &Node, address: Address, title: String, name_at: usize) -> Option<Self> {
        let mut curve = node.curve(Node::numbers).ok()?;
        let count = curve.keys.iter().map(|key| key.value.len()).max()?;
        curve.keys.iter_mut().for_each(|key| key.value = sized(std::mem::take(&mut key.value), count));
        let (list, ending) = match node.value {
            Value::Entries(_) => (address.field("keys"), address.field("after")),
            _ => (address.item(0), address.item(1)),
        };
        Some(Self { address, title, name_at, preset: None, curve, list, ending })
    }

    /// The key that the clock is at. Of two at one time it is the later, whose value shows.
    pub fn key_at(&self, time: f64) -> Option<usize> {
        let time = key_time(self.curve.local_time(time));
        self.curve.keys.iter().rposition(|key| key_time(key.time) == time)
    }

    /// How many keys come no later than this.
    fn count_until(&self, time: f64) -> usize {
        self.curve.keys.partition_point(|key| key.time <= time)
    }

    /// Gives the key at this time a value, and makes that key if there is none.
    pub fn set_key(&self, time: f64, value: &[f64]) -> Edit {
        match self.key_at(time) {
            Some(key) => Edit::Set(self.list.item(key).item(1), edit::numbers(value)),
            None => {
                let time = key_time(self.curve.local_time(time));
                Edit::Insert(self.list.item(self.count_until(time)), spell_key(time, value))
            }
        }
    }

    /// The last key leaves its value behind.
    pub fn delete_key(&self, key: usize) -> Edit {
        if self.curve.moves() {
            Edit::Remove(self.list.item(key))
        } else {
            Edit::Move { from: self.list.item(key).item(1), to: self.address.clone() }
        }
    }

    /// It takes the place of a key that is there.
    pub fn move_key(&self, key: usize, time: f64) -> Vec<Edit> {
        let keys = &self.curve.keys;
        let is_other = |at: &usize| *at != key;
        let taken = (0..keys.len()).filter(is_other).find(|at| key_time(keys[*at].time) == time);
        let rest = (0..keys.len()).filter(is_other).filter(|at| Some(*at) != taken);
        let from = key - usize::from(taken.is_some_and(|taken| taken < key));
        let to = rest.filter(|at| keys[*at].time <= time).count();
        let mut edits = vec![Edit::Set(self.list.item(key).item(0), time.to_string())];
        edits.extend(taken.map(|taken| Edit::Remove(self.list.item(taken))));
        if from != to {
            edits.push(Edit::Move { from: self.list.item(from), to: self.list.item(to) });
        }
        edits
    }

    pub fn ease_key(&self, key: usize, ease: Ease) -> Edit {
        let address = self.list.item(key).item(2);
        if ease == Ease::Linear { Edit::Remove(address) } else { Edit::Set(address, format!("{ease:?}")) }
    }

    pub fn set_loop(&self, loops: bool) -> Edit {
        if loops { Edit::Set(self.ending.clone(), "Loop".into()) } else { Edit::Remove(self.ending.clone()) }
    }
}
