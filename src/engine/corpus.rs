//! The files that a search sees, and the configuration's say in which they are.

use std::sync::Arc;

use super::Engine;
use super::remote::FetchedRepository;
use super::root::Root;
use crate::config::{self, Config};
use crate::corpus::{Corpus, Origin, RootSource};
use crate::walk::{FileFlags, Inclusion, KindRules};

impl Engine {
    /// The files that these flags and the configuration's `exclude` leave a root with.
    pub fn inclusion(
        config: &Config,
        hidden: bool,
        no_ignore: bool,
    ) -> Result<Inclusion, config::Error> {
        let globs = &config.settings.exclude;
        let exclude = globs.iter().map(|glob| glob.get_ref().clone()).collect();
        Inclusion::new(hidden, no_ignore, exclude)
            .map_err(|(position, why)| config.mistake(globs[position].span(), why))
    }

    /// Takes the configuration's rules for tests, generated and vendored files, and tools.
    pub fn with_kinds(mut self, config: &Config) -> Result<Engine, config::Error> {
        let settings = &config.settings;
        for (flag, globs) in [
            (FileFlags::TEST, &settings.tests),
            (FileFlags::GENERATED, &settings.generated),
            (FileFlags::VENDORED, &settings.vendored),
            (FileFlags::AUXILIARY, &settings.tools),
        ] {
            let texts = globs.iter().map(|glob| glob.get_ref().as_str());
            (self.kinds.add(flag, texts))
                .map_err(|(position, why)| config.mistake(globs[position].span(), why))?;
        }
        Ok(self)
    }

    pub(super) fn corpus(&self) -> Arc<Corpus> {
        let snapshots = self.roots.iter().map(|root| root.view().index.snapshot());
        let remote = self.remote_repositories();
        let snapshots = snapshots.chain(remote.iter().map(|copies| copies.snapshot.clone()));
        let latest = self.corpus.lock().clone();
        if let Some(corpus) = latest.filter(|corpus| corpus.is_of(snapshots)) {
            return corpus;
        }
        // Unlocked meanwhile: this may be a thread of low priority, which a key must not wait for.
        let local = self.roots.iter().map(|root| root.source(&self.kinds));
        let sources = local
            .chain(remote.iter().map(FetchedRepository::source))
            .collect();
        let corpus = Arc::new(Corpus::new(sources));
        *self.corpus.lock() = Some(corpus.clone());
        corpus
    }
}

impl Root {
    pub(super) fn origin(&self) -> Origin {
        Origin::new(
            self.name.clone(),
            self.typed.clone(),
            self.absolute.clone(),
            self.is_file,
        )
        .seen_from(self.seen_from.clone())
    }

    pub(super) fn source(&self, kinds: &KindRules) -> RootSource {
        let view = self.view();
        RootSource {
            origin: self.origin(),
            tree: view.index.tree.clone(),
            snapshot: view.index.snapshot(),
            scope: view.scope,
            kinds: kinds.clone(),
        }
    }
}
