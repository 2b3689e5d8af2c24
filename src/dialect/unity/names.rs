//! What a name speaks of, by its words and not by letters that happen to stand together.

use crate::dialect::usual::words;

/// Whether one of the `terms`, which are in lower case with spaces between them, starts at a word of the name.
/// It may run on into the next word. Where the name does not mark its words, as in `gaussianblur`, a term may start within one.
pub fn mentions(name: &str, terms: &str) -> bool {
    let words = words(name);
    let (joined, mut start) = (words.concat(), 0);
    for word in &words {
        let is_within = |term: &str| {
            let rest = word.get(3..).unwrap_or_default();
            term.len() > 3 && (rest.ends_with(term) || (words.len() == 1 && rest.contains(term)))
        };
        if terms.split(' ').any(|term| joined[start..].starts_with(term) || is_within(term)) {
            return true;
        }
        start += word.len();
    }
    false
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn a_term_is_found_by_words() {
        for (name, term, is_found) in [
            ("_RimColor", "rim", true),
            ("_rimcolor", "rim", true),
            ("_PrimaryColor", "rim", false),
            ("_TrimColor", "rim", false),
            ("_PerspectiveScale", "spec", false),
            ("Custom/RGB Lit", "blit", false),
            ("Custom/RGBLit", "blit", false),
            ("Custom/SSAOBlur", "blur", true),
            ("Custom/gaussianblur", "blur", true),
            ("My/Post Process", "postprocess", true),
            ("_InvProjection", "vp", false),
            ("_viewprojmatrix", "proj", true),
        ] {
            assert_eq!(mentions(name, term), is_found, "{name}");
        }
    }
}
