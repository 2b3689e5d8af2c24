//! From an OSC packet to pixels, and how steady the second screen is, in the real program under Xvfb.
//!
//! `cargo bench --bench live -- [BINARY]`

#[cfg(target_os = "linux")]
#[path = "../tests/it/window/xvfb.rs"]
mod xvfb;

#[cfg(not(target_os = "linux"))]
fn main() {}

#[cfg(target_os = "linux")]
fn main() {
    let given = std::env::args().skip(1).find(|argument| argument != "--bench");
    measure::all(&given.unwrap_or(env!("CARGO_BIN_EXE_fescue").into()));
}

#[cfg(target_os = "linux")]
mod measure {
    use super::xvfb::{Process, Screen};
    use eframe::egui::{Pos2, Rect, pos2, vec2};
    use fescue::controller::osc::on_loopback;
    use rosc::{OscMessage, OscPacket, OscType};
    use std::net::UdpSocket;
    use std::process::Command;
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    const IN_EDITOR: Pos2 = pos2(960.0, 200.0);
    const ON_SECOND_SCREEN: Pos2 = pos2(100.0, 200.0);
    const PACKETS: usize = 200;
    const WATCHED: Duration = Duration::from_secs(6);

    /// Red follows OSC, green the clock or nothing, and blue is full.
    fn shader(green: &str) -> String {
        format!(
            "uniform float u_time; uniform float red;\nvoid main() {{ gl_FragColor = vec4(red, {green}, 1.0, 1.0); }}\n"
        )
    }

    struct Show {
        _editor: Process,
        screen: Screen,
        socket: UdpSocket,
        folder: tempfile::TempDir,
    }

    impl Show {
        fn open(binary: &str, green: &str, at: Pos2) -> Self {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("a.frag"), shader(green)).unwrap();
            let mut screen = Screen::start(folder.path());
            let [socket, free] = [0; 2].map(|_| UdpSocket::bind(on_loopback(0)).unwrap());
            let address = free.local_addr().unwrap();
            drop(free);
            socket.connect(address).unwrap();
            let mut command = Command::new(binary);
            command.arg(folder.path().join("a.frag")).args(["--osc", &address.to_string()]);
            let editor = screen.open(command.env("FESCUE_STATE_DIR", folder.path().join("state")));
            screen.until_pixel("the picture", IN_EDITOR, |[.., blue]| blue == 255);
            if at == ON_SECOND_SCREEN {
                screen.focus();
                screen.act("key shift+F11");
                screen.until_pixel("the second screen", at, |[red, _, blue]| (red, blue) == (0, 255));
            }
            sleep(Duration::from_secs(1));
            Self { _editor: editor, screen, socket, folder }
        }

        /// Packets go at random moments, so that they fall anywhere in a frame.
        fn latencies(&self, at: Pos2) -> Vec<Duration> {
            let mut random = fastrand::Rng::with_seed(1);
            let one = |red: u8| {
                let message = OscMessage { addr: "/red".into(), args: vec![OscType::Float(f32::from(red) / 255.0)] };
                let packet = rosc::encoder::encode(&OscPacket::Message(message)).unwrap();
                sleep(Duration::from_micros(random.u64(20_000..40_000)));
                let sent = Instant::now();
                self.socket.send(&packet).unwrap();
                self.screen.until_pixel("the value", at, |pixel| pixel[0] == red);
                sent.elapsed()
            };
            [255, 0].into_iter().cycle().take(PACKETS).map(one).collect()
        }

        /// The times between the second screen's frames, with `meanwhile` called twice a second.
        fn gaps(&self, mut meanwhile: impl FnMut(u128)) -> Vec<Duration> {
            let pixel = || self.screen.region(Rect::from_min_size(ON_SECOND_SCREEN, vec2(1.0, 1.0)))[0];
            let (started, mut gaps, mut turn) = (Instant::now(), Vec::new(), 0);
            while started.elapsed() < WATCHED {
                let (before, since) = (pixel(), Instant::now());
                self.screen.until_pixel("a frame", ON_SECOND_SCREEN, |now| now != before);
                gaps.push(since.elapsed());
                if started.elapsed().as_millis() / 500 > turn {
                    turn += 1;
                    meanwhile(turn);
                }
            }
            gaps
        }
    }

    fn row(title: &str, mut times: Vec<Duration>) {
        times.sort();
        let [median, most, worst] =
            [50, 95, 100].map(|share| times[(times.len() - 1) * share / 100].as_secs_f64() * 1e3);
        println!("| {title} | {median:.0} | {most:.0} | {worst:.0} | {} |", times.len());
    }

    pub fn all(binary: &str) {
        const MOVING: &str = "fract(u_time)";
        println!("| Milliseconds | Median | 95 in 100 | Worst | Count |\n|---|---|---|---|---|");
        for (place, at) in [("the editor", IN_EDITOR), ("the second screen", ON_SECOND_SCREEN)] {
            for (kind, green) in [("still", "0.0"), ("moving", MOVING)] {
                row(&format!("OSC to a {kind} picture in {place}"), Show::open(binary, green, at).latencies(at));
            }
        }
        let show = Show::open(binary, MOVING, ON_SECOND_SCREEN);
        row("Between the second screen's frames", show.gaps(|_| {}));
        // Every other save has an error, and each of the rest is a new program.
        let save = |turn: u128| {
            let green = if turn.is_multiple_of(2) {
                "oops".into()
            } else {
                format!("{MOVING}{}", " * 0.99".repeat(turn as usize))
            };
            std::fs::write(show.folder.path().join("a.frag"), shader(&green)).unwrap();
        };
        row("The same, through compiles and errors", show.gaps(save));
    }
}
