//! Where a glTF model's bytes are: in the file itself, in `data:` addresses, or in files that it
//! names within its own folder. Such a name may be a link to anywhere, so exports ask for the list.

use crate::asset::model::{json_flaw, text};
use crate::asset::{Flaw, check_limit};
use crate::project::{FILE_LIMIT, read_bytes};
use base64::prelude::*;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

#[derive(Deserialize)]
struct Buffers {
    #[serde(default)]
    buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
struct Buffer {
    uri: Option<String>,
}

enum Address {
    Blob,
    Data(String),
    /// Relative to the model's folder.
    File(String),
}

/// A GLB file's binary chunk.
type Blob<'a> = Option<Cow<'a, [u8]>>;

/// The JSON, and the chunk that follows it.
pub fn open(bytes: &[u8]) -> Result<(Cow<'_, str>, Blob<'_>), String> {
    match bytes.first_chunk::<12>() {
        Some(&[b'g', b'l', b'T', b'F', .., a, b, c, d]) if u32::from_le_bytes([a, b, c, d]) >= 12 => {
            let glb = ::gltf::Glb::from_slice(bytes).map_err(|error| format!("the GLB file is damaged: {error}"))?;
            Ok((text(&glb.json)?.into_owned().into(), glb.bin))
        }
        _ => Ok((text(bytes)?, None)),
    }
}

fn addresses(source: &str) -> Result<Vec<Address>, Flaw> {
    let Buffers { buffers } = serde_json::from_str(source).map_err(json_flaw)?;
    let address = |buffer: Buffer| match buffer.uri {
        None => Ok(Address::Blob),
        Some(uri) if uri.starts_with("data:") => Ok(Address::Data(uri)),
        Some(uri) => {
            let name = percent_decode_str(&uri).decode_utf8_lossy().into_owned();
            let descends = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            if !Path::new(&name).components().all(descends) || name.contains(':') {
                return Err(format!("the buffer {name} is outside the model's folder").into());
            }
            Ok(Address::File(name))
        }
    };
    buffers.into_iter().map(address).collect()
}

pub fn buffers<'a>(source: &str, mut blob: Blob<'a>, folder: &Path) -> Result<Vec<Cow<'a, [u8]>>, Flaw> {
    let (mut buffers, mut total) = (Vec::new(), 0);
    for address in addresses(source)? {
        let bytes = match address {
            Address::Blob => blob.take().ok_or("a buffer has no data")?,
            Address::Data(uri) => {
                let data = uri.split_once(";base64,").and_then(|(_, data)| BASE64_STANDARD.decode(data).ok());
                data.ok_or("a buffer's `data:` address is not base64")?.into()
            }
            Address::File(name) => read_bytes(&folder.join(&name))
                .map_err(|error| format!("cannot read its buffer {name}: {error}"))?
                .into(),
        };
        // A short model can name one large file many times.
        total += bytes.len();
        check_limit(total, FILE_LIMIT as usize, "bytes of buffers")?;
        buffers.push(bytes);
    }
    Ok(buffers)
}

/// The files that [`buffers`] reads.
pub fn buffer_files(bytes: &[u8], folder: &Path) -> Result<Vec<PathBuf>, Flaw> {
    let file = |address| if let Address::File(name) = address { Some(folder.join(name)) } else { None };
    Ok(addresses(&open(bytes)?.0)?.into_iter().filter_map(file).collect())
}
