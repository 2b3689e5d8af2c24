//! OSC over UDP. A packet can become only a [`Message`], so it can reach no file and no command.

use super::{Deliver, Report, Stop};
use rosc::{OscMessage, OscPacket, OscType};
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

pub const USUAL_PORT: u16 = 9000;
/// How soon the port closes once it is told to.
const POLL: Duration = Duration::from_millis(50);
const RETRY: Duration = Duration::from_millis(500);
/// Of packets, and of messages, so that a flood cannot keep what has come from being shown.
const MOST_AT_ONCE: usize = 256;
const MOST_NAME_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// A control's name, which may end in a component, and finite numbers.
    Value(String, Vec<f64>),
    /// An empty name is none.
    Preset(String),
    /// From 1. 0 is none.
    PresetNumber(usize),
    Play(bool),
    Reset,
    Time(f64),
    Rate(f64),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadMessage {
    #[error("a packet came that is not OSC")]
    Broken,
    #[error("an address or a name is longer than the limit of {MOST_NAME_BYTES} bytes")]
    TooLong,
    #[error("{0:?} takes {1}")]
    Arguments(String, &'static str),
    #[error("{0:?} is unknown: under /fescue are preset, play, pause, reset, time and rate")]
    Unknown(String),
}

#[derive(Debug, thiserror::Error)]
#[error("OSC cannot listen on {address}: {cause}.")]
pub struct PortError {
    address: SocketAddr,
    cause: io::Error,
}

#[derive(Debug, thiserror::Error)]
#[error("write a port, such as 9000, or an address and a port, such as 192.168.1.20:9000")]
pub struct BadAddress;

/// A port alone is on loopback, where only this machine can reach it.
pub fn address(text: &str) -> Result<SocketAddr, BadAddress> {
    let text = text.trim();
    let port = text.strip_prefix("localhost:").unwrap_or(text).parse();
    port.map(on_loopback).or_else(|_| text.parse()).map_err(|_| BadAddress)
}

pub fn on_loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

/// The messages of one packet, in order. A bundle's time tag is not waited for.
pub fn parse(packet: &[u8]) -> Vec<Result<Message, BadMessage>> {
    let Ok((rest, packet)) = rosc::decoder::decode_udp(packet) else { return vec![Err(BadMessage::Broken)] };
    let (mut waiting, mut messages) = (vec![packet], Vec::new());
    while let Some(packet) = waiting.pop() {
        match packet {
            OscPacket::Bundle(bundle) => waiting.extend(bundle.content.into_iter().rev()),
            OscPacket::Message(message) => messages.extend(read(message).transpose()),
        }
    }
    messages.extend(rest.iter().any(|byte| *byte != 0).then_some(Err(BadMessage::Broken)));
    messages
}

/// `None` for a button that is let go.
fn read(OscMessage { addr, args }: OscMessage) -> Result<Option<Message>, BadMessage> {
    let name = if let [OscType::String(name)] = &args[..] { Some(name) } else { None };
    if addr.len() > MOST_NAME_BYTES || name.is_some_and(|name| name.len() > MOST_NAME_BYTES) {
        return Err(BadMessage::TooLong);
    }
    let (numbers, wrong) = (numbers(&args), |wanted| Err(BadMessage::Arguments(addr.clone(), wanted)));
    let Some(word) = addr.strip_prefix("/fescue/") else {
        return match numbers.filter(|numbers| !numbers.is_empty()) {
            Some(numbers) => Ok(Some(Message::Value(addr[1..].replace('/', "."), numbers))),
            None => wrong("finite numbers"),
        };
    };
    let message = match (word, numbers.as_deref(), name) {
        ("preset", _, Some(name)) => Message::Preset(name.clone()),
        ("preset", Some(&[number]), _) if number >= 0.0 => Message::PresetNumber(number.round() as usize),
        ("preset", ..) => return wrong("a preset's name, or its number from 1"),
        ("play" | "pause" | "reset", Some(&[0.0]), _) => return Ok(None),
        ("play", ..) => Message::Play(true),
        ("pause", ..) => Message::Play(false),
        ("reset", ..) => Message::Reset,
        ("time", Some(&[seconds]), _) if (0.0..=1e6).contains(&seconds) => Message::Time(seconds),
        ("time", ..) => return wrong("seconds, from 0 to 1,000,000"),
        ("rate", Some(&[rate]), _) if rate.abs() <= 100.0 => Message::Rate(rate),
        ("rate", ..) => return wrong("one number, from -100 to 100"),
        _ => return Err(BadMessage::Unknown(addr)),
    };
    Ok(Some(message))
}

/// `None` unless all are numbers that a shader can hold.
fn numbers(arguments: &[OscType]) -> Option<Vec<f64>> {
    let mut numbers = Vec::new();
    let flat = arguments.iter().flat_map(|argument| match argument {
        OscType::Array(array) => &array.content[..],
        other => std::slice::from_ref(other),
    });
    for argument in flat {
        match argument {
            // By way of its digits, so that 0.1 stays 0.1.
            OscType::Float(number) => numbers.push(number.to_string().parse().ok()?),
            OscType::Double(number) => numbers.push(*number),
            OscType::Int(number) => numbers.push(f64::from(*number)),
            OscType::Long(number) => numbers.push(*number as f64),
            OscType::Bool(on) => numbers.push(f64::from(*on)),
            OscType::Color(it) => numbers.extend([it.red, it.green, it.blue, it.alpha].map(|it| f64::from(it) / 255.0)),
            _ => return None,
        }
    }
    numbers.iter().all(|number| (*number as f32).is_finite()).then_some(numbers)
}

/// Listens until it is told to stop. A port that is taken, or an address that is gone, is tried again and again.
pub fn listen(address: SocketAddr, stop: &Stop, deliver: &Deliver) {
    let mut told = None;
    while let Err(cause) = receive(address, stop, deliver, &mut told) {
        if told.replace(cause.kind()) != Some(cause.kind()) {
            deliver(vec![Report::NotListening(PortError { address, cause })]);
        }
        if stop.is_wanted_within(RETRY) {
            return;
        }
    }
}

/// `told` is the failure that was last reported.
fn receive(address: SocketAddr, stop: &Stop, deliver: &Deliver, told: &mut Option<ErrorKind>) -> io::Result<()> {
    let socket = UdpSocket::bind(address)?;
    socket.set_read_timeout(Some(POLL))?;
    *told = None;
    deliver(vec![Report::Listening(socket.local_addr()?)]);
    let mut packet = vec![0; 1 << 16];
    while !stop.is_wanted_within(Duration::ZERO) {
        let mut reports = Vec::new();
        socket.set_nonblocking(false)?;
        for _ in 0..MOST_AT_ONCE {
            match socket.recv(&mut packet) {
                Ok(length) => reports.extend(parse(&packet[..length]).into_iter().map(Report::Osc)),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
            if reports.len() >= MOST_AT_ONCE {
                break;
            }
            // What is queued already goes in the same batch.
            socket.set_nonblocking(true)?;
        }
        if !reports.is_empty() {
            deliver(reports);
        }
    }
    Ok(())
}
