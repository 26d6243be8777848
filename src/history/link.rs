//! Permanent links to lines.

use std::ops::RangeInclusive;
use std::path::Path;

use bstr::ByteSlice;

use super::diff::line_before;
use super::forge::Remote;
use super::{Error, History, Located};
use crate::git::{self, Hunk, ObjectId, Repository};
use crate::text::Cancel;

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
        let (name, remote) = remote_of(&file.repository, cancel)?.unzip();
        let remote = match (remote.flatten(), &self.link) {
            (Some(remote), _) => remote,
            (None, Some(template)) if !template.needs_remote() => Remote::default(),
            (None, _) => return Err(NO_REMOTE),
        };
        if self.link.is_none() && remote.template(false).is_none() {
            return Err(UNKNOWN_HOST);
        }
        let commits = file.commits_to_link(name.as_deref().unwrap_or("*"), cancel)?;
        let link = |run: &RangeInclusive<usize>| {
            let found = commits.iter().find_map(|(commit, hunks, is_pushed)| {
                let start = line_before(hunks, *run.start()).ok()?;
                Some((
                    commit,
                    start..=line_before(hunks, *run.end()).ok()?,
                    *is_pushed,
                ))
            });
            let (commit, lines, is_pushed) = found.ok_or(UNCOMMITTED)?;
            let own = || remote.template(lines.start() < lines.end());
            let template = self.link.clone().or_else(own).ok_or(UNKNOWN_HOST)?;
            let url = template.fill(&remote, commit, &git::bytes(&file.path), &lines);
            Ok(Link { url, is_pushed })
        };
        Ok(runs.iter().map(link).collect())
    }
}

impl Located {
    /// Best first, each with the file's changes since, and whether it is pushed.
    fn commits_to_link(
        &self,
        remote: &str,
        cancel: &Cancel,
    ) -> Result<Vec<(ObjectId, Vec<Hunk>, bool)>, Error> {
        let tip = (self.commit(cancel)?).map_or_else(|| self.repository.head(cancel), Ok)?;
        let unpushed = self.repository.git("rev-list").id(&tip);
        let unpushed = unpushed.options(&["--boundary", "--not"]);
        let unpushed = unpushed.option("--remotes=", remote).output(cancel)?;
        let pushed = (unpushed.lines()).find_map(|it| ObjectId::parse(it.strip_prefix(b"-")?));
        let mut commits = Vec::new();
        let pushed = pushed.map(|commit| (commit, true));
        for (commit, is_pushed) in pushed.into_iter().chain([(tip, unpushed.is_empty())]) {
            if self.is_in(&commit, cancel)? {
                let hunks = self.hunks_since(&commit, cancel)?;
                commits.push((commit, hunks, is_pushed));
            }
        }
        Ok(commits)
    }
}

/// The one that the branch follows, or else `origin`, or else the first: its name and its address.
fn remote_of(
    repository: &Repository,
    cancel: &Cancel,
) -> Result<Option<(String, Option<Remote>)>, Error> {
    let names = repository.git("remote").output(cancel)?;
    let names = Vec::from_iter(names.lines().map(<[u8]>::to_str_lossy));
    let followed = if names.len() > 1 {
        let format = ["--format=%(HEAD)%(upstream:remotename)", "refs/heads"];
        (repository.git("for-each-ref").options(&format)).output(cancel)?
    } else {
        Vec::new()
    };
    let followed = followed.lines().find_map(|line| line.strip_prefix(b"*"));
    let wanted = followed.into_iter().chain([&b"origin"[..]]);
    let mut found = wanted.filter_map(|it| names.iter().find(|name| name.as_bytes() == it));
    let Some(name) = found.next().or(names.first()) else {
        return Ok(None);
    };
    let url = repository.git("remote").options(&["get-url"]).name(&**name);
    let url = url.answer(cancel)?.unwrap_or_default();
    Ok(Some((name.to_string(), Remote::parse(&url.to_str_lossy()))))
}
