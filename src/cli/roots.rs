//! The arguments that say which folders to search.

use std::path::PathBuf;

use crate::config::Config;

#[derive(clap::Args)]
pub(super) struct Roots {
    /// Folders to search [default: the current one]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,
    /// Search a named set of roots from the configuration file
    #[arg(short, long, value_name = "NAME")]
    workspace: Option<String>,
}

impl Roots {
    /// The named set, then the folders given. Empty for the current folder.
    pub(super) fn paths(&self) -> anyhow::Result<Vec<PathBuf>> {
        let mut paths = match &self.workspace {
            Some(name) => Config::load()?.roots(name)?,
            None => Vec::new(),
        };
        paths.extend_from_slice(&self.roots);
        Ok(paths)
    }
}
