//! What the flags add up to, and how they bear on each other.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use grep_printer::{HyperlinkFormat, UserColorSpec};
use termcolor::ColorChoice;

use crate::grep::{Binary, Filter, Pattern, Purpose, ReadOptions, STDIN, Selection};

#[derive(Default)]
pub struct Settings {
    pub mode: Mode,
    pub pattern: Pattern,
    pub reading: ReadOptions,
    pub selection: Selection,
    pub style: Style,
    pub is_quiet: bool,
    pub hides_messages: bool,
    pub hides_rule_messages: bool,
    pub shows_stats: bool,
    pub unsupported: Unsupported,
    pub sources: Vec<PatternSource>,
    context: ContextLines,
    restrictions_lifted: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Lines,
    Json,
    CountLines,
    CountMatches,
    FilesWithMatch,
    FilesWithoutMatch,
    Files,
    Types,
}

/// Which of these flags of ripgrep's are in force.
#[derive(Default)]
pub struct Unsupported {
    pub pcre2: bool,
    pub search_zip: bool,
    pub pre: bool,
}

pub enum PatternSource {
    Typed(String),
    File(PathBuf),
}

#[derive(Default)]
pub struct ContextLines {
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub around: usize,
}

/// `None` leaves a choice to the other flags and to where the output goes.
#[derive(Default)]
pub struct Style {
    pub line_numbers: Option<bool>,
    pub paths: Option<bool>,
    pub headings: Option<bool>,
    pub columns: Option<bool>,
    pub byte_offsets: bool,
    pub is_for_vim: bool,
    pub only_matches: bool,
    pub replacement: Option<Vec<u8>>,
    pub max_columns: Option<u64>,
    pub previews_long_lines: bool,
    pub trims: bool,
    pub shows_zero: bool,
    pub is_line_buffered: Option<bool>,
    pub colour: ColorChoice,
    pub colours: Vec<UserColorSpec>,
    pub links: Option<HyperlinkFormat>,
    pub separators: Separators,
}

pub struct Separators {
    pub context: Option<Vec<u8>>,
    pub match_field: Vec<u8>,
    pub context_field: Vec<u8>,
    pub in_path: Option<u8>,
    pub after_path: Option<u8>,
}

impl Default for Separators {
    fn default() -> Separators {
        Separators {
            context: Some("--".into()),
            match_field: ":".into(),
            context_field: "-".into(),
            in_path: None,
            after_path: None,
        }
    }
}

/// What single flags do.
impl Settings {
    pub fn filter(&mut self) -> &mut Filter {
        &mut self.selection.filter
    }

    /// Asking for context cancels an earlier `--passthru`, and the other way round.
    pub fn context(&mut self) -> &mut ContextLines {
        self.reading.reports_every_line = false;
        &mut self.context
    }

    pub fn report_every_line(&mut self) {
        self.reading.reports_every_line = true;
        self.context = ContextLines::default();
    }

    pub fn lift_a_restriction(&mut self) {
        self.restrictions_lifted += 1;
        match self.restrictions_lifted {
            1 => self.filter().disregard_all(true),
            2 => self.filter().takes_hidden = true,
            _ => self.reading.binary = Binary::Noted,
        }
    }

    pub fn use_json(&mut self, yes: bool) {
        if yes {
            self.mode = Mode::Json;
        } else if self.mode == Mode::Json {
            self.mode = Mode::Lines;
        }
    }
}

/// What follows from all of them.
impl Settings {
    pub fn complete<'a>(&mut self, mut operands: impl Iterator<Item = &'a OsString>) -> Result<()> {
        ensure!(
            self.restrictions_lifted <= 3,
            "-u can be given at most three times"
        );
        let Unsupported {
            pcre2,
            search_zip,
            pre,
        } = self.unsupported;
        for (is_used, long) in [(pcre2, "pcre2"), (search_zip, "search-zip"), (pre, "pre")] {
            ensure!(!is_used, "ripgrep's --{long} is not supported");
        }
        let is_search = !matches!(self.mode, Mode::Files | Mode::Types);
        if is_search && self.sources.is_empty() {
            let pattern = operands.next().context("no pattern was given")?;
            let pattern = grep_cli::pattern_from_os(pattern)?;
            self.sources.push(PatternSource::Typed(pattern.into()));
        }
        self.selection.paths = operands.map(PathBuf::from).collect();
        if is_search {
            self.read_patterns()?;
        }
        self.shows_stats = is_search && (self.shows_stats || self.mode == Mode::Json);

        self.mode = match self.mode {
            Mode::CountMatches if self.reading.is_inverted => Mode::CountLines,
            Mode::CountLines if self.style.only_matches => Mode::CountMatches,
            mode => mode,
        };
        self.selection.purpose = match self.mode {
            Mode::Files | Mode::Types => Purpose::Names,
            Mode::FilesWithoutMatch => Purpose::EveryFile,
            Mode::CountLines | Mode::CountMatches if self.style.shows_zero => Purpose::EveryFile,
            _ if self.shows_stats => Purpose::Totals,
            _ => Purpose::Matches,
        };
        self.reading.lines_before = self.context.before.unwrap_or(self.context.around);
        self.reading.lines_after = self.context.after.unwrap_or(self.context.around);
        self.reading.counts_lines = self
            .style
            .line_numbers
            .unwrap_or(self.implies_line_numbers());
        Ok(())
    }

    pub fn can_match(&self) -> bool {
        (self.reading.is_inverted || !self.pattern.alternatives.is_empty())
            && self.reading.max_count != Some(0)
    }

    pub fn shows_paths(&self) -> bool {
        let by_default = || self.style.is_for_vim || !self.selection.is_one_file();
        self.style.paths.unwrap_or_else(by_default)
    }

    pub fn shows_columns(&self) -> bool {
        self.style.columns.unwrap_or(self.style.is_for_vim)
    }

    pub fn shows_headings(&self) -> bool {
        !self.style.is_for_vim
            && self
                .style
                .headings
                .unwrap_or_else(|| io::stdout().is_terminal())
    }

    /// The line that stands between the output of two files.
    pub fn file_separator(&self) -> Option<Vec<u8>> {
        let has_context = self.reading.lines_before > 0 || self.reading.lines_after > 0;
        match self.mode {
            Mode::Lines if self.shows_headings() => Some(Vec::new()),
            Mode::Lines if has_context => self.style.separators.context.clone(),
            _ => None,
        }
    }

    fn implies_line_numbers(&self) -> bool {
        let is_only_stdin = matches!(&self.selection.paths[..], [path] if path == STDIN);
        let is_for_reader = io::stdout().is_terminal() && !is_only_stdin;
        match self.mode {
            Mode::Json => true,
            Mode::Lines => is_for_reader || self.shows_columns() || self.style.is_for_vim,
            _ => false,
        }
    }

    /// Standard input can serve once: for patterns, or else to be searched.
    fn read_patterns(&mut self) -> Result<()> {
        let paths = &mut self.selection.paths;
        let mut is_stdin_taken = paths.iter().any(|path| path == STDIN);
        let mut patterns = Vec::new();
        for source in self.sources.drain(..) {
            match source {
                PatternSource::Typed(pattern) => patterns.push(pattern),
                PatternSource::File(path) if path.as_path() == STDIN => {
                    ensure!(!is_stdin_taken, "standard input can be read only once");
                    is_stdin_taken = true;
                    patterns.extend(grep_cli::patterns_from_stdin()?);
                }
                PatternSource::File(path) => patterns.extend(grep_cli::patterns_from_path(path)?),
            }
        }
        // A repeated pattern would repeat its groups, and renumber those after it.
        let mut seen = foldhash::HashSet::default();
        patterns.retain(|pattern| seen.insert(pattern.clone()));
        self.pattern.alternatives = patterns;

        if paths.is_empty() && !is_stdin_taken && grep_cli::is_readable_stdin() {
            paths.push(STDIN.into());
        }
        Ok(())
    }
}
