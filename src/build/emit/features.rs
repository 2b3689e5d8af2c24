//! What a stage uses that not every driver has, with the line to blame.

use super::PrintedStage;
use crate::plan::{Feature, FeatureKind, Stage};
use crate::rewrite::{is_image, storage_keywords};

pub fn of(PrintedStage { unit, emitted }: &PrintedStage) -> Vec<Feature> {
    let mut found = Vec::new();
    let mut add = |kind, line: Option<usize>| found.extend(line.map(|line| Feature { kind, stage: unit.stage, line }));
    if !Stage::PAIR.contains(&unit.stage) {
        let mut users = (0..unit.code.tokens.len()).filter(|token| unit.user_span(*token).is_some());
        let mut layouts = users.clone().filter(|token| unit.text(*token) == "layout");
        let line = layouts.find_map(|token| emitted.line_of(token));
        add(FeatureKind::Stage, line.or_else(|| users.find_map(|token| emitted.line_of(token))).or(Some(1)));
    }
    let mut images = unit.tree.globals().filter(|(_, it)| is_image(&it.ty));
    add(FeatureKind::Image, images.find_map(|(_, image)| emitted.line_of(image.token)));
    add(FeatureKind::StorageBuffer, storage_keywords(unit).find_map(|token| emitted.line_of(token)));
    found
}
