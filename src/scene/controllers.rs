//! `controllers`: the MIDI knobs that move values, by those values' names.

use super::edit::{self, Address, Edit, Outline};
use super::reader::Reader;
use super::syntax::{Entry, Node};
use super::value::Result;
use crate::controller::Mapping;
use crate::controller::midi::{Kind, Knob};

/// Each way to write a knob, with the name of its number.
const KINDS: [(&str, Option<&str>); 3] = [("Cc", Some("number")), ("Note", Some("number")), ("PitchBend", None)];

impl Reader<'_> {
    pub(super) fn read_mappings(&self, node: &Node) -> Result<Vec<Mapping>> {
        node.entries(|a, b| a == b)?.iter().map(|entry| self.mapping(entry)).collect()
    }

    fn mapping(&self, Entry { key, key_range, value }: &Entry) -> Result<Mapping> {
        let names: Vec<_> =
            value.choice("a MIDI control", &KINDS)?.into_iter().chain(["channel", "from", "to"]).collect();
        let fields = value.fields(value.word(), &names)?;
        let number = || fields.need("number")?.whole(0..=127).map(|number| number as u8);
        let kind = if value.is("Cc") {
            Kind::Cc(number()?)
        } else if value.is("Note") {
            Kind::Note(number()?)
        } else {
            Kind::PitchBend
        };
        Ok(Mapping {
            target: key.clone(),
            knob: Knob { kind, channel: fields.get("channel", |it| it.whole(1..=16))?.map(|channel| channel as u8) },
            from: fields.or("from", vec![0.0], Node::numbers)?,
            to: fields.or("to", vec![1.0], Node::numbers)?,
            place: Some(self.place(key_range)),
        })
    }
}

fn all() -> Address {
    Address::root().field("controllers")
}

/// Binds a knob to a value, in place of any that it has. `scene` is `None` while its text is not RON.
pub fn bind(scene: Option<&Outline>, mapping: &Mapping) -> Edit {
    if scene.is_some_and(|scene| !scene.keys(&all()).is_empty()) {
        Edit::Set(all().key(&mapping.target), spell(mapping))
    } else {
        Edit::Set(all(), spell_mappings(std::slice::from_ref(mapping)))
    }
}

/// The value of `controllers`, with a line for each.
pub fn spell_mappings(mappings: &[Mapping]) -> String {
    let line = |it: &Mapping| format!("    {}: {},\n", edit::quoted(&it.target), spell(it));
    format!("{{\n{}}}", mappings.iter().map(line).collect::<String>())
}

fn spell(Mapping { knob, from, to, .. }: &Mapping) -> String {
    let (name, number) = match knob.kind {
        Kind::Cc(number) => ("Cc", Some(number)),
        Kind::Note(number) => ("Note", Some(number)),
        Kind::PitchBend => ("PitchBend", None),
    };
    let whole = [("number", number), ("channel", knob.channel)].map(|(name, it)| Some((name, it?.to_string())));
    let fields: Vec<_> =
        whole.into_iter().flatten().chain([("from", edit::numbers(from)), ("to", edit::numbers(to))]).collect();
    format!("{name}({})", Vec::from_iter(fields.iter().map(|(name, value)| format!("{name}: {value}"))).join(", "))
}

pub fn unbind(scene: &Outline, target: &str) -> Edit {
    Edit::Remove(if scene.keys(&all()) == [target] { all() } else { all().key(target) })
}
