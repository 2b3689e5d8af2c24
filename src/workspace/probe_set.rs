//! Which probes go into one program, so that moving among them compiles nothing.

use super::Analysis;
use super::anchor::{Anchor, ProbeError, TrackedProbe, place_of};
use super::trace::TraceRequest;
use crate::build::{Prepared, Probe, ProbeInfo, Subject, Variant};
use crate::plan::{Pick, Reading};
use crate::source::Place;

/// What the user wants added to the plain program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProbeRequest {
    /// The value that takes the picture's place.
    pub focus: Option<TrackedProbe>,
    /// With the numbers by which the window knows them.
    pub pins: Vec<(u32, TrackedProbe)>,
    /// The text on screen, when its assignments are to show pictures or values.
    pub lines: Option<Anchor>,
    pub muted: Vec<Anchor>,
    pub trace: Option<TraceRequest>,
    pub cost: bool,
    pub marks: bool,
}

/// A probe as one build understands it.
#[derive(Clone, Debug)]
pub struct ResolvedProbe {
    pub tracked: TrackedProbe,
    pub info: ProbeInfo,
    pub reading: Reading,
}

impl ResolvedProbe {
    /// The expression, with its member.
    pub fn title(&self) -> String {
        let (member, first) = (&self.tracked.probe.member, self.info.members.first());
        format!("{}{}", self.info.label, first.filter(|_| member.is_empty()).unwrap_or(member))
    }

    /// Its type, and which of its iterations.
    pub fn kind(&self) -> String {
        let pick = match self.tracked.probe.pick {
            Pick::Last if !self.info.repeats => return self.info.type_name.clone(),
            Pick::Count => return "count of iterations".into(),
            Pick::Last => "last iteration".into(),
            Pick::Nth(nth) => format!("iteration {nth}"),
            Pick::Min => "minimum".into(),
            Pick::Max => "maximum".into(),
            Pick::Sum => "sum".into(),
        };
        format!("{}, {pick}", self.info.type_name)
    }
}

/// An assignment on screen.
#[derive(Clone, Debug)]
pub struct ProbedLine {
    pub anchor: Anchor,
    pub reading: Reading,
    /// Of a matrix or a struct, only this first member is read.
    pub member: Option<String>,
}

/// The answer to [`ProbeRequest`]. An error says why that probe cannot be shown.
#[derive(Clone, Debug, Default)]
pub struct ResolvedProbes {
    pub request: ProbeRequest,
    pub focus: Option<Result<ResolvedProbe, ProbeError>>,
    /// Empty while the user types, like `lines`.
    pub pins: Vec<(u32, Result<ResolvedProbe, ProbeError>)>,
    pub lines: Vec<ProbedLine>,
}

/// The probes that ride along with the focus.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProbeSet {
    /// False while the user types.
    pub pins: bool,
    pub lines: Option<Anchor>,
    /// A place in the statement whose every part is wrapped.
    pub statement: Option<Anchor>,
}

impl ProbeSet {
    /// All that the request calls for, keeping the lines of `self` if those on screen are among them.
    pub fn ideal(&self, build: &Analysis, request: &ProbeRequest) -> Self {
        let assignments = |lines: &Option<Anchor>| assignments(build, lines.as_ref());
        let (have, want) = (assignments(&self.lines), assignments(&request.lines));
        let enough = request.lines.is_some() && self.lines.is_some() && want.iter().all(|place| have.contains(place));
        Self {
            pins: true,
            lines: if enough { self.lines.clone() } else { request.lines.clone() },
            statement: request.focus.as_ref().and_then(TrackedProbe::anchor),
        }
    }

    /// Whether the focus is among these probes already, so that showing it compiles nothing.
    pub fn holds_focus(&self, build: &Analysis, request: &ProbeRequest) -> bool {
        let Some(Ok(focus)) = request.focus.as_ref().map(|focus| focus.in_build(build)) else { return true };
        self.probes(build, request).iter().any(|it| it.subject == focus.subject && it.member == focus.member)
    }

    fn pins_of<'a>(&self, request: &'a ProbeRequest) -> &'a [(u32, TrackedProbe)] {
        if self.pins { &request.pins } else { &[] }
    }

    fn probes(&self, build: &Analysis, request: &ProbeRequest) -> Vec<Probe> {
        let pins = self.pins_of(request).iter().filter_map(|(_, pin)| pin.in_build(build).ok());
        let needed = request.focus.is_some() || !request.pins.is_empty() || self.lines.is_some();
        let statement = if needed { self.statement.as_ref().and_then(|anchor| anchor.in_build(build)) } else { None };
        let parts = statement.map(|place| build.statement_parts(&place)).unwrap_or_default();
        let code = assignments(build, self.lines.as_ref()).into_iter().chain(parts);
        pins.chain(code.map(|place| Subject::Code(place).into())).collect()
    }

    pub fn variant(&self, build: &Analysis, request: &ProbeRequest, live: Vec<u32>) -> Variant {
        let mut probes = self.probes(build, request);
        probes.extend(request.focus.as_ref().and_then(|focus| focus.in_build(build).ok()));
        let muted = request.muted.iter().filter_map(|anchor| build.statement(&anchor.in_build(build)?));
        let trace = request.trace.as_ref().map(|trace| trace.in_build(build));
        // A profile waits for a pause in typing, as pins do.
        let (cost, marks) = (request.cost && self.pins, request.marks);
        Variant { probes, trace, live, muted: muted.collect(), sparse: true, cost, marks, ..Variant::default() }
    }

    /// Finds each requested probe among the readings that were prepared for [`ProbeSet::variant`].
    pub fn resolve(
        &self,
        build: &Analysis,
        request: &ProbeRequest,
        variant: &Variant,
        prepared: &Prepared,
    ) -> ResolvedProbes {
        let readings = || variant.probes.iter().zip(&prepared.readings);
        let resolve = |tracked: &TrackedProbe| {
            let probe = tracked.in_build(build)?;
            let info = build.describe(&probe.subject).map_err(ProbeError::refused)?;
            let (_, reading) = readings().find(|(it, _)| **it == probe).ok_or(ProbeError::LeftOut)?;
            Ok(ResolvedProbe {
                reading: reading.clone().map_err(ProbeError::refused)?,
                info,
                tracked: TrackedProbe::new(build, probe),
            })
        };
        let line = |place: Place| {
            let wanted = |it: &Probe| place_of(&it.subject) == Some(&place) && *it == it.subject.clone().into();
            let reading = readings().find(|(probe, _)| wanted(probe))?.1.clone().ok()?;
            let member = build.describe(&Subject::Code(place.clone())).ok()?.members.into_iter().next();
            Some(ProbedLine { anchor: Anchor::new(build, place)?, reading, member })
        };
        ResolvedProbes {
            request: request.clone(),
            focus: request.focus.as_ref().map(resolve),
            pins: self.pins_of(request).iter().map(|(id, pin)| (*id, resolve(pin))).collect(),
            lines: assignments(build, self.lines.as_ref()).into_iter().filter_map(line).collect(),
        }
    }
}

fn assignments(build: &Analysis, lines: Option<&Anchor>) -> Vec<Place> {
    /// More than a tall screen of lines: only a golfed shader has so many in view.
    const MOST: usize = 96;
    let within = lines.and_then(|lines| lines.near(build));
    within.map(|within| build.assignments(&within)).into_iter().flatten().take(MOST).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::Build;
    use crate::source::MemoryFiles;

    const SHADER: &str = "void main() {\n float a = gl_FragCoord.x;\n float b = sin(a) * 2.0;\n float c = cos(b) + a;\n \
                          gl_FragColor = vec4(c);\n}\n";

    #[test]
    fn moving_among_pins_lines_and_parts_keeps_the_programs() {
        let build = Build::new(&["a.frag".into()], &Default::default(), &MemoryFiles::new([("a.frag", SHADER)]));
        let build = Analysis::new(build, Default::default(), Default::default());
        let place = |code: &str, length| SHADER.find(code).map(|at| Place::new("a.frag", at..at + length)).unwrap();
        let tracked = |code, length| TrackedProbe::new(&build, Subject::Code(place(code, length)).into());
        let request = |code, length| ProbeRequest {
            focus: Some(tracked(code, length)),
            pins: vec![(1, tracked("cos(b)", 6))],
            lines: Anchor::new(&build, place("float a", 9)),
            ..ProbeRequest::default()
        };
        let set = ProbeSet::default().ideal(&build, &request("sin(a)", 6));
        let plan = |request: &ProbeRequest| build.prepare(&set.variant(&build, request, Vec::new())).unwrap().plan;

        let first = plan(&request("sin(a)", 6));
        for (code, length, held) in
            [("sin(a) * 2.0", 12, true), ("cos(b)", 6, true), ("a =", 1, true), ("vec4(c)", 7, false)]
        {
            assert_eq!(set.holds_focus(&build, &request(code, length)), held, "{code}");
            assert_eq!(plan(&request(code, length)) == first, held, "{code}");
        }
    }
}
