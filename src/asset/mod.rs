//! Meshes, images and instances as plain data.
