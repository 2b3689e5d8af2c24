//! An edit as the bytes that it replaces. What is new follows the layout of its neighbours.

use super::layout::{self, Style, after_break, find, find_break, indent_at, is_blank, line_start};
use super::outline::{child, children, position};
use super::{Address, Edit, EditError, Outline, Replacement, Step, quoted};
use crate::scene::syntax::{Node, Value};
use std::ops::Range;

type Result<T> = std::result::Result<T, EditError>;

fn insertion(at: usize, text: String) -> Replacement {
    Replacement { range: at..at, text }
}

/// Values that these take are at the margin, with the scene's own indents.
impl Outline<'_> {
    pub(super) fn replacement(&self, edit: &Edit) -> Result<Replacement> {
        let given = |value: &str| self.style().adopt(value);
        match edit {
            Edit::Set(address, value) => self.set(address, &given(value)),
            Edit::Insert(address, value) => self.insert(address, &given(value)),
            Edit::Push(list, value) => self.insert(&list.item(self.count(list)), &given(value)),
            Edit::Remove(address) => self.remove(address),
            Edit::Copy(address) => {
                let next = address.parent().zip(address.index()).map(|(list, index)| list.item(index + 1));
                self.insert(&next.ok_or_else(|| EditError::NoRoom(address.clone()))?, &self.lifted(address)?)
            }
            Edit::Move { from, to } => {
                let (value, removal, mut text) = (self.lifted(from)?, self.remove(from)?, self.text.to_owned());
                text.replace_range(removal.range, &removal.text);
                let rest = Outline::new(&text).ok_or(EditError::BadValue)?;
                let arrival = if to.index().is_some() { rest.insert(to, &value) } else { rest.set(to, &value) }?;
                text.replace_range(arrival.range, &arrival.text);
                Ok(Replacement { range: 0..self.text.len(), text })
            }
            Edit::Rename(address, name) => self.rename(address, name),
        }
    }

    fn style(&self) -> Style<'_> {
        Style::of(self.text)
    }

    /// A value as it would be written at the margin.
    pub fn lifted(&self, address: &Address) -> Result<String> {
        Ok(layout::lifted(self.text, self.range(address).ok_or_else(|| EditError::Missing(address.clone()))?))
    }

    fn in_place_of(&self, range: Range<usize>, value: &str) -> Replacement {
        Replacement { text: self.style().indented(value, indent_at(self.text, range.start)), range }
    }

    fn set(&self, address: &Address, value: &str) -> Result<Replacement> {
        let (mut node, mut steps) = (&*self.root, &address.0[..]);
        while let Some(next) = steps.first().and_then(|step| child(node, step)) {
            (node, steps) = (next, &steps[1..]);
        }
        let [step, within @ ..] = steps else { return Ok(self.in_place_of(node.range.clone(), value)) };
        let missing = || EditError::Missing(address.clone());
        let value = self.wrapped(within, value).ok_or_else(missing)?;
        let whole = || self.wrapped(std::slice::from_ref(step), &value).ok_or_else(missing);
        match (&node.value, step) {
            (_, Step::Item(index)) => self.insert_item(node, *index, &value, address),
            (Value::Entries(entries), Step::Field(name) | Step::Key(name)) => {
                let key = if self.is_map(node) { quoted(name) } else { name.clone() };
                Ok(self.add(node, entries.len(), &format!("{key}: {value}")))
            }
            (Value::Word, Step::Field(_)) if !node.is_off() => {
                Ok(self.in_place_of(node.range.end..node.range.end, &whole()?))
            }
            (Value::Word, _) => Ok(self.in_place_of(node.range.clone(), &whole()?)),
            (Value::List(items), _) if items.is_empty() => Ok(self.in_place_of(node.range.clone(), &whole()?)),
            _ => Err(EditError::NoRoom(Address(address.0[..address.0.len() - steps.len()].to_vec()))),
        }
    }

    /// A value in new brackets, one pair for each step. `None` if a step is to any item but the first.
    fn wrapped(&self, steps: &[Step], value: &str) -> Option<String> {
        steps.iter().rev().try_fold(value.to_owned(), |value, step| {
            let (brackets, entry) = match step {
                Step::Field(name) => (['(', ')'], format!("{name}: {value}")),
                Step::Key(name) => (['{', '}'], format!("{}: {value}", quoted(name))),
                Step::Item(0) => (['[', ']'], value),
                Step::Item(_) => return None,
            };
            Some(self.style().bracketed(brackets, vec![entry]))
        })
    }

    fn insert(&self, address: &Address, value: &str) -> Result<Replacement> {
        let (list, index) = address.parent().zip(address.index()).ok_or_else(|| EditError::NoRoom(address.clone()))?;
        match self.node(&list) {
            Some(list) => self.insert_item(list, index, value, address),
            None => self.set(address, value),
        }
    }

    fn insert_item(&self, list: &Node, index: usize, value: &str, address: &Address) -> Result<Replacement> {
        match &list.value {
            Value::List(_) if !self.has_brackets(list) => Err(EditError::NoRoom(address.clone())),
            Value::List(items) if index <= items.len() => Ok(self.add(list, index, value)),
            Value::List(_) => Err(EditError::Missing(address.clone())),
            _ if index <= 1 => {
                let mut items = vec![layout::lifted(self.text, list.range.clone())];
                items.insert(index, value.into());
                Ok(self.in_place_of(list.range.clone(), &self.style().bracketed(['[', ']'], items)))
            }
            _ => Err(EditError::Missing(address.clone())),
        }
    }

    /// All lists have, but for `a..b`.
    fn has_brackets(&self, node: &Node) -> bool {
        self.text[node.range.clone()].ends_with([')', ']', '}'])
    }

    /// Between its brackets.
    fn inside(&self, node: &Node) -> Range<usize> {
        let open = find(self.text, node.range.clone(), &['(', '[', '{']).unwrap_or(node.range.start);
        open + 1..node.range.end - 1
    }

    /// Adds an item or an entry, on a line of its own if its neighbour has one.
    fn add(&self, container: &Node, index: usize, entry: &str) -> Replacement {
        let (text, style, inside, all) = (self.text, self.style(), self.inside(container), children(container));
        let line = |indent: &str| format!("{indent}{},{}", style.indented(entry, indent), style.line_end);
        let inline = |at: usize| style.indented(entry, indent_at(text, at));
        if let Some(next) = all.get(index) {
            let previous_end = index.checked_sub(1).map(|previous| all[previous].end);
            let comma = previous_end.and_then(|end| find(text, end..next.start, &[',']));
            // The comments above the next one are its own.
            return match find_break(text, comma.unwrap_or(inside.start)..next.start) {
                Some(end) => insertion(after_break(text, end), line(indent_at(text, next.start))),
                None => insertion(next.start, inline(next.start) + ", "),
            };
        }
        let tail = all.last().map_or(inside.start, |last| last.end)..inside.end;
        let last_line = line_start(text, tail.end);
        let closes_alone = last_line > tail.start && is_blank(&text[last_line..tail.end]);
        let outer = indent_at(text, container.range.start);
        match all.last() {
            Some(last) if closes_alone => {
                let comma = if find(text, tail.clone(), &[',']).is_some() { "" } else { "," };
                let kept = tail.start..last_line;
                Replacement {
                    text: format!("{comma}{}{}", &text[kept.clone()], line(indent_at(text, last.start))),
                    range: kept,
                }
            }
            Some(last) => insertion(last.end, format!(", {}", inline(last.end))),
            None if closes_alone => insertion(last_line, line(&format!("{outer}{}", style.unit))),
            None if is_blank(&text[tail.clone()]) => {
                let brackets = [inside.start - 1, inside.end].map(|at| char::from(text.as_bytes()[at]));
                self.in_place_of(inside.start - 1..inside.end + 1, &style.bracketed(brackets, vec![entry.into()]))
            }
            None => insertion(tail.end, inline(tail.end)),
        }
    }

    fn remove(&self, address: &Address) -> Result<Replacement> {
        let (Some(parent), Some(step)) = (address.parent(), address.0.last()) else {
            return Err(EditError::NoRoom(address.clone()));
        };
        let Some(container) = self.node(&parent).filter(|it| child(it, step).is_some()) else {
            return Ok(insertion(0, String::new()));
        };
        let Some(index) = position(container, step) else { return Ok(self.in_place_of(container.range.clone(), "[]")) };
        if !self.has_brackets(container) {
            return Err(EditError::NoRoom(parent));
        }
        let (text, inside, all) = (self.text, self.inside(container), children(container));
        let (mut range, mut kept) = (all[index].clone(), "");
        let after = range.end..all.get(index + 1).map_or(inside.end, |next| next.start);
        let comma_before = index.checked_sub(1).and_then(|at| find(text, all[at].end..range.start, &[',']));
        match (find(text, after.clone(), &[',']), comma_before) {
            (Some(comma), _) => (kept, range.end) = (&text[after.start..comma], comma + 1),
            (None, Some(comma)) if is_blank(&text[comma + 1..range.start]) => range.start = comma,
            (None, _) => {}
        }
        if is_blank(kept) {
            kept = "";
            let start = line_start(text, range.start);
            let end = text.len() - text[range.end..].trim_start_matches([' ', '\t']).len();
            if is_blank(&text[start..range.start]) && text[end..].starts_with(['\n', '\r']) {
                range = start..after_break(text, end);
            } else if text[end..].starts_with(['\n', '\r']) {
                range = text[..range.start].trim_end_matches([' ', '\t']).len()..end;
            } else if !text[range.start..].starts_with(',') {
                range.end = end;
            }
        }
        Ok(Replacement { range, text: kept.into() })
    }

    fn rename(&self, address: &Address, name: &str) -> Result<Replacement> {
        let missing = || EditError::Missing(address.clone());
        let (parent, step) = address.parent().zip(address.0.last()).ok_or_else(missing)?;
        let container = self.node(&parent).ok_or_else(missing)?;
        let entry = position(container, step).and_then(|index| container.written().get(index)).ok_or_else(missing)?;
        if entry.key != name && container.written().iter().any(|other| other.key == name) {
            return Err(EditError::Taken(name.into()));
        }
        let text = if self.is_map(container) { quoted(name) } else { name.into() };
        Ok(Replacement { range: entry.key_range.clone(), text })
    }
}
