//! The change as a list of definitions, with what the selected one affects.

use ratatui::layout::Rect;
use ratatui::style::Style;
use tui_input::{Input, InputRequest};

use crate::engine::history::{Change, ChangeKind, Impact};
use crate::present;
use crate::text::counted;
use crate::tui::keymap::{Action, Direction, Motion, ReviewAction};
use crate::tui::layout::{Focus, Layout};
use crate::tui::listing::Relation;
use crate::tui::modes::{Field, Hint, Pane};
use crate::tui::state::{ClickTarget, ReviewRow, ReviewState, State, steps};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left, take_right};

/// Below the list, for the selected row's callers and tests.
const IMPACT_ROWS: u16 = 2;

/// The field is the review's own, which outlasts the pane. This copy is the one being edited.
pub struct ReviewPane(Input);

impl ReviewPane {
    /// The query that opens it.
    pub const QUERY: &str = "is:changed";

    pub fn open(update: &mut Update) {
        update.focus_query();
        let review = update.state.review.get_or_insert_default();
        review.followed = None;
        let pane = ReviewPane(review.input.clone());
        update.state.modes.push(pane);
    }

    pub fn draw_in(canvas: &mut Canvas, state: &State, area: Rect) {
        let theme = canvas.theme;
        let Some(review_state) = &state.review else {
            return;
        };
        let mut pane = canvas.pane(area, state.modes.has::<ReviewPane>());
        let review = match (&review_state.failure, &review_state.review) {
            (Some(failure), _) => return canvas.message(pane.body, failure, theme.warning),
            (None, None) => return canvas.message(pane.body, "asking git…", theme.faint),
            (None, Some(review)) => review,
        };
        let changes = (0..review_state.rows.len()).filter_map(|row| review_state.change(row));
        let (count, seen) = changes.fold((0, 0), |(count, seen), (_, change)| {
            (count + 1, seen + usize::from(review_state.is_seen(change)))
        });
        canvas.title(&mut pane.title, &counted(count, "change"), BOLD);
        if review_state.loading.is_pending()
            && review_state.loading.job().is_some_and(|job| job.is_first)
        {
            canvas.write(&mut pane.title, "so far ", theme.faint);
        }
        if seen > 0 {
            canvas.write(&mut pane.title, format!("· {seen} seen "), theme.faint);
        }
        if let Some(note) = review.notes.first() {
            canvas.write(&mut pane.title, format!("· {note} "), theme.warning);
        }
        if review.changes.is_empty() {
            return canvas.message(
                pane.body,
                "Nothing has changed. --base names what to compare with.",
                theme.faint,
            );
        }

        let list = Rect {
            height: list_rows(pane.body.height.into()) as u16,
            ..pane.body
        };
        for (mut row, index) in list
            .rows()
            .zip(review_state.menu.top..review_state.rows.len())
        {
            canvas.target(row, ClickTarget::Row(index));
            canvas.start_row(&mut row, index == review_state.menu.selected);
            take_right(&mut row, 1);
            match review_state.rows[index] {
                ReviewRow::File(file) => {
                    let room = row.width.into();
                    canvas.write_place(
                        &mut row,
                        &review.files[file].place,
                        state.has_one_repo(),
                        room,
                        BOLD,
                    );
                }
                ReviewRow::Change(position) => draw_change(
                    canvas,
                    review_state,
                    row,
                    position,
                    &review.changes[position],
                ),
                ReviewRow::Folded(count) => {
                    let sign = if review_state.shows_folded {
                        "▾"
                    } else {
                        "▸"
                    };
                    canvas.write(
                        &mut row,
                        format!("{sign} {count} generated or white space"),
                        theme.faint,
                    );
                }
            }
        }
        canvas.scrollbar(
            area,
            review_state.menu.top,
            list.height.into(),
            review_state.rows.len(),
        );
        let selected = review_state.change(review_state.menu.selected);
        let impact = selected.and_then(|(position, change)| {
            Some(present::impact_lines(
                change,
                review_state.impacts.get(&position)?.as_ref()?,
            ))
        });
        for (mut row, line) in pane
            .body
            .rows()
            .skip(list.height.into())
            .zip(impact.unwrap_or_default())
        {
            take_left(&mut row, 1);
            canvas.write(&mut row, line, theme.accent);
        }
    }
}

impl Pane for ReviewPane {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Side)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let page = list_rows(update.state.side_rows());
        let is_typed = update.state.prompt.text() == ReviewPane::QUERY;
        let Some(review) = &mut update.state.review else {
            return false;
        };
        let is_on_fold = matches!(
            review.rows.get(review.menu.selected),
            Some(ReviewRow::Folded(_))
        );
        match action {
            Action::Move(motion @ (Motion::Row(_) | Motion::Page(_))) => {
                update.step_review(steps(motion, page))
            }
            Action::Select(direction) => update.step_review(direction.steps(1)),
            Action::Mark(Direction::Forward) => update.act_on_review(ReviewAction::Tick),
            Action::Unfold | Action::Accept if is_on_fold || action == Action::Unfold => {
                review.shows_folded ^= true;
                review.lay_out();
            }
            Action::Accept | Action::Read => match review.location() {
                Some(_) => update.focus_preview(),
                None => update.show_error("this row has no text to show"),
            },
            Action::Cancel => update.end_review(),
            // The filter that opened the list is taken back like any text.
            Action::Edit(
                InputRequest::DeletePrevChar
                | InputRequest::DeletePrevWord
                | InputRequest::DeleteLine,
            ) if is_typed && review.input.value().is_empty() => {
                update.end_review();
                update.act(action);
            }
            _ => return false,
        }
        true
    }

    fn settle(update: &mut Update) {
        update.reveal_review();
        update.follow_review();
    }

    fn choose(update: &mut Update, row: usize, _: bool) {
        if let Some(review) = &mut update.state.review {
            review.menu.selected = row;
        }
        update.step_review(0);
    }

    fn field(&self) -> Option<Field<'_>> {
        Some(Field {
            label: ReviewPane::QUERY,
            input: &self.0,
            placeholder: "a query, to narrow the list",
        })
    }

    fn input(&mut self) -> Option<&mut Input> {
        Some(&mut self.0)
    }

    fn edited(update: &mut Update) {
        let state = &mut *update.state;
        if let Some((review, pane)) = state.review.as_mut().zip(state.modes.get::<ReviewPane>()) {
            review.input = pane.0.clone();
        }
    }

    fn is_unready_for(&self, state: &State, action: Option<Action>) -> bool {
        let is_awaited = |review: &ReviewState| {
            (review.review.is_none() && review.failure.is_none()) || review.narrowing.is_pending()
        };
        matches!(
            action,
            Some(Action::Accept | Action::Read | Action::Move(_) | Action::Mark(_))
        ) && state.review.as_ref().is_some_and(is_awaited)
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Accept, "read"),
            (Action::Mark(Direction::Forward), "seen"),
            (Action::Ask(Relation::Callers), "callers"),
            (Action::Cancel, "end the review"),
        ]
    }

    fn draw(&self, canvas: &mut Canvas, state: &State, layout: &Layout) {
        ReviewPane::draw_in(canvas, state, layout.list);
    }
}

impl Update<'_> {
    pub fn reveal_review(&mut self) {
        let rows = list_rows(self.state.side_rows());
        if let Some(review) = &mut self.state.review {
            review.menu.reveal_row(review.rows.len(), rows);
            // The first row of a file needs its heading.
            review.menu.top = review
                .menu
                .top
                .min(review.menu.selected.saturating_sub(usize::from(rows > 1)));
        }
    }
}

fn list_rows(height: usize) -> usize {
    let impact = usize::from(IMPACT_ROWS);
    if height > 3 * impact {
        height - impact
    } else {
        height
    }
}

fn draw_change(
    canvas: &mut Canvas,
    state: &ReviewState,
    mut row: Rect,
    position: usize,
    change: &Change,
) {
    let theme = canvas.theme;
    let (sign, style) = match change.kind {
        ChangeKind::Added => ("+ ", theme.added),
        ChangeKind::Modified => ("~ ", theme.warning),
        ChangeKind::Removed => ("- ", theme.removed),
        ChangeKind::Moved => ("→ ", theme.accent),
    };
    let is_seen = state.is_seen(change);
    canvas.write(&mut row, if is_seen { "✓ " } else { "  " }, theme.added);
    canvas.write(&mut row, sign, style);
    let room = usize::from(row.width).saturating_sub(change.label().len().min(24));
    let impact = state.impacts.get(&position).and_then(Option::as_ref);
    let marks = impact
        .map(|impact| marks(canvas, change, impact))
        .unwrap_or_default();
    let signature = change
        .is_signature_changed
        .then(|| (" signature".into(), theme.warning));
    let mut used = 0;
    let fitting = signature
        .into_iter()
        .chain(marks)
        .take_while(|(text, _): &(String, Style)| {
            used += text.len();
            used <= room
        });
    let fitting: Vec<_> = fitting.collect();
    for (text, style) in fitting.into_iter().rev() {
        canvas.write_right(&mut row, text, style);
    }
    canvas.write(
        &mut row,
        change.label(),
        if is_seen || change.definition.is_none() {
            theme.faint
        } else {
            PLAIN
        },
    );
}

fn marks(canvas: &Canvas, change: &Change, impact: &Impact) -> Vec<(String, Style)> {
    let theme = canvas.theme;
    if change.kind == ChangeKind::Removed {
        if impact.callers.is_empty() {
            return Vec::new();
        }
        let is_certain = impact.callers.iter().any(|used| used.site.is_certain);
        let mark = if is_certain {
            (" still used".into(), theme.removed.bold())
        } else {
            (" still used?".into(), theme.warning)
        };
        return vec![mark];
    }
    let untouched = impact
        .callers
        .iter()
        .filter(|caller| !caller.is_changed)
        .count();
    let callers = (untouched > 0).then(|| format!(" {untouched} untouched"));
    let is_untested = impact.tests.is_empty() && !impact.is_partial && !impact.callers.is_empty();
    callers
        .into_iter()
        .chain(is_untested.then(|| " · no test".into()))
        .map(|text| (text, theme.faint))
        .collect()
}
