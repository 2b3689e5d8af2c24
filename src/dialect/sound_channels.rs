//! Pasted Shadertoy code does not say what its channels hold, but sound is read as no picture is.

use super::{Clues, Written};

/// Whether every look-up in a channel is along one row, as in `texture(iChannel0, vec2(x, 0.25))`.
pub fn is_read_as_sound(channel: &str, clues: &Clues) -> bool {
    let mut uses = clues.written.values().flat_map(|stage| {
        let named = (0..stage.code.tokens.len()).filter(move |at| stage.text(*at) == channel);
        named.filter(move |at| stage.text(at.wrapping_sub(1)) != "sampler2D").map(move |at| is_along_a_row(stage, at))
    });
    uses.next() == Some(true) && uses.all(|is_so| is_so)
}

/// `texelFetch` is left out, since the keyboard and a buffer's stored values are read along rows with it too.
fn is_along_a_row(stage: &Written, channel: usize) -> bool {
    let is_look_up = matches!(stage.text(channel.wrapping_sub(2)), "texture" | "texture2D" | "textureLod");
    if !is_look_up || [1, 2, 3].map(|after| stage.text(channel + after)) != [",", "vec2", "("] {
        return false;
    }
    let mut depth = 0;
    let end = (channel + 3..stage.code.tokens.len()).find(|at| {
        depth += i32::from(stage.text(*at) == "(") - i32::from(stage.text(*at) == ")");
        depth == 0 || stage.text(*at) == ";"
    });
    // The middle is between the two rows of a sound, and is where a gradient is read.
    let is_row =
        |end: usize| stage.text(end - 1).parse().is_ok_and(|row: f32| (0.0..=1.0).contains(&row) && row != 0.5);
    end.is_some_and(|end| stage.text(end - 2) == "," && is_row(end) && matches!(stage.text(end + 1), ")" | ","))
}
