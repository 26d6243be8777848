//! The commits that changed some lines, through renames of their file.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use bstr::ByteVec;

use super::diff::line_before;
use super::version::FILES;
use super::view::write_message;
use super::{Error, History};
use crate::git::{self, COMMIT_FORMAT, Commit, PatchReader, Row};
use crate::system::make_read_only;
use crate::text::Cancel;

/// Git prints nothing until it has traced the lines to their start, so this many commits are asked for first.
const RECENT_COMMITS: usize = 300;

#[derive(Clone)]
pub struct Revision {
    pub commit: Commit,
    /// The file's name after the commit, from the top of the repository, and the first line that it changed there.
    pub path: PathBuf,
    pub line: usize,
    /// The message, and then the diff of just these lines.
    pub view: Vec<u8>,
}

impl History {
    /// Newest first. In a long history, `early` gets the recent ones before the rest are traced.
    pub fn revisions(
        &self,
        file: &Path,
        lines: RangeInclusive<usize>,
        cancel: &Cancel,
        early: Option<&dyn Fn(Vec<Revision>)>,
    ) -> Result<Vec<Revision>, Error> {
        const UNCOMMITTED: Error = Error::NoAnswer("this definition is not committed yet");
        let located = self.locate(file, cancel)?;
        let repository = &located.repository;
        let (tip, lines) = match located.commit(cancel)? {
            Some(tip) => (tip, lines),
            None => {
                let head = repository.head(cancel)?;
                let hunks = located.hunks_since(&head, cancel)?;
                let is_new = |line: &usize| {
                    hunks
                        .iter()
                        .any(|hunk| hunk.old.is_empty() && hunk.new.contains(line))
                };
                let mut old = lines
                    .filter(|line| !is_new(line))
                    .map(|line| line_before(&hunks, line).unwrap_or_else(|near| near));
                let first = old.next().ok_or(UNCOMMITTED)?;
                (head, first..=old.next_back().unwrap_or(first))
            }
        };
        let rule = self.rule_for(&located);
        let sieve = rule.sieve();
        let trace = |boundary: Option<git::ObjectId>| {
            let mut range = Vec::from(format!("{},{}:", lines.start(), lines.end()));
            range.push_str(git::bytes(&located.path));
            let log = repository
                .log()
                .options(&COMMIT_FORMAT)
                .option("-L", git::path(&range))
                .id(&tip);
            let log = boundary
                .iter()
                .fold(log, |log, boundary| log.options(&["--not"]).id(boundary));
            let mut reader = PatchReader::new(log.spawn(cancel)?);
            let mut revisions = Vec::<Revision>::new();
            let mut is_shown = false;
            while let Some(row) = reader.next_row()? {
                if let Row::Commit {
                    commit, message, ..
                } = row
                {
                    let mut view = Vec::new();
                    write_message(&mut view, &commit, &message)?;
                    revisions.push(Revision {
                        commit,
                        path: located.path.clone(),
                        line: 0,
                        view,
                    });
                    continue;
                }
                let Some(revision) = revisions.last_mut() else {
                    continue;
                };
                match row {
                    Row::Hunk(_) => {
                        revision.path = git::path(&reader.new_path);
                        let mut paths = [&reader.old_path, &reader.new_path].into_iter();
                        is_shown = paths.all(|path| path.is_empty() || sieve.admits(path));
                        revision.view.push_str(if is_shown {
                            &reader.line[..]
                        } else {
                            b"(not shown: a search would leave the file out)\n"
                        });
                    }
                    Row::Line { part, new, .. } => {
                        if part.is_some() && revision.line == 0 {
                            revision.line = new;
                        }
                        revision
                            .view
                            .extend(reader.line.iter().filter(|byte| is_shown && **byte != 0));
                    }
                    _ if reader.line.starts_with(b"--- ") => {
                        revision.view.extend([b"\n", &reader.line[..]].concat())
                    }
                    _ if reader.line.starts_with(b"+++ ") => revision.view.push_str(&reader.line),
                    _ => {}
                }
            }
            // A merge is listed with no diff if it only joined two lines of work.
            revisions.retain(|revision| revision.line > 0);
            repository.correct_authors(
                revisions.iter_mut().map(|revision| &mut revision.commit),
                cancel,
            )?;
            Ok::<_, Error>(revisions)
        };
        if let Some(early) = early
            && let Some(boundary) = repository.find(&format!("{tip}~{RECENT_COMMITS}"), cancel)?
        {
            early(trace(Some(boundary))?);
        }
        trace(None)
    }

    /// Puts a revision's view where the preview and an editor can read it.
    pub fn store_view(
        &self,
        file: &Path,
        revision: &Revision,
        cancel: &Cancel,
    ) -> Result<PathBuf, Error> {
        let cached = self.cached(&self.locate(file, cancel)?, cancel)?;
        let folder = cached.folder.join(FILES);
        let path = folder.join(format!(
            "{}.{:08x}.diff",
            revision.commit.id,
            crc32fast::hash(&revision.view)
        ));
        cached.create_folder(&folder)?;
        let mut copy = tempfile::NamedTempFile::new_in(&folder)?;
        copy.write_all(&revision.view)?;
        make_read_only(copy.as_file())?;
        copy.persist(&path).map_err(io::Error::from)?;
        Ok(path)
    }
}
