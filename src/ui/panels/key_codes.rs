//! Keys as JavaScript numbers them, which is how shaders read the keyboard.

use eframe::egui::{Key, Modifiers};

pub fn javascript_code(key: Key) -> Option<u8> {
    Some(match key {
        Key::Backspace => 8,
        Key::Tab => 9,
        Key::Enter => 13,
        Key::Escape => 27,
        Key::Space => 32,
        Key::PageUp => 33,
        Key::PageDown => 34,
        Key::End => 35,
        Key::Home => 36,
        Key::ArrowLeft => 37,
        Key::ArrowUp => 38,
        Key::ArrowRight => 39,
        Key::ArrowDown => 40,
        Key::Insert => 45,
        Key::Delete => 46,
        Key::Semicolon => 186,
        Key::Equals | Key::Plus => 187,
        Key::Comma => 188,
        Key::Minus => 189,
        Key::Period => 190,
        Key::Slash => 191,
        Key::Backtick => 192,
        Key::OpenBracket => 219,
        Key::Backslash => 220,
        Key::CloseBracket => 221,
        Key::Quote => 222,
        // The code of a letter or a digit is its ASCII code.
        _ => match key.name().as_bytes() {
            &[letter] if letter.is_ascii_alphanumeric() => letter,
            _ => return None,
        },
    })
}

pub fn modifier_codes(modifiers: Modifiers) -> [(u8, bool); 3] {
    [(16, modifiers.shift), (17, modifiers.ctrl), (18, modifiers.alt)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_and_digits_have_their_browser_codes() {
        assert_eq!([Key::W, Key::Num3, Key::F1].map(javascript_code), [Some(87), Some(51), None]);
    }
}
