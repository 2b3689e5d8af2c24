//! Sliders write into the project's files, undo takes back the last thing done, and the panel stays usable.

mod controls;
mod forms;
mod panel;
mod remembered;
mod undo;
mod unplaced;

use crate::support::Folder;
use crate::workspace::rig::Manual;
use fescue::build::Control;
use fescue::workspace::{Tie, Tuned, ValueCommand};

/// Shows `k`, `j` and 1.
const SHOW: &str = "uniform float k;\nuniform float j;\nvoid main() { gl_FragColor = vec4(k, j, 1.0, 1.0); }\n";

impl Manual {
    #[track_caller]
    fn control(&self, name: &str) -> Control {
        let build = self.workspace.analysis().unwrap();
        let names: Vec<_> = build.controls.iter().map(|it| &it.name).collect();
        let found = build.controls.iter().find(|control| control.name == name).cloned();
        found.unwrap_or_else(|| panic!("no {name} among {names:?}: {:?}", build.diagnostics))
    }

    /// What a slider sends.
    #[track_caller]
    fn slider(&self, name: &str, value: &[f64]) -> ValueCommand {
        ValueCommand::Set(name.into(), Tuned { value: value.into(), ..self.workspace.setting(&self.control(name)) })
    }

    #[track_caller]
    fn set(&mut self, name: &str, value: &[f64]) {
        self.apply(self.slider(name, value));
    }

    #[track_caller]
    fn tie(&mut self, name: &str, tie: Option<Tie>) {
        self.apply(ValueCommand::Set(name.into(), Tuned { tie, ..self.workspace.setting(&self.control(name)) }));
    }

    #[track_caller]
    fn value(&self, name: &str) -> Vec<f64> {
        self.workspace.value_of(&self.control(name))
    }

    #[track_caller]
    fn is_changed(&self, name: &str) -> bool {
        self.workspace.is_changed(&self.control(name))
    }

    /// As the editor has it, saved or not.
    #[track_caller]
    fn text_of(&self, folder: &Folder, name: &str) -> String {
        let open = self.workspace.files().text(&folder.path().join(name));
        open.map_or_else(|| crate::workspace::rig::read(folder, name), |text| text.to_string())
    }
}
