//! The totals that end `--json` and `--stats`.

use std::io::{self, Write};
use std::time::Duration;

use grep_printer::Stats;
use serde_json::json;

use crate::cli::json::write_line;

pub fn write_json(out: impl Write, stats: &Stats, elapsed: Duration) -> io::Result<()> {
    let elapsed = json!({
        "human": format!("{:.6}s", elapsed.as_secs_f64()),
        "nanos": elapsed.subsec_nanos(),
        "secs": elapsed.as_secs(),
    });
    let mut summary =
        json!({ "data": { "elapsed_total": elapsed, "stats": stats }, "type": "summary" });
    // As ripgrep prints it, whether or not a dependency has `serde_json` keep the order of keys.
    summary.sort_all_objects();
    write_line(out, &summary)
}

pub fn write_text(mut out: impl Write, stats: &Stats, elapsed: Duration) -> io::Result<()> {
    writeln!(out)?;
    for (count, what) in [
        (stats.matches(), "matches"),
        (stats.matched_lines(), "matched lines"),
        (stats.searches_with_match(), "files contained matches"),
        (stats.searches(), "files searched"),
        (stats.bytes_printed(), "bytes printed"),
        (stats.bytes_searched(), "bytes searched"),
    ] {
        writeln!(out, "{count} {what}")?;
    }
    let searching = stats.elapsed().as_secs_f64();
    writeln!(out, "{searching:.6} seconds spent searching")?;
    writeln!(out, "{:.6} seconds total", elapsed.as_secs_f64())
}
