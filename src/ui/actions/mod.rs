//! The one table of actions: what the user knows as commands. Menus, keys, buttons, the palette and docs/shortcuts.md are all made from it.

pub mod audio;
pub mod compare;
mod cost;
pub mod live;
pub mod menus;
pub mod motion;
mod project;
mod table;
pub mod trace;

pub use cost::{COST, MARK_COLOUR};
pub use project::{FILES, MAKE_SCENE};
pub use table::*;

use super::editor::EditAction;
use super::icons::Icon;
use super::{Cx, widgets};
use crate::workspace::Command;
use eframe::egui::{Button, Context, Event, FocusDirection, Key, KeyboardShortcut, Modifiers, Response, Ui};

#[derive(Clone, Copy)]
pub struct Action {
    pub title: &'static str,
    pub help: &'static str,
    /// Elsewhere, and on macOS.
    keys: Option<[KeyboardShortcut; 2]>,
    body: Body,
    /// For an action that turns something on and off.
    lit: Option<fn(&Cx) -> bool>,
}

#[derive(Clone, Copy)]
enum Body {
    Window(fn(&mut Cx)),
    /// The code widget follows these keys itself, while it has the keyboard. Undo and redo are the whole project's.
    Code(EditAction),
}

/// A menu's commands, in groups.
pub type Groups = Vec<Vec<Action>>;

impl Action {
    const fn new(title: &'static str, help: &'static str, run: fn(&mut Cx)) -> Self {
        Self { title, help, keys: None, body: Body::Window(run), lit: None }
    }

    fn of_code(action: EditAction) -> Self {
        let wraps: fn(&Cx) -> bool = |cx| cx.state.code.settings.wrap;
        let lit = (action == EditAction::ToggleWrap).then_some(wraps);
        Self { title: action.title(), help: action.description(), keys: None, body: Body::Code(action), lit }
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

    const fn lit(self, lit: fn(&Cx) -> bool) -> Self {
        Self { lit: Some(lit), ..self }
    }

    pub fn run(&self, cx: &mut Cx) {
        match self.body {
            Body::Window(run) => run(cx),
            Body::Code(EditAction::Undo) => cx.send(Command::Undo),
            Body::Code(EditAction::Redo) => cx.send(Command::Redo),
            Body::Code(action) => cx.state.code.run(action),
        }
        cx.egui.request_repaint();
    }

    pub fn is_lit(&self, cx: &Cx) -> Option<bool> {
        self.lit.map(|lit| lit(cx))
    }

    fn shortcuts(&self, mac: bool) -> Vec<KeyboardShortcut> {
        match self.body {
            Body::Window(_) => self.keys.iter().map(|keys| keys[usize::from(mac)]).collect(),
            Body::Code(action) => action.shortcuts(mac),
        }
    }

    /// Empty when it has no shortcut.
    pub fn keys_text(&self, context: &Context) -> String {
        self.keys_on(context.os().is_mac())
    }

    fn keys_on(&self, mac: bool) -> String {
        self.shortcuts(mac).first().map(|&keys| widgets::shortcut_text(keys, mac)).unwrap_or_default()
    }

    /// Gives a control this action's tooltip, and runs the action when it is clicked.
    pub fn attach(&self, cx: &mut Cx, response: Response) -> Response {
        let response = response.on_hover_ui(|ui| {
            ui.label(self.help);
            let keys = self.keys_text(ui.ctx());
            if !keys.is_empty() {
                ui.weak(keys);
            }
        });
        if response.clicked() {
            self.run(cx);
        }
        response
    }
}

pub fn button(cx: &mut Cx, ui: &mut Ui, action: &Action) -> Response {
    let button = Button::new(action.title);
    let button = if let Some(lit) = action.is_lit(cx) { button.selected(lit) } else { button };
    action.attach(cx, ui.add(button))
}

pub fn icon(cx: &mut Cx, ui: &mut Ui, action: &Action, icon: Icon) -> Response {
    let response = widgets::icon_button(ui, icon, action.title, action.is_lit(cx) == Some(true));
    action.attach(cx, response)
}

pub fn all() -> impl Iterator<Item = (&'static str, &'static Action)> {
    MENUS.iter().flat_map(|(menu, groups)| groups.iter().flatten().map(move |action| (*menu, action)))
}

/// The action whose shortcut this event presses, unless the code widget follows those keys itself.
pub fn with_shortcut(event: &Event, mac: bool) -> Option<&'static Action> {
    let Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
    let fits = |keys: KeyboardShortcut| keys.logical_key == *key && modifiers.matches_exact(keys.modifiers);
    all().map(|(_, action)| action).find(|action| match action.body {
        Body::Window(_) | Body::Code(EditAction::Undo | EditAction::Redo) => {
            action.shortcuts(mac).into_iter().any(fits)
        }
        Body::Code(_) => false,
    })
}

/// Gives the actions whose keys were pressed, and hides those keys from the panels.
pub fn take_shortcuts(context: &Context) -> Vec<&'static Action> {
    let (mac, mut pressed) = (context.os().is_mac(), Vec::new());
    if context.memory(|memory| memory.top_modal_layer().is_some()) {
        return pressed;
    }
    context.input_mut(|input| {
        input.events.retain(|event| {
            let action = with_shortcut(event, mac);
            pressed.extend(action);
            action.is_none()
        });
    });
    if !pressed.is_empty() {
        // Tab or an arrow in a shortcut must not move the keyboard on as well.
        context.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
    pressed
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
             table in `src/ui/actions`: to renew it, run `FESCUE_RENEW=1 cargo test shortcut_page`.\n",
        );
        for (menu, groups) in MENUS.iter() {
            page += &format!("\n## {menu}\n\n| Command | Linux, Windows | macOS | What it does |\n|---|---|---|---|\n");
            for action in groups.iter().flatten() {
                let [other, mac] = [false, true].map(|mac| action.keys_on(mac));
                let _ = writeln!(page, "| {} | {other} | {mac} | {} |", action.title, action.help);
            }
        }
        page
    }

    #[test]
    fn no_two_commands_share_a_title_or_a_shortcut() {
        for mac in [false, true] {
            let mut taken = std::collections::HashMap::new();
            for (_, action) in all() {
                let keys = action.shortcuts(mac).into_iter().map(|keys| keys.format(&ModifierNames::NAMES, mac));
                for name in keys.chain([action.title.to_lowercase()]) {
                    assert_eq!(taken.insert(name.clone(), action.title), None, "{name} of {}", action.title);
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
