//! What a trace program and the engine say to each other.
//!
//! A run is a list of [`Record`]s. From OpenGL 4.3 they go to the records block: one `uvec4` that counts summaries,
//! the records, one more that takes all which are not wanted, and then the summaries. Before that version a draw
//! gives only [`OUTPUTS`] records, or one summary, as its outputs.
//!
//! A summary is two `uvec4`s. The first has the number of records (with [`DISCARDED`]), the instance, the primitive
//! and the depth's bits. The second has the bits of the colour, or of a vertex's position.

use serde::{Deserialize, Serialize};

/// `uniform ivec4`: the mode, an instance, a primitive, and how many summaries there is room for.
pub const WHO: &str = "_fe_trace_who";
/// `uniform ivec2`: how many records to pass over, and how many to keep after those.
pub const PART: &str = "_fe_trace_part";
/// The mode in which the invocation that [`WHO`] names writes its records.
pub const RECORD: i32 = 1;
/// The mode in which summaries are written: of the named instance's vertex, or of each fragment before the named one.
pub const SUMMARISE: i32 = 2;
/// For a middle stage: the mode in which each fragment gives a summary that names the invocation which made it.
/// [`SUMMARISE`] then gives that of the named invocation.
pub const PICK: i32 = 3;
/// With the loop guard's report, that is all the colour outputs which OpenGL promises.
pub const OUTPUTS: usize = 7;
/// A bit of a summary's first word.
pub const DISCARDED: u32 = 1 << 31;
/// A bit of a summary's first word, which tells it from a cleared target.
pub const SUMMARISED: u32 = 1 << 30;
/// The most numbers that records can have.
pub const MOST_NUMBERS: usize = 0xffff;

/// The name of one of the [`OUTPUTS`].
pub fn output(index: usize) -> String {
    format!("_fe_trace_out{index}")
}

/// A step, or a part of one that has more than three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record(pub [u32; 4]);

impl Record {
    /// Which place of the program wrote it, from 1.
    pub fn number(self) -> usize {
        (self.0[0] & 0xffff) as usize
    }

    /// At a function's start: the number of the call, or 0 where the host called it.
    pub fn caller(self) -> usize {
        (self.0[0] >> 16) as usize
    }

    pub fn words(&self) -> &[u32] {
        &self.0[1..]
    }
}
