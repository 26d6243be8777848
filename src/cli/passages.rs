//! A ranked passage as JSON.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use crate::config::is_url;
use crate::engine::{Hit, Location, MatchKind};

#[derive(Serialize)]
struct PassageRecord<'a> {
    #[serde(flatten)]
    lines: LinesRecord<'a>,
    repo: &'a str,
    language: &'static str,
    line: usize,
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<HeadingRecord>,
    text: String,
    score: f64,
    #[serde(rename = "match")]
    kind: &'static str,
    copies: Vec<LinesRecord<'a>>,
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
struct LinesRecord<'a> {
    path: Cow<'a, str>,
    start_line: usize,
    end_line: usize,
}

#[derive(Serialize)]
struct HeadingRecord {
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
    fn lines(location: &Location) -> LinesRecord<'_> {
        LinesRecord {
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
    let record = PassageRecord {
        lines: lines(&hit.location),
        repo: &hit.location.place.repo,
        language: hit.language.name(),
        line: hit.location.line,
        name,
        heading: hit.heading().map(|heading| HeadingRecord {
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
