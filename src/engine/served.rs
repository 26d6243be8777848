//! What a client may be shown: only what a search covers, even when it names the file.

use std::path::{Path, PathBuf};

use super::root::Root;
use super::{Engine, Place};
use crate::files::Reach;
use crate::git;
use crate::walk::LeftOut;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// Also for a path outside the roots, so that a client cannot learn what exists there.
    #[error("{0}: no such file or folder within the roots")]
    Absent(String),
    #[error("{0} is not served: it is {1}")]
    LeftOut(String, LeftOut),
}

impl Engine {
    /// Keeps includes and imports from leading to a file that a search would not cover.
    pub fn confined(mut self) -> Engine {
        self.is_confined = true;
        self
    }

    /// Lets a confined engine reach installed dependencies all the same.
    pub fn serving_installed(mut self, serves: bool) -> Engine {
        self.serves_installed = serves;
        self
    }

    pub(super) fn reach(&self) -> Reach {
        let scopes = || self.roots.iter().map(Root::scope).collect();
        Reach {
            within: self.is_confined.then(scopes),
            takes_installed: self.serves_installed,
            not_from: self.copies.clone(),
        }
    }

    /// The file or folder that a client names, as results print it or else from a root.
    pub fn served(&self, named: &str) -> Result<Place, Refusal> {
        let from_roots = self.roots.iter().map(|root| root.absolute.join(named));
        let candidates = std::iter::once(PathBuf::from(named))
            .chain(from_roots)
            .filter_map(|path| path.canonicalize().ok())
            .filter(|real| real.is_file() || real.is_dir());
        let mut refusal = Refusal::Absent(named.into());
        for real in candidates {
            for root in &self.roots {
                match root.scope().covers(&real) {
                    Some(Ok(())) => return Ok(root.place_of(&real)),
                    Some(Err(reason)) => refusal = Refusal::LeftOut(named.into(), reason),
                    None => {}
                }
            }
            if real.is_file() && self.reach().serves_installed(&real) {
                return Ok(Place {
                    repo: "".into(),
                    relative: real.clone(),
                    shown: real.clone(),
                    absolute: real,
                });
            }
        }
        Err(refusal)
    }
}

impl Root {
    pub(super) fn place_of(&self, real: &Path) -> Place {
        let relative = real.strip_prefix(&self.absolute).unwrap_or(real);
        self.origin().place(&git::bytes(relative))
    }
}
