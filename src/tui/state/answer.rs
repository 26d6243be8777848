//! A question to the resolver, and its answer as rows: those that pass the filter, with tests last
//! and a function's calls together.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Fold, ListItem, Row, Use};
use crate::engine::Place;
use crate::engine::navigation::{Role, Site, Subject};
use crate::sort::MergeSort;
use crate::tui::generation::Generation;
use crate::tui::listing::Relation;

#[derive(Clone)]
pub struct Inquiry {
    pub relation: Relation,
    pub subject: Subject,
    /// For chains, where they start, and that function's name.
    pub from: Option<(Subject, String)>,
    /// The word under the cursor, and its file.
    pub name: String,
    pub place: Place,
    /// Whether the index had taken in every file when it was asked.
    pub has_whole_index: bool,
}

/// An answer so far.
#[derive(Default)]
pub struct SiteList {
    pub name: String,
    pub uses: Arc<Vec<Arc<Use>>>,
    /// Why there are no sites, or what the list lacks.
    pub notes: Vec<String>,
    pub is_outside: bool,
    /// In a mere report of progress, how many functions have been looked at.
    pub progress: Option<usize>,
    /// More is coming.
    pub is_partial: bool,
}

/// What the list knows of the answer that it shows.
#[derive(Clone)]
pub struct Answered {
    pub question: Arc<Inquiry>,
    pub name: String,
    pub uses: Arc<Vec<Arc<Use>>>,
    /// Each group that the rows must be in, or with `false` must not.
    pub filter: Vec<(SiteGroup, bool)>,
    pub notes: Vec<String>,
    pub is_partial: bool,
    /// The files as they were. An edit may move the name, so it is not asked about again.
    pub changes: Generation,
    /// It was asked before the index had taken in every file.
    pub is_provisional: bool,
}

/// Something to filter an answer by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SiteGroup {
    Test,
    Guess,
    Helper,
    Role(&'static str),
    Repository(Arc<str>),
    Folder(PathBuf),
}

impl SiteGroup {
    pub fn holds(&self, site: &Site) -> bool {
        match self {
            SiteGroup::Test => site.is_test,
            SiteGroup::Guess => !site.is_certain,
            SiteGroup::Helper => site.callee.as_ref().is_some_and(|callee| callee.is_helper),
            SiteGroup::Role(name) => site.role.is_some_and(|role| role.name() == *name),
            SiteGroup::Repository(name) => site.place.repo == *name,
            SiteGroup::Folder(folder) => site.place.relative.starts_with(folder),
        }
    }

    pub fn label(&self, is_wanted: bool) -> String {
        let name = match self {
            SiteGroup::Test => "tests".into(),
            SiteGroup::Guess => "guesses".into(),
            SiteGroup::Helper => "helpers".into(),
            SiteGroup::Role(name) => (*name).into(),
            SiteGroup::Repository(name) => name.to_string(),
            SiteGroup::Folder(folder) => format!("{}/", folder.display()),
        };
        if is_wanted {
            name
        } else {
            format!("not {name}")
        }
    }
}

impl Answered {
    pub fn admits(&self, site: &Site) -> bool {
        self.filter
            .iter()
            .all(|(group, is_wanted)| group.holds(site) == *is_wanted)
    }

    /// The rows for the answer's own uses, or for those that are unfolded below a row.
    pub fn rows(&self, uses: &[Arc<Use>]) -> Vec<ListItem> {
        let relation = self.question.relation;
        if relation == Relation::Chains {
            return self.chain_rows(uses);
        }
        let mut items: Vec<ListItem> = Vec::new();
        let mut by_caller = HashMap::default();
        for found in uses.iter().filter(|found| self.admits(&found.site)) {
            let site = &found.site;
            let is_call = site.role == Some(Role::Call)
                && matches!(relation, Relation::Uses | Relation::Callers);
            let caller = site
                .function
                .as_ref()
                .filter(|_| is_call)
                .map(|function| (function, site.is_certain));
            let position = caller.map(|caller| *by_caller.entry(caller).or_insert(items.len()));
            match position.and_then(|position| items.get_mut(position)) {
                Some(ListItem {
                    row: Row::Use(_, further),
                    ..
                }) => further.push(found.clone()),
                _ => items.push(ListItem {
                    fold: if matches!(relation, Relation::Callers | Relation::Callees)
                        && site.function.is_some()
                    {
                        Fold::Closed
                    } else {
                        Fold::Leaf
                    },
                    ..ListItem::new(Row::Use(found.clone(), Vec::new()))
                }),
            }
        }
        // A definition's targets are the best first, wherever they are.
        if relation != Relation::Definition {
            items.merge_sort_by_key(|item| {
                item.site()
                    .map(|site| (site.is_test && site.kinship.is_none(), site.kinship))
            });
        }
        items
    }

    /// A row that the filter leaves out takes those below it along.
    fn chain_rows(&self, uses: &[Arc<Use>]) -> Vec<ListItem> {
        let mut deepest = 0;
        let kept = uses.iter().filter(|found| {
            let is_kept = found.depth <= deepest && self.admits(&found.site);
            deepest = if is_kept {
                found.depth + 1
            } else {
                deepest.min(found.depth)
            };
            is_kept
        });
        kept.map(|found| ListItem {
            depth: found.depth,
            ..ListItem::new(Row::Use(found.clone(), Vec::new()))
        })
        .collect()
    }
}
