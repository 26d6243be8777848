//! When to ask the servers, and what their answers change.

use std::sync::Arc;

use super::Update;
use crate::engine::ServerAnswer;
use crate::tui::jobs::AskServers;

const FIRST_HITS: usize = 20;

/// More is asked for when the selection is this near the end of what was.
const MARGIN: usize = 8;
const GROWTH: usize = 4;

impl Update<'_> {
    pub fn request_answers(&mut self) {
        let state = &mut *self.state;
        if !state.list.listing.is_of_matches() {
            state.servers.answers.clear();
            state.servers.request.forget();
            return;
        }
        let servers = &mut state.servers;
        let query = &state.prompt.query;
        let is_near_end = |hits| state.results.menu.selected + MARGIN >= hits;
        let hits = match servers.request.job() {
            _ if servers.names.is_empty() => return,
            Some(AskServers { query: asked, hits }) if Arc::ptr_eq(asked, query) => {
                if !is_near_end(*hits) || servers.are_awaited() || !servers.have_more() {
                    return;
                }
                hits * GROWTH
            }
            _ => FIRST_HITS,
        };

        servers.answers = match query.is_empty() {
            true => Vec::new(),
            false => vec![None; servers.names.len()],
        };
        let query = query.clone();
        self.start(AskServers { query, hits });
    }

    pub fn take_answer(&mut self, answer: ServerAnswer) {
        let state = &mut *self.state;
        let server = answer.server;
        state.servers.answers[server] = Some(answer);
        state.servers.has_new_answer = true;
        state.search.is_outdated = true;
        state.outlines.outdate();
        state.values.outdate();
    }
}
