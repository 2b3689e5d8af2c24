//! All that goes into the workspace, and all that it asks to have done.

use super::audio::AudioCommand;
use super::builder::{Finished, Job};
use super::comparison::{CompareCommand, HeldOrder};
use super::controllers::{ControllerCommand, Ports};
use super::motion::MotionCommand;
use super::screen::{ScreenCommand, ScreenOrder};
use super::{
    Analysis, Answer, BrowserId, Caret, Epoch, ExportCommand, Look, PageCommand, PageOrder, PageReport, Paste,
    Presentation, Serial, TabId, Tempo, TrackedProbe, Tuned,
};
use super::{PlaybackCommand, SceneCommand, TraceCommand};
use crate::asset::camera::Orbit;
use crate::build::{Number, Options, Subject};
use crate::engine::{self, client};
use crate::plan::{Pick, Plan};
use crate::project::FileChange;
use crate::source::{Fix, Place};
use crate::text::{Buffer, Keep};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// What the user asks for. A place is in the text of the analysis that comes with it, or else of the newest.
pub enum Command {
    Project(ProjectCommand),
    Save(SaveCommand),
    Text(TextCommand),
    Run(RunCommand),
    Value(ValueCommand),
    Clock(ClockCommand),
    Picture(PictureCommand),
    Probe(ProbeCommand),
    Trace(TraceCommand),
    Scene(SceneCommand),
    File(super::FileCommand),
    Compare(CompareCommand),
    Motion(MotionCommand),
    Audio(AudioCommand),
    Controller(ControllerCommand),
    Screen(ScreenCommand),
    Playback(PlaybackCommand),
    Export(ExportCommand),
    Page(PageCommand),
    Edit(Box<Edited>),
    Editor(super::EditorCommand),
    /// Takes back the last thing done, in whichever file or control.
    Undo,
    Redo,
    /// What the window needs of the picture. It is sent with each of the window's frames, and moves the clock on.
    Present(Presentation),
    /// A line for the status bar, or `None` to clear it.
    Notify(Option<String>),
}

macro_rules! groups {
    ($($group:ident $command:ident),*) => {$(
        impl From<$command> for Command {
            fn from(command: $command) -> Self {
                Self::$group(command)
            }
        }
    )*};
}
groups!(
    Project ProjectCommand, Save SaveCommand, Text TextCommand, Run RunCommand, Value ValueCommand,
    Clock ClockCommand, Picture PictureCommand, Probe ProbeCommand, Export ExportCommand, Page PageCommand,
    Audio AudioCommand, Compare CompareCommand, Trace TraceCommand, Motion MotionCommand, Scene SceneCommand,
    Controller ControllerCommand, Screen ScreenCommand, Playback PlaybackCommand
);

/// Those that leave the project ask about unsaved text first.
pub enum ProjectCommand {
    /// Opens what the command line names.
    Launch(Vec<PathBuf>, Box<Options>),
    /// Opens a project. Pictures and models with no shader among them are put on the one that is open.
    Open(Vec<PathBuf>),
    /// Goes to the file's tab if it has one, and is otherwise [`ProjectCommand::Open`].
    Visit(PathBuf),
    /// Runs another of the things in the open folder.
    Choose(Vec<PathBuf>),
    /// Makes the file or folder that was asked for and is missing.
    Create(PathBuf),
    /// Copies an example into an empty folder, and opens that.
    CopyExample {
        name: String,
        folder: PathBuf,
    },
    Paste(Paste),
    /// Shows the first of the texts that an earlier run left for other files.
    ShowAbandoned,
    Quit,
}

pub enum SaveCommand {
    /// The file in front, and those that sliders and commands have changed.
    Save,
    SaveFile(PathBuf),
    SaveAll,
    SaveAs,
    /// A tab, or the one in front. The last file stays.
    Close(Option<TabId>),
    /// To the prompt that is open.
    Answer(Answer),
}

pub enum TextCommand {
    /// Gives a file a tab if need be, and puts it in front.
    ShowFile(PathBuf),
    ShowTab(TabId),
    NextTab(isize),
    /// Selects some code, and asks for the keyboard.
    Reveal(Arc<Analysis>, Place),
    /// The same, and [`TextCommand::GoBack`] returns.
    GoTo(Arc<Analysis>, Place),
    GoBack,
    ApplyFix(Arc<Analysis>, Fix),
    Rename(Arc<Analysis>, Vec<Place>, String),
    /// Writes values into literals, and runs the text. Those with the same `gesture` are one undo step.
    SetNumbers {
        analysis: Arc<Analysis>,
        numbers: Vec<Number>,
        values: Vec<f64>,
        gesture: u64,
    },
    /// Settles the lines that were changed both here and outside.
    Resolve(PathBuf, Keep),
    KeepRecovered,
    DiscardRecovered,
    /// Stops offering the texts that an earlier run left for other files, until the next start.
    IgnoreAbandoned,
    DismissWarning,
}

/// What an editor has made of its copy of a tab's buffer.
pub struct Edited {
    pub tab: TabId,
    /// The text that the copy began with.
    pub base: Arc<str>,
    pub buffer: Buffer,
    pub caret: Caret,
}

pub enum RunCommand {
    /// Reads the files again, and runs the text as it stands.
    Compile,
    CompileOnSave(bool),
    Stop,
    Resume,
}

pub enum ValueCommand {
    Set(String, Tuned),
    /// Goes back to what the saved files say of a control.
    Reset(String),
    Texture {
        sampler: String,
        file: PathBuf,
    },
    /// These four replace the options of the same names.
    Mesh(Option<String>),
    Dialect(Option<String>),
    Choice(usize),
    ToggleGrass,
}

pub enum ClockCommand {
    TogglePause,
    /// Pauses, and goes so many frames on or back.
    Advance(f64),
    Reset,
    SetTime(f64),
    SetTempo(Tempo),
}

pub enum PictureCommand {
    /// `position` is in shares of the picture, from its bottom left.
    Mouse {
        position: [f32; 2],
        down: bool,
    },
    /// The pixel under the pointer.
    Hover(Option<[u32; 2]>),
    /// Opens the code of the object at this pixel, where there are several.
    Pick([u32; 2]),
    /// By its JavaScript code.
    Key {
        code: u8,
        down: bool,
    },
    ReleaseKeys,
    Orbit(Orbit),
    ToggleWireframe,
    ToggleGrid,
    ToggleCost,
    ToggleHeat,
    ToggleMarks,
    LockScale(Option<f32>),
    ShowBuffer(Option<String>),
}

pub enum ProbeCommand {
    Grayscale(bool),
    Choose(Arc<Analysis>, Subject),
    /// Probes some code, and puts the caret there.
    LookAt(Place),
    /// Reads an expression after the statement at the caret.
    Watch(String),
    Grow,
    Shrink,
    Adjust {
        member: String,
        pick: Pick,
    },
    SetLook(Look),
    TogglePin,
    Unpin(u32),
    /// Gives the picture to a pinned probe.
    ShowPin(TrackedProbe, Look),
    /// With `or_vertex`, the nearest vertex is pinned instead while a vertex value is shown.
    PinPixel {
        pixel: [u32; 2],
        or_vertex: bool,
    },
    UnpinPoint,
    ToggleXray,
    /// The statement at a place, or at the caret.
    ToggleMute(Option<super::Anchor>),
    UnmuteAll,
    FindNan,
}

/// What happens without the user's asking.
pub enum Event {
    FilesChanged(Vec<FileChange>),
    Finished(Finished),
    Engine(Epoch, client::Event),
    /// From the engine that draws A, in its own epochs.
    Held(Epoch, client::Event),
    Page(BrowserId, PageReport),
    Controllers(Vec<crate::controller::Report>),
    Screen(engine::screen::Event),
}

/// What the workspace cannot do itself.
pub enum Effect {
    /// Answer it with [`Event::Finished`]. No other comes until then.
    Run(Box<Job>),
    /// Replaces the paths for which [`Event::FilesChanged`] is wanted.
    Watch(Vec<PathBuf>),
    /// Ask for the effects again then, though nothing has happened. It replaces any earlier moment.
    WakeAt(Option<Instant>),
    /// For the page's browser. What comes of it is told in [`Event::Page`].
    Page(PageOrder),
    /// For the engine that draws A.
    Held(HeldOrder),
    Screen(ScreenOrder),
    /// Replaces the ports from which [`Event::Controllers`] is wanted.
    Listen(Ports),
    /// These four are the methods of the engine's [`Client`](client::Client).
    Request(Epoch, Serial, Box<engine::Request>),
    Submit(Epoch, client::Submission),
    Warm(Epoch, Arc<Plan>),
    Stop(Epoch),
}
