//! The one table of commands. Menus, keys, buttons, the palette and docs/shortcuts.md are all made from it.

pub mod menus;
mod table;

pub use table::*;

use super::icons::Icon;
use super::{App, editor, widgets};
use eframe::egui::{Button, Context, Event, FocusDirection, Key, KeyboardShortcut, Modifiers, Response, Ui};

#[derive(Clone, Copy)]
pub struct Command {
    pub title: &'static str,
    pub help: &'static str,
    /// Elsewhere, and on macOS.
    keys: Option<[KeyboardShortcut; 2]>,
    action: Action,
    /// For a command that turns something on and off.
    lit: Option<fn(&App) -> bool>,
}

#[derive(Clone, Copy)]
enum Action {
    Window(fn(&mut App)),
    /// The code widget follows these keys itself, while it has the keyboard.
    Code(editor::Action),
}

/// A menu's commands, in groups.
pub type Groups = Vec<Vec<Command>>;

impl Command {
    const fn new(title: &'static str, help: &'static str, run: fn(&mut App)) -> Self {
        Self { title, help, keys: None, action: Action::Window(run), lit: None }
    }

    fn of_code(action: editor::Action) -> Self {
        let wraps: fn(&App) -> bool = |app| app.documents.settings.wrap;
        let lit = (action == editor::Action::ToggleWrap).then_some(wraps);
        Self { title: action.title(), help: action.description(), keys: None, action: Action::Code(action), lit }
    }

    const fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { keys: Some([KeyboardShortcut::new(modifiers, key); 2]), ..self }
    }

    /// For keys that mean something else there.
    const fn on_mac(mut self, modifiers: Modifiers) -> Self {
        if let Some([_, mac]) = &mut self.keys {
            mac.modifiers = modifiers;
        }
        self
    }

    const fn lit(self, lit: fn(&App) -> bool) -> Self {
        Self { lit: Some(lit), ..self }
    }

    pub fn run(&self, app: &mut App) {
        match self.action {
            Action::Window(run) => run(app),
            Action::Code(action) => app.documents.run(action),
        }
        app.context.request_repaint();
    }

    pub fn is_lit(&self, app: &App) -> Option<bool> {
        self.lit.map(|lit| lit(app))
    }

    fn shortcuts(&self, mac: bool) -> Vec<KeyboardShortcut> {
        match self.action {
            Action::Window(_) => self.keys.iter().map(|keys| keys[usize::from(mac)]).collect(),
            Action::Code(action) => action.shortcuts(mac),
        }
    }

    /// Empty when it has no shortcut.
    pub fn keys_text(&self, context: &Context) -> String {
        self.keys_on(context.os().is_mac())
    }

    fn keys_on(&self, mac: bool) -> String {
        self.shortcuts(mac).first().map(|&keys| widgets::shortcut_text(keys, mac)).unwrap_or_default()
    }

    /// Gives a control this command's tooltip, and runs the command when it is clicked.
    pub fn attach(&self, app: &mut App, response: Response) -> Response {
        let response = response.on_hover_ui(|ui| {
            ui.label(self.help);
            let keys = self.keys_text(ui.ctx());
            if !keys.is_empty() {
                ui.weak(keys);
            }
        });
        if response.clicked() {
            self.run(app);
        }
        response
    }
}

pub fn button(app: &mut App, ui: &mut Ui, command: &Command) -> Response {
    let button = Button::new(command.title);
    let button = if let Some(lit) = command.is_lit(app) { button.selected(lit) } else { button };
    command.attach(app, ui.add(button))
}

pub fn icon(app: &mut App, ui: &mut Ui, command: &Command, icon: Icon) -> Response {
    let response = widgets::icon_button(ui, icon, command.title, command.is_lit(app) == Some(true));
    command.attach(app, response)
}

pub fn all() -> impl Iterator<Item = (&'static str, &'static Command)> {
    MENUS.iter().flat_map(|(menu, groups)| groups.iter().flatten().map(move |command| (*menu, command)))
}

/// Runs the command whose keys were pressed, and hides those keys from the panels.
///
/// One slow frame may bring typing and shortcuts together, and their order matters: a save must hold what was
/// typed before it. So a frame gets either one shortcut or the typing up to it, and the rest waits for the next.
pub fn follow_keys(app: &mut App) {
    let mac = usize::from(app.context.os().is_mac());
    let is_modal = app.context.memory(|memory| memory.top_modal_layer().is_some());
    let command_of = |event: &Event| {
        let Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
        let fits = |keys: KeyboardShortcut| keys.logical_key == *key && modifiers.matches_exact(keys.modifiers);
        all().map(|(_, command)| command).find(|command| !is_modal && command.keys.is_some_and(|keys| fits(keys[mac])))
    };
    let is_typing = |event: &Event| {
        matches!(event, Event::Key { .. } | Event::Text(_) | Event::Ime(_) | Event::Cut | Event::Copy | Event::Paste(_))
    };
    let mut keys = std::mem::take(&mut app.waiting_keys);
    app.context.input_mut(|input| keys.extend(input.events.extract_if(.., |event| is_typing(event))));

    let mut run = None;
    if let Some((at, command)) = keys.iter().enumerate().find_map(|(at, event)| Some((at, command_of(event)?))) {
        let is_release = |event: &Event| matches!(event, Event::Key { pressed: false, .. });
        let is_again = |event: &Event| command_of(event).is_some_and(|next| next.title == command.title);
        let mut end = at;
        if keys[..at].iter().all(is_release) {
            // A held key repeats faster than slow frames come, and must not go on after it is let go.
            end += keys[at..].iter().take_while(|event| is_release(event) || is_again(event)).count();
            run = Some((command, keys[at..end].iter().filter(|event| is_again(event)).count()));
        }
        app.waiting_keys = keys.split_off(end);
        keys.retain(|event| !is_again(event));
        app.context.request_repaint();
    }
    app.context.input_mut(|input| input.events.extend(keys));
    if let Some((command, times)) = run {
        // Tab or an arrow in a shortcut must not move the keyboard on as well.
        app.context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
        (0..times).for_each(|_| command.run(app));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::ModifierNames;
    use std::fmt::Write;

    /// The text of docs/shortcuts.md.
    fn reference() -> String {
        let mut page = String::from(
            "# Commands and shortcuts\n\nEvery command is also in the command palette. This page is made from the \
             table in `src/app/commands`: to renew it, run `FESCUE_RENEW=1 cargo test shortcut_page`.\n",
        );
        for (menu, groups) in MENUS.iter() {
            page += &format!("\n## {menu}\n\n| Command | Linux, Windows | macOS | What it does |\n|---|---|---|---|\n");
            for command in groups.iter().flatten() {
                let [other, mac] = [false, true].map(|mac| command.keys_on(mac));
                let _ = writeln!(page, "| {} | {other} | {mac} | {} |", command.title, command.help);
            }
        }
        page
    }

    #[test]
    fn no_two_commands_share_a_title_or_a_shortcut() {
        for mac in [false, true] {
            let mut taken = std::collections::HashMap::new();
            for (_, command) in all() {
                let keys = command.shortcuts(mac).into_iter().map(|keys| keys.format(&ModifierNames::NAMES, mac));
                for name in keys.chain([command.title.to_lowercase()]) {
                    assert_eq!(taken.insert(name.clone(), command.title), None, "{name} of {}", command.title);
                }
            }
        }
    }

    #[test]
    fn the_shortcut_page_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/shortcuts.md");
        if std::env::var_os("FESCUE_RENEW").is_some() {
            std::fs::write(path, reference()).unwrap();
        }
        assert_eq!(std::fs::read_to_string(path).unwrap().replace("\r\n", "\n"), reference());
    }
}
