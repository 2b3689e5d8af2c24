//! The order of the Controls panel: by object, then by heading, and what a search leaves of that.

use crate::build::{Control, ControlKind};
use std::path::Path;

/// The title over the controls that several objects have in common.
const SHARED: &str = "Shared by objects";

#[derive(Default)]
pub struct Group {
    /// No other group has it.
    pub key: String,
    /// Empty for the controls that stand under no title.
    pub title: String,
    pub is_object: bool,
}

struct Section {
    group: Group,
    indices: Vec<usize>,
}

#[derive(Default)]
pub struct List {
    objects: Vec<(Group, Vec<Section>)>,
    /// For each control, in lower case, all that a search looks at.
    words: Vec<String>,
}

pub enum Line<'a> {
    /// With its controls, and whether it is folded.
    Group(&'a Group, Vec<usize>, bool),
    Control(usize),
}

impl List {
    /// `first_file` is the one whose tab the project opens on.
    pub fn of(controls: &[Control], first_file: Option<&Path>) -> Self {
        let mut objects: Vec<(Group, Vec<Section>)> = Vec::new();
        // Numbers come before pictures, and otherwise all is in the order of the text.
        let mut order: Vec<_> = controls.iter().enumerate().collect();
        order.sort_by_key(|(_, control)| matches!(control.kind, ControlKind::Texture(_)));
        let has_objects = controls.iter().any(|control| control.object.is_some());
        for (index, control) in order {
            let is_shared = has_objects && control.kind != ControlKind::Time;
            let object =
                control.object.clone().unwrap_or_else(|| if is_shared { SHARED.into() } else { String::new() });
            let heading = control.heading.clone().filter(|_| control.kind != ControlKind::Time).unwrap_or_default();
            let key = format!("{object}\n{heading}");
            let at = objects.iter().position(|(group, _)| group.key == object).unwrap_or_else(|| {
                objects.push((Group { key: object.clone(), title: object, is_object: true }, Vec::new()));
                objects.len() - 1
            });
            let sections = &mut objects[at].1;
            match sections.iter_mut().find(|section| section.group.key == key) {
                Some(section) => section.indices.push(index),
                None => sections
                    .push(Section { group: Group { key, title: heading, is_object: false }, indices: vec![index] }),
            }
        }
        let is_in_first_file = |index: &usize| controls[*index].place.as_ref().map(|it| &*it.path) == first_file;
        objects.sort_by_cached_key(|(_, sections)| !sections.iter().flat_map(|it| &it.indices).any(is_in_first_file));
        // What has no title comes first, where it cannot seem to belong under one.
        objects.sort_by_key(|(group, _)| !group.title.is_empty());
        objects.iter_mut().for_each(|(_, sections)| sections.sort_by_key(|section| !section.group.title.is_empty()));
        let words = controls.iter().map(|it| {
            let [object, heading] = [&it.object, &it.heading].map(|title| title.as_deref().unwrap_or_default());
            [&it.title, &it.variable, &it.help, object, heading].join("\n").to_lowercase()
        });
        Self { objects, words: words.collect() }
    }

    /// The controls that have every word of the search, in the order in which they are listed.
    pub fn matching(&self, search: &str, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let search = search.to_lowercase();
        let has_words = |index: usize| search.split_whitespace().all(|word| self.words[index].contains(word));
        let all = self.objects.iter().flat_map(|(_, sections)| sections).flat_map(|section| &section.indices);
        all.copied().filter(|index| is_wanted(*index) && has_words(*index)).collect()
    }

    pub fn lines(&self, shown: &[usize], is_folded: impl Fn(&Group) -> bool) -> Vec<Line<'_>> {
        let mut is_shown = vec![false; self.words.len()];
        shown.iter().for_each(|index| is_shown[*index] = true);
        let members =
            |section: &Section| -> Vec<usize> { section.indices.iter().copied().filter(|it| is_shown[*it]).collect() };
        let mut lines = Vec::new();
        for (object, sections) in &self.objects {
            if !open(&mut lines, object, sections.iter().flat_map(members).collect(), is_folded(object)) {
                continue;
            }
            for section in sections {
                if open(&mut lines, &section.group, members(section), is_folded(&section.group)) {
                    lines.extend(members(section).into_iter().map(Line::Control));
                }
            }
        }
        lines
    }
}

/// Adds a group's title, and tells whether its controls follow.
fn open<'a>(lines: &mut Vec<Line<'a>>, group: &'a Group, members: Vec<usize>, is_folded: bool) -> bool {
    if !group.title.is_empty() && !members.is_empty() {
        lines.push(Line::Group(group, members, is_folded));
    }
    !is_folded
}
