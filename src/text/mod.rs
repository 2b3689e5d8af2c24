//! Text buffers.
