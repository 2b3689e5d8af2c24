//! A plan with no OpenGL behind it.

use crate::engine::child::plan::{Likeness, Need, PlanHandle};
use crate::engine::load::{Part, PartKind, Scaling};
use crate::engine::{Show, Uses};
use crate::plan::{DrawId, Fault};
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

const DRAW: DrawId = DrawId { pass: 0, draw: 0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quality {
    Good,
    DoesNotCompile,
    Loops,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shader {
    pub number: u64,
    pub quality: Quality,
    pub animated: bool,
    pub stateful: bool,
    /// How its draft turns out, if it is slow enough to get one.
    pub draft: Option<Quality>,
    /// Of a frame at full size.
    pub cost: Duration,
}

/// What has been compiled, for any plan, and whether as a draft.
pub type Cache = Rc<RefCell<HashSet<(Shader, PartKind, bool)>>>;

#[derive(Clone)]
pub struct Fake {
    pub shader: Shader,
    pub is_draft: bool,
    filled: Rc<RefCell<HashSet<Part>>>,
    cache: Cache,
}

impl Fake {
    pub fn new(shader: Shader, cache: &Cache) -> Self {
        Self { shader, is_draft: false, filled: Rc::default(), cache: cache.clone() }
    }

    pub fn quality(&self) -> Quality {
        self.shader
            .draft
            .filter(|_| self.is_draft && self.shader.quality == Quality::Good)
            .unwrap_or(self.shader.quality)
    }

    pub fn compile(&self, part: Part) {
        self.cache.borrow_mut().insert((self.shader, part.1, self.is_draft));
        self.filled.borrow_mut().insert(part);
    }
}

impl PlanHandle for Fake {
    fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.filled, &other.filled)
    }

    fn with_drafts(&self) -> Self {
        Self { is_draft: self.shader.draft.is_some(), ..Self::new(self.shader, &self.cache) }
    }

    /// A buffer stands for any view that needs one more program.
    fn parts(&self, need: Need) -> Vec<Part> {
        let roles: &[PartKind] = match need {
            Need::Show(Show::Colour) => &[PartKind::Colour, PartKind::Shape],
            Need::Show(_) | Need::Everything => &[PartKind::Probe, PartKind::Colour, PartKind::Shape],
            Need::Read(_) => &[PartKind::Probe],
            Need::Grid | Need::Tools => &[],
        };
        roles.iter().map(|&kind| (DRAW, kind)).collect()
    }

    fn missing(&self, parts: &[Part]) -> Vec<Part> {
        parts.iter().copied().filter(|part| !self.filled.borrow().contains(part)).collect()
    }

    fn usable(&self, parts: &[Part]) -> bool {
        self.missing(parts).is_empty() && self.quality() != Quality::DoesNotCompile
    }

    fn fill_from_cache(&self, parts: &[Part]) {
        let cache = self.cache.borrow();
        self.filled
            .borrow_mut()
            .extend(parts.iter().filter(|part| cache.contains(&(self.shader, part.1, self.is_draft))));
    }

    fn faults(&self) -> Vec<Fault> {
        match self.quality() {
            Quality::DoesNotCompile => vec![Fault::Engine { message: "a mistake".into() }],
            Quality::Good | Quality::Loops => Vec::new(),
        }
    }

    fn shares_work(&self, part: Part, other: &Self, theirs: Part) -> bool {
        (self.shader, self.is_draft, part) == (other.shader, other.is_draft, theirs)
    }

    fn uses(&self) -> Uses {
        Uses { clock: self.shader.animated || self.shader.stateful, ..Uses::default() }
    }

    fn scaling(&self, _: Show) -> Scaling {
        if self.shader.stateful { Scaling::Never } else { Scaling::Whole }
    }

    fn programs(&self, _: Show) -> Vec<u64> {
        vec![self.shader.number * 2 + u64::from(self.is_draft)]
    }

    fn likeness(&self, before: &Self, _: Show) -> Likeness {
        match (self.shader == before.shader, self.shader.stateful || self.is_draft != before.is_draft) {
            (false, _) => Likeness::Different,
            (true, true) => Likeness::Alike,
            (true, false) => Likeness::Identical,
        }
    }
}
