//! Times each stage from edit to pixel.

fn main() {}
