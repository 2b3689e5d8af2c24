//! `fescue lsp` and the rest of what serves another editor: spoken to over the protocol, and used from Neovim.

mod answers;
mod client;
mod link;
mod neovim;
mod problems;
mod terminal;

use crate::support::Folder;
use client::Client;

fn serve(folder: &Folder) -> Client {
    Client::start(&mut folder.command(), folder.path())
}

/// A Shadertoy shader, whose second line is `body`.
fn toy(body: &str) -> String {
    format!("void mainImage(out vec4 o, vec2 p) {{\n{body}\n}}\n")
}
