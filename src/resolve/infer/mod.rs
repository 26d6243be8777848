//! The one inference engine: binds names by scope, and members by the type of their receiver.
//!
//! It works backwards from one reference, and reads only the declarations on the way. Whatever it
//! can't follow is `Unknown`, never a guess that looks like knowledge.

mod applicable;
mod assignments;
mod calls;
mod evaluate;
mod extensions;
mod generics;
mod globs;
mod impls;
mod members;
mod names;
mod overloads;
mod references;
mod scopes;
mod signatures;
mod supertypes;
mod types;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub use types::{Argument, Binding, Environment, Frame, Outside, Package, Resolution, Type};

use super::Workspace;
use super::imports::IncludeClosure;
use super::symbols::{ExpressionId, Name, Namespace, Reference, ScopeId};
use super::unit::{Unit, UnitId};
use crate::corpus::FileRef;

/// The budget of one reference. It counts work and not time, so answers are the same everywhere.
const MAX_STEPS: usize = 50_000;
const MAX_FILES: usize = 200;
const MAX_DEPTH: usize = 100;

pub struct Resolver<'a> {
    pub workspace: &'a Workspace<'a>,
    /// The file that the question is about, and where in it.
    pub focus: Arc<Unit>,
    pub at: usize,
    /// A choice among several candidates was made on the way, without proof.
    pub is_guess: bool,
    /// A name that was last found to have copies for other platforms, and the files of those.
    pub copies: (Name, Vec<FileRef>),
    pub included: IncludeClosure,
    steps: usize,
    depth: usize,
    opened: HashSet<FileRef>,
    /// What is being worked out further up, by file, offset and name.
    pending: Vec<(UnitId, usize, Name)>,
    /// The types of expressions. Here and below, the flag says that the answer is a guess.
    types: HashMap<(UnitId, ExpressionId), (Type, bool)>,
    /// The types of assignments, kept for later references so that a chain of them is followed once.
    assigned: HashMap<(UnitId, usize), (Type, bool)>,
    /// How often a cycle or a limit has cut work short. What came of such work is not kept.
    cutoffs: usize,
    /// What names were found to mean in other files.
    globals: HashMap<(UnitId, Name, Namespace), (Resolution, bool)>,
    /// The receiver of each closure, which every name inside it needs.
    receivers: HashMap<(UnitId, ScopeId), (Type, bool)>,
}

impl<'a> Resolver<'a> {
    pub fn new(workspace: &'a Workspace<'a>, focus: Arc<Unit>) -> Resolver<'a> {
        Resolver {
            workspace,
            included: IncludeClosure::default(),
            focus,
            at: 0,
            is_guess: false,
            copies: Default::default(),
            steps: 0,
            depth: 0,
            opened: HashSet::default(),
            pending: Vec::new(),
            types: HashMap::default(),
            assigned: HashMap::default(),
            cutoffs: 0,
            globals: HashMap::default(),
            receivers: HashMap::default(),
        }
    }

    /// Begins a question about this offset, with a whole budget.
    pub fn start(&mut self, at: usize) {
        if self.is_exhausted() {
            self.globals.clear();
            self.receivers.clear();
        }
        self.at = at;
        self.steps = 0;
        self.is_guess = false;
        self.opened.clear();
        self.types.clear();
    }

    /// What a reference in the focus means.
    pub fn answer(&mut self, reference: &Reference) -> Resolution {
        self.start(reference.at.unwrap_or(self.at));
        let resolution = self.resolve(&self.focus.clone(), reference, &Environment::default());
        // A lookup that was cut short may have passed over the right declaration.
        if self.is_exhausted() {
            self.is_guess = true;
        }
        resolution
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps > MAX_STEPS
            || self.opened.len() > MAX_FILES
            || self.workspace.cancel.is_cancelled()
    }

    pub fn unit(&mut self, file: FileRef) -> Option<Arc<Unit>> {
        if self.focus.file() == Some(file) {
            return Some(self.focus.clone());
        }
        self.opened.insert(file);
        (!self.is_exhausted()).then(|| self.workspace.unit(file))?
    }

    /// Every recursion passes through here.
    fn step<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.depth >= MAX_DEPTH || self.is_exhausted() {
            self.cutoffs += 1;
            return T::default();
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Gives nothing if the same work is already under way more than `repeats` times: a cycle.
    fn guarded<T: Default>(
        &mut self,
        (unit, at, name): (UnitId, usize, &str),
        repeats: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_same = |(other_unit, other_at, other_name): &&(UnitId, usize, Name)| {
            (*other_unit, *other_at, &**other_name) == (unit, at, name)
        };
        if self.pending.iter().filter(is_same).count() > repeats {
            self.cutoffs += 1;
            return T::default();
        }
        self.pending.push((unit, at, name.into()));
        let result = self.step(work);
        self.pending.pop();
        result
    }

    /// Makes a lookup among other files once for all of this file's references.
    pub fn remembered(
        &mut self,
        key: (UnitId, Name, Namespace),
        look_up: impl FnOnce(&mut Self) -> Resolution,
    ) -> Resolution {
        let known = self.globals.get(&key).cloned();
        let (found, is_guess) = known.unwrap_or_else(|| self.apart(look_up));
        self.globals.insert(key, (found.clone(), is_guess));
        self.is_guess |= is_guess;
        found
    }

    /// All of these alternatives, the likeliest first. If they differ, each is a guess.
    pub fn one_of(&mut self, alternatives: impl IntoIterator<Item = Resolution>) -> Resolution {
        let mut alternatives = alternatives.into_iter();
        let first = alternatives.next().unwrap_or_default();
        alternatives.fold(first, |known, next| match (known, next) {
            (Resolution::Found(mut known), Resolution::Found(mut next)) => {
                next.retain(|new| known.iter().all(|old| old.symbol != new.symbol));
                self.is_guess |= !next.is_empty();
                known.extend(next);
                Resolution::Found(known)
            }
            (Resolution::Package(known), Resolution::Package(next)) => {
                self.is_guess |= known != next;
                Resolution::Package(known)
            }
            (known @ Resolution::Outside(_), Resolution::Outside(_)) => known,
            (known, next) => {
                self.is_guess = true;
                known.or_else(|| next)
            }
        })
    }

    /// Also tells whether the work made a guess, which is then the caller's to record or not.
    pub fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = std::mem::take(&mut self.is_guess);
        let result = work(self);
        (result, std::mem::replace(&mut self.is_guess, before))
    }
}
