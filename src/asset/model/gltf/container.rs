//! Where a glTF model's bytes are: in the file itself, in `data:` addresses, or in files that it
//! names within its own folder. Such a name may be a link to anywhere, so exports ask for the list.

use super::Buffer;
use crate::asset::model::text;
use crate::asset::{ParseError, check_limit};
use crate::project::{FILE_LIMIT, read_bytes};
use base64::prelude::*;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::path::{Component, Path};

pub enum Address {
    Data,
    /// Relative to the model's folder.
    File(String),
    /// It is not followed.
    Outside(String),
}

impl Address {
    pub fn of(uri: &str) -> Self {
        if uri.starts_with("data:") {
            return Self::Data;
        }
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let descends = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if Path::new(&name).components().all(descends) && !name.contains(':') {
            Self::File(name)
        } else {
            Self::Outside(name)
        }
    }
}

/// A buffer, left where it lies in its file so that it need not be copied.
pub struct Bytes {
    file: Vec<u8>,
    range: Range<usize>,
}

impl Bytes {
    pub fn within(file: Vec<u8>, range: Range<usize>) -> Self {
        Self { file, range }
    }

    fn whole(file: Vec<u8>) -> Self {
        Self { range: 0..file.len(), file }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.file[self.range.clone()]
    }
}

/// The JSON, and the place of the chunk that follows it.
pub fn open(bytes: &[u8]) -> Result<(Cow<'_, str>, Option<Range<usize>>), ParseError> {
    match bytes.first_chunk::<12>() {
        Some(&[b'g', b'l', b'T', b'F', .., a, b, c, d]) if u32::from_le_bytes([a, b, c, d]) >= 12 => {
            let glb = ::gltf::Glb::from_slice(bytes).map_err(|error| format!("the GLB file is damaged: {error}"))?;
            // The file has a header of 12 bytes, and each chunk one of 8.
            let start = 12 + 8 + glb.json.len() + 8;
            Ok((text(&glb.json)?.into_owned().into(), glb.bin.map(|chunk| start..start + chunk.len())))
        }
        _ => Ok((text(bytes)?, None)),
    }
}

pub fn decode_data(uri: &str) -> Result<Vec<u8>, ParseError> {
    let data = uri.split_once(";base64,").and_then(|(_, data)| BASE64_STANDARD.decode(data).ok());
    Ok(data.ok_or("a `data:` address is not base64")?)
}

pub fn buffers(listed: Vec<Buffer>, mut chunk: Option<Bytes>, folder: &Path) -> Result<Vec<Bytes>, ParseError> {
    let (mut buffers, mut total) = (Vec::new(), 0);
    for buffer in listed {
        let bytes = match buffer.uri.as_deref().map(|uri| (uri, Address::of(uri))) {
            None => chunk.take().ok_or("a buffer has no data")?,
            Some((uri, Address::Data)) => Bytes::whole(decode_data(uri)?),
            Some((_, Address::File(name))) => Bytes::whole(
                read_bytes(&folder.join(&name)).map_err(|error| format!("cannot read its buffer {name}: {error}"))?,
            ),
            Some((_, Address::Outside(name))) => {
                return Err(format!("the buffer {name} is outside the model's folder").into());
            }
        };
        // A short model can name one large file many times.
        total += bytes.len();
        check_limit(total, FILE_LIMIT as usize, "bytes of buffers")?;
        buffers.push(bytes);
    }
    Ok(buffers)
}
