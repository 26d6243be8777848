//! The arguments that say which folders and servers to search.

use std::path::PathBuf;

use anyhow::ensure;

use crate::config::{Config, is_url};
use crate::engine::{Engine, Options};

#[derive(clap::Args)]
pub(super) struct Roots {
    /// Folders to search [default: the current one]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,
    /// Search a set of roots from the configuration file
    #[arg(short, long, value_name = "NAME")]
    workspace: Option<String>,
}

/// For the commands that can ask servers.
#[derive(clap::Args)]
pub(super) struct Sources {
    #[command(flatten)]
    roots: Roots,
    /// Also search this Zoekt server; may be repeated
    #[arg(long = "remote", value_name = "URL")]
    remotes: Vec<String>,
}

impl Roots {
    /// The folders of the named set, then those given. Empty if no root was named at all.
    pub(super) fn paths(&self) -> anyhow::Result<Vec<PathBuf>> {
        let (paths, urls) = self.paths_and_urls()?;
        ensure!(
            !paths.is_empty() || urls.is_empty(),
            "this command takes folders; servers are for the browser and `forage search`"
        );
        Ok(paths)
    }

    pub(super) fn open(&self) -> anyhow::Result<Engine> {
        open(&self.paths()?)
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

impl Sources {
    /// A server among the roots stands instead of the current folder; `--remote` adds to it.
    pub(super) fn open(&self) -> anyhow::Result<Engine> {
        let (paths, mut urls) = self.roots.paths_and_urls()?;
        let engine = match paths.is_empty() && !urls.is_empty() {
            true => Engine::without_roots(),
            false => open(&paths)?,
        };
        urls.extend_from_slice(&self.remotes);
        Ok(engine.with_servers(&urls, &Options::from_environment())?)
    }
}

fn open(paths: &[PathBuf]) -> anyhow::Result<Engine> {
    Ok(Engine::open(paths, Options::from_environment())?.with_kinds(&Config::load()?)?)
}

/// A mistake is told by whichever command meets it first, even one in the browser's settings.
fn checked_config() -> anyhow::Result<Config> {
    let config = Config::load()?;
    #[cfg(unix)]
    crate::tui::Preferences::new(&config)?;
    Ok(config)
}
