//! Colour swatches, and what the editor's picker writes.

use super::answers::{Answer, Context, Unanswered};
use crate::build::NumberGroup;
use crate::source::Place;
use crate::text::Buffer;
use crate::text::number::Scrub;
use gen_lsp_types as lsp;

pub fn colours(cx: Context, asked: lsp::DocumentColorParams) -> Answer<Vec<lsp::ColorInformation>> {
    let mut found = Vec::new();
    for (analysis, whole) in cx.whole(&asked.text_document)? {
        let mut locator = cx.locator(analysis);
        let groups = analysis.number_groups(&whole).into_iter().filter(|group| group.colour);
        found.extend(
            groups
                .filter_map(|it| Some(lsp::ColorInformation { range: locator.range(&it.place)?, color: colour(&it) })),
        );
    }
    found.sort_by_key(|swatch| swatch.range);
    found.dedup_by_key(|swatch| swatch.range);
    Ok(found)
}

fn colour(group: &NumberGroup) -> lsp::Color {
    // One number may stand for all.
    let part = |index: usize| group.numbers.get(index).or(group.numbers.first()).map_or(0.0, |it| it.value as f32);
    lsp::Color { red: part(0), green: part(1), blue: part(2), alpha: if group.components > 3 { part(3) } else { 1.0 } }
}

/// Each literal keeps its style.
pub fn spell(cx: Context, asked: lsp::ColorPresentationParams) -> Answer<Vec<lsp::ColorPresentation>> {
    let (_, document) = cx.document(&asked.text_document)?;
    let bytes = document.lines.bytes(asked.range);
    let builds = cx.whole(&asked.text_document)?;
    let mut groups = builds.iter().flat_map(|(it, whole)| it.number_groups(&Place::new(&whole.path, bytes.clone())));
    let group = groups.find(|group| group.place.range == bytes).ok_or(Unanswered::Nothing)?;

    let mut buffer = Buffer::new(&document.lines.text()[bytes.clone()]);
    let literals = group.numbers.iter().map(|it| it.place.range.start - bytes.start..it.place.range.end - bytes.start);
    let mut scrub = Scrub::new(&buffer, literals, 0).ok_or(Unanswered::Nothing)?;
    let lsp::Color { red, green, blue, alpha } = asked.color;
    // Three decimals tell every byte from the next.
    let values = [red, green, blue, alpha].map(|part| (f64::from(part) * 1e3).round() / 1e3);
    scrub.set(&mut buffer, &values[..group.components.min(4)], 0);
    let label = buffer.text().to_string();
    let text_edit = Some(lsp::TextEdit { range: asked.range, new_text: label.clone() });
    Ok(vec![lsp::ColorPresentation { label, text_edit, additional_text_edits: None }])
}
