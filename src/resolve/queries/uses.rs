//! Every use of one thing. Only text, and what is proved to be something else, is left out.

use super::cursor::Cursor;
use super::meaning::Meaning;
use super::use_search::UseSearch;
use crate::resolve::{Answer, Error, Site, Subject, Workspace};

/// `report` is given the certain uses as they are found, and the answer has them all again. With
/// `lists_all`, every other occurrence of the name follows the uses.
pub fn uses(
    workspace: &Workspace,
    subject: &Subject,
    lists_all: bool,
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
        lists_all,
        follows_assignments: false,
    };
    let mut answer = Answer::about(&cursors[0].name);
    let all = search.run(&mut answer, &mut |batch| {
        let sites = batch.iter().map(|used| &used.site);
        let certain: Vec<_> = sites
            .filter(|site| site.is_certain && site.is_use())
            .cloned()
            .collect();
        if !certain.is_empty() {
            report(&certain);
        }
    })?;
    answer.sites = all.into_iter().map(|used| used.site).collect();
    let none = format!("`{}` has no uses in the roots", answer.name);
    workspace.finish_list(answer, none)
}
