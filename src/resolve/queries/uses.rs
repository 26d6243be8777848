//! Every use of one thing. Only what is proven to be something else is left out.

use super::cursor::Cursor;
use super::meaning::Meaning;
use super::use_search::UseSearch;
use crate::resolve::{Answer, Error, Site, Subject, Workspace};

/// `report` is given the certain uses as they are found, and the answer has them all again.
pub fn uses(
    workspace: &Workspace,
    subject: &Subject,
    report: &mut dyn FnMut(&[Site]),
) -> Result<Answer, Error> {
    let cursors = Cursor::all(workspace, subject)?;
    let meaning = Meaning::of_all(workspace, &cursors);
    if let Some(refusal) = meaning.refusal(&cursors, subject) {
        return workspace.finish(refusal);
    }
    let search = UseSearch {
        workspace,
        cursor: &cursors[0],
        meaning: &meaning,
        follows_calls: false,
    };
    let mut answer = Answer::about(&cursors[0].name);
    let all = search.run(&mut answer.notes, &mut |batch| {
        let certain = Vec::from_iter(
            batch
                .iter()
                .map(|it| it.site.clone())
                .filter(|it| it.is_certain),
        );
        if !certain.is_empty() {
            report(&certain);
        }
    })?;
    answer.sites = all.into_iter().map(|it| it.site).collect();
    if answer.sites.is_empty() {
        answer
            .notes
            .push(format!("`{}` has no uses in the roots", answer.name));
    }
    workspace.finish(answer)
}
