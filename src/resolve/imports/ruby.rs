//! What Ruby's code sees that no scope around it declares.

use std::path::Path;
use std::sync::Arc;

use super::namespaces;
use crate::resolve::infer::{Resolution, Resolver};
use crate::resolve::unit::Unit;
use crate::sort::MergeSort;

pub fn global(resolver: &mut Resolver, from: &Arc<Unit>, name: &str) -> Resolution {
    match name.starts_with('@') {
        true => of_controller(resolver, &from.path, name).unwrap_or_default(),
        false => namespaces::undefined(resolver, from, "", name),
    }
}

/// Rails lends a view the instance variables of the controller or mailer that its folder is named after.
fn of_controller(resolver: &mut Resolver, view: &Path, name: &str) -> Option<Resolution> {
    let views = view.ancestors().find(|folder| folder.ends_with("views"))?;
    let owner = view.parent()?.strip_prefix(views).ok()?.display();
    let paths = [
        format!("controllers/{owner}_controller.rb"),
        format!("mailers/{owner}.rb"),
    ];
    let file = paths
        .iter()
        .find_map(|path| resolver.workspace.locate(&views.with_file_name(path)))?;
    let unit = resolver.unit(file)?;
    let action = view.file_name()?.to_str()?.split('.').next()?;
    let is_in_action = |at| unit.around(at).iter().any(|&id| *unit[id].name == *action);
    let mut all: Vec<_> = unit.symbols_named(name).collect();
    all.merge_sort_by_key(|assignment| !is_in_action(assignment.at));
    // Any action may render the view.
    resolver.is_guess = true;
    Some(Resolution::of_symbols(all))
}
