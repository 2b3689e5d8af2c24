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
    /// Of a frame at full size.
    pub cost: Duration,
}

/// What has been compiled, for any plan.
pub type Cache = Rc<RefCell<HashSet<(Shader, PartKind)>>>;

#[derive(Clone)]
pub struct Fake {
    pub shader: Shader,
    filled: Rc<RefCell<HashSet<Part>>>,
    cache: Cache,
}

impl Fake {
    pub fn new(shader: Shader, cache: &Cache) -> Self {
        Self { shader, filled: Rc::default(), cache: cache.clone() }
    }

    pub fn compile(&self, part: Part) {
        self.cache.borrow_mut().insert((self.shader, part.1));
        self.filled.borrow_mut().insert(part);
    }
}

impl PlanHandle for Fake {
    fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.filled, &other.filled)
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
        self.missing(parts).is_empty() && self.shader.quality != Quality::DoesNotCompile
    }

    fn fill_from_cache(&self, parts: &[Part]) {
        let cache = self.cache.borrow();
        self.filled.borrow_mut().extend(parts.iter().filter(|part| cache.contains(&(self.shader, part.1))));
    }

    fn faults(&self) -> Vec<Fault> {
        match self.shader.quality {
            Quality::DoesNotCompile => vec![Fault::Engine { message: "a mistake".into() }],
            Quality::Good | Quality::Loops => Vec::new(),
        }
    }

    fn shares_work(&self, part: Part, other: &Self, theirs: Part) -> bool {
        self.shader == other.shader && part == theirs
    }

    fn uses(&self) -> Uses {
        Uses { clock: self.shader.animated || self.shader.stateful, ..Uses::default() }
    }

    fn scaling(&self, _: Show) -> Scaling {
        if self.shader.stateful { Scaling::Never } else { Scaling::Whole }
    }

    fn programs(&self, _: Show) -> Vec<u64> {
        vec![self.shader.number]
    }

    fn likeness(&self, before: &Self, _: Show) -> Likeness {
        match (self.shader == before.shader, self.shader.stateful) {
            (false, _) => Likeness::Different,
            (true, true) => Likeness::Alike,
            (true, false) => Likeness::Identical,
        }
    }
}
