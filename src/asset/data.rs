//! Reads the raw numbers that a plan names, and checks that the file holds them all.

use super::{Elements, Error, ParseError, limits};
use crate::plan::{Arrays, AssetFile, Data, Primitive, TexelType, Texels};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

/// The index that ends a strip.
const RESTART: u32 = u32::MAX;

/// One mipmap level, with all its layers.
pub struct Level {
    pub size: [u32; 2],
    pub layers: u32,
    pub bytes: Vec<u8>,
}

/// Many runs share a file, so only the one is read.
fn bytes(data: &Data, skip: u64, length: u64) -> Result<Vec<u8>, Error> {
    let path = &data.file.path;
    if length > limits::IMAGE_BYTES {
        let message = format!("{length} bytes are more than the limit of {} MiB", limits::IMAGE_BYTES >> 20);
        return Err(ParseError::from(message).within(path));
    }
    let start = data.offset + skip;
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(start))?;
        file.take(length).read_to_end(&mut bytes)
    });
    read.map_err(|source| Error::Unreadable { path: path.clone(), source })?;
    if (bytes.len() as u64) < length {
        return Err(ParseError::from(format!("the file ends before byte {}, which the scene needs", start + length))
            .within(path));
    }
    Ok(bytes)
}

pub fn words(data: &Data, count: u64) -> Result<Vec<u32>, Error> {
    Ok(bytes(data, 0, 4 * count)?.as_chunks::<4>().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
}

/// All of a file's `f32`.
pub fn floats(file: &AssetFile) -> Result<Vec<f32>, Error> {
    let read = |bytes: &[u8]| Ok(bytes.as_chunks::<4>().0.iter().map(|word| f32::from_le_bytes(*word)).collect());
    super::read(&file.path, read)
}

/// Any indices are those of separate points, lines or triangles.
pub fn elements(arrays: &Arrays, primitive: Primitive) -> Result<Elements<'static>, Error> {
    let indices = arrays.indices.as_ref().map(|(data, _)| indices(arrays, data)).transpose()?;
    let indices = indices.map(|indices| separated(&indices, primitive));
    let range = indices.as_ref().map_or(arrays.range.clone(), |indices| 0..indices.len() as u32);
    Ok(Elements { indices: indices.map(Into::into), ranges: vec![range] })
}

/// Those within the range that is drawn.
fn indices(arrays: &Arrays, data: &Data) -> Result<Vec<u32>, Error> {
    let first = Data { offset: data.offset + 4 * u64::from(arrays.range.start), ..data.clone() };
    let indices = words(&first, arrays.range.len() as u64)?;
    match indices.iter().find(|index| **index >= arrays.vertices && **index != RESTART) {
        Some(index) => {
            let message = format!("an index names vertex {index}, and there are {}", arrays.vertices);
            Err(ParseError::from(message).within(&data.file.path))
        }
        None => Ok(indices),
    }
}

/// Strips, fans and loops as separate triangles or lines, so that no driver need restart one.
fn separated(indices: &[u32], primitive: Primitive) -> Vec<u32> {
    let mut list = Vec::with_capacity(indices.len());
    for run in indices.split(|index| *index == RESTART) {
        match (primitive, run) {
            (Primitive::Points, _) => list.extend(run),
            (Primitive::Lines, _) => list.extend(run.as_chunks::<2>().0.as_flattened()),
            (Primitive::Triangles, _) => list.extend(run.as_chunks::<3>().0.as_flattened()),
            (Primitive::LineLoop, [first, .., last]) => list.extend(run.windows(2).flatten().chain([last, first])),
            (Primitive::LineStrip | Primitive::LineLoop, _) => list.extend(run.windows(2).flatten()),
            (Primitive::TriangleFan, [centre, rim @ ..]) => {
                list.extend(rim.windows(2).flat_map(|it| [*centre, it[0], it[1]]))
            }
            (Primitive::TriangleStrip | Primitive::TriangleFan, _) => {
                for (at, it) in run.windows(3).enumerate() {
                    list.extend(if at % 2 == 0 { [it[0], it[1], it[2]] } else { [it[1], it[0], it[2]] });
                }
            }
        }
    }
    list
}

/// A volume's layers halve with its sides, and a cube's or an array's do not.
pub fn levels(texels: &Texels, is_volume: bool) -> Result<Vec<Level>, Error> {
    let each = if matches!(texels.ty, TexelType::Byte { .. }) { 4 } else { 16 };
    let (mut levels, mut skip) = (Vec::new(), 0);
    for level in 0..texels.levels {
        let size = texels.size.map(|side| (side >> level).max(1));
        let layers = if is_volume { (texels.layers >> level).max(1) } else { texels.layers };
        let length = u64::from(size[0]) * u64::from(size[1]) * u64::from(layers) * each;
        levels.push(Level { size, layers, bytes: bytes(&texels.data, skip, length)? });
        skip += length;
    }
    Ok(levels)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_keep_their_winding_and_end_at_a_restart() {
        let indices = [0, 1, 2, 3, RESTART, 4, 5, 6];
        assert_eq!(separated(&indices, Primitive::TriangleStrip), [0, 1, 2, 2, 1, 3, 4, 5, 6]);
        assert_eq!(separated(&indices, Primitive::TriangleFan), [0, 1, 2, 0, 2, 3, 4, 5, 6]);
        assert_eq!(separated(&indices[4..], Primitive::LineLoop), [4, 5, 5, 6, 6, 4]);
        assert_eq!(separated(&indices, Primitive::Triangles), [0, 1, 2, 4, 5, 6]);
    }
}
