//! The hosts, in the order in which they are tried.

mod plain;
mod shadertoy;
mod three;

pub use plain::Plain;

use super::Host;
use crate::source::likely_spelling;

pub static HOSTS: &[&dyn Host] = &[&shadertoy::Shadertoy, &three::Three, &Plain];

pub fn host_named(name: &str) -> Result<&'static dyn Host, String> {
    let names = || HOSTS.iter().map(|host| host.name());
    HOSTS.iter().copied().find(|host| host.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
        match likely_spelling(name, names()) {
            Some(near) => format!("there is no dialect `{name}`; did you mean `{near}`?"),
            None => format!("there is no dialect `{name}`; there are {}", names().collect::<Vec<_>>().join(", ")),
        }
    })
}
