//! `scene.ron` as plain data.
