//! The keys that ask git, and keeping its annotations on the file in the preview.

use std::collections::BTreeMap;

use super::Update;
use crate::engine::history::Link;
use crate::engine::{Location, Place};
use crate::text::counted;
use crate::tui::event::Effect;
use crate::tui::jobs::{Annotate, AskGit, GitQuestion, MakeLinks};
use crate::tui::keymap::GitAction;
use crate::tui::state::{BlameState, FileHistory, Notice};

/// Each file takes several runs of git.
const MAX_LINKED_FILES: usize = 200;

impl Update<'_> {
    pub fn act_on_git(&mut self, action: GitAction) {
        let Some(Location { place, line, .. }) = self.state.location_in_view() else {
            return self.show_error("there is no line to ask about");
        };
        let question = match action {
            GitAction::Blame => {
                self.state.git.shows_blame ^= true;
                // Something may have been committed meanwhile.
                return self.state.git.annotations.forget();
            }
            GitAction::CopyLink => return self.ask_for_links(place, line),
            GitAction::Commit if self.state.removing_commit().is_some() => GitQuestion::Removal,
            GitAction::Commit => GitQuestion::Commit,
            GitAction::Before if self.switch_side() => return,
            GitAction::Before => GitQuestion::Before,
        };
        self.start(AskGit {
            question,
            place,
            line,
        });
        self.state.notice = Some(Notice::Done("asking git…".into()));
    }

    pub fn request_annotations(&mut self) {
        let pane = &self.state.preview_pane;
        let Some(location) = pane
            .location()
            .filter(|_| pane.preview().is_some() && !pane.is_loading())
        else {
            return;
        };
        let preview = pane.request.generation();
        if self
            .state
            .git
            .annotations
            .job()
            .is_none_or(|job| job.preview != preview)
        {
            self.start(Annotate {
                path: location.place.absolute.clone(),
                line: pane.position.cursor.line,
                preview,
            });
        }
    }

    pub fn take_annotations(&mut self, mut file: FileHistory) {
        let git = &mut self.state.git;
        // A gutter that is being renewed does not go blank meanwhile.
        if let Some(old) = git
            .annotations
            .answer
            .take()
            .filter(|old| old.path == file.path)
            && matches!(old.blame, BlameState::Whole(_))
            && matches!(file.blame, BlameState::Awaited | BlameState::OfLine(..))
        {
            file.blame = old.blame;
        }
        if let BlameState::Failed(problem) = &file.blame
            && git.shows_blame
            && !file.version.is_commit_view()
        {
            self.state.notice = Some(Notice::Problem(problem.clone()));
            git.shows_blame = false;
        }
        git.annotations.answer = Some(file);
    }

    fn ask_for_links(&mut self, place: Place, line: usize) {
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for location in self.state.marks.quotes().map(|quote| &quote.location) {
            lines
                .entry(location.place.absolute.clone())
                .or_default()
                .push(location.start_line..=location.end_line);
        }
        if lines.is_empty() {
            lines.insert(place.absolute, vec![line..=line]);
        }
        if lines.len() > MAX_LINKED_FILES {
            return self.show_error(format!("links are made for up to {MAX_LINKED_FILES} files"));
        }
        self.start(MakeLinks(lines));
        self.state.notice = Some(Notice::Done("asking git…".into()));
    }

    pub fn copy_links(&mut self, links: &[Link], failures: &[String]) {
        let caveat = match (links, failures) {
            ([], [why, ..]) => return self.show_error(why),
            (_, [why, ..]) => Some(format!("{} left out: {why}", failures.len())),
            _ if links.iter().all(|link| link.is_pushed) => None,
            ([_], _) => Some("the line is not pushed yet".into()),
            _ => Some("some lines are not pushed yet".into()),
        };
        let urls: Vec<_> = links.iter().map(|link| link.url.as_str()).collect();
        self.effects.push(Effect::CopyText(urls.join("\n")));
        let done = format!(
            "asked the terminal to copy {}",
            counted(links.len(), "link")
        );
        self.state.notice = Some(Notice::with_caveat(done, caveat.as_deref()));
    }
}
