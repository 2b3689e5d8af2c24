//! A scene's text, read by address. Nothing is checked but that it is RON.

use super::{Address, Step};
use crate::scene::syntax::{self, Node, Value};
use crate::scene::value::same_word;
use std::ops::Range;
use std::sync::Arc;

/// A text with its tree, to be read many times.
#[derive(Clone)]
pub struct Parsed {
    text: Arc<str>,
    root: Arc<Node>,
}

impl Parsed {
    /// `None` while the text is not RON.
    pub fn new(text: Arc<str>) -> Option<Self> {
        Some(Self { root: Outline::new(&text)?.root, text })
    }

    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    pub fn outline(&self) -> Outline<'_> {
        Outline { text: &self.text, root: self.root.clone() }
    }
}

pub struct Outline<'a> {
    pub(super) text: &'a str,
    pub(super) root: Arc<Node>,
}

impl<'a> Outline<'a> {
    /// `None` while the text is not RON.
    pub fn new(text: &'a str) -> Option<Self> {
        Some(Self { text, root: syntax::parse(text).ok()?.into() })
    }

    /// As it is written.
    pub fn get(&self, address: &Address) -> Option<&'a str> {
        Some(&self.text[self.range(address)?])
    }

    pub fn range(&self, address: &Address) -> Option<Range<usize>> {
        Some(self.node(address)?.range.clone())
    }

    /// Of a number, a switch, a colour or a list of them.
    pub fn numbers(&self, address: &Address) -> Option<Vec<f64>> {
        self.node(address).filter(|node| node.is_numeric())?.numbers().ok()
    }

    /// What a text says, or the word before the brackets.
    pub fn word(&self, address: &Address) -> Option<&str> {
        Some(self.node(address)?.word())
    }

    pub fn is_off(&self, address: &Address) -> bool {
        self.node(address).is_some_and(Node::is_off)
    }

    /// Of fields or of a map, in their order.
    pub fn keys(&self, address: &Address) -> Vec<&str> {
        self.node(address).map_or(&[][..], Node::written).iter().map(|entry| &*entry.key).collect()
    }

    /// The items of a list. Anything else is a list of one.
    pub fn count(&self, address: &Address) -> usize {
        self.node(address).map_or(0, |node| node.items().len())
    }

    /// The value that starts at this offset, or whose key does.
    pub fn address_at(&self, offset: usize) -> Option<Address> {
        let (mut address, mut node) = (Address::root(), &*self.root);
        while node.range.start != offset {
            let index = children(node).iter().position(|child| child.contains(&offset))?;
            match &node.value {
                Value::Entries(entries) => {
                    let entry = &entries[index];
                    address = if self.is_map(node) { address.key(&entry.key) } else { address.field(&entry.key) };
                    if entry.key_range.start == offset {
                        break;
                    }
                    node = &entry.value;
                }
                Value::List(items) => (address, node) = (address.item(index), &items[index]),
                _ => return None,
            }
        }
        Some(address)
    }

    pub(super) fn node(&self, address: &Address) -> Option<&Node> {
        address.0.iter().try_fold(&*self.root, child)
    }

    pub(super) fn is_map(&self, node: &Node) -> bool {
        self.text[node.range.clone()].ends_with('}')
    }
}

/// Which of a node's [`children`] a step leads to.
pub(super) fn position(node: &Node, step: &Step) -> Option<usize> {
    match (&node.value, step) {
        (Value::Entries(entries), Step::Field(name)) => entries.iter().position(|it| same_word(&it.key, name)),
        (Value::Entries(entries), Step::Key(name)) => entries.iter().position(|it| it.key == *name),
        (Value::List(items), Step::Item(index)) => (*index < items.len()).then_some(*index),
        _ => None,
    }
}

pub(super) fn child<'a>(node: &'a Node, step: &Step) -> Option<&'a Node> {
    match (&node.value, position(node, step)) {
        (Value::Entries(entries), Some(index)) => Some(&entries[index].value),
        (Value::List(items), index) => Some(&items[index?]),
        // A list of one needs no brackets.
        _ => (*step == Step::Item(0)).then_some(node),
    }
}

/// The bytes of each item, or of each entry with its key.
pub(super) fn children(node: &Node) -> Vec<Range<usize>> {
    match &node.value {
        Value::Entries(entries) => entries.iter().map(|it| it.key_range.start..it.value.range.end).collect(),
        Value::List(items) => items.iter().map(|it| it.range.clone()).collect(),
        _ => Vec::new(),
    }
}
