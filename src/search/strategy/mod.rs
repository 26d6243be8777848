//! The ways to answer a query. Each drives the same stages, and hands its hits to the collector.

mod all_lines;
mod file_name;
pub mod paste;
mod question;
mod terms;

pub use all_lines::each_line;
pub use file_name::FileNameSearch;
pub use question::{QuestionSearch, marks as question_marks};
pub use terms::TermSearch;

use super::collect::Collector;
use super::context::{Context, Interrupt};

pub trait Strategy: Send + Sync {
    /// Does a bounded amount of work. An interrupted step changes nothing that a later one sees.
    fn step(&mut self, context: &Context, collector: &mut Collector)
    -> Result<Progress, Interrupt>;
}

pub enum Progress {
    More,
    /// It is the next strategy's turn.
    Done,
    /// No other strategy could add anything.
    Final,
}
