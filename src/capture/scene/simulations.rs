//! Keeps a page's simulations running. A page swaps two textures after each step; a scene has the same passes in every
//! frame. So the two become one buffer, or where both are needed at once, the frame ends by copying one to the other.

use super::passes::{Kind, Pass, Passes, Sampled, Step};
use crate::capture::frame::Successor;
use std::cmp::Reverse;

pub fn carry_over(passes: &mut Passes, canvas: usize) {
    let steps = passes.surfaces.iter().enumerate().filter_map(|(index, it)| Some((index, it.successor?)));
    let mut steps: Vec<_> = steps.filter(|(index, successor)| successor.from != *index).collect();
    steps.sort_by_key(|(_, successor)| Reverse(successor.age));
    let mut copies = Vec::new();
    for &(old, Successor { from, age }) in &steps {
        // Either of the pair may also belong to another.
        let others = steps.iter().filter(|(index, it)| [*index, it.from].iter().any(|it| [old, from].contains(it)));
        if age == 1 && from != canvas && others.count() == 1 && can_merge(passes, old, from) {
            merge(passes, old, from);
            continue;
        }
        let newer = steps.iter().find(|(_, it)| it.from == from && age.checked_sub(1) == Some(it.age));
        let sources = vec![Sampled::Buffer(newer.map_or(from, |(index, _)| *index))];
        let step = Step { kind: Kind::Copy { is_depth: false, part: None }, sources };
        copies.push(Pass { buffers: vec![old], clear: None, steps: vec![step], replaces: vec![old] });
    }
    passes.list.append(&mut copies);
}

/// Whether each pass needs only the one of the two that was written last.
fn can_merge(passes: &Passes, old: usize, new: usize) -> bool {
    let format = |index: usize| {
        let surface = &passes.surfaces[index];
        (surface.size, surface.bits, surface.channels, surface.srgb, surface.samples)
    };
    let mut latest = old;
    for pass in &passes.list {
        let mut read = pass.steps.iter().flat_map(|step| &step.sources).filter_map(|it| it.buffer());
        if read.any(|it| [old, new].contains(&it) && it != latest) {
            return false;
        }
        match pass.buffers.iter().filter(|it| [old, new].contains(it)).collect::<Vec<_>>()[..] {
            [] => {}
            [&written] if written == latest || pass.replaces.contains(&written) => latest = written,
            _ => return false,
        }
    }
    latest == new && format(old) == format(new)
}

fn merge(passes: &mut Passes, old: usize, new: usize) {
    let rename = |buffer: &mut usize| {
        if *buffer == new {
            *buffer = old;
        }
    };
    for pass in &mut passes.list {
        pass.buffers.iter_mut().for_each(rename);
        for source in pass.steps.iter_mut().flat_map(|step| &mut step.sources) {
            if let Sampled::Buffer(buffer) | Sampled::Depth(buffer) = source {
                rename(buffer);
            }
        }
    }
}
