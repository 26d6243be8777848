//! The results counted by group, to keep or leave out one. A search gets a filter in its query; an
//! answer of the resolver's is filtered where it stands.

use std::cmp::Reverse;

use indicatif::HumanCount;
use itertools::Itertools;

use crate::engine::navigation::Site;
use crate::engine::{Facet, FacetGroup};
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::{Focus, Layout};
use crate::tui::modes::{Hint, Pane};
use crate::tui::state::{Answered, ClickTarget, Menu, SiteGroup, State};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left, take_right};

const GROUP_WIDTH: usize = 10;
const BAR_WIDTH: usize = 12;
const MAX_FOLDERS: usize = 12;

pub struct Narrow {
    menu: Menu,
    choices: Vec<Choice>,
    /// How many uses the choices were counted from.
    counted_uses: Option<usize>,
}

#[derive(Clone)]
struct Choice {
    heading: &'static str,
    label: String,
    count: usize,
    narrowing: Narrowing,
}

#[derive(Clone)]
enum Narrowing {
    AddToQuery(String),
    Keep(SiteGroup),
    KeepAll,
}

impl Narrow {
    pub fn toggle(update: &mut Update) {
        if !update.state.is_start() && !update.state.results.items.is_empty() {
            update.toggle(|_| Narrow {
                menu: Menu::default(),
                choices: Vec::new(),
                counted_uses: None,
            });
        }
    }

    fn apply(update: &mut Update, is_wanted: bool) {
        let pane = update.state.modes.get::<Narrow>();
        let Some(choice) = pane
            .and_then(|pane| pane.choices.get(pane.menu.selected))
            .cloned()
        else {
            return;
        };
        let group = match choice.narrowing {
            Narrowing::AddToQuery(filter) => {
                let narrowed =
                    update.narrowed(&format!("{}{filter}", if is_wanted { "" } else { "-" }));
                update.focus_query();
                return update.go_to_query(&narrowed);
            }
            Narrowing::Keep(group) => Some(group),
            Narrowing::KeepAll => None,
        };
        let Some(mut answer) = update.state.results.answer.clone() else {
            return;
        };
        match group {
            Some(group) => answer.filter.push((group, is_wanted)),
            None => answer.filter.clear(),
        }
        if !answer.uses.iter().any(|found| answer.admits(&found.site)) {
            return update.show_error("that would leave no row");
        }
        update.focus_list();
        update.record_jump();
        update.state.results.answer = Some(answer);
        update.state.results.arrange();
    }

    /// Moves to the first choice of the next group that way.
    fn step_group(&mut self, direction: Direction) {
        let choices = &self.choices;
        let here = self.menu.selected;
        let mut firsts = (0..choices.len())
            .filter(|&index| index == 0 || choices[index - 1].heading != choices[index].heading);
        let found = match direction {
            Direction::Forward => firsts.find(|&first| first > here),
            Direction::Back => firsts.rfind(|&first| first < here),
        };
        self.menu.selected = found.unwrap_or(here);
    }
}

impl Pane for Narrow {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Cover)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let rows = update.state.detail_rows();
        match (action, update.state.modes.get_mut::<Narrow>()) {
            (Action::Accept, _) => Narrow::apply(update, true),
            (Action::Exclude, _) => Narrow::apply(update, false),
            (Action::Move(Motion::Sideways(direction)), Some(pane)) => pane.step_group(direction),
            (_, pane) => {
                return pane.is_some_and(|pane| pane.menu.follow(action, pane.choices.len(), rows));
            }
        }
        true
    }

    fn settle(update: &mut Update) {
        let rows = update.state.detail_rows();
        let State {
            modes,
            results,
            search,
            ..
        } = update.state;
        let Some(pane) = modes.get_mut::<Narrow>() else {
            return;
        };
        match &results.answer {
            Some(answer)
                if pane.counted_uses.replace(answer.uses.len()) == Some(answer.uses.len()) => {}
            Some(answer) => pane.choices = choices_of(answer),
            None => {
                let facets = search
                    .counts
                    .answer
                    .iter()
                    .flat_map(|counts| &counts.facets);
                pane.choices = facets.map(choice_of).collect();
            }
        }
        pane.menu.reveal_row(pane.choices.len(), rows);
    }

    fn choose(update: &mut Update, row: usize, is_right_click: bool) {
        if let Some(pane) = update.state.modes.get_mut::<Narrow>() {
            pane.menu.selected = row;
        }
        Narrow::apply(update, !is_right_click);
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Accept, "only these"),
            (Action::Exclude, "exclude"),
            (
                Action::Move(Motion::Sideways(Direction::Forward)),
                "next group",
            ),
            (Action::Cancel, "results"),
        ]
    }

    fn draw(&self, canvas: &mut Canvas, state: &State, layout: &Layout) {
        let theme = canvas.theme;
        let mut pane = canvas.pane(layout.detail, true);
        canvas.title(&mut pane.title, "Matches by", BOLD);
        let is_exact = match &state.results.answer {
            Some(answer) => !answer.is_partial,
            None => state.counts().is_some_and(|counts| counts.is_complete),
        };
        match self
            .choices
            .get(self.menu.selected)
            .map(|choice| &choice.narrowing)
        {
            Some(Narrowing::AddToQuery(filter)) => {
                canvas.write_right(&mut pane.title, format!(" adds {filter} "), theme.faint)
            }
            Some(_) => {}
            None if is_exact => canvas.message(pane.body, "nothing to narrow by", theme.faint),
            None => canvas.message(pane.body, "counting…", theme.faint),
        }
        let most = self
            .choices
            .iter()
            .map(|choice| choice.count)
            .max()
            .unwrap_or(0)
            .max(1);
        for ((index, choice), mut row) in self
            .choices
            .iter()
            .enumerate()
            .skip(self.menu.top)
            .zip(pane.body.rows())
        {
            canvas.target(row, ClickTarget::Row(index));
            let is_selected = index == self.menu.selected;
            canvas.start_row(&mut row, is_selected);
            take_right(&mut row, 1);
            if row.width > 30 {
                let mut cell = take_left(&mut row, GROUP_WIDTH);
                if index == self.menu.top || self.choices[index - 1].heading != choice.heading {
                    canvas.write(&mut cell, choice.heading, theme.faint);
                }
            }
            if row.width > 40 {
                canvas.bar(take_right(&mut row, BAR_WIDTH), choice.count, most);
            }
            let more = if is_exact { "" } else { "+" };
            canvas.write_right(
                &mut row,
                format!(" {}{more} ", HumanCount(choice.count as u64)),
                theme.faint,
            );
            let style = if is_selected {
                theme.accent.bold()
            } else {
                PLAIN
            };
            canvas.write_tail(&mut row, choice.label.as_bytes(), usize::MAX, style);
        }
        canvas.scrollbar(
            layout.detail,
            self.menu.top,
            pane.body.height.into(),
            self.choices.len(),
        );
    }
}

fn choice_of(facet: &Facet) -> Choice {
    Choice {
        heading: group_name(facet.group),
        label: facet.label.clone(),
        count: facet.files,
        narrowing: Narrowing::AddToQuery(facet.filter.clone()),
    }
}

/// The groups that would divide the rows on show.
fn choices_of(answer: &Answered) -> Vec<Choice> {
    let sites: Vec<_> = answer
        .uses
        .iter()
        .map(|found| &found.site)
        .filter(|site| answer.admits(site))
        .collect();
    let shared = |site: &&Site| {
        site.place
            .relative
            .iter()
            .zip(&sites[0].place.relative)
            .take_while(|(own, first)| own == first)
            .count()
    };
    let shared_depth = sites.iter().map(shared).min().unwrap_or(0);
    let folder = |site: &Site| {
        let own = site.place.relative.parent()?;
        (own.iter().count() > shared_depth)
            .then(|| SiteGroup::Folder(own.iter().take(shared_depth + 1).collect()))
    };
    let counted = |heading, group_of: &dyn Fn(&Site) -> Option<SiteGroup>| {
        let counts = sites
            .iter()
            .filter_map(|site| group_of(site))
            .counts()
            .into_iter();
        let choices =
            counts
                .filter(|(_, count)| *count < sites.len())
                .map(move |(group, count)| Choice {
                    heading,
                    label: group.label(true),
                    count,
                    narrowing: Narrowing::Keep(group),
                });
        choices.sorted_by_key(|choice| (Reverse(choice.count), choice.label.clone()))
    };
    let all = Choice {
        heading: "",
        label: "all".into(),
        count: answer.uses.len(),
        narrowing: Narrowing::KeepAll,
    };
    let mut choices: Vec<_> = (!answer.filter.is_empty())
        .then_some(all)
        .into_iter()
        .collect();
    choices.extend(counted("kind", &|site| {
        site.is_test.then_some(SiteGroup::Test)
    }));
    choices.extend(counted("kind", &|site| {
        (!site.is_certain).then_some(SiteGroup::Guess)
    }));
    choices.extend(counted("kind", &|site| {
        Some(SiteGroup::Helper).filter(|group| group.holds(site))
    }));
    choices.extend(counted("role", &|site| {
        site.role.map(|role| SiteGroup::Role(role.name()))
    }));
    choices.extend(counted("repo", &|site| {
        Some(SiteGroup::Repository(site.place.repo.clone()))
    }));
    choices.extend(counted("folder", &folder).take(MAX_FOLDERS));
    choices
}

fn group_name(group: FacetGroup) -> &'static str {
    match group {
        FacetGroup::Repository => "repo",
        FacetGroup::Folder => "folder",
        FacetGroup::Language => "language",
        FacetGroup::Kind => "kind",
        FacetGroup::Spelling => "spelling",
    }
}
