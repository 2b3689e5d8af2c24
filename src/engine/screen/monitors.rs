//! The monitors, by names that a user can tell apart, and the choice among them.

use winit::monitor::MonitorHandle;

/// On X11, winit keeps its list until RandR says that it has changed. But Xlib drops those events unless RandR's own
/// library has been started on the display, which winit 0.30 does not do.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn hear_of_changes(event_loop: &winit::event_loop::ActiveEventLoop) {
    use raw_window_handle::{HasDisplayHandle, RawDisplayHandle, XlibDisplayHandle};
    use std::ffi::{c_int, c_void};
    type QueryExtension = unsafe extern "C" fn(*mut c_void, *mut c_int, *mut c_int) -> c_int;
    let handle = event_loop.display_handle().map(|handle| handle.as_raw());
    let Ok(RawDisplayHandle::Xlib(XlibDisplayHandle { display: Some(display), .. })) = handle else { return };
    // SAFETY: the names end with a NUL, the function has this signature, and the display is open.
    unsafe {
        let library = libc::dlopen(c"libXrandr.so.2".as_ptr(), libc::RTLD_NOW);
        let function = libc::dlsym(library, c"XRRQueryExtension".as_ptr());
        if let Some(query) = std::mem::transmute::<*mut c_void, Option<QueryExtension>>(function) {
            query(display.as_ptr(), &mut 0, &mut 0);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Monitor {
    pub name: String,
    /// In pixels.
    pub position: [i32; 2],
    pub size: [u32; 2],
}

/// Each with its handle. Two of one model may have one name, so the second is numbered.
pub fn list(handles: impl Iterator<Item = MonitorHandle>) -> Vec<(Monitor, MonitorHandle)> {
    let mut all = Vec::<(Monitor, MonitorHandle)>::new();
    for handle in handles {
        let own = handle.name().unwrap_or_else(|| "Monitor".into());
        let mut names = std::iter::once(own.clone()).chain((2..).map(|number| format!("{own} ({number})")));
        let name = names.find(|name| all.iter().all(|(other, _)| other.name != *name)).unwrap_or_default();
        all.push((Monitor { name, position: handle.position().into(), size: handle.size().into() }, handle));
    }
    all
}

/// By its name, or by its number from 1.
pub fn find<'a>(mut all: impl Iterator<Item = &'a Monitor> + Clone, wanted: &str) -> Option<usize> {
    let by_number = wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    let by_number = by_number.filter(|index| *index < all.clone().count());
    all.position(|monitor| monitor.name.eq_ignore_ascii_case(wanted)).or(by_number)
}

/// One that leaves the editor in view. `editor` is a point in its window.
pub fn other<'a>(all: &[&'a Monitor], editor: [i32; 2]) -> Option<&'a Monitor> {
    let holds = |it: &Monitor, axis: usize| {
        (0..i64::from(it.size[axis])).contains(&(i64::from(editor[axis]) - i64::from(it.position[axis])))
    };
    all.iter().copied().find(|it| all.len() > 1 && !(holds(it, 0) && holds(it, 1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn monitor(name: &str, left: i32) -> Monitor {
        Monitor { name: name.into(), position: [left, 0], size: [1920, 1080] }
    }

    #[test]
    fn the_editors_monitor_is_left_free() {
        let (laptop, beamer, mirror) = (monitor("eDP-1", 0), monitor("HDMI-1", -1920), monitor("DP-1", 0));
        assert_eq!(other(&[&laptop, &beamer], [900, 500]), Some(&beamer));
        assert_eq!(other(&[&laptop, &beamer], [-900, 500]), Some(&laptop));
        assert_eq!(other(&[&laptop, &mirror], [900, 500]), None);
        assert_eq!(other(&[&laptop], [5000, 500]), None);
    }

    #[test]
    fn a_monitor_goes_by_its_name_or_its_number() {
        let all = [monitor("eDP-1", 0), monitor("HDMI-1", 1920)];
        let found = ["hdmi-1", "1", "2", "0", "3", "DP-1"].map(|wanted| find(all.iter(), wanted));
        assert_eq!(found, [Some(1), Some(0), Some(1), None, None, None]);
    }
}
