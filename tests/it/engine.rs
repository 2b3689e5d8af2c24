//! The engine on real OpenGL, with plans written by hand.

mod direct;
#[cfg(unix)]
mod lifetime;
mod live;
mod plans;
mod session;
mod values;
