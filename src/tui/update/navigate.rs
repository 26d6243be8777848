//! Asking the resolver about the cursor's word, and listing what it says.

use std::sync::Arc;

use super::Update;
use crate::config::is_url;
use crate::engine::Preview;
use crate::engine::navigation::Subject;
use crate::query;
use crate::text::merged;
use crate::tui::jobs::Navigate;
use crate::tui::layout::Focus;
use crate::tui::listing::{Listing, Relation};
use crate::tui::modes::Standing;
use crate::tui::state::{
    Answered, Author, Fold, Inquiry, ListItem, Notice, Results, SiteGroup, SiteList,
};

impl Update<'_> {
    /// Asks about this name, or else the cursor's word.
    pub fn ask(&mut self, relation: Relation, named: Option<String>) {
        let pane = &self.state.preview_pane;
        let Some((location, subject)) = pane
            .location()
            .zip(pane.subject())
            .filter(|_| !self.state.is_start())
        else {
            return self.show_error("there is no word under the preview's cursor");
        };
        // Calls are those of the function around the cursor, whatever is under it.
        let anywhere = Listing::Sites(relation).is_tree().then_some("");
        let Some(name) = named.as_deref().or(pane.word_text()).or(anywhere) else {
            return self.show_error("there is no word under the preview's cursor");
        };
        let mut question = Inquiry {
            relation,
            from: None,
            name: name.into(),
            subject: named.map_or(subject, Subject::Named),
            place: location.place.clone(),
            has_whole_index: self.state.index.has_settled,
        };
        if is_url(&question.place.shown) {
            return self.ask_by_name(&question, "a server's files can only be searched by name");
        }
        if relation == Relation::Chains {
            question.from = self.state.navigation.chain_start.take();
            if question.from.is_none() {
                let name = self.state.function_at_cursor();
                self.state.notice = Some(Notice::Done(format!(
                    "paths will start at {name}; go to where they end"
                )));
                self.state.navigation.chain_start = Some((question.subject, name));
                return;
            }
        }
        self.state.navigation.awaited = Some(Arc::new(question));
        self.state.navigation.start_waiting();
    }

    /// Says whether there was a question to give up.
    pub fn stop_asking(&mut self) -> bool {
        let navigation = &mut self.state.navigation;
        let results = &mut self.state.results;
        if let Some(index) = results.opening() {
            results.set_children(index, Fold::Closed, []);
        }
        navigation.awaited.take().is_some() || navigation.unfolding.is_pending()
    }

    /// For where the resolver can't look.
    fn ask_by_name(&mut self, question: &Inquiry, why: &str) {
        if !matches!(question.relation, Relation::Definition | Relation::Uses) {
            return self.show_error(why);
        }
        let text = query::filter_text(question.relation.filter(), &question.name);
        self.go_near(&text, question.place.clone());
        self.show_error(format!("found by name alone: {why}"));
    }

    /// Keeps the worker on the latest question, or else on a list that was left unfinished.
    pub fn request_sites(&mut self) {
        self.ask_again();
        let state = &mut *self.state;
        let shown = state.results.answer.as_ref();
        let unfinished = shown.filter(|answer| answer.is_partial && state.list.listing.is_sites());
        let navigation = &state.navigation;
        let is_running = |wanted| {
            navigation
                .request
                .job()
                .is_some_and(|job| Arc::ptr_eq(&job.0, wanted))
        };
        match navigation
            .awaited
            .as_ref()
            .or(unfinished.map(|answer| &answer.question))
        {
            Some(wanted) if is_running(wanted) => {}
            Some(wanted) => {
                let job = Navigate(wanted.clone());
                self.start(job);
            }
            None => self.stop::<Navigate>(),
        }
    }

    /// Repeats a question that was answered before the index had taken in every file.
    fn ask_again(&mut self) {
        let state = &mut *self.state;
        if !state.index.has_settled {
            return;
        }
        let repeated = |question: &Inquiry| {
            Arc::new(Inquiry {
                has_whole_index: true,
                ..question.clone()
            })
        };
        if let Some(question) = state.navigation.premature.take()
            && state.preview_pane.subject().as_ref() == Some(&question.subject)
        {
            state.navigation.awaited = Some(repeated(&question));
            state.navigation.start_waiting();
            state.notice = None;
        }
        if let Some(answer) = &mut state.results.answer
            && !answer.question.has_whole_index
        {
            answer.question = repeated(&answer.question);
            answer.is_partial = true;
            answer.changes = state.index.changes;
            state.notice = None;
        }
    }

    pub fn take_sites(&mut self, found: Result<SiteList, String>) {
        let state = &mut *self.state;
        if let Ok(SiteList {
            progress: Some(functions),
            ..
        }) = found
        {
            state.navigation.progress = functions;
            return;
        }
        let Some(question) = state.navigation.awaited.take() else {
            return self.extend_sites(found);
        };
        let mut list = match found {
            Ok(list) => list,
            Err(problem) => return self.ask_by_name(&question, &problem),
        };
        if !question.has_whole_index && list.uses.is_empty() {
            state.navigation.premature = Some(question);
            return self.show_error("nothing so far; looking again once the index is complete");
        }
        if !question.has_whole_index {
            list.notes.push("the index is not complete yet".into());
        }
        if list.uses.is_empty() {
            let why = list.notes.join("; ");
            return match list.is_outside || state.servers.names.is_empty() {
                true => self.show_error(why),
                false => self.ask_by_name(&question, &why),
            };
        }
        self.show_sites(question, list);
    }

    fn show_sites(&mut self, question: Arc<Inquiry>, list: SiteList) {
        self.remember();
        self.record_jump();
        let state = &mut *self.state;
        let relation = question.relation;
        let name = Some(list.name).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| question.name.clone());
        // Editing this query leaves the answer for a search by name.
        state
            .prompt
            .replace(&query::filter_text(relation.filter(), &name), Author::Jump);
        state.prompt.near = Some(question.place.clone());
        let is_in_query = state.focus() == Focus::Query && !Listing::Sites(relation).is_tree();
        let is_only_target = matches!(&list.uses[..], [only] if only.site.is_certain);
        let lands = relation == Relation::Definition
            || (relation == Relation::Implementations && is_only_target);
        let reading = state.modes.standing().reading.unwrap_or_default();
        state.modes.stand_at(Standing {
            has_list: !is_in_query && !lands,
            reading: (!is_in_query && lands).then_some(reading),
        });
        state.detour = None;
        let helpers = list
            .uses
            .iter()
            .filter(|found| SiteGroup::Helper.holds(&found.site))
            .count();
        let folds_helpers = (1..list.uses.len()).contains(&helpers);
        state.list.listing = Listing::Sites(relation);
        state.results = Results {
            listing: state.list.listing,
            answer: Some(Answered {
                is_provisional: !question.has_whole_index,
                question,
                name,
                uses: list.uses,
                filter: folds_helpers
                    .then_some((SiteGroup::Helper, false))
                    .into_iter()
                    .collect(),
                notes: list.notes,
                is_partial: list.is_partial,
                changes: state.index.changes,
            }),
            ..Results::default()
        };
        state.preview_pane.find = Default::default();
        state.results.arrange();
        state.search.counts.answer = None;
        self.restart_search(false);
        self.state.preview_pane.resume = None;
        self.show_notes();
    }

    fn extend_sites(&mut self, found: Result<SiteList, String>) {
        let results = &mut self.state.results;
        let Some(answer) = &mut results.answer else {
            return;
        };
        match found {
            Ok(list) if answer.is_provisional && list.is_partial => return,
            Ok(list) if answer.is_provisional && answer.question.has_whole_index => {
                answer.is_partial = false;
                answer.is_provisional = false;
                answer.notes = list.notes;
                answer.uses = list.uses;
            }
            Ok(list) if list.is_partial && list.uses.len() <= answer.uses.len() => return,
            Ok(list) => {
                answer.is_partial = list.is_partial;
                answer.notes = list.notes;
                answer.uses = list.uses;
            }
            Err(problem) => {
                answer.is_partial = false;
                answer.notes = vec![problem];
            }
        }
        results.arrange();
        self.show_notes();
    }

    fn show_notes(&mut self) {
        // The list has them at its foot, if it is on screen.
        let is_hidden = self.state.layout().list.is_empty() || self.state.shows_trail();
        let notes = self
            .state
            .results
            .answer
            .as_ref()
            .filter(|_| is_hidden)
            .map(|answer| &answer.notes);
        if let Some(notes) = notes.filter(|notes| !notes.is_empty()) {
            self.show_error(notes.join("; "));
        }
    }

    /// Beside an answer, the preview marks its sites and not their namesakes.
    pub fn mark_sites(&self, preview: &mut Preview) {
        let state = &*self.state;
        let results = &self.state.results;
        let Some(location) = state.preview_pane.request.job().map(|job| &job.location) else {
            return;
        };
        if results.answer.is_none() || state.has_outdated_answer() {
            return;
        }
        let here = results
            .items
            .iter()
            .filter(|item| *item.place() == location.place);
        let names = here
            .flat_map(ListItem::uses)
            .map(|found| &found.line)
            .flat_map(|line| {
                line.matches
                    .iter()
                    .map(|name| line.start + name.start..line.start + name.end)
            });
        let names = names.filter(|name| name.end <= preview.document.text.len());
        preview.matches = merged(names.collect());
        preview.highlighted = 0..usize::MAX;
    }
}
