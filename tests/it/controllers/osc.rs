//! Real packets, sent to a port that the test's own workspace has opened.

use super::{notice, value, with_scene};
use crate::support::Folder;
use crate::window::driver::Window;
use crate::workspace::rig::{Live, read};
use fescue::controller::osc::{self, BadMessage, Message};
use fescue::ui::Launch;
use fescue::workspace::{ControllerCommand, Ports, SaveCommand};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::net::{SocketAddr, UdpSocket};

/// Laid out by hand, as the specification says.
fn packet(address: &str, types: &str, arguments: &[u8]) -> Vec<u8> {
    [&padded(address)[..], &padded(&format!(",{types}")), arguments].concat()
}

fn padded(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0; 4][text.len() % 4..]].concat()
}

fn floats(address: &str, numbers: &[f32]) -> Vec<u8> {
    packet(address, &"f".repeat(numbers.len()), &numbers.iter().flat_map(|it| it.to_be_bytes()).collect::<Vec<_>>())
}

fn bundle(parts: &[Vec<u8>]) -> Vec<u8> {
    let sized = parts.iter().flat_map(|part| [&(part.len() as u32).to_be_bytes()[..], part].concat());
    b"#bundle\0\0\0\0\0\0\0\0\x01".iter().copied().chain(sized).collect()
}

fn send(to: SocketAddr, packet: &[u8]) {
    UdpSocket::bind(osc::on_loopback(0)).unwrap().send_to(packet, to).unwrap();
}

fn listening(folder: &Folder) -> (Live, SocketAddr) {
    let mut live = Live::open(folder, "scene.ron");
    live.until_colour([0, 0, 0]);
    assert_eq!(live.ask(|it| (it.controllers().ports, it.controllers().listening)), (Ports::default(), None));
    live.apply(ControllerCommand::Osc(Some(osc::address("0").unwrap())));
    live.until("it listens", |it| it.controllers().listening.is_some());
    let address = live.ask(|it| it.controllers().listening.unwrap());
    assert!(address.ip().is_loopback());
    (live, address)
}

#[test]
fn values_and_presets_reach_the_picture_and_no_text() {
    let folder = with_scene(r#"presets: { "day": { "red": 0.2 }, "night": { "red": 0.4, "green": 0.4 } },"#);
    let (mut live, port) = listening(&folder);
    send(port, &floats("/red", &[1.0]));
    live.until_colour([255, 0, 0]);
    send(port, &packet("/green", "i", &1_i32.to_be_bytes()));
    send(port, &floats("/tint/g", &[0.6]));
    live.until_colour([255, 255, 153]);
    send(port, &packet("/fescue/preset", "s", &padded("night")));
    live.until_colour([102, 102, 153]);
    send(
        port,
        &bundle(&[floats("/fescue/preset", &[1.0]), floats("/green", &[0.8]), floats("/tint", &[0.0, 0.2, 0.0])]),
    );
    live.until_colour([51, 204, 51]);
    assert_eq!(live.ask(|it| (it.is_unsaved(), it.unkept())), (false, 3));

    live.apply(ControllerCommand::Keep);
    live.apply(SaveCommand::Save);
    assert!(read(&folder, "scene.ron").contains("preset: \"day\""));
    crate::support::assert_colour(&folder.render(&["scene.ron"]), 5, 5, &[0.2, 0.8, 0.2]);
    send(port, &floats("/fescue/preset", &[2.0]));
    send(port, &floats("/tint", &[1.0]));
    live.until_colour([102, 102, 255]);
    live.apply(ControllerCommand::Release(None));
    live.until_colour([51, 204, 51]);

    // A preset that is gone from the scene is let go of.
    send(port, &floats("/fescue/preset", &[2.0]));
    live.until_colour([102, 102, 51]);
    folder.write("scene.ron", read(&folder, "scene.ron").replace("night", "dusk"));
    live.until_colour([51, 204, 51]);
}

#[test]
fn the_clock_follows() {
    let folder = with_scene("");
    let (mut live, port) = listening(&folder);
    send(
        port,
        &bundle(&[floats("/fescue/pause", &[]), floats("/fescue/time", &[2.5]), floats("/fescue/rate", &[0.5])]),
    );
    live.until("it stands", |it| (it.clock().paused, it.clock().time, it.tuning().tempo.rate) == (true, 2.5, 0.5));
    // A button sends 0 as it is let go.
    send(port, &bundle(&[floats("/fescue/play", &[0.0]), floats("/fescue/reset", &[1.0])]));
    live.until("it is reset", |it| (it.clock().paused, it.clock().time) == (true, 0.0));
    send(port, &floats("/fescue/play", &[1.0]));
    live.until("it runs", |it| !it.clock().paused);
}

#[test]
fn a_bad_packet_is_a_line_of_text_and_the_next_one_counts() {
    let folder = with_scene("");
    let (mut live, port) = listening(&folder);
    let nested = (0..400).fold(floats("/deep", &[1.0]), |inner, _| bundle(&[inner]));
    for (packet, said) in [
        (b"hello".to_vec(), "not OSC"),
        (floats("/red", &[f32::NAN]), "finite numbers"),
        (floats("/red", &[1.0])[..14].to_vec(), "not OSC"),
        (floats("/gren", &[1.0]), "did you mean `green`"),
        (floats("/tint", &[1.0, 1.0]), "takes 3 numbers, not 2"),
        (packet("/screenshot", "s", &padded("out.png")), "takes finite numbers"),
        (packet("/fescue/open", "s", &padded("b.frag")), "is unknown"),
        (packet("/fescue/preset", "s", &padded("noon")), "no preset `noon`"),
        (floats("/fescue/time", &[-1.0]), "takes seconds"),
        (floats(&"/long".repeat(99), &[1.0]), "limit of 200"),
        (nested, "no control is called \"deep\""),
    ] {
        send(port, &packet);
        live.until(said, |it| notice(it).contains(said));
    }
    assert_eq!(live.ask(|it| (it.unkept(), value(it, "red"))), (0, vec![0.0]));
    send(port, &floats("/red", &[1.0]));
    live.until_colour([255, 0, 0]);
}

#[test]
fn a_port_that_is_taken_is_told_of_and_picked_up_when_it_is_free() {
    let (folder, other) = (with_scene(""), UdpSocket::bind(osc::on_loopback(0)).unwrap());
    let (mut live, address) = (Live::open(&folder, "scene.ron"), other.local_addr().unwrap());
    live.apply(ControllerCommand::Osc(Some(address)));
    live.until("it is told", |it| notice(it).contains(&format!("cannot listen on {address}")));
    drop(other);
    live.until("it listens", |it| it.controllers().listening == Some(address));
    live.apply(ControllerCommand::Osc(None));
    live.until("the port is closed", |_| UdpSocket::bind(address).is_ok());
}

#[test]
fn the_window_shows_its_port_in_every_mode() {
    for view_only in [false, true] {
        let (folder, ports) = (with_scene(""), Ports { midi: false, osc: Some(osc::on_loopback(0)) });
        let launch = Launch { size: Some([1280, 720]), view_only, ports, ..Launch::default() };
        let mut window = Window::launch(&folder, "scene.ron", launch, 1.0);
        let port = |window: &Window| {
            window.words().iter().find_map(|it| it.strip_prefix("OSC ")?.parse::<u16>().ok().filter(|port| *port > 0))
        };
        window.until("the port shows", |window| port(window).is_some());
        window.until_colour([0.0; 3]);
        send(osc::on_loopback(port(&window).unwrap()), &floats("/red", &[0.6]));
        window.until_colour([0.6, 0.0, 0.0]);
        window.until_says("1 not kept");
    }
}

#[test]
fn only_a_named_address_leaves_loopback() {
    let read = |text| osc::address(text).ok().map(|it| it.to_string());
    assert_eq!(["9000", "localhost:9000"].map(read), [0; 2].map(|_| Some("127.0.0.1:9000".into())));
    assert_eq!(read("192.0.2.7:9000").as_deref(), Some("192.0.2.7:9000"));
    assert_eq!([":9000", "70000", "example.org:9000", ""].map(read), [None, None, None, None]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_packet_gives_errors_or_finite_numbers(
        numbers in prop::collection::vec(-1e6_f32..1e6, 1..5),
        damage in prop::collection::vec((0..80_usize, any::<u8>()), 0..4),
        length in 0..200_usize,
    ) {
        let mut bytes = bundle(&[floats("/a/b", &numbers)]);
        let whole = osc::parse(&bytes);
        let [Ok(Message::Value(name, read))] = &whole[..] else { panic!("{whole:?}") };
        prop_assert_eq!((&**name, read.iter().map(|it| *it as f32).collect::<Vec<_>>()), ("a.b", numbers));
        for (at, byte) in damage {
            bytes.get_mut(at).into_iter().for_each(|old| *old = byte);
        }
        bytes.truncate(length);
        for message in osc::parse(&bytes).into_iter().filter_map(Result::<_, BadMessage>::ok) {
            if let Message::Value(_, numbers) = message {
                prop_assert!(numbers.iter().all(|it| it.is_finite()));
            }
        }
    }
}
