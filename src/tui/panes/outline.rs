//! The previewed file's definitions, to filter and pick from.

use std::sync::Arc;

use tui_input::Input;

use crate::syntax::{Colour, DefinitionKind, OutlineEntry};
use crate::text::{Cancelled, counted};
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::{Focus, Layout};
use crate::tui::modes::{Field, Hint, Pane};
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{ClickTarget, IndexedOutline, Menu, Position, State};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left};

pub struct OutlinePane {
    input: Input,
    menu: Menu,
    origin: Position,
    request: Request<FilterOutline>,
}

/// Finds the entries whose owner and name hold the letters of each word of the filter in order.
#[derive(Clone)]
pub struct FilterOutline {
    outline: Arc<IndexedOutline>,
    filter: String,
}

pub struct Filtered {
    asked: FilterOutline,
    /// The entries that pass, as indices, the closest names first.
    order: Vec<u32>,
}

/// How well an entry matches a filter, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    Whole,
    Prefix,
    Substring,
    Subsequence,
}

impl OutlinePane {
    pub fn toggle(update: &mut Update) {
        if update.state.previewed().is_some() {
            update.toggle(|update| OutlinePane {
                input: Input::default(),
                menu: Menu::default(),
                origin: update.state.preview_pane.position,
                request: Request::default(),
            });
        }
    }

    fn len(&self) -> usize {
        self.request
            .answer
            .as_ref()
            .map_or(0, |shown| shown.order.len())
    }

    fn entry(&self, position: usize) -> Option<&OutlineEntry> {
        let shown = self.request.answer.as_ref()?;
        Some(&shown.asked.outline.entries()[*shown.order.get(position)? as usize])
    }

    /// Moves the preview to the selected entry, and says whether there is one.
    fn peek(state: &mut State) -> bool {
        let rows = state.detail_rows();
        let Some(pane) = state.modes.get::<OutlinePane>() else {
            return false;
        };
        let selected = pane.entry(pane.menu.selected);
        match selected {
            Some(entry) => state.preview_pane.go_to_name(entry.line, &entry.name, rows),
            None => state.preview_pane.position = pane.origin,
        }
        selected.is_some()
    }
}

impl Pane for OutlinePane {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Side)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let rows = update.state.side_rows();
        match action {
            Action::Accept | Action::Ask(_) if !OutlinePane::peek(update.state) => {
                update.show_error("no definition matches")
            }
            Action::Accept => update.stay_at_choice(),
            Action::Move(Motion::End(_)) => return false,
            _ => {
                let pane = update.state.modes.get_mut::<OutlinePane>();
                let has_moved = pane.is_some_and(|pane| pane.menu.follow(action, pane.len(), rows));
                if has_moved {
                    OutlinePane::peek(update.state);
                }
                return has_moved;
            }
        }
        true
    }

    fn settle(update: &mut Update) {
        let rows = update.state.side_rows();
        let outline = update.state.outline().cloned();
        let Some((pane, outline)) = update.state.modes.get_mut::<OutlinePane>().zip(outline) else {
            return;
        };
        pane.menu.reveal_row(pane.len(), rows);
        let filter = pane.input.value().trim().to_owned();
        if !pane
            .request
            .job()
            .is_some_and(|job| Arc::ptr_eq(&job.outline, &outline) && job.filter == filter)
        {
            update.start(FilterOutline { outline, filter });
        }
    }

    fn choose(update: &mut Update, row: usize, _: bool) {
        if let Some(pane) = update.state.modes.get_mut::<OutlinePane>() {
            pane.menu.selected = row;
        }
        update.act(Action::Accept);
    }

    fn is_unready_for(&self, _: &State, action: Option<Action>) -> bool {
        let picks = matches!(
            action,
            Some(
                Action::Accept
                    | Action::Ask(_)
                    | Action::Move(Motion::Row(_) | Motion::Page(_))
                    | Action::Select(_)
            )
        );
        picks && (self.request.answer.is_none() || self.request.is_pending())
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Move(Motion::Row(Direction::Forward)), "look"),
            (Action::Accept, "go there"),
            (Action::Cancel, "cancel"),
        ]
    }

    fn field(&self) -> Option<Field<'_>> {
        Some(Field {
            label: "outline",
            input: &self.input,
            placeholder: "type to filter",
        })
    }

    fn input(&mut self) -> Option<&mut Input> {
        Some(&mut self.input)
    }

    fn origin(&self) -> Option<Position> {
        Some(self.origin)
    }

    fn draw(&self, canvas: &mut Canvas, _: &State, layout: &Layout) {
        let theme = canvas.theme;
        let mut pane = canvas.pane(layout.list, true);
        let menu = self.menu;
        canvas.title(&mut pane.title, "Outline", BOLD);
        let Some(shown) = &self.request.answer else {
            return canvas.message(pane.body, "reading…", theme.faint);
        };
        canvas.write(
            &mut pane.title,
            format!("· {} ", counted(self.len(), "definition")),
            theme.faint,
        );
        let is_nested = shown.asked.filter.is_empty();
        if self.len() == 0 && !is_nested {
            canvas.message(pane.body, "no definition matches", theme.faint);
        }
        let entries = (menu.top..).map_while(|index| Some((index, self.entry(index)?)));
        for ((index, entry), mut row) in entries.zip(pane.body.rows()) {
            canvas.target(row, ClickTarget::Row(index));
            let is_selected = index == menu.selected;
            canvas.start_row(&mut row, is_selected);
            canvas.write_right(&mut row, format!(" {:>5} ", entry.line), theme.faint);
            if row.width > 30 {
                canvas.write_right(&mut row, format!(" {}", entry.kind.name()), theme.faint);
            }
            take_left(
                &mut row,
                1 + if is_nested { 2 * entry.depth.min(6) } else { 0 },
            );
            if let Some(owner) = &entry.owner {
                canvas.write(&mut row, owner, theme.faint);
                canvas.write(&mut row, " › ", theme.faint);
            }
            let style = match entry.kind {
                DefinitionKind::Function | DefinitionKind::Declaration => {
                    theme.syntax(Colour::Function)
                }
                DefinitionKind::Type => theme.syntax(Colour::Type),
                DefinitionKind::Constant | DefinitionKind::Macro => theme.syntax(Colour::Constant),
                DefinitionKind::Variable | DefinitionKind::Member => PLAIN,
            };
            canvas.write(
                &mut row,
                &entry.name,
                if is_selected { style.bold() } else { style },
            );
        }
        canvas.scrollbar(layout.list, menu.top, pane.body.height.into(), self.len());
    }
}

impl Job for FilterOutline {
    type Answer = Filtered;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, _: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let lowered = self.filter.to_lowercase();
        let entries = (0..).zip(self.outline.entries());
        let mut ranked: Vec<_> = entries
            .filter_map(|(index, entry)| Some((quality(entry, &lowered)?, index)))
            .collect();
        ranked.sort_unstable();
        Ok(Filtered {
            order: ranked.into_iter().map(|(_, index)| index).collect(),
            asked: self,
        })
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.modes.get_mut::<OutlinePane>()?.request)
    }

    fn take(update: &mut Update, filtered: Self::Answer) {
        let rows = update.state.side_rows();
        let Some(pane) = update.state.modes.get_mut::<OutlinePane>() else {
            return;
        };
        let FilterOutline { outline, filter } = filtered.asked.clone();
        if pane
            .request
            .answer
            .replace(filtered)
            .is_some_and(|old| old.asked.filter == filter)
        {
            return;
        }
        pane.menu = Menu::default();
        if !filter.is_empty() {
            OutlinePane::peek(update.state);
            return;
        }
        // The whole outline opens on the entry nearest above the cursor, and leaves the cursor be.
        let above = outline
            .entries()
            .partition_point(|entry| entry.line <= pane.origin.cursor.line);
        pane.menu.selected = above.saturating_sub(1);
        pane.menu.top = pane.menu.selected.saturating_sub(rows / 2);
        update.state.preview_pane.position = pane.origin;
    }
}

fn quality(entry: &OutlineEntry, filter: &str) -> Option<MatchQuality> {
    if filter.is_empty() {
        return Some(MatchQuality::Whole);
    }
    let name = entry.name.to_lowercase();
    let owner = entry.owner.as_deref().unwrap_or_default().to_lowercase();
    let qualified = format!("{owner}.{name}");
    let is_subsequence = |word: &str| {
        let mut rest = qualified.chars();
        word.chars().all(|wanted| rest.any(|c| c == wanted))
    };
    let words = || filter.split_whitespace();
    if name == filter {
        Some(MatchQuality::Whole)
    } else if name.starts_with(filter) {
        Some(MatchQuality::Prefix)
    } else if words().all(|word| qualified.contains(word)) {
        Some(MatchQuality::Substring)
    } else {
        words()
            .all(is_subsequence)
            .then_some(MatchQuality::Subsequence)
    }
}
