//! Permanent links to lines.

use std::ops::RangeInclusive;
use std::path::Path;

use bstr::ByteSlice;

use super::diff::line_before;
use super::forge::WebRemote;
use super::{Error, History, Located};
use crate::git::{self, Hunk, ObjectId, Repository};
use crate::sort::MergeSort;
use crate::text::Cancel;

/// A maintainer may have one for each contributor, and each costs a run of git.
const MAX_REMOTES: usize = 8;

const NO_REMOTE: Error = Error::NoAnswer("the repository has no remote on the web");
const UNKNOWN_HOST: Error =
    Error::NoAnswer("the remote's kind of host is unknown; set `link` in the configuration");
const UNCOMMITTED: Error = Error::NoAnswer("this line is not committed yet, so it has no link");

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub url: String,
    /// As far as the remote's branches were known at the last fetch or push.
    pub is_pushed: bool,
}

impl History {
    /// One for each run of lines in the file. Each is to the newest pushed commit if that has the
    /// lines as they are now, and else to the latest commit.
    pub fn links(
        &self,
        file: &Path,
        runs: &[RangeInclusive<usize>],
        cancel: &Cancel,
    ) -> Result<Vec<Result<Link, Error>>, Error> {
        let file = self.locate(file, cancel)?;
        if file.version.is_commit_view() {
            return Err(Error::NoAnswer("a link is to a line of a file"));
        }
        let mut remotes = remotes_of(&file.repository, cancel)?;
        if remotes.is_empty() && self.link.as_ref().is_some_and(|link| !link.needs_remote()) {
            remotes.push(("*".into(), WebRemote::default()));
        } else if remotes.is_empty() {
            return Err(NO_REMOTE);
        }
        remotes.retain(|(_, remote)| self.link.is_some() || remote.is_known());
        if remotes.is_empty() {
            return Err(UNKNOWN_HOST);
        }
        let path = git::bytes(&file.path);
        let targets = file.targets(&remotes, cancel)?;
        let link = |run: &RangeInclusive<usize>| {
            let found = targets.iter().find_map(|target| {
                let start = line_before(&target.hunks, *run.start()).ok()?;
                Some((target, start..=line_before(&target.hunks, *run.end()).ok()?))
            });
            let (target, lines) = found.ok_or(UNCOMMITTED)?;
            let own = || target.remote.template(&path, lines.start() < lines.end());
            let template = self.link.clone().or_else(own).ok_or(UNKNOWN_HOST)?;
            Ok(Link {
                url: template.fill(target.remote, &target.commit, &path, &lines),
                is_pushed: target.is_pushed,
            })
        };
        Ok(runs.iter().map(link).collect())
    }
}

/// A commit that a link may lead to.
struct LinkTarget<'a> {
    remote: &'a WebRemote,
    commit: ObjectId,
    /// The file's changes since that commit.
    hunks: Vec<Hunk>,
    is_pushed: bool,
}

impl Located {
    /// Best first: the newest commit that each remote has, and then the latest if none has that.
    fn targets<'a>(
        &self,
        remotes: &'a [(String, WebRemote)],
        cancel: &Cancel,
    ) -> Result<Vec<LinkTarget<'a>>, Error> {
        let tip = self.tip(cancel)?;
        let mut commits = Vec::new();
        for (name, remote) in remotes {
            let unpushed = self.repository.git("rev-list").id(&tip);
            let unpushed = unpushed.options(&["--boundary", "--not"]);
            let unpushed = unpushed.option("--remotes=", name).output(cancel)?;
            if unpushed.is_empty() {
                commits.push((remote, tip.clone(), true));
                break;
            }
            let pushed =
                (unpushed.lines()).find_map(|line| ObjectId::parse(line.strip_prefix(b"-")?));
            commits.extend(pushed.map(|commit| (remote, commit, true)));
        }
        if commits.last().is_none_or(|(_, commit, _)| *commit != tip) {
            commits.push((&remotes[0].1, tip, false));
        }
        let mut targets = Vec::new();
        for (remote, commit, is_pushed) in commits {
            if self.is_in(&commit, cancel)? {
                let hunks = self.hunks_since(&commit, cancel)?;
                targets.push(LinkTarget {
                    remote,
                    commit,
                    hunks,
                    is_pushed,
                });
            }
        }
        Ok(targets)
    }
}

/// The remotes on the web, with their names: first the one that the branch follows, and then `origin`.
fn remotes_of(repository: &Repository, cancel: &Cancel) -> Result<Vec<(String, WebRemote)>, Error> {
    let names = repository.git("remote").output(cancel)?;
    let mut names: Vec<_> = names.lines().map(<[u8]>::to_str_lossy).collect();
    let followed = if names.len() > 1 {
        let format = ["--format=%(HEAD)%(upstream:remotename)", "refs/heads"];
        (repository.git("for-each-ref").options(&format)).output(cancel)?
    } else {
        Vec::new()
    };
    let followed = followed.lines().find_map(|line| line.strip_prefix(b"*"));
    names.merge_sort_by_key(|name| (Some(name.as_bytes()) != followed, name != "origin"));
    let mut remotes = Vec::new();
    for name in names.into_iter().take(MAX_REMOTES) {
        let url = repository.git("remote").options(&["get-url"]).name(&*name);
        let remote = WebRemote::parse(&url.answer(cancel)?.unwrap_or_default().to_str_lossy());
        remotes.extend(remote.map(|remote| (name.into_owned(), remote)));
    }
    Ok(remotes)
}
