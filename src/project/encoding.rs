//! Bytes to text and back, so that a file is saved as it was found.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EncoderResult, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    scheme: &'static encoding_rs::Encoding,
    bom: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { scheme: UTF_8, bom: false }
    }
}

/// The text has no BOM and keeps its line ends.
pub fn decode(bytes: &[u8]) -> io::Result<(Cow<'_, str>, Encoding)> {
    let (scheme, bom_length) = encoding_rs::Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let (text, _) = scheme.decode_without_bom_handling(&bytes[bom_length..]);
    // Some tools end a file with a C string's terminator, which is harmless.
    if text.trim_end_matches('\0').contains('\0') {
        let why = "it holds zero bytes, so it is not text, or is UTF-16 with no byte order mark; save it as UTF-8";
        return Err(io::Error::new(io::ErrorKind::InvalidData, why));
    }
    Ok((text, Encoding { scheme, bom: bom_length > 0 }))
}

fn guess(bytes: &[u8]) -> &'static encoding_rs::Encoding {
    // The detector is slow, and could tell nothing more of UTF-8, or of what is not text.
    if str::from_utf8(bytes).is_ok() || bytes.iter().rev().skip_while(|it| **it == 0).any(|it| *it == 0) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let likeliest = detector.guess(None, Utf8Detection::Allow);
    // In Shift_JIS, 表 and 能 end in the byte of a backslash. A short comment gives the detector little to go on,
    // and if it guessed a Western encoding, that backslash would hide the next line of code.
    let hides_line = bytes.windows(3).any(|three| matches!(three, [0x81..=0xfc, b'\\', b'\r' | b'\n']));
    if hides_line && likeliest.is_single_byte() { detector.guess(Some(b"jp"), Utf8Detection::Allow) } else { likeliest }
}

impl Encoding {
    /// For the status bar.
    pub fn name(&self) -> &'static str {
        if self.bom && self.scheme == UTF_8 { "UTF-8 with BOM" } else { self.scheme.name() }
    }

    /// The error is the offset of the first character that this encoding cannot hold.
    pub fn encode(&self, text: &str) -> Result<Vec<u8>, usize> {
        let bom = if self.bom { "\u{feff}" } else { "" };
        let units = bom.encode_utf16().chain(text.encode_utf16());
        // encoding_rs reads UTF-16 but does not write it.
        if self.scheme == UTF_16LE {
            return Ok(units.flat_map(u16::to_le_bytes).collect());
        } else if self.scheme == UTF_16BE {
            return Ok(units.flat_map(u16::to_be_bytes).collect());
        } else if self.scheme == UTF_8 {
            return Ok([bom, text].concat().into_bytes());
        }
        let mut encoder = self.scheme.new_encoder();
        let room = encoder.max_buffer_length_from_utf8_without_replacement(text.len()).ok_or(0usize)?;
        let mut bytes = Vec::with_capacity(room);
        match encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, true) {
            (EncoderResult::InputEmpty, _) => Ok(bytes),
            (EncoderResult::Unmappable(character), read) => Err(read - character.len_utf8()),
            (EncoderResult::OutputFull, read) => Err(read),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_form_reads_the_same_and_writes_back_the_same() {
        let text = "// 草を揺らす\r\nx";
        let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
        let forms: [(&str, Vec<u8>); 5] = [
            ("UTF-8", text.into()),
            ("UTF-8 with BOM", format!("\u{feff}{text}").into()),
            ("UTF-16LE", utf16(u16::to_le_bytes)),
            ("UTF-16BE", utf16(u16::to_be_bytes)),
            ("Shift_JIS", b"// \x91\x90\x82\xf0\x97\x68\x82\xe7\x82\xb7\r\nx".into()),
        ];
        for (name, bytes) in forms {
            let (read, encoding) = decode(&bytes).unwrap();
            assert_eq!((&*read, encoding.name()), (text, name));
            assert_eq!(encoding.encode(text), Ok(bytes));
        }
    }

    #[test]
    fn a_short_comment_in_shift_jis_does_not_end_in_a_backslash() {
        for text in ["// 表\nx", "// 可能\r\nx", "// 予\nx", "// colour table 表\nx"] {
            assert_eq!(decode(&encoding_rs::SHIFT_JIS.encode(text).0).unwrap().0, text);
        }
        assert_eq!(decode(b"// d\xe9grad\xe9 du ciel\n").unwrap().0, "// dégradé du ciel\n");
    }

    #[test]
    fn a_picture_is_not_text() {
        assert!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").is_err());
    }
}
