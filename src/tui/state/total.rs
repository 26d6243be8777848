//! The numbers that a list gives of itself.

use std::fmt;

use indicatif::HumanCount;

#[derive(Clone, Copy)]
pub struct Total {
    pub matches: usize,
    pub files: usize,
    pub is_exact: bool,
}

#[derive(Clone, Copy)]
pub struct MatchCount {
    pub matches: usize,
    pub is_exact: bool,
}

impl fmt::Display for MatchCount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let start = if self.is_exact { "" } else { "at least " };
        let ending = if self.matches == 1 { "" } else { "es" };
        write!(
            out,
            "{start}{} match{ending}",
            HumanCount(self.matches as u64)
        )
    }
}

impl Total {
    pub fn of_files(files: usize) -> Total {
        Total {
            matches: files,
            files,
            is_exact: true,
        }
    }
}
