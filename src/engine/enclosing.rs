//! The repository around the current folder. A name's uses don't stop at the folder that one
//! happens to stand in, so with no root named, jumps cover all of it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::history::HistoryState;
use super::root::Root;
use super::{Engine, Error, Freshness, Options};

/// Indexed and watched only from the first jump on, as it may be far larger than the folder.
pub(super) struct Enclosing {
    engine: Arc<Engine>,
    freshness: OnceLock<Freshness>,
}

impl Engine {
    /// For an engine on the current folder, one on its repository, if that lies further up. The
    /// home folder is never taken, nor a repository that ignores the folder.
    pub fn of_enclosing_repository(&self, options: &Options) -> Result<Option<Engine>, Error> {
        let [current] = &self.roots[..] else {
            return Ok(None);
        };
        let Some(top) = repository_above(&current.absolute) else {
            return Ok(None);
        };
        let mut root = Root::open(top, options.cache.as_deref(), &current.inclusion())?;
        if root.scope().covers(&current.absolute) != Some(Ok(())) {
            return Ok(None);
        }
        root.seen_from = Some(current.absolute.clone());
        let roots = vec![root];
        Ok(Some(Engine {
            history: HistoryState::new(options.cache.as_deref(), &roots),
            roots,
            files: self.files.clone(),
            kinds: self.kinds.clone(),
            ..Engine::without_roots()
        }))
    }

    /// For an engine on the current folder, one on the repository around a canonical path instead. Without
    /// a repository it stays if it holds the path, and else takes the path's own folder.
    pub fn moved_around(mut self, path: &Path, options: &Options) -> Result<Engine, Error> {
        let current = self.roots[0].absolute.clone();
        let inclusion = self.roots[0].inclusion();
        let own_folder = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(path)
        };
        let is_above_home = std::env::home_dir().is_some_and(|home| home.starts_with(&current));
        let top = repository_around(path)
            .or(Some(&*current).filter(|current| path.starts_with(current) && !is_above_home));
        let mut root = Root::open(
            top.unwrap_or(own_folder),
            options.cache.as_deref(),
            &inclusion,
        )?;
        if path.is_dir() && root.scope().covers(path) != Some(Ok(())) {
            root = Root::open(path, options.cache.as_deref(), &inclusion)?;
        }
        root.seen_from = Some(current);
        self.roots = vec![root];
        self.history = self
            .history
            .for_roots(options.cache.as_deref(), &self.roots);
        Ok(self)
    }

    /// Lets its jumps cover the enclosing repository, while its searches stay in the folder.
    pub fn with_enclosing_repository(mut self, options: &Options) -> Result<Engine, Error> {
        self.enclosing = self
            .of_enclosing_repository(options)?
            .map(|engine| Enclosing {
                engine: Arc::new(engine),
                freshness: OnceLock::new(),
            });
        Ok(self)
    }

    /// The engine that answers a jump, up to date.
    pub fn for_jumps(self: &Arc<Self>) -> &Arc<Engine> {
        let Some(Enclosing { engine, freshness }) = &self.enclosing else {
            return self;
        };
        let watch = || Freshness::new(engine.watch(|_| {}));
        freshness.get_or_init(watch).ensure(engine);
        engine
    }

    /// The same for a lookup that the user did not ask for, which is not worth a build or a check of every file.
    pub fn for_glances(self: &Arc<Self>) -> &Arc<Engine> {
        let enclosing = self.enclosing.as_ref();
        let started = enclosing.filter(|enclosing| enclosing.freshness.get().is_some());
        started.map_or(self, |enclosing| &enclosing.engine)
    }
}

fn repository_above(folder: &Path) -> Option<&Path> {
    repository_around(folder).filter(|top| *top != folder)
}

/// The top of the repository that a canonical path lies in, unless that holds the home folder.
pub fn repository_around(path: &Path) -> Option<&Path> {
    let is_top = |top: &&Path| top.join(".git").exists() || top.join(".jj").exists();
    let top = path.ancestors().find(is_top)?;
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    home.is_none_or(|home| !home.starts_with(top))
        .then_some(top)
}
