//! Searches a haystack into whichever of ripgrep's printers the flags ask for.

use std::io::{self, IsTerminal};

use grep_printer::{
    ColorSpecs, HyperlinkConfig, HyperlinkEnvironment, JSON, JSONBuilder, PathPrinterBuilder,
    Standard, StandardBuilder, Stats, Summary, SummaryBuilder, SummaryKind,
};
use grep_regex::RegexMatcher;

use super::output::ThreadOutput;
use super::settings::{Mode, Settings, Style};
use crate::grep::{Haystack, Scanner};

pub enum Printer<'a> {
    Lines(Standard<ThreadOutput<'a>>),
    Summary(Summary<ThreadOutput<'a>>),
    Json(JSON<ThreadOutput<'a>>),
    /// Searches nothing. With no format, it prints nothing either.
    Paths(Option<PathPrinterBuilder>, ThreadOutput<'a>),
}

/// What came of one haystack.
pub struct FileResult {
    pub is_found: bool,
    /// Kept only if they will be shown.
    pub stats: Option<Stats>,
}

impl<'a> Printer<'a> {
    pub fn new(settings: &Settings, output: ThreadOutput<'a>) -> Printer<'a> {
        let kind = match (settings.mode, settings.is_quiet) {
            (Mode::Files | Mode::Types, is_quiet) => {
                return Printer::Paths((!is_quiet).then(|| paths(&settings.style)), output);
            }
            (Mode::Lines, false) => return Printer::Lines(lines(settings).build(output)),
            (Mode::Json, false) => {
                let replacement = settings.style.replacement.clone();
                return Printer::Json(JSONBuilder::new().replacement(replacement).build(output));
            }
            (Mode::FilesWithoutMatch, true) => SummaryKind::QuietWithoutMatch,
            (_, true) => SummaryKind::QuietWithMatch,
            (Mode::CountLines, false) => SummaryKind::Count,
            (Mode::CountMatches, false) => SummaryKind::CountMatches,
            (Mode::FilesWithMatch, false) => SummaryKind::PathWithMatch,
            (Mode::FilesWithoutMatch, false) => SummaryKind::PathWithoutMatch,
        };
        Printer::Summary(summary(settings).kind(kind).build(output))
    }

    pub fn print(
        &mut self,
        haystack: &Haystack,
        matcher: &RegexMatcher,
        scanner: &mut Scanner,
    ) -> io::Result<FileResult> {
        let path = &haystack.path;
        let (is_found, stats) = match self {
            Printer::Lines(printer) => {
                let mut sink = printer.sink_with_path(matcher, path);
                scanner.scan(haystack, matcher, &mut sink)?;
                (sink.has_match(), sink.stats().cloned())
            }
            Printer::Summary(printer) => {
                let mut sink = printer.sink_with_path(matcher, path);
                scanner.scan(haystack, matcher, &mut sink)?;
                (sink.has_match(), sink.stats().cloned())
            }
            Printer::Json(printer) => {
                let mut sink = printer.sink_with_path(matcher, path);
                scanner.scan(haystack, matcher, &mut sink)?;
                (sink.has_match(), Some(sink.stats().clone()))
            }
            Printer::Paths(format, output) => {
                if let Some(format) = format {
                    format.build(output).write(path)?;
                }
                (true, None)
            }
        };
        Ok(FileResult { is_found, stats })
    }

    pub fn output(&mut self) -> &mut ThreadOutput<'a> {
        match self {
            Printer::Lines(printer) => printer.get_mut(),
            Printer::Summary(printer) => printer.get_mut(),
            Printer::Json(printer) => printer.get_mut(),
            Printer::Paths(_, output) => output,
        }
    }
}

fn lines(settings: &Settings) -> StandardBuilder {
    let style = &settings.style;
    let separators = &style.separators;
    // With several threads, only the shared output knows which file comes first.
    let is_single_threaded = settings.selection.thread_count() == 1;
    let mut builder = StandardBuilder::new();
    builder
        .color_specs(colours(style))
        .hyperlink(links(style))
        .path(settings.shows_paths())
        .heading(settings.shows_headings())
        .column(settings.shows_columns())
        .byte_offset(style.byte_offsets)
        .only_matching(style.only_matches)
        .per_match(style.is_for_vim)
        .per_match_one_line(true)
        .replacement(style.replacement.clone())
        .max_columns(style.max_columns)
        .max_columns_preview(style.previews_long_lines)
        .trim_ascii(style.trims)
        .stats(settings.shows_stats)
        .separator_search(settings.file_separator().filter(|_| is_single_threaded))
        .separator_context(separators.context.clone())
        .separator_field_match(separators.match_field.clone())
        .separator_field_context(separators.context_field.clone())
        .separator_path(separators.in_path)
        .path_terminator(separators.after_path);
    builder
}

fn summary(settings: &Settings) -> SummaryBuilder {
    let style = &settings.style;
    let mut builder = SummaryBuilder::new();
    builder
        .color_specs(colours(style))
        .hyperlink(links(style))
        .path(settings.shows_paths())
        .exclude_zero(!style.shows_zero)
        .stats(settings.shows_stats)
        .separator_path(style.separators.in_path)
        .path_terminator(style.separators.after_path);
    builder
}

fn paths(style: &Style) -> PathPrinterBuilder {
    let mut builder = PathPrinterBuilder::new();
    builder
        .color_specs(colours(style))
        .hyperlink(links(style))
        .separator(style.separators.in_path)
        .terminator(style.separators.after_path.unwrap_or(b'\n'));
    builder
}

fn colours(style: &Style) -> ColorSpecs {
    ColorSpecs::new(&[grep_printer::default_color_specs(), style.colours.clone()].concat())
}

/// Unlike ripgrep's, these are on by default, but only on a terminal.
fn links(style: &Style) -> HyperlinkConfig {
    let by_default = || {
        "default"
            .parse()
            .ok()
            .filter(|_| io::stdout().is_terminal())
    };
    let Some(format) = style.links.clone().or_else(by_default) else {
        return HyperlinkConfig::default();
    };
    let mut environment = HyperlinkEnvironment::new();
    environment.host(
        grep_cli::hostname()
            .ok()
            .and_then(|name| name.into_string().ok()),
    );
    format.into_config(environment)
}
