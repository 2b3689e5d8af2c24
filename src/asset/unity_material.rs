//! A material that Unity 5 or later saved in binary, as the text that it would otherwise have written.
//!
//! Such a file lists its types, each as a tree of fields, then its objects, and then the GUIDs of the files they refer to.

use std::fmt::Write;
use std::path::Path;

const MATERIAL_CLASS: u64 = 21;
const FORMAT_VERSIONS: std::ops::RangeInclusive<u32> = 14..=22;
/// Of values in a material, which bounds the work on a damaged one.
const MOST_VALUES: usize = 100_000;
const MOST_DEPTH: u8 = 16;

/// `None` if the file is no such material.
pub fn unity_material_as_text(path: &Path) -> Option<String> {
    as_text(&super::read_whole(path).ok()?)
}

/// A field of a type. Its own fields follow it, at the next level.
struct Field<'a> {
    /// Empty for the names that Unity keeps in a table of its own.
    name: &'a [u8],
    level: u8,
    is_array: bool,
    size: usize,
    /// Padding to four bytes follows it.
    is_padded: bool,
}

/// The bytes of each number and string within a field, in order.
type Values<'a> = Vec<&'a [u8]>;

struct Reader<'a> {
    file: &'a [u8],
    at: usize,
    values_read: usize,
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        let bytes = self.file.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(bytes)
    }

    fn number(&mut self, size: usize) -> Option<u64> {
        self.bytes(size).map(little_endian)
    }

    fn count(&mut self) -> Option<usize> {
        Some(self.number(4)? as usize)
    }

    fn string(&mut self) -> Option<&'a [u8]> {
        let string = up_to_zero(self.file.get(self.at..)?);
        self.bytes(string.len() + 1).map(|_| string)
    }

    fn pad(&mut self) {
        self.at = self.at.next_multiple_of(4);
    }

    /// A type's class, and its fields.
    fn class(&mut self, version: u32) -> Option<(u64, Vec<Field<'a>>)> {
        let class = self.number(4)?;
        self.bytes(usize::from(version >= 16) + 2 * usize::from(version >= 17))?;
        let is_script = if version >= 16 { class == 114 } else { class >= 1 << 31 };
        self.bytes(if is_script { 32 } else { 16 })?;
        let (count, names_size, each) = (self.count()?, self.count()?, if version >= 19 { 32 } else { 24 });
        let (fields, names) = (self.bytes(count.checked_mul(each)?)?, self.bytes(names_size)?);
        if version >= 21 {
            let dependencies = self.count()?;
            self.bytes(dependencies.checked_mul(4)?)?;
        }
        let field = |bytes: &[u8]| {
            let word = |at: usize| little_endian(&bytes[at..at + 4]) as usize;
            let name = names.get(word(8)..).unwrap_or_default();
            let name = up_to_zero(&name[..name.len().min(64)]);
            Field {
                name,
                level: bytes[2],
                is_array: bytes[3] & 1 != 0,
                size: word(12),
                is_padded: word(20) & 0x4000 != 0,
            }
        };
        Some((class, fields.chunks_exact(each).map(field).collect()))
    }

    /// Reads the first of these fields, which has the others within it. Each named one is added to `named`.
    fn value(&mut self, fields: &[Field<'a>], named: &mut Vec<(&'a [u8], Values<'a>)>) -> Option<Values<'a>> {
        let (field, inner) = fields.split_first().filter(|(field, _)| field.level <= MOST_DEPTH)?;
        self.values_read += fields.len();
        if self.values_read > MOST_VALUES {
            return None;
        }
        let mut values = Vec::new();
        if inner.is_empty() {
            values.push(self.bytes(field.size)?);
        } else if !field.is_array {
            let mut rest = inner;
            while let Some(first) = rest.first() {
                let own = rest.split_off(..1 + rest[1..].iter().take_while(|it| it.level > first.level).count())?;
                values.extend(self.value(own, named)?);
            }
        } else if matches!(inner, [_, letter] if letter.size == 1) {
            let length = self.count()?;
            values.push(self.bytes(length)?);
        } else {
            let element = inner.get(1..).filter(|it| it.first().is_some_and(|first| first.level > field.level))?;
            for _ in 0..self.count()? {
                values.extend(self.value(element, named)?);
            }
        }
        if field.is_padded {
            self.pad();
        }
        if !field.name.is_empty() {
            named.push((field.name, values.clone()));
        }
        Some(values)
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, byte| number << 8 | u64::from(*byte))
}

fn up_to_zero(bytes: &[u8]) -> &[u8] {
    bytes.split(|byte| *byte == 0).next().unwrap_or_default()
}

fn as_text(file: &[u8]) -> Option<String> {
    // Only the header is big-endian.
    let header = |at: usize| Some(u32::from_be_bytes(*file.get(at..)?.first_chunk()?));
    let version = header(8).filter(|version| FORMAT_VERSIONS.contains(version))?;
    let (data_start, at) = if version >= 22 { (header(36)?, 48) } else { (header(12)?, 20) };
    let mut reader = Reader { file, at, values_read: 0 };
    // The editor's version, the platform, and whether the types have their fields.
    reader.string()?;
    reader.bytes(4)?;
    reader.number(1).filter(|has_fields| *has_fields == 1)?;
    let classes = (0..reader.count()?).map(|_| reader.class(version)).collect::<Option<Vec<_>>>()?;
    let class = classes.iter().position(|(class, _)| *class == MATERIAL_CLASS)?;

    let mut material = None;
    for _ in 0..reader.count()? {
        reader.pad();
        let (_id, start) = (reader.bytes(8)?, reader.number(if version >= 22 { 8 } else { 4 })?);
        let (_size, ty) = (reader.bytes(4)?, reader.number(4)?);
        reader.bytes([4, 5, 3].get(version as usize - 14).copied().unwrap_or(0))?;
        if ty == if version >= 16 { class as u64 } else { MATERIAL_CLASS } {
            material = material.or(Some(start));
        }
    }
    // The scripts.
    for _ in 0..reader.count()? {
        reader.bytes(4)?;
        reader.pad();
        reader.bytes(8)?;
    }
    let mut guids = Vec::new();
    for _ in 0..reader.count()? {
        reader.string()?;
        guids.push(reader.bytes(16)?.iter().map(|byte| format!("{:02x}", byte.rotate_left(4))).collect::<String>());
        reader.bytes(4)?;
        reader.string()?;
    }
    reader.at = usize::try_from(material?.checked_add(data_start.into())?).ok().filter(|at| *at <= file.len())?;
    let mut named = Vec::new();
    reader.value(&classes[class].1, &mut named)?;
    written(&named, &guids)
}

fn written(named: &[(&[u8], Values)], guids: &[String]) -> Option<String> {
    let word = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(['\n', '\r'], " ");
    let float = |bytes: &[u8]| f32::from_bits(little_endian(bytes) as u32);
    let integer = |bytes: &[u8]| little_endian(bytes) as i32;
    // Files are numbered from 1.
    let reference = |file: &[u8]| match guids.get((little_endian(file) as usize).wrapping_sub(1)) {
        Some(guid) => format!("{{guid: {guid}}}"),
        None => "{fileID: 0}".into(),
    };
    let mut text = String::new();
    for (name, values) in named {
        let name = word(name);
        let value: String = match (&*name, &values[..]) {
            ("m_Shader" | "m_Parent", [file, _]) => reference(file),
            ("m_CustomRenderQueue", [queue]) => integer(queue).to_string(),
            ("m_ShaderKeywords" | "m_ValidKeywords", words) => words.iter().map(|it| word(it) + " ").collect(),
            ("m_Floats", _) => entries(values, |[name, value]| format!("{}: {}", word(name), float(value))),
            ("m_Ints", _) => entries(values, |[name, value]| format!("{}: {}", word(name), integer(value))),
            ("m_Colors", _) => entries(values, |[name, parts @ ..]: [_; 5]| {
                let [r, g, b, a] = parts.map(float);
                format!("{}: {{r: {r}, g: {g}, b: {b}, a: {a}}}", word(name))
            }),
            ("m_TexEnvs", _) => entries(values, |[name, file, _, parts @ ..]: [_; 7]| {
                let ([x, y, u, v], name, texture) = (parts.map(float), word(name), reference(file));
                format!("{name}:\nm_Texture: {texture}\nm_Scale: {{x: {x}, y: {y}}}\nm_Offset: {{x: {u}, y: {v}}}")
            }),
            _ => continue,
        };
        writeln!(text, "{name}: {value}").ok()?;
    }
    Some(text)
}

/// A list whose entries have `N` values each.
fn entries<'a, const N: usize>(values: &[&'a [u8]], entry: impl Fn([&'a [u8]; N]) -> String) -> String {
    values.as_chunks().0.iter().map(|own| format!("\n- {}", entry(*own))).collect()
}

#[cfg(test)]
mod tests {
    use super::as_text;
    use proptest::prelude::*;

    const FILE: &[u8] = include_bytes!("../../fuzz/seeds/material/tinted.mat");

    #[test]
    fn references_keywords_and_properties_are_written_out() {
        let wanted = "m_Shader: {guid: a1000000000000000000000000000000}\nm_ShaderKeywords: BLUE \nm_TexEnvs: \n- _Map:\n\
            m_Texture: {fileID: 0}\nm_Scale: {x: 2, y: 3}\nm_Offset: {x: 0, y: 0.5}\nm_Floats: \n- _Gain: 0.4\n- _Dim: 0\n\
            m_Colors: \n- _Tint: {r: 0.8, g: 0, b: 0, a: 1}\n";
        assert_eq!(as_text(FILE).unwrap(), wanted);
    }

    proptest! {
        #![proptest_config(crate::syntax::tests::seeded())]
        #[test]
        fn damage_gives_no_more_than_a_short_text(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6)) {
            let mut file = FILE.to_vec();
            damage.iter().for_each(|(at, byte)| *at.get_mut(&mut file) = *byte);
            prop_assert!(as_text(&file).unwrap_or_default().len() < 100 * FILE.len());
        }
    }
}
