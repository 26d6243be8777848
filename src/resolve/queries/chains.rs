//! The shortest chains of calls from one function to another. The search goes down from the first and
//! up from the second, a level at a time, from whichever end is cheaper.

use std::collections::hash_map::Entry;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::callees::{Purpose, calls_in, definition_of, signature_types};
use super::callers::callers;
use super::cursor::Cursor;
use super::implementations::implementations;
use super::meaning::{Meaning, Prefer};
use crate::resolve::memo::Memo;
use crate::resolve::symbols::Role;
use crate::resolve::unit::SymbolKey;
use crate::resolve::{Answer, Chains, Error, Site, Subject, Workspace};
use crate::sort::MergeSort;
use crate::text::counted;

/// The budget of a search, roughly in files read.
const MAX_WORK: usize = 5000;

/// What finding one function's callees costs of it.
const WORK_OF_CALLEES: usize = 3;

/// A function whose name is in more files is not climbed from, and a member's implementations are
/// looked for only if it is in few. The other end may still come by them.
const MAX_CALLER_FILES: usize = 1500;
const MAX_MEMBER_FILES: usize = 40;

/// A function, by the file and the line of its name.
type Node = (PathBuf, usize);

/// What each member may run, outside tests. Many functions call the same few.
type Implemented = Memo<SymbolKey, Vec<Site>>;

#[derive(Clone)]
struct Function {
    subject: Subject,
    name: String,
}

#[derive(Clone)]
struct Hop {
    caller: Function,
    callee: Function,
    site: Site,
}

/// What one function's callees or callers add to the search.
#[derive(Default)]
struct Expansion {
    hops: Vec<Hop>,
    /// Calls through a pointer, with the types of its parameters and result.
    pointer_calls: Vec<(Function, Site, Vec<String>)>,
    /// Functions that a table holds, with the same types.
    stored: Vec<(Function, Vec<String>)>,
    is_cut: bool,
}

struct End {
    seen: HashSet<Node>,
    frontier: Vec<Function>,
}

/// `progress` is told how many functions have been looked at.
pub fn chains(
    workspace: &Workspace,
    from: &Subject,
    to: &Subject,
    progress: &dyn Fn(usize),
) -> Result<Chains, Error> {
    let (start, goal) = match (
        definition_of(workspace, from)?,
        definition_of(workspace, to)?,
    ) {
        (Ok(start), Ok(goal)) => (
            Function::at(workspace, &start),
            Function::at(workspace, &goal),
        ),
        (Err(refusal), _) | (_, Err(refusal)) => {
            return Ok(Chains {
                answer: workspace.finish(refusal)?,
                levels: Vec::new(),
            });
        }
    };
    // A mock is often the shortest way, and never the way that the program takes.
    let takes_tests = [&start, &goal]
        .into_iter()
        .any(|function| is_test(workspace, function));
    let mut down = End::of(&start);
    let mut up = End::of(&goal);
    let mut all = Expansion::default();
    let implemented = Implemented::default();
    let mut work = 0;
    let mut rows = Vec::new();
    while rows.is_empty() {
        let costs = [
            down.frontier.len() * WORK_OF_CALLEES,
            up.frontier
                .iter()
                .map(|function| {
                    workspace
                        .count_files_with(&function.name)
                        .clamp(1, MAX_CALLER_FILES)
                })
                .sum(),
        ];
        let Some(cost) = costs.into_iter().filter(|cost| *cost > 0).min() else {
            break;
        };
        work += cost;
        if work > MAX_WORK {
            all.is_cut = true;
            break;
        }
        let goes_down = cost == costs[0];
        let end = if goes_down { &mut down } else { &mut up };
        let frontier = std::mem::take(&mut end.frontier);
        let expansions: Vec<_> = frontier
            .par_iter()
            .with_max_len(1)
            .map(|function| match goes_down {
                true => expand_down(workspace, function, &implemented),
                false => expand_up(workspace, function),
            })
            .collect();
        for mut expansion in expansions {
            expansion
                .hops
                .retain(|hop| takes_tests || !hop.site.is_test);
            end.reach(
                expansion
                    .hops
                    .iter()
                    .map(|hop| if goes_down { &hop.callee } else { &hop.caller }),
            );
            all.hops.extend(expansion.hops);
            all.pointer_calls.extend(expansion.pointer_calls);
            all.stored.extend(expansion.stored);
            all.is_cut |= expansion.is_cut;
        }
        workspace.check()?;
        progress(down.seen.len() + up.seen.len());
        let guessed = all.guessed_hops();
        rows = shortest(
            &all.hops.iter().chain(&guessed).collect::<Vec<_>>(),
            &start.node(),
            &goal.node(),
        );
    }
    let mut answer = Answer::about(&goal.name);
    let (sites, levels) = rows.into_iter().unzip();
    answer.sites = sites;
    if answer.sites.is_empty() {
        let looked_at = counted(down.seen.len() + up.seen.len(), "function");
        let ends = format!("from `{}` to `{}`", start.name, goal.name);
        answer.notes.push(match all.is_cut {
            true => {
                format!("a limit ended the search after {looked_at}, with no chain {ends} so far")
            }
            false => format!("no chain of calls was found {ends}"),
        });
    }
    Ok(Chains {
        answer: workspace.finish(answer)?,
        levels,
    })
}

impl Function {
    fn at(workspace: &Workspace, cursor: &Cursor) -> Function {
        Function {
            subject: cursor.sites(workspace).subject(cursor.at),
            name: cursor.name.clone(),
        }
    }

    fn of_definition(site: &Site) -> Function {
        Function {
            subject: site.subject(),
            name: site.name.clone(),
        }
    }

    fn node(&self) -> Node {
        match &self.subject {
            Subject::At { path, line, .. } => (path.clone(), *line),
            Subject::Named(name) => (name.into(), 0),
        }
    }
}

impl End {
    fn of(function: &Function) -> End {
        End {
            seen: [function.node()].into_iter().collect(),
            frontier: vec![function.clone()],
        }
    }

    fn reach<'a>(&mut self, functions: impl Iterator<Item = &'a Function>) {
        self.frontier.extend(
            functions
                .filter(|function| self.seen.insert(function.node()))
                .cloned(),
        );
    }
}

impl Expansion {
    /// A table's entries go by their position, so only its type ties a function to the pointer that runs it.
    fn guessed_hops(&self) -> Vec<Hop> {
        let pairs = self.pointer_calls.iter().cartesian_product(&self.stored);
        let fitting = pairs.filter(|((.., wanted), (_, types))| wanted == types && types.len() > 1);
        fitting
            .map(|((caller, site, _), (callee, _))| Hop {
                caller: caller.clone(),
                callee: callee.clone(),
                site: Site {
                    is_certain: false,
                    ..site.clone()
                },
            })
            .collect()
    }
}

fn is_test(workspace: &Workspace, function: &Function) -> bool {
    cursor_of(workspace, function).is_some_and(|cursor| {
        cursor
            .sites(workspace)
            .at(cursor.at, &cursor.name, true)
            .is_test
    })
}

fn cursor_of(workspace: &Workspace, function: &Function) -> Option<Cursor> {
    Cursor::all(workspace, &function.subject).ok()?.pop()
}

fn expand_down(workspace: &Workspace, function: &Function, implemented: &Implemented) -> Expansion {
    let cursor = cursor_of(workspace, function);
    let mut calls = cursor.map_or(Vec::new(), |cursor| {
        calls_in(workspace, &cursor, Purpose::Chain)
    });
    calls.retain(|call| !call.is_logging);
    let mut expansion = Expansion {
        is_cut: calls.iter().any(|call| call.is_ambiguous),
        ..Expansion::default()
    };
    for mut call in calls
        .into_iter()
        .filter(|call| call.site.function.is_some())
    {
        let Some(target) = call.site.callee.take().and_then(|callee| callee.target) else {
            continue;
        };
        let mut site = Site {
            function: Some(function.subject.clone()),
            ..call.site
        };
        site.is_certain &= site.role == Some(Role::Call);
        let mut targets = vec![target];
        if let Some(member) = &call.member {
            site.through = Some(member.qualified_name());
            let types = signature_types(workspace, member).filter(|_| member.kind.is_variable());
            expansion
                .pointer_calls
                .extend(types.map(|types| (function.clone(), site.clone(), types)));
            if workspace.count_files_with(&member.name) > MAX_MEMBER_FILES {
                expansion.is_cut = true;
                continue;
            }
            targets = implemented.get(member.key(), || {
                let answer = implementations(workspace, &targets[0].subject());
                let sites = answer.into_iter().flat_map(|answer| answer.sites);
                sites.filter(|site| !site.is_test).collect()
            });
        }
        expansion.hops.extend(targets.iter().map(|target| Hop {
            caller: function.clone(),
            callee: Function::of_definition(target),
            site: Site {
                is_certain: site.is_certain && target.is_certain,
                ..site.clone()
            },
        }));
    }
    expansion
}

fn expand_up(workspace: &Workspace, function: &Function) -> Expansion {
    let mut expansion = Expansion {
        is_cut: workspace.count_files_with(&function.name) > MAX_CALLER_FILES,
        ..Expansion::default()
    };
    let sites = (!expansion.is_cut)
        .then(|| callers(workspace, &function.subject).ok())
        .flatten()
        .map(|answer| answer.sites)
        .unwrap_or_default();
    let is_in_table = sites
        .iter()
        .any(|site| site.function.is_none() && site.role == Some(Role::Value));
    if is_in_table
        && !sites
            .iter()
            .any(|site| site.through.is_some() && site.role == Some(Role::Call))
    {
        let meaning = cursor_of(workspace, function)
            .map(|cursor| Meaning::at(workspace, &cursor, Prefer::Declaration));
        let types =
            meaning.and_then(|meaning| signature_types(workspace, meaning.symbols.first()?));
        expansion
            .stored
            .extend(types.map(|types| (function.clone(), types)));
    }
    for mut site in sites {
        let Some(subject) = site.function.clone() else {
            continue;
        };
        let name = site.owner().unwrap_or_default().into();
        site.is_certain &= site.role != Some(Role::Value);
        expansion.hops.push(Hop {
            caller: Function { subject, name },
            callee: function.clone(),
            site,
        });
    }
    expansion
}

/// The rows of the tree, each with its level. A function's callers follow its first row only.
fn shortest(hops: &[&Hop], start: &Node, goal: &Node) -> Vec<(Site, usize)> {
    let by_caller = hops.iter().into_group_map_by(|hop| hop.caller.node());
    let mut distances = HashMap::default();
    distances.insert(start.clone(), 0);
    let mut into: HashMap<Node, Vec<&Hop>> = HashMap::default();
    let mut level = vec![start.clone()];
    for distance in 1.. {
        if level.is_empty() || into.contains_key(goal) {
            break;
        }
        for hop in std::mem::take(&mut level)
            .iter()
            .filter_map(|node| by_caller.get(node))
            .flatten()
        {
            let node = hop.callee.node();
            if let Entry::Vacant(entry) = distances.entry(node.clone()) {
                entry.insert(distance);
                level.push(node.clone());
            }
            // The goal may be the start, for a function that comes to call itself.
            if distances[&node] == distance || node == *goal {
                into.entry(node).or_default().push(hop);
            }
        }
    }
    let mut calls_of = |node: &Node, level: usize| {
        let mut own = into.remove(node).unwrap_or_default();
        own.merge_sort_by_key(|hop| {
            (
                !hop.site.is_certain,
                &hop.site.place.absolute,
                hop.site.line,
            )
        });
        let distinct: Vec<_> = own
            .into_iter()
            .unique_by(|hop| hop.site.subject())
            .map(|hop| (hop, level))
            .collect();
        distinct.into_iter().rev()
    };
    let mut rows = Vec::new();
    let mut pending: Vec<_> = calls_of(goal, 1).collect();
    while let Some((hop, level)) = pending.pop() {
        rows.push((hop.site.clone(), level));
        pending.extend(calls_of(&hop.caller.node(), level + 1));
    }
    rows
}
