//! SPIR-V: the WGSL export's module, with the same entry points, bindings and coordinates.

use super::wgsl::{self, Translated};
use super::{Format, Job, Translation, Writer};
use naga::back::spv::{self, WriterFlags};

pub const FORMAT: Format = Format::new("spirv", "SPIR-V", &["spv"], Writer::Code(write));

/// An instruction that holds a string and has no effect, which disassemblers show.
const SOURCE_EXTENSION: u32 = 4;
/// The instructions that must come before it: capabilities, extensions, imports, the memory model,
/// entry points and execution modes.
const LEADING: [u32; 6] = [17, 10, 11, 14, 15, 16];
const HEADER_WORDS: usize = 5;

fn write(job: &Job) -> Translation {
    let Translated { listing, module: (module, info), remarks, .. } = wgsl::translate(job)?;
    let flags = WriterFlags::DEBUG | WriterFlags::LABEL_VARYINGS;
    let options = spv::Options { flags, force_loop_bounding: false, ..spv::Options::default() };
    let mut words = spv::write_vec(&module, &info, &options, None)
        .map_err(|error| format!("naga cannot write this as SPIR-V: {error}"))?;
    let mut at = HEADER_WORDS;
    while let Some(word) = words.get(at).filter(|word| LEADING.contains(&(*word & 0xffff))) {
        at += (word >> 16) as usize;
    }
    words.splice(at..at, listing.iter().filter(|line| !line.is_empty()).flat_map(|line| comment(line)));
    Ok((words.into_iter().flat_map(u32::to_le_bytes).collect(), remarks))
}

fn comment(line: &str) -> Vec<u32> {
    let mut bytes = line.as_bytes()[..line.floor_char_boundary(60_000)].to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    let text = bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word));
    [(text.len() as u32 + 1) << 16 | SOURCE_EXTENSION].into_iter().chain(text).collect()
}
