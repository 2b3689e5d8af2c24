//! The process's main thread: it keeps the window in its place, and ends the process if the driver hangs.

use super::drawer::{self, Message, Shared};
use super::monitors::{self, Monitor};
use super::{Cue, Opening, Order, Place, Report};
use crate::engine::child::process;
use crate::engine::threads::spawn;
use crate::engine::wire;
use crate::gpu;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window, WindowId};

const TITLE: &str = "Fescue second screen";
const USUAL_SIZE: [u32; 2] = [640, 360];
/// No system tells of a monitor that comes or goes, so they are listed this often.
const POLL: Duration = Duration::from_millis(500);

/// Runs the second screen for the [`ScreenClient`](super::ScreenClient) that started this process, until that ends.
pub fn serve() -> ! {
    let started = process::set_up().and_then(|replies| Ok((replies, wire::receive(&mut std::io::stdin())?)));
    let Ok((replies, Order::Open(opening))) = started else {
        eprintln!("fescue: this command is for the editor's own use");
        process::end(2)
    };
    process::end_on_panic();
    let ((to_drawer, messages), (to_compiler, cues)) = (channel(), channel());
    let shared = Arc::new(Shared::new(replies, to_drawer));
    let mut builder = EventLoop::with_user_event();
    // The keys stay with the editor.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_activate_ignoring_other_apps(&mut builder, false);
    let event_loop = builder.build().unwrap_or_else(|error| shared.close(Some(&error)));

    let (theirs, proxy) = (shared.clone(), event_loop.create_proxy());
    spawn("orders", move || {
        while let Ok(order) = wire::receive(&mut std::io::stdin()) {
            match order {
                Order::Open(_) => {}
                Order::Move(place) => _ = proxy.send_event(place),
                Order::Cue(cue) => _ = to_compiler.send(cue),
                Order::State(state) => theirs.tell_drawer(Message::state(state)),
            }
        }
        process::end(0)
    });
    let mut app = App { shared: shared.clone(), waiting: Some((opening, messages, cues)), output: None };
    match event_loop.run_app(&mut app) {
        Ok(()) => shared.close(None),
        Err(error) => shared.close(Some(&error)),
    }
}

struct App {
    shared: Arc<Shared>,
    /// Until the system is ready for a window.
    waiting: Option<(Opening, Receiver<Message>, Receiver<Cue>)>,
    output: Option<Output>,
}

struct Output {
    window: Arc<Window>,
    place: Place,
    /// The monitor that it fills just now.
    filled: Option<Monitor>,
    reported: Option<Report>,
    next_poll: Instant,
}

fn first_place(opening: Opening, event_loop: &ActiveEventLoop, all: &[(Monitor, MonitorHandle)]) -> Place {
    match opening {
        Opening::At(place) => place,
        Opening::AwayFrom(editor) => {
            let primary = || event_loop.primary_monitor().map(|it| <[i32; 2]>::from(it.position()));
            let all: Vec<_> = all.iter().map(|(monitor, _)| monitor).collect();
            let other = monitors::other(&all, editor.or_else(primary).unwrap_or_default());
            Place { monitor: other.map(|monitor| monitor.name.clone()), ..Place::default() }
        }
    }
}

fn to_fill<'a>(place: &Place, all: &'a [(Monitor, MonitorHandle)]) -> Option<&'a (Monitor, MonitorHandle)> {
    all.get(monitors::find(all.iter().map(|(monitor, _)| monitor), place.monitor.as_ref()?)?)
}

/// With no window manager, nothing else makes the window as large as its monitor.
fn frame_of(place: &Place, filled: Option<&Monitor>) -> (Option<PhysicalPosition<i32>>, PhysicalSize<u32>) {
    match filled {
        Some(monitor) => (Some(monitor.position.into()), monitor.size.into()),
        None => (place.position.map(Into::into), place.size.unwrap_or(USUAL_SIZE).map(|side| side.max(1)).into()),
    }
}

impl Output {
    /// Brings the window to its place among the monitors that there are now, and tells of any change.
    fn settle(&mut self, shared: &Shared) {
        let (window, all) = (&self.window, monitors::list(self.window.available_monitors()));
        let (monitor, handle) = to_fill(&self.place, &all).cloned().unzip();
        if monitor != self.filled {
            let (position, size) = frame_of(&self.place, monitor.as_ref());
            window.set_fullscreen(None);
            position.into_iter().for_each(|position| window.set_outer_position(position));
            _ = window.request_inner_size(size);
            window.set_fullscreen(handle.map(|handle| Fullscreen::Borderless(Some(handle))));
            self.filled = monitor;
        }
        if let Some(filled) = &self.filled {
            self.place.monitor = Some(filled.name.clone());
        }
        window.set_cursor_visible(self.filled.is_none());
        let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        shared.tell_drawer(Message::Refresh(millihertz.filter(|rate| *rate > 0).map(|rate| f64::from(rate) / 1e3)));
        let report = Report::Placed(self.place.clone(), all.into_iter().map(|(monitor, _)| monitor.name).collect());
        if self.reported.as_ref() != Some(&report) {
            shared.report(&report);
            self.reported = Some(report);
        }
        self.next_poll = Instant::now() + POLL;
    }

    /// For a window that the user has moved or resized.
    fn remember_frame(&mut self) {
        if self.filled.is_none() {
            self.place.position = self.window.outer_position().ok().map(Into::into);
            self.place.size = Some(self.window.inner_size().into());
            self.next_poll = Instant::now();
        }
    }

    fn take_key(&mut self, key: &Key) {
        let under = || {
            let here = self.window.current_monitor()?;
            monitors::list(self.window.available_monitors()).into_iter().find(|(_, handle)| *handle == here)
        };
        self.place.monitor = match key {
            Key::Named(NamedKey::F11) if self.filled.is_none() => under().map(|(monitor, _)| monitor.name),
            Key::Named(NamedKey::F11 | NamedKey::Escape) => None,
            _ => return,
        };
        self.next_poll = Instant::now();
    }
}

impl ApplicationHandler<Place> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((opening, messages, cues)) = self.waiting.take() else { return };
        #[cfg(target_os = "linux")]
        monitors::hear_of_changes(event_loop);
        let all = monitors::list(event_loop.available_monitors());
        let place = first_place(opening, event_loop, &all);
        let (filled, handle) = to_fill(&place, &all).cloned().unzip();
        let (position, size) = frame_of(&place, filled.as_ref());
        let mut attributes = Window::default_attributes().with_title(TITLE).with_active(false).with_inner_size(size);
        attributes.position = position.map(Into::into);
        attributes.fullscreen = handle.map(|handle| Fullscreen::Borderless(Some(handle)));
        let window = gpu::Window::open(event_loop, attributes).unwrap_or_else(|error| self.shared.close(Some(&error)));
        self.output =
            Some(Output { window: window.handle(), place, filled, reported: None, next_poll: Instant::now() });
        let shared = self.shared.clone();
        spawn("drawer", move || drawer::run(&shared, window, &messages, cues));
    }

    fn user_event(&mut self, _: &ActiveEventLoop, place: Place) {
        if let Some(output) = &mut self.output {
            output.place.monitor = place.monitor;
            output.settle(&self.shared);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(output) = &mut self.output else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.shared.close(None),
            WindowEvent::RedrawRequested => self.shared.tell_drawer(Message::Redraw),
            WindowEvent::Moved(_) => output.remember_frame(),
            WindowEvent::Resized(size) => {
                self.shared.tell_drawer(Message::Resize(size.into()));
                output.remember_frame();
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state: ElementState::Pressed, repeat: false, .. },
                is_synthetic: false,
                ..
            } => output.take_key(&logical_key),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(output) = &mut self.output else { return };
        if output.next_poll <= Instant::now() {
            if self.shared.is_hung() {
                tracing::warn!("the driver hangs");
                process::end(1);
            }
            output.settle(&self.shared);
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(output.next_poll));
    }
}
