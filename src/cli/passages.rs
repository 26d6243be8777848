//! Prints ranked passages for people, and as JSON for programs.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use termcolor::{Color, ColorSpec, WriteColor};

use crate::config::is_url;
use crate::engine::{Hit, Location, MatchKind};
use crate::syntax::Excerpt;
use crate::text::visible;

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    lines: Lines<'a>,
    repo: &'a str,
    language: &'static str,
    line: usize,
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<Heading>,
    text: String,
    score: f64,
    #[serde(rename = "match")]
    kind: &'static str,
    copies: Vec<Lines<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<&'a [String]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    defines: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    signals: Option<Vec<SignalRecord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cached: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<serde_json::Value>,
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    part: Option<&'static str>,
}

#[derive(Serialize)]
struct Lines<'a> {
    path: Cow<'a, str>,
    start_line: usize,
    end_line: usize,
}

#[derive(Serialize)]
struct Heading {
    line: usize,
    text: String,
}

#[derive(Serialize)]
struct SignalRecord {
    name: &'static str,
    points: f64,
}

/// `name` is that of the definition with its best line.
pub fn write_json(
    out: &mut impl Write,
    hit: &Hit,
    name: Option<String>,
    explains: bool,
) -> io::Result<()> {
    fn lines(location: &Location) -> Lines<'_> {
        Lines {
            path: location.place.shown.to_string_lossy(),
            start_line: location.start_line,
            end_line: location.end_line,
        }
    }
    let rounded = |points: f32| (f64::from(points) * 100.0).round() / 100.0;
    let signals = hit.signals.iter().map(|signal| SignalRecord {
        name: signal.name,
        points: rounded(signal.points),
    });
    let record = Record {
        lines: lines(&hit.location),
        repo: &hit.location.place.repo,
        language: hit.language.name(),
        line: hit.location.line,
        name,
        heading: hit.heading().map(|heading| Heading {
            line: heading.line,
            text: String::from_utf8_lossy(&heading.with_ellipses()).into(),
        }),
        text: hit.text(),
        score: rounded(hit.score),
        kind: hit.kind.name(),
        copies: hit.copies.iter().map(lines).collect(),
        missing: (hit.kind == MatchKind::Question).then_some(&hit.missing),
        defines: hit.defines.map(|kind| kind.name()),
        note: hit.note.as_deref(),
        signals: explains.then(|| signals.collect()),
        cached: is_url(&hit.location.place.shown)
            .then(|| hit.location.place.absolute.to_string_lossy()),
        commit: hit
            .hunk
            .as_ref()
            .map(|hunk| super::json::commit(&hunk.commit)),
        part: hit.hunk.as_ref().map(|hunk| hunk.part.name()),
    };
    super::json::write_line(out, &record)
}

pub fn write_text(out: &mut impl WriteColor, hit: &Hit, explains: bool) -> io::Result<()> {
    write_location(out, &hit.location)?;
    let approximation = hit.is_approximate().then(|| match &hit.missing[..] {
        [] => format!("≈ {}", hit.kind.name()),
        words => format!("≈ lacks {}", words.join(", ")),
    });
    let note = hit.note.as_ref().map(|note| visible(note.as_bytes()));
    for label in [
        approximation,
        hit.defines.map(|kind| kind.name().into()),
        note,
    ]
    .into_iter()
    .flatten()
    {
        paint(
            out,
            ColorSpec::new().set_dimmed(true),
            &format!("  {label}"),
        )?;
    }
    writeln!(out)?;
    let digits = hit.location.end_line.to_string().len();
    for excerpt in &hit.lines {
        write_line(out, excerpt, digits, hit.diff_sign(excerpt.line))?;
        if hit.heading() == Some(excerpt) {
            paint(
                out,
                ColorSpec::new().set_dimmed(true),
                &format!("{:>digits$}\n", "⋮"),
            )?;
        }
    }
    for copy in &hit.copies {
        paint(out, ColorSpec::new().set_dimmed(true), "  also ")?;
        write_location(out, copy)?;
        writeln!(out)?;
    }
    if explains {
        let signals = hit
            .signals
            .iter()
            .map(|signal| format!("{} {:+.1}", signal.name, signal.points));
        let sum = format!(
            "  score {:.1}: {}\n",
            hit.score,
            Vec::from_iter(signals).join(", ")
        );
        paint(out, ColorSpec::new().set_dimmed(true), &sum)?;
    }
    Ok(())
}

fn write_location(out: &mut impl WriteColor, location: &Location) -> io::Result<()> {
    let path = visible(location.place.shown.as_os_str().as_encoded_bytes());
    super::link::around(out, &location.place.absolute, |out| {
        paint(out, ColorSpec::new().set_fg(Some(Color::Magenta)), &path)?;
        paint(
            out,
            ColorSpec::new().set_fg(Some(Color::Green)),
            &format!(":{}", location.line),
        )
    })
}

/// As in grep, a colon follows the number of a line that matches, and a dash that of any other.
fn write_line(
    out: &mut impl WriteColor,
    excerpt: &Excerpt,
    digits: usize,
    sign: Option<char>,
) -> io::Result<()> {
    let mark = if excerpt.matches.is_empty() { '-' } else { ':' };
    let ellipsis = |is_clipped| if is_clipped { "…" } else { "" };
    paint(
        out,
        ColorSpec::new().set_fg(Some(Color::Green)),
        &format!("{:>digits$}{mark}", excerpt.line),
    )?;
    write!(
        out,
        "{}{}",
        String::from_iter(sign),
        ellipsis(excerpt.clipped_before)
    )?;
    let mut end = 0;
    for found in &excerpt.matches {
        write!(out, "{}", visible(&excerpt.text[end..found.start]))?;
        paint(
            out,
            ColorSpec::new().set_fg(Some(Color::Red)).set_bold(true),
            &visible(&excerpt.text[found.clone()]),
        )?;
        end = found.end;
    }
    writeln!(
        out,
        "{}{}",
        visible(&excerpt.text[end..]),
        ellipsis(excerpt.clipped_after)
    )
}

fn paint(out: &mut impl WriteColor, colour: &ColorSpec, text: &str) -> io::Result<()> {
    out.set_color(colour)?;
    out.write_all(text.as_bytes())?;
    out.reset()
}
