//! The keys that ask git, and keeping its annotations on the file in the preview.

use foldhash::HashSet;

use super::Update;
use crate::engine::history::Link;
use crate::engine::{Location, Place};
use crate::text::counted;
use crate::tui::event::{Effect, Job};
use crate::tui::git_jobs::{GitAnswer, GitEvent, GitQuestion, MAX_LINKED_FILES};
use crate::tui::keymap::GitAction;
use crate::tui::state::{BlameState, Detour, FileHistory, Focus, Notice};

impl Update<'_> {
    pub(super) fn act_on_git(&mut self, action: GitAction) {
        let Some(Location { place, line, .. }) = self.location_in_view() else {
            return self.show_error("there is no line to ask about");
        };
        match action {
            GitAction::Blame => {
                let git = &mut self.state.git;
                // Something may have been committed meanwhile.
                (git.shows_blame, git.asked) = (!git.shows_blame, None);
            }
            GitAction::Commit if self.state.removing_commit().is_some() => {
                self.ask_git(GitQuestion::Removal(place, line))
            }
            GitAction::Commit => self.ask_git(GitQuestion::Commit(place, line)),
            GitAction::Before => self.ask_git(GitQuestion::Before(place, line)),
            GitAction::CopyLink => self.ask_for_links(place, line),
        }
    }

    pub(super) fn request_annotations(&mut self) {
        let (git, pane) = (&mut self.state.git, &self.state.preview_pane);
        let Some(location) = pane.location().filter(|_| pane.preview().is_some()) else {
            return;
        };
        if !pane.is_loading && git.asked.replace(pane.generation) != Some(pane.generation) {
            let (path, line) = (location.place.absolute.clone(), pane.position.cursor.line);
            let job = Job::Annotate(git.generation.advance(), path, line);
            self.effects.push(Effect::Work(job));
        }
    }

    pub(super) fn follow_git(&mut self, event: GitEvent) {
        let state = &mut *self.state;
        state.git.is_asking &=
            !matches!(event, GitEvent::Answered(it, _) if it == state.git.question);
        match event {
            GitEvent::Reading(reading) => {
                state.git.reading = Some(reading).filter(|it| !it.has_ended);
                let is_news = reading.is_news || reading.has_ended;
                state.search.is_outdated |= is_news && state.prompt.query.searches_history();
            }
            GitEvent::Annotated(generation, file) if generation == state.git.generation => {
                self.take_annotations(file);
            }
            GitEvent::Answered(_, Ok(GitAnswer::Links(links, failures))) => {
                self.copy_links(&links, &failures)
            }
            GitEvent::Answered(generation, Ok(GitAnswer::Go(location)))
                if generation == state.git.question =>
            {
                self.take_detour(location)
            }
            GitEvent::Answered(generation, Err(problem)) if generation == state.git.question => {
                self.show_error(problem)
            }
            GitEvent::Annotated(..) | GitEvent::Answered(..) => {}
        }
    }

    fn take_annotations(&mut self, mut file: FileHistory) {
        let git = &mut self.state.git;
        // A gutter that is being renewed does not go blank meanwhile.
        if let Some(old) = git.file.take().filter(|old| old.path == file.path)
            && matches!(old.blame, BlameState::Whole(_))
            && matches!(file.blame, BlameState::Awaited | BlameState::OfLine(..))
        {
            file.blame = old.blame;
        }
        if let (BlameState::Failed(problem), true) = (&file.blame, git.shows_blame)
            && !file.version.is_commit_view()
        {
            self.state.notice = Some(Notice::Problem(problem.clone()));
            git.shows_blame = false;
        }
        git.file = Some(file);
    }

    fn ask_git(&mut self, question: GitQuestion) {
        let job = Job::AskGit(self.state.git.question.advance(), question);
        self.effects.push(Effect::Work(job));
        self.state.git.is_asking = true;
        self.state.notice = Some(Notice::Done("asking git…".into()));
    }

    fn ask_for_links(&mut self, place: Place, line: usize) {
        let marked = self.state.marks.hits().map(|hit| &hit.location);
        let mut lines = Vec::from_iter(
            marked.map(|it| (it.place.absolute.clone(), it.start_line..=it.end_line)),
        );
        if lines.is_empty() {
            lines.push((place.absolute, line..=line));
        }
        if HashSet::from_iter(lines.iter().map(|(file, _)| file)).len() > MAX_LINKED_FILES {
            return self.show_error(format!("links are made for up to {MAX_LINKED_FILES} files"));
        }
        self.ask_git(GitQuestion::Links(lines));
    }

    fn take_detour(&mut self, location: Location) {
        let Some(result) = self.state.results.selected().map(|it| it.location.clone()) else {
            return;
        };
        self.record_jump();
        self.state.notice = None;
        self.state.focus = Focus::Preview;
        self.state.preview_pane.resume = None;
        self.state.preview_pane.asked = None;
        self.state.git.detour = Some(Detour { result, location });
    }

    fn copy_links(&mut self, links: &[Link], failures: &[String]) {
        let caveat = match (links, failures) {
            ([], [why, ..]) => return self.show_error(why),
            (_, [why, ..]) => Some(format!("{} left out: {why}", failures.len())),
            _ if links.iter().all(|link| link.is_pushed) => None,
            ([_], _) => Some("the line is not pushed yet".into()),
            _ => Some("some lines are not pushed yet".into()),
        };
        let urls = Vec::from_iter(links.iter().map(|link| link.url.as_str()));
        self.effects.push(Effect::CopyText(urls.join("\n")));
        let done = format!(
            "asked the terminal to copy {}",
            counted(links.len(), "link")
        );
        self.state.notice = Some(match caveat {
            Some(caveat) => Notice::Problem(format!("{done}; {caveat}")),
            None => Notice::Done(done),
        });
    }
}
