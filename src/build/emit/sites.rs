//! Numbers the sites of a variant's probes, so that one set of probes always gives one program.

use crate::build::locate::{locate, require_understood};
use crate::build::selection::results;
use crate::build::{Build, Probe, Subject};
use crate::plan::{DrawId, Pick, Reading, Scalar, Stage, StageMap, ValueKind};
use crate::rewrite::{Probing, Site, SiteId, Tap};
use crate::source::Place;
use crate::syntax::{ExprKind, SymbolId, SymbolKind, Type, Unit};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Where a NaN may first be seen.
pub struct Suspect {
    pub place: Place,
    /// Its statement samples a texture, so the NaN may come from a buffer.
    pub may_read: bool,
}

pub(super) struct Sites {
    pub readings: Vec<Result<Reading, String>>,
    pub suspects: Vec<Suspect>,
    /// For each shader: its code with the watches read in, and its sites.
    shaders: Vec<(Arc<Unit>, Vec<Site>)>,
    /// The pass whose colour is read.
    colour_pass: Option<usize>,
    reduces: bool,
}

/// What a site records. The order of these numbers the sites.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    shader: usize,
    taps: Vec<Tap>,
    member: String,
}

impl Sites {
    pub fn new(build: &Build, probes: &[Probe]) -> Self {
        let homes: Vec<_> = probes.iter().map(|probe| build.shader_of(&probe.subject)).collect();
        // A watch that is not valid on its own must not spoil the others.
        let checked = |probe: &Probe, shader: usize| match probe.subject {
            Subject::Watch(..) => {
                locate(&*build.with_watches(shader, &[&probe.subject])?, &probe.subject, 0).map(|_| shader)
            }
            _ => Ok(shader),
        };
        let homes: Vec<_> = probes.iter().zip(homes).map(|(probe, home)| checked(probe, home?)).collect();
        let watches = |shader: usize| {
            let here =
                probes.iter().zip(&homes).filter(|(_, home)| **home == Ok(shader)).map(|(probe, _)| &probe.subject);
            let watches = here.filter_map(|it| {
                if let Subject::Watch(place, text) = it {
                    Some(((&place.path, place.range.start, text), it))
                } else {
                    None
                }
            });
            watches.collect::<BTreeMap<_, _>>().into_values().collect::<Vec<_>>()
        };
        let watches: Vec<_> = (0..build.shaders.len()).map(watches).collect();
        let units = watches
            .iter()
            .enumerate()
            .map(|(shader, watches)| build.with_watches(shader, watches).unwrap_or_else(|_| build.plain_unit(shader)));
        let mut sites = Self {
            readings: Vec::new(),
            suspects: Vec::new(),
            shaders: units.map(|unit| (unit, Vec::new())).collect(),
            colour_pass: None,
            reduces: probes.iter().any(|probe| matches!(probe.pick, Pick::Min | Pick::Max | Pick::Sum)),
        };

        let keyed = probes.iter().zip(homes.iter().cloned()).map(|(probe, home)| {
            let shader = home?;
            let unit = &sites.shaders[shader].0;
            let located =
                locate(unit, &probe.subject, watches[shader].iter().position(|it| **it == probe.subject).unwrap_or(0))?;
            let (member, kind) = located.member(unit, &probe.member)?;
            Ok((Key { shader, taps: located.taps, member }, kind))
        });
        let keyed: Vec<Result<(Key, ValueKind), String>> = keyed.collect();
        let distinct: BTreeMap<&Key, ValueKind> = keyed.iter().flatten().map(|(key, kind)| (key, *kind)).collect();
        let mut ids = BTreeMap::new();
        // The first numbers are the NaN searches', one for each stage.
        for (index, (key, kind)) in (Stage::ALL.len()..).zip(distinct) {
            let (unit, all) = &mut sites.shaders[key.shader];
            let id = SiteId::new(index, unit.stage, kind.scalar);
            all.extend(key.taps.iter().map(|&tap| Site { id, tap, member: key.member.clone(), kind, suspect: None }));
            ids.insert(key, id);
        }
        for (probe, keyed) in probes.iter().zip(&keyed) {
            let found = match (&probe.subject, keyed) {
                (Subject::Output, _) => sites.colour(build, SiteId::OUTPUT, 4),
                (Subject::Brightness, _) => sites.colour(build, SiteId::BRIGHTNESS, 1),
                (&Subject::FirstNan { pass, stage }, _) => sites.search(build, pass, stage),
                (_, Ok((key, kind))) => {
                    Ok((build.pass_of(key.shader), ids[key], sites.shaders[key.shader].0.stage, *kind))
                }
                (_, Err(reason)) => Err(reason.clone()),
            };
            sites.readings.push(found.map(|(pass, id, stage, kind)| {
                let pick = if matches!(probe.subject, Subject::FirstNan { .. }) { Pick::Nth(1) } else { probe.pick };
                let kind = match (pick, kind.scalar) {
                    (Pick::Count, _) => ValueKind::UINT,
                    (Pick::Sum, Scalar::Bool) => ValueKind { scalar: Scalar::Uint, ..kind },
                    _ => kind,
                };
                Reading { pass, site: id.0, stage, kind, pick }
            }));
        }
        sites
    }

    fn colour(
        &mut self,
        build: &Build,
        id: SiteId,
        components: u8,
    ) -> Result<(usize, SiteId, Stage, ValueKind), String> {
        let pass = build.colour_pass()?;
        self.colour_pass = Some(pass);
        Ok((pass, id, Stage::Fragment, ValueKind { scalar: Scalar::Float, components }))
    }

    /// Tests every float that is declared, assigned or returned in one stage of a pass.
    fn search(
        &mut self,
        build: &Build,
        pass: usize,
        stage: Stage,
    ) -> Result<(usize, SiteId, Stage, ValueKind), String> {
        let id = SiteId::new(stage as usize, stage, Scalar::Uint);
        let plan = build.plan.as_ref().ok_or("there is nothing to draw")?;
        let draws = plan.draws().filter(|(id, draw)| id.pass == pass && draw.shaders.source.stages.has(stage));
        let mut found = Vec::new();
        for shader in draws.map(|(_, draw)| draw.shaders.stages[stage]).collect::<BTreeSet<_>>() {
            let unit = &self.shaders[shader].0;
            require_understood(unit)?;
            let has_state = !plan.buffers.is_empty() || !plan.storage.is_empty();
            let is_stored =
                |symbol: SymbolId| unit.tree[symbol].kind == SymbolKind::BlockMember && !plan.storage.is_empty();
            let samplers = unit.tree.expressions.iter().filter(|it| {
                matches!(it.ty, Type::Opaque(_)) || matches!(it.kind, ExprKind::Name(Some(symbol)) if is_stored(symbol))
            });
            let look_ups: BTreeSet<_> = samplers.map(|it| it.statement).collect();
            for (span, tap) in results(unit).into_iter().filter(|(_, tap)| tap.check(unit).is_ok()) {
                if let Some(kind @ ValueKind { scalar: Scalar::Float, .. }) = tap.ty(unit).value_kind()
                    && let Some(place) = unit.code.sources.place(span)
                {
                    let may_read = has_state && look_ups.contains(&tap.statement(unit));
                    found.push((Suspect { place, may_read }, shader, tap, kind));
                }
            }
        }
        if found.is_empty() {
            return Err("there is no such code to search".into());
        }
        // The lowest number in the picture wins, and a pixel that makes a NaN tells more than one that reads it.
        found.sort_by_key(|(suspect, ..)| suspect.may_read);
        for (suspect, shader, tap, kind) in found {
            let number = Some(self.suspects.len() as u32);
            self.shaders[shader].1.push(Site { id, tap, member: String::new(), kind, suspect: number });
            self.suspects.push(suspect);
        }
        Ok((pass, id, stage, ValueKind::UINT))
    }

    pub fn unit(&self, shader: usize) -> Arc<Unit> {
        self.shaders[shader].0.clone()
    }

    /// The sites that a draw can record. With none, it needs no probe program.
    pub fn ids_for(&self, draw: DrawId, stages: &StageMap<usize>) -> Vec<u32> {
        let mut ids: Vec<u32> =
            stages.values().flat_map(|stage| &self.shaders[*stage].1).map(|site| site.id.0).collect();
        if self.colour_pass == Some(draw.pass) {
            ids.extend([SiteId::OUTPUT.0, SiteId::BRIGHTNESS.0]);
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub fn has_vertex_sites(&self, stages: &StageMap<usize>) -> bool {
        stages.iter().any(|(stage, at)| stage.makes_vertices() && !self.shaders[*at].1.is_empty())
    }

    pub fn probing(&self, stages: &StageMap<usize>, stage: Stage) -> Probing<'_> {
        let has_vertex_sites = self.has_vertex_sites(stages);
        Probing { sites: &self.shaders[stages[stage]].1, reduces: self.reduces, has_vertex_sites }
    }
}
