//! The engine on real OpenGL, with plans written by hand.

mod direct;
mod drafts;
#[cfg(unix)]
mod lifetime;
mod live;
mod log;
mod old_opengl;
mod plans;
mod rendering;
mod session;
mod values;
