//! The arguments that say which folders and servers to search.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};

use super::progress::IndexProgress;
use crate::config::{Config, is_url};
use crate::engine::navigation::Subject;
use crate::engine::{Engine, Location, Options};
use crate::tui::Preferences;

#[derive(clap::Args)]
pub(super) struct Folders {
    /// Folders to search [default: the current one]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,
    /// Search a set of roots from the configuration file
    #[arg(short, long, value_name = "NAME")]
    workspace: Option<String>,
}

// For the commands that search or index.
#[derive(clap::Args)]
pub(super) struct Roots {
    #[command(flatten)]
    folders: Folders,
    /// Also search hidden files that git does not track
    #[arg(long)]
    hidden: bool,
    /// Also search what ignore files leave out
    #[arg(long)]
    no_ignore: bool,
}

// For the commands that can ask servers.
#[derive(clap::Args)]
pub(super) struct Sources {
    #[command(flatten)]
    roots: Roots,
    /// Also search this Zoekt server; may be repeated
    #[arg(long = "remote", value_name = "URL")]
    remotes: Vec<String>,
    #[command(flatten)]
    revisions: Revisions,
}

#[derive(clap::Args)]
pub(super) struct Revisions {
    /// Take the roots as they were at a commit or tag
    #[arg(long = "rev", value_name = "REV")]
    revision: Option<String>,
    /// Compare with this, in place of the default branch
    #[arg(long, value_name = "REV")]
    base: Option<String>,
}

impl Revisions {
    pub(super) fn apply(&self, mut engine: Engine) -> anyhow::Result<Engine> {
        if let Some(revision) = &self.revision {
            engine = engine.at_revision(revision, &Options::from_environment())?;
        }
        Ok(engine.with_base(self.base.clone())?)
    }
}

impl Folders {
    /// The folders of the named set, then those given. Empty if no root was named at all.
    pub(super) fn paths(&self) -> anyhow::Result<Vec<PathBuf>> {
        let (paths, urls) = self.paths_and_urls()?;
        ensure!(
            !paths.is_empty() || urls.is_empty(),
            "this command takes folders; servers are for the browser and `forage search`"
        );
        Ok(paths)
    }

    fn is_unnamed(&self) -> bool {
        self.roots.is_empty() && self.workspace.is_none()
    }

    fn paths_and_urls(&self) -> anyhow::Result<(Vec<PathBuf>, Vec<String>)> {
        let config = checked_config()?;
        let mut roots = match &self.workspace {
            Some(name) => config.roots(name)?,
            None => Vec::new(),
        };
        roots.extend_from_slice(&self.roots);
        let urls = roots.extract_if(.., |root| is_url(root));
        let urls = urls.map(|url| url.to_string_lossy().into()).collect();
        Ok((roots, urls))
    }
}

impl Roots {
    pub(super) fn open(&self) -> anyhow::Result<Engine> {
        self.open_at(&self.folders.paths()?)
    }

    /// With no root named, it covers the repository around the current folder.
    pub(super) fn open_for_jumps(&self) -> anyhow::Result<Engine> {
        let engine = self.open()?;
        let enclosing = match self.folders.is_unnamed() {
            true => engine.of_enclosing_repository(&Options::from_environment())?,
            false => None,
        };
        Ok(enclosing.unwrap_or(engine))
    }

    fn open_at(&self, paths: &[PathBuf]) -> anyhow::Result<Engine> {
        open_including(paths, self.hidden, self.no_ignore)
    }
}

impl Sources {
    /// If the only root is `FILE:LINE[:COLUMN]`, and no file has that name: an engine on the file's
    /// repository, the line and the column.
    pub(super) fn open_at_place(&self) -> anyhow::Result<Option<(Engine, Location, usize)>> {
        let [typed] = &self.roots.folders.roots[..] else {
            return Ok(None);
        };
        let text = typed.as_os_str().as_encoded_bytes();
        let mut readings = [text.to_vec(), [text, b":1"].concat()]
            .into_iter()
            .filter_map(|text| Subject::of_place(&text));
        let Some(Subject::At { path, line, column }) = readings
            .find(|place| matches!(place, Subject::At { path, .. } if path.is_file()))
            .filter(|_| !typed.exists())
        else {
            return Ok(None);
        };
        ensure!(
            self.revisions.revision.is_none() && self.roots.folders.workspace.is_none(),
            "FILE:LINE takes neither --rev nor --workspace"
        );
        let file = path.canonicalize()?;
        let engine = self
            .roots
            .open_at(&[])?
            .moved_around(&file, &Options::from_environment())?;
        let engine = self.revisions.apply(engine)?;
        let place = engine.place_of(&file).context("the file is gone")?;
        Ok(Some((
            engine.with_servers(&self.remotes, &Options::from_environment())?,
            Location::of_line(place, line.max(1)),
            column,
        )))
    }

    /// With no root named, its jumps cover the repository around the current folder.
    pub(super) fn open_for_browsing(&self) -> anyhow::Result<Engine> {
        let engine = self.open()?;
        if !self.roots.folders.is_unnamed()
            || self.revisions.revision.is_some()
            || !self.remotes.is_empty()
        {
            return Ok(engine);
        }
        Ok(engine.with_enclosing_repository(&Options::from_environment())?)
    }

    /// A server among the roots stands instead of the current folder; `--remote` adds to it.
    pub(super) fn open(&self) -> anyhow::Result<Engine> {
        let (paths, mut urls) = self.roots.folders.paths_and_urls()?;
        let engine = match paths.is_empty() && !urls.is_empty() {
            true => Engine::without_roots(),
            false => self.roots.open_at(&paths)?,
        };
        urls.extend_from_slice(&self.remotes);
        ensure!(
            urls.is_empty() || self.revisions.revision.is_none(),
            "--rev takes folders, and not servers"
        );
        let engine = self.revisions.apply(engine)?;
        Ok(engine.with_servers(&urls, &Options::from_environment())?)
    }
}

/// On the repository around a canonical folder.
pub(super) fn open_around(folder: &Path) -> anyhow::Result<Engine> {
    Ok(open_including(&[], false, false)?.moved_around(folder, &Options::from_environment())?)
}

/// For a command that ends the process. The system frees an engine sooner than it could itself.
pub(super) fn until_exit(engine: Engine) -> Arc<Engine> {
    let engine = Arc::new(engine);
    std::mem::forget(engine.clone());
    engine
}

/// Checks the files for changes, or with `no_refresh` only builds an index that is missing.
pub(super) fn refresh(engine: &Engine, no_refresh: bool) {
    let progress = IndexProgress::default();
    if no_refresh {
        engine.build_missing(&|event| progress.show(event));
    } else {
        engine.refresh(&|event| progress.show(event));
    }
}

fn open_including(paths: &[PathBuf], hidden: bool, no_ignore: bool) -> anyhow::Result<Engine> {
    let config = Config::load()?;
    let inclusion = Engine::inclusion(&config, hidden, no_ignore)?;
    let engine = Engine::open_including(paths, Options::from_environment(), &inclusion)?;
    Ok(engine
        .with_kinds(&config)?
        .with_links(&config)?
        .with_notes())
}

/// A mistake is told by whichever command meets it first, even one in the browser's settings.
fn checked_config() -> anyhow::Result<Config> {
    let config = Config::load()?;
    Preferences::new(&config)?;
    Ok(config)
}
