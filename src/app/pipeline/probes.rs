//! Which probes go into one program, so that moving among them compiles nothing.

use crate::app::anchor::{Anchor, Tracked, place_of};
use crate::build::{Build, Prepared, Probe, ProbeInfo, Subject, Variant};
use crate::plan::{Pick, Reading};
use crate::source::Place;

/// What the user wants added to the plain program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    /// The value that takes the picture's place.
    pub focus: Option<Tracked>,
    /// With the numbers by which the window knows them.
    pub pins: Vec<(u32, Tracked)>,
    /// The text on screen, when its assignments are to show pictures or values.
    pub lines: Option<Anchor>,
    pub muted: Vec<Anchor>,
}

/// A probe as one build understands it.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub tracked: Tracked,
    pub info: ProbeInfo,
    pub reading: Reading,
}

impl Resolved {
    /// The expression, with its member.
    pub fn title(&self) -> String {
        let (member, first) = (&self.tracked.probe.member, self.info.members.first());
        format!("{}{}", self.info.label, first.filter(|_| member.is_empty()).unwrap_or(member))
    }

    /// Its type, and which of its passes.
    pub fn kind(&self) -> String {
        let pass = match self.tracked.probe.pick {
            Pick::Last if !self.info.repeats => return self.info.type_name.clone(),
            Pick::Count => return "count of passes".into(),
            Pick::Last => "last pass".into(),
            Pick::Nth(nth) => format!("pass {nth}"),
            Pick::Min => "minimum".into(),
            Pick::Max => "maximum".into(),
            Pick::Sum => "sum".into(),
        };
        format!("{}, {pass}", self.info.type_name)
    }
}

/// An assignment on screen.
#[derive(Clone, Debug)]
pub struct Line {
    pub anchor: Anchor,
    pub reading: Reading,
    /// Of a matrix or a struct, only this first member is read.
    pub member: Option<String>,
}

/// The answer to [`Wishes`]. An error says why that probe cannot be shown.
#[derive(Clone, Debug, Default)]
pub struct Granted {
    pub wishes: Wishes,
    pub focus: Option<Result<Resolved, String>>,
    /// Empty while the user types, like `lines`.
    pub pins: Vec<(u32, Result<Resolved, String>)>,
    pub lines: Vec<Line>,
}

/// The probes that ride along with the focus.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Company {
    pub pins: bool,
    pub lines: Option<Anchor>,
    /// A place in the statement whose every part is wrapped.
    pub statement: Option<Anchor>,
}

impl Company {
    /// All that the wishes call for, keeping the lines of `self` if those on screen are among them.
    pub fn ideal(&self, build: &Build, wishes: &Wishes) -> Self {
        let assignments = |lines: &Option<Anchor>| assignments(build, lines.as_ref());
        let (have, want) = (assignments(&self.lines), assignments(&wishes.lines));
        let enough = wishes.lines.is_some() && self.lines.is_some() && want.iter().all(|place| have.contains(place));
        Self {
            pins: true,
            lines: if enough { self.lines.clone() } else { wishes.lines.clone() },
            statement: wishes.focus.as_ref().and_then(Tracked::anchor),
        }
    }

    /// Whether the focus is among these probes already, so that showing it compiles nothing.
    pub fn holds_focus(&self, build: &Build, wishes: &Wishes) -> bool {
        let Some(Ok(focus)) = wishes.focus.as_ref().map(|focus| focus.in_build(build)) else { return true };
        self.probes(build, wishes).iter().any(|it| it.subject == focus.subject && it.member == focus.member)
    }

    fn probes(&self, build: &Build, wishes: &Wishes) -> Vec<Probe> {
        let pins = wishes.pins.iter().filter(|_| self.pins).filter_map(|(_, pin)| pin.in_build(build).ok());
        let needed = wishes.focus.is_some() || !wishes.pins.is_empty() || self.lines.is_some();
        let statement = self.statement.as_ref().filter(|_| needed).and_then(|anchor| anchor.in_build(build));
        let parts = statement.map(|place| build.statement_parts(&place)).unwrap_or_default();
        let code = assignments(build, self.lines.as_ref()).into_iter().chain(parts);
        pins.chain(code.map(|place| Subject::Code(place).into())).collect()
    }

    pub fn variant(&self, build: &Build, wishes: &Wishes, live: Vec<u32>) -> Variant {
        let mut probes = self.probes(build, wishes);
        probes.extend(wishes.focus.as_ref().and_then(|focus| focus.in_build(build).ok()));
        let muted = wishes.muted.iter().filter_map(|anchor| build.statement(&anchor.in_build(build)?));
        Variant { probes, live, muted: muted.collect(), sparse: true, ..Variant::default() }
    }

    /// Finds each wish among the readings that were prepared for [`Company::variant`].
    pub fn grant(&self, build: &Build, wishes: &Wishes, variant: &Variant, prepared: &Prepared) -> Granted {
        let readings = || variant.probes.iter().zip(&prepared.readings);
        let resolve = |tracked: &Tracked| {
            let probe = tracked.in_build(build)?;
            let info = build.describe(&probe.subject)?;
            let (_, reading) = readings().find(|(it, _)| **it == probe).ok_or("It was left out of the program.")?;
            Ok(Resolved { reading: reading.clone()?, info, tracked: Tracked::new(build, probe) })
        };
        let line = |place: Place| {
            let wanted = |it: &Probe| place_of(&it.subject) == Some(&place) && *it == it.subject.clone().into();
            let reading = readings().find(|(probe, _)| wanted(probe))?.1.clone().ok()?;
            let member = build.describe(&Subject::Code(place.clone())).ok()?.members.into_iter().next();
            Some(Line { anchor: Anchor::new(build, place)?, reading, member })
        };
        Granted {
            wishes: wishes.clone(),
            focus: wishes.focus.as_ref().map(resolve),
            pins: wishes.pins.iter().filter(|_| self.pins).map(|(id, pin)| (*id, resolve(pin))).collect(),
            lines: assignments(build, self.lines.as_ref()).into_iter().filter_map(line).collect(),
        }
    }
}

fn assignments(build: &Build, lines: Option<&Anchor>) -> Vec<Place> {
    /// More than a tall screen of lines: only a golfed shader has so many in view.
    const MOST: usize = 96;
    let within = lines.and_then(|lines| lines.near(build));
    within.map(|within| build.assignments(&within)).into_iter().flatten().take(MOST).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::MemoryFiles;

    const SHADER: &str = "void main() {\n float a = gl_FragCoord.x;\n float b = sin(a) * 2.0;\n float c = cos(b) + a;\n \
                          gl_FragColor = vec4(c);\n}\n";

    #[test]
    fn moving_among_pins_lines_and_parts_keeps_the_programs() {
        let build = Build::new(&["a.frag".into()], &Default::default(), &MemoryFiles::new([("a.frag", SHADER)]));
        let place = |code: &str, length| SHADER.find(code).map(|at| Place::new("a.frag", at..at + length)).unwrap();
        let tracked = |code, length| Tracked::new(&build, Subject::Code(place(code, length)).into());
        let wishes = |code, length| Wishes {
            focus: Some(tracked(code, length)),
            pins: vec![(1, tracked("cos(b)", 6))],
            lines: Anchor::new(&build, place("float a", 9)),
            muted: Vec::new(),
        };
        let company = Company::default().ideal(&build, &wishes("sin(a)", 6));
        let plan = |wishes: &Wishes| build.prepare(&company.variant(&build, wishes, Vec::new())).unwrap().plan;

        let first = plan(&wishes("sin(a)", 6));
        for (code, length, held) in
            [("sin(a) * 2.0", 12, true), ("cos(b)", 6, true), ("a =", 1, true), ("vec4(c)", 7, false)]
        {
            assert_eq!(company.holds_focus(&build, &wishes(code, length)), held, "{code}");
            assert_eq!(plan(&wishes(code, length)) == first, held, "{code}");
        }
    }
}
