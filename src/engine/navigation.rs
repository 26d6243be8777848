//! Definitions, uses, callers and implementations of a name.

use std::sync::Arc;

use super::Engine;
use crate::resolve::{self, Workspace};
pub use crate::resolve::{Answer, Error, Role, Signature, Site, Subject};
use crate::search::Interrupt;
use crate::text::Cancel;

/// Each looks at the files as they are now, and finds other files by the indexes as they stand.
impl Engine {
    /// Where the name is defined, the best first. Where inference stops, the sites are namesakes
    /// that are not certain.
    pub fn definition(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> Result<Answer, Error> {
        self.navigate(cancel, |workspace| resolve::definition(workspace, subject))
    }

    /// Every use of that very thing, without its definition. `report` is given each batch of
    /// certain ones as it is found, the nearest first. The answer starts with those again, in the
    /// same order, and goes on to the undecided ones.
    pub fn uses(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
        report: &mut dyn FnMut(&[Site]),
    ) -> Result<Answer, Error> {
        // After the repair of an index the search starts again, and finds the same uses first.
        let mut reported = 0;
        self.navigate(cancel, |workspace| {
            let mut found = 0;
            resolve::uses(workspace, subject, &mut |batch| {
                let new = &batch[batch.len().min(reported - found)..];
                (found, reported) = (found + batch.len(), reported + new.len());
                if !new.is_empty() {
                    report(new);
                }
            })
        })
    }

    /// The calls of the function that is named at the place, or else of the one around it. To go
    /// up a level, ask again with a site's [`Site::function`].
    pub fn callers(self: &Arc<Self>, subject: &Subject, cancel: &Cancel) -> Result<Answer, Error> {
        self.navigate(cancel, |workspace| resolve::callers(workspace, subject))
    }

    /// What implements, extends, overrides or is assigned to it.
    pub fn implementations(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> Result<Answer, Error> {
        self.navigate(cancel, |workspace| {
            resolve::implementations(workspace, subject)
        })
    }

    /// The head and the first doc sentence of the name's best definition, if it has one.
    #[allow(dead_code, reason = "no front end shows it yet")]
    pub fn signature(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> Result<Option<Signature>, Error> {
        self.navigate(cancel, |workspace| resolve::signature(workspace, subject))
    }

    fn navigate<T>(
        self: &Arc<Self>,
        cancel: &Cancel,
        mut ask: impl FnMut(&Workspace) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let repaired = self.with_repairs(cancel, |corpus| {
            match ask(&Workspace::new(corpus, &self.files, &self.reach, cancel)) {
                Err(Error::Corrupt(corruption)) => Err(corruption.into()),
                settled => Ok(settled),
            }
        });
        repaired.unwrap_or_else(|interrupt| match interrupt {
            Interrupt::Cancelled(cancelled) => Err(cancelled.into()),
            Interrupt::Corrupt(corruption) => Err(corruption.into()),
        })
    }
}
