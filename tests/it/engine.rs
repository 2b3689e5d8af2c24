//! The engine on real OpenGL, with plans written by hand.

mod direct;
mod plans;
mod values;
