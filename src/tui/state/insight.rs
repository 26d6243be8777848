//! What is known of the line under the cursor, as a list to choose from.

use super::{Finding, FindingKind, LineInsight, State};
use crate::tui::jobs::{Describe, Explain};
use crate::tui::layout::Focus;
use crate::tui::request::Request;

#[derive(Default)]
pub struct InsightState {
    pub line: Request<Explain>,
    /// For the name under the cursor.
    pub signature: Request<Describe>,
}

impl State {
    /// What is known of the cursor's line in the preview.
    pub fn line_insight(&self) -> Option<&LineInsight> {
        let place = &self
            .preview_pane
            .preview()
            .and(self.preview_pane.location())?
            .place;
        let shown = self.insight.line.answer.as_ref();
        shown.filter(|line_insight| line_insight.place == *place)
    }

    /// The name under the cursor comes first for a reader, who has put the cursor there.
    pub fn insight_entries(&self) -> Vec<&Finding> {
        let Some(LineInsight { entries, .. }) = self
            .line_insight()
            .filter(|_| self.mapped_folder().is_none())
        else {
            return Vec::new();
        };
        let has_value = |name: &str| {
            let mut constants = entries
                .iter()
                .take_while(|entry| entry.kind == FindingKind::Constant);
            constants.any(|constant| constant.name == name)
        };
        let signature = self.insight.signature.answer.iter().flatten();
        let signature =
            signature.filter(|entry| entry.kind == FindingKind::Summary || !has_value(&entry.name));
        // The preview's first row names the scope already, so that shows only when asked for.
        let own = entries
            .iter()
            .filter(|entry| entry.kind != FindingKind::Scope || self.focus() == Focus::Insight);
        match self.modes.standing().reading {
            Some(_) => signature.chain(own).collect(),
            None => own.chain(signature).collect(),
        }
    }
}
