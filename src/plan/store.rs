//! Images and storage buffers, which shaders write wherever they like, and the dispatches of compute shaders.

use super::{Attribute, Buffer, BufferSize, Draw, ImageSource, Pass, Plan, Scalar, ValueKind};
use serde::{Deserialize, Serialize};

/// What an image uniform or a storage block is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Store {
    pub target: StoreId,
    /// It is the target as the last frame left it. What is written to that is dropped.
    pub previous: bool,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StoreId {
    /// An index into the plan's buffers.
    Image(usize),
    /// An index into the plan's storage.
    Storage(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Access {
    Read,
    /// Only the fragment shader writes, so a draw can be split into bands with no write made twice.
    FragmentsWrite,
    Write,
}

impl Store {
    /// Whether the draw leaves something in the target.
    pub fn changes_target(&self) -> bool {
        self.access != Access::Read && !self.previous
    }
}

/// A storage buffer. It starts at zero, and its name carries its content across reloads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Storage {
    pub name: String,
    /// The length of the array that its block leaves open. `None` is one element for each pixel of the picture.
    pub count: Option<u32>,
    /// It is zero again as each frame starts.
    pub cleared: bool,
    pub layout: BlockLayout,
}

/// Where a storage block's numbers lie. All places are in bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockLayout {
    /// Of all but the open array.
    pub fixed: u64,
    /// Of one element of the open array. 0 where there is none.
    pub stride: u64,
    pub columns: Vec<StorageColumn>,
}

/// One scalar or vector of each element of an array. A member that is no array has one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StorageColumn {
    /// As code would name it, with no index for the row: `boids.position`.
    pub name: String,
    pub kind: ValueKind,
    pub offset: u64,
    pub stride: u64,
    /// `None` in the open array.
    pub rows: Option<u32>,
}

impl Storage {
    /// What every driver that Fescue is tried on allows in one block.
    pub const MOST_BYTES: u64 = 1 << 27;

    fn length(&self, [width, height]: [u32; 2]) -> u32 {
        self.count.unwrap_or(width.saturating_mul(height))
    }

    /// Beside a picture of this size.
    pub fn bytes(&self, picture: [u32; 2]) -> u64 {
        self.layout.fixed.saturating_add(self.layout.stride.saturating_mul(self.length(picture).into()))
    }

    pub fn rows_of(&self, column: &StorageColumn, picture: [u32; 2]) -> u32 {
        column.rows.unwrap_or(self.length(picture))
    }

    /// Of its longest column.
    pub fn rows(&self, picture: [u32; 2]) -> u32 {
        self.layout.columns.iter().map(|column| self.rows_of(column, picture)).max().unwrap_or(0)
    }

    /// By its whole name, or by the end of it: `position` for `boids.position`.
    pub fn column(&self, name: &str) -> Option<&StorageColumn> {
        let columns = || self.layout.columns.iter();
        let ends_so = |it: &&StorageColumn| it.name.strip_suffix(name).is_some_and(|start| start.ends_with('.'));
        columns().find(|it| it.name == name).or_else(|| columns().find(ends_so))
    }
}

/// A column of a storage buffer, as an attribute's values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredAttribute {
    pub storage: String,
    pub column: String,
    /// `None` is for each instance where the draw has instances, and otherwise for each vertex.
    pub per_instance: Option<bool>,
}

/// What `layout(rgba32f)` and its kin say of an image's texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageFormat {
    /// 1, 2 or 4.
    pub channels: u8,
    /// 8, 16 or 32.
    pub bits: u8,
    /// As shaders see it.
    pub scalar: Scalar,
    /// Floats from 0 to 1, kept as whole numbers.
    pub normalised: bool,
}

impl ImageFormat {
    /// Four channels of 32 bits.
    pub fn widest(scalar: Scalar) -> Self {
        Self { channels: 4, bits: 32, scalar, normalised: false }
    }

    pub fn named(word: &str) -> Option<Self> {
        let (channels, rest) =
            [(4, "rgba"), (2, "rg"), (1, "r")].into_iter().find_map(|(n, it)| Some((n, word.strip_prefix(it)?)))?;
        let (bits, ending) =
            [(8, "8"), (16, "16"), (32, "32")].into_iter().find_map(|(n, it)| Some((n, rest.strip_prefix(it)?)))?;
        let (scalar, normalised) = match (ending, bits) {
            ("", 8 | 16) => (Scalar::Float, true),
            ("f", 16 | 32) => (Scalar::Float, false),
            ("i", _) => (Scalar::Int, false),
            ("ui", _) => (Scalar::Uint, false),
            _ => return None,
        };
        Some(Self { channels, bits, scalar, normalised })
    }
}

impl std::fmt::Display for ImageFormat {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let ending = match self.scalar {
            Scalar::Int => "i",
            Scalar::Uint => "ui",
            _ if self.normalised => "",
            _ => "f",
        };
        write!(out, "{}{}{ending}", &"rgba"[..self.channels.into()], self.bits)
    }
}

/// How often a compute shader runs. Groups are whole, so some invocations may lie past the extent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dispatch {
    pub extent: Extent,
    /// The shader's `local_size`.
    pub group: [u32; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Extent {
    /// An invocation for each pixel of a buffer of this size.
    Pixels(BufferSize),
    Invocations([u32; 3]),
}

impl Dispatch {
    pub const MOST_INVOCATIONS: u32 = 1 << 24;
    /// Along each axis, as OpenGL promises.
    pub const MOST_GROUPS: u32 = 65_535;

    /// Beside a picture of this size.
    pub fn invocations(&self, picture: [u32; 2]) -> [u32; 3] {
        match &self.extent {
            Extent::Invocations(counts) => *counts,
            Extent::Pixels(size) => {
                let [width, height] = size.beside(picture);
                [width, height, 1]
            }
        }
    }

    pub fn groups(&self, picture: [u32; 2]) -> [u32; 3] {
        let invocations = self.invocations(picture);
        [0, 1, 2].map(|axis| invocations[axis].div_ceil(self.group[axis].max(1)))
    }

    /// Whether the invocations lie in one line, and so stand for no pixels.
    pub fn is_line(&self) -> bool {
        matches!(self.extent, Extent::Invocations([_, 1, 1]))
    }

    /// The size of a picture with a pixel for each invocation. Slices are stacked. A line is folded into rows of a
    /// power of ten, so that a pixel's place spells its invocation's number.
    pub fn grid(&self, picture: [u32; 2]) -> [u32; 2] {
        let [x, y, z] = self.invocations(picture);
        if !self.is_line() {
            return [x, y * z];
        }
        let digits = x.saturating_sub(1).max(1).ilog10() + 1;
        let row = 10_u32.pow((digits / 2).max(1)).min(x.max(1));
        [row, x.div_ceil(row)]
    }
}

impl<S> Draw<S> {
    pub fn stored_attributes(&self) -> impl Iterator<Item = (&str, &StoredAttribute)> {
        self.attributes.iter().filter_map(|(name, attribute)| match attribute {
            Attribute::Stored(stored) => Some((name.as_str(), stored)),
            _ => None,
        })
    }

    pub fn uses_stores(&self) -> bool {
        !self.stores.is_empty() || self.stored_attributes().next().is_some()
    }

    pub fn changes_stores(&self) -> bool {
        self.stores.iter().any(|(_, store)| store.changes_target())
    }
}

impl Buffer {
    /// The picture that an image of floats starts from, which is stretched to fit.
    pub fn stretched_start(&self) -> Option<&ImageSource> {
        self.start.as_ref().filter(|_| self.image.is_some_and(|format| format.scalar == Scalar::Float))
    }
}

impl<S> Plan<S> {
    /// Whether any shader writes to it, or any pass draws into it.
    pub fn writes(&self, target: StoreId) -> bool {
        let mut stores = self.draws().flat_map(|(_, draw)| &draw.stores);
        stores.any(|(_, store)| store.target == target && store.changes_target())
            || self.passes.iter().flat_map(|pass| &pass.targets).any(|index| StoreId::Image(*index) == target)
    }
}

impl<S> Pass<S> {
    /// A compute pass has one draw, and no targets.
    pub fn dispatch(&self) -> Option<&Dispatch> {
        self.draws.first()?.dispatch.as_ref()
    }

    pub fn is_picture(&self) -> bool {
        self.targets.is_empty() && self.dispatch().is_none()
    }
}
