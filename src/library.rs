//! The crate's public interface. It is small because all of it stays supported.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::{self, Config};
use crate::engine::{self, Diagnostic, Engine, Hit, Options};
use crate::query;
use crate::text::Cancel;

/// Ranked search over some folders or files. It can be shared between threads.
///
/// Like the command, it obeys `exclude` and the kinds of file in the user's configuration.
#[derive(Clone)]
pub struct Searcher {
    engine: Arc<Engine>,
    is_strict: bool,
}

/// A stretch of a file that matches a query and reads on its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// The root as it was given, then the path below it.
    pub path: PathBuf,
    /// The best line, counted from 1.
    pub line: usize,
    /// All its lines.
    pub lines: RangeInclusive<usize>,
    /// Those lines, with `…` where a long one was clipped.
    pub text: String,
    /// Whether it matches only by a near spelling or in the middle of a word's part, or its file
    /// lacks words of a question.
    pub is_approximate: bool,
    /// The words of a question that its file lacks.
    pub missing: Vec<String>,
}

/// Why roots could not be opened or searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A root is missing or unreadable.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Root {
        /// The root as it was given.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The configuration file is unreadable, or has a mistake.
    #[error("{0}")]
    Config(String),
    /// The query is empty, has a bad filter or regex, or is past a limit.
    #[error("{0}")]
    Query(String),
    /// The search could not be carried out in full.
    #[error("{0}")]
    Incomplete(String),
}

impl Searcher {
    /// Opens the roots with the indexes that the `forage` command keeps, and builds or updates
    /// those. No roots means the current folder.
    pub fn open(roots: &[impl AsRef<Path>]) -> Result<Searcher, Error> {
        Searcher::with(roots, Options::from_environment())
    }

    /// Like [`Searcher::open`], but builds indexes in memory and stores nothing.
    pub fn in_memory(roots: &[impl AsRef<Path>]) -> Result<Searcher, Error> {
        Searcher::with(roots, Options { cache: None })
    }

    /// Takes in the files that were added, changed or removed since the last time.
    pub fn refresh(&self) {
        self.engine.refresh(&|_| {});
    }

    /// With `true`, offers only files that have every word, as `forage search --strict` does. A
    /// query is then never read as a question or a loose path.
    #[must_use]
    pub fn strict(self, is_strict: bool) -> Searcher {
        Searcher { is_strict, ..self }
    }

    /// The passages that `forage search` prints for this query or question, best first.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Passage>, Error> {
        let mut query = query::parse_strictly(query).map_err(Error::Query)?;
        if self.is_strict {
            query = query.strict();
        }
        let mut search = self.engine.search(&query, None);
        let hits = search.first(limit, &Cancel::default());
        let hits = hits.map_err(|cause| Error::Incomplete(cause.to_string()))?;
        for diagnostic in search.diagnostics() {
            if let Diagnostic::Problem(problem) = diagnostic {
                return Err(Error::Incomplete(problem));
            }
        }
        Ok(hits.iter().map(passage).collect())
    }

    fn with(roots: &[impl AsRef<Path>], options: Options) -> Result<Searcher, Error> {
        let roots: Vec<_> = roots.iter().map(|root| root.as_ref().to_owned()).collect();
        let mistake = |error: config::Error| Error::Config(error.to_string());
        let config = Config::load().map_err(mistake)?;
        let inclusion = Engine::inclusion(&config, false, false).map_err(mistake)?;
        let engine = Engine::open_including(&roots, options, &inclusion)
            .map_err(|engine::Error::Root { path, source }| Error::Root { path, source })?;
        let searcher = Searcher {
            engine: Arc::new(engine.with_kinds(&config).map_err(mistake)?),
            is_strict: false,
        };
        searcher.refresh();
        Ok(searcher)
    }
}

fn passage(hit: &Hit) -> Passage {
    let location = &hit.location;
    Passage {
        path: location.place.shown.clone(),
        line: location.line,
        lines: location.start_line..=location.end_line,
        text: hit.text(),
        is_approximate: hit.is_approximate(),
        missing: hit.missing.clone(),
    }
}
