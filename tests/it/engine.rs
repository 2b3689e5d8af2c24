//! The engine on real OpenGL, with plans written by hand.

mod direct;
mod drafts;
mod footprints;
#[cfg(unix)]
mod lifetime;
mod live;
mod log;
#[cfg(target_os = "linux")]
mod old_opengl;
mod plans;
mod rendering;
mod session;
mod stills;
mod values;
