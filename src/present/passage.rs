//! One passage with numbered lines, in colour and with links if the writer takes them.

use std::io;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use termcolor::{Color, ColorSpec, HyperlinkSpec, WriteColor};

use super::path::path;
use crate::engine::{Hit, Location};
use crate::syntax::Excerpt;
use crate::text::visible;

const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// With `explains`, it ends in the signals behind its score.
pub fn write_passage(out: &mut impl WriteColor, hit: &Hit, explains: bool) -> io::Result<()> {
    write_location(out, &hit.location)?;
    let approximation = hit.is_approximate().then(|| match &hit.missing[..] {
        [] => format!("≈ {}", hit.kind.name()),
        words => format!("≈ lacks {}", words.join(", ")),
    });
    let note = hit.note.as_ref().map(|note| visible(note.as_bytes()));
    let defines = hit.defines.map(|kind| kind.name().into());
    for label in [approximation, defines, note].into_iter().flatten() {
        dim(out, &format!("  {label}"))?;
    }
    writeln!(out)?;
    let digits = hit.location.end_line.to_string().len();
    for excerpt in &hit.lines {
        write_line(out, excerpt, digits, hit.diff_sign(excerpt.line))?;
        if hit.heading() == Some(excerpt) {
            dim(out, &format!("{:>digits$}\n", "⋮"))?;
        }
    }
    for copy in &hit.copies {
        dim(out, "  also ")?;
        write_location(out, copy)?;
        writeln!(out)?;
    }
    if explains {
        let mut signals = hit
            .signals
            .iter()
            .map(|signal| format!("{} {:+.1}", signal.name, signal.points));
        let sum = format!("  score {:.1}: {}\n", hit.score, signals.join(", "));
        dim(out, &sum)?;
    }
    Ok(())
}

fn write_location(out: &mut impl WriteColor, location: &Location) -> io::Result<()> {
    let absolute = location.place.absolute.as_os_str().as_encoded_bytes();
    let address = format!("file://{}", percent_encode(absolute, ESCAPED_IN_LINKS));
    out.set_hyperlink(&HyperlinkSpec::open(address.as_bytes()))?;
    paint(
        out,
        ColorSpec::new().set_fg(Some(Color::Magenta)),
        &path(&location.place.shown),
    )?;
    paint(
        out,
        ColorSpec::new().set_fg(Some(Color::Green)),
        &format!(":{}", location.line),
    )?;
    out.set_hyperlink(&HyperlinkSpec::close())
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
        sign.map(String::from).unwrap_or_default(),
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

fn dim(out: &mut impl WriteColor, text: &str) -> io::Result<()> {
    paint(out, ColorSpec::new().set_dimmed(true), text)
}

fn paint(out: &mut impl WriteColor, colour: &ColorSpec, text: &str) -> io::Result<()> {
    out.set_color(colour)?;
    out.write_all(text.as_bytes())?;
    out.reset()
}
