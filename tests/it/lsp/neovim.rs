//! Neovim, with the set-up that `fescue lsp --setup neovim` prints and nothing else. Keys reach it as a user's do.

#![cfg(unix)]

use super::link::view;
use crate::support::{BINARY, Folder};
use crate::window::driver::Window;
use eframe::egui::{Key, Modifiers};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const SHADER: &str = "const float level = 0.20; // 0..1\nvoid main() {\n    /* 🌿 */ float a = level + 0.2;\n    \
                      float b = a * 2.0;\n    gl_FragColor = vec4(level, 0.0, 1.0, 1.0);\n}\n";

struct Neovim {
    process: Child,
    folder: PathBuf,
}

impl Drop for Neovim {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn nvim(folder: &Path) -> Command {
    let mut command = Command::new("nvim");
    command.current_dir(folder).args(["--headless", "-n", "-i", "NONE"]).stdin(Stdio::null());
    command.envs(["XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"].map(|name| (name, folder)));
    command
}

impl Neovim {
    fn open(folder: &Folder, file: &str) -> Self {
        folder.write("nvim/plugin/fescue.lua", folder.ok(&["lsp", "--setup", "neovim"]));
        let path = std::env::var_os("PATH").unwrap();
        let path = [Path::new(BINARY).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&path));
        let mut command = nvim(folder.path());
        command.env("PATH", std::env::join_paths(path).unwrap()).env("FESCUE_STATE_DIR", folder.path().join(".state"));
        command
            .arg("--listen")
            .arg(folder.path().join("nvim.sock"))
            .arg(file)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Self { process: command.spawn().expect("Neovim is installed"), folder: folder.path().to_owned() }
    }

    /// Releases differ in where they print.
    fn remote(&self, option: &str, text: &str) -> String {
        let mut command = nvim(&self.folder);
        let output = command.args(["-u", "NONE", "--server"]).arg(self.folder.join("nvim.sock")).args([option, text]);
        let output = output.output().unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().into()
    }

    fn press(&self, keys: &str) {
        self.remote("--remote-send", keys);
    }

    /// Waits for a Lua expression to have this text in its value.
    #[track_caller]
    fn until(&self, window: &mut Window, lua: &str, wanted: &str) {
        let expression = format!("luaeval('vim.inspect({lua})')");
        window.until(&format!("{lua} holds {wanted}"), |_| self.remote("--remote-expr", &expression).contains(wanted));
    }
}

#[test]
fn neovim_is_set_up_by_the_printed_lines_and_drives_the_window() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let (mut window, editor) = (view(&folder, "a.frag"), Neovim::open(&folder, "a.frag"));
    let is_served =
        "vim.tbl_map(function(it) return it.initialized end, (vim.lsp.get_clients or vim.lsp.get_active_clients)())";
    editor.until(&mut window, is_served, "{ true }");
    window.until_colour([0.2, 0.0, 1.0]);
    editor.press(":FescueShow<CR>");
    window.until_says("Controls");

    editor.press("/level +<CR>cwlevl<Esc>");
    editor.until(&mut window, "vim.diagnostic.get(0)[1].col", "25");
    editor.press("u/0.0, 1<CR>llr6");
    editor.until(&mut window, "#vim.diagnostic.get(0) == 0", "true");
    window.until_colour([0.2, 0.6, 1.0]);

    editor.press("/level +<CR>:lua vim.lsp.buf.definition()<CR>");
    editor.until(&mut window, "vim.api.nvim_win_get_cursor(0)", "{ 1, 12 }");

    editor.press("/b =<CR>:FescueProbe<CR>");
    window.until_colour([0.8; 3]);
    editor.press("/level +<CR>");
    window.until_colour([0.2; 3]);
    editor.press("vt;");
    window.until_colour([0.4; 3]);
    editor.press("<Esc>:FescueShow<CR>");
    window.until_colour([0.2, 0.6, 1.0]);

    let slider = window.rect("level");
    window.drag(&[slider.center(), slider.right_center() + (40.0, 0.0).into()]);
    editor.until(&mut window, "vim.fn.getline(1)", "level = 1.00;");
    editor.press("u");
    window.until_colour([0.2, 0.6, 1.0]);

    // Inlay hints came with 0.10.
    if editor.remote("--remote-expr", "has('nvim-0.10')") == "1" {
        window.press(Modifiers::SHIFT, Key::F9);
        editor.until(&mut window, "vim.lsp.inlay_hint.get({ bufnr = 0 })", "0.800");
    }
    editor.press(":qa!<CR>");
    window.until_colour([0.2, 0.0, 1.0]);
}
