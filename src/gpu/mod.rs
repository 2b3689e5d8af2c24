//! OpenGL behind safe types: contexts, programs, textures, buffers, draws and read-back.
//!
//! All contexts of a [`Gpu`] share their objects, and an object may be dropped on any thread.
//! Every call sets all the state that it needs, so none depends on the one before.
//! Nothing here reads GLSL or knows what a plan means.

mod buffer;
mod context;
mod cube;
mod draw;
mod error;
mod platform;
mod points;
mod program;
mod sampling;
mod state;
mod storage;
mod target;
mod texture;
mod timer;
mod types;
mod uniform;
mod window;

pub use buffer::Buffer;
pub use context::{Context, Driver, Gpu};
pub use draw::{Batch, Call, Report, Stream};
pub use error::Error;
pub use program::{Captured, LinkError, Program, Sampler, VertexInput};
pub use sampling::Sampling;
pub use storage::{BoundStore, Content};
pub use target::{Download, Target, Tile};
pub use texture::{Format, Texture, TextureKind};
pub use types::{Numeric, SamplerKind};
pub use uniform::Uniform;
pub use window::Window;
