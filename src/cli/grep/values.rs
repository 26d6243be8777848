//! The values that flags take.

use std::ffi::OsStr;
use std::num::ParseIntError;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use grep_searcher::Encoding;
use termcolor::ColorChoice;

use crate::grep::{Decoding, Order, SortKey};

pub fn text(value: &OsStr) -> Result<String> {
    let text = value.to_str().map(String::from);
    text.with_context(|| format!("{} is not UTF-8", grep_cli::escape_os(value)))
}

pub fn bytes(value: &OsStr) -> Result<Vec<u8>> {
    Ok(<[u8]>::from_os_str(value).context("not Unicode")?.into())
}

/// With escapes such as `\t` and `\x00` resolved.
pub fn unescaped(value: &OsStr) -> Result<Vec<u8>> {
    Ok(grep_cli::unescape(&text(value)?))
}

pub fn number<N: FromStr<Err = ParseIntError>>(value: &OsStr) -> Result<N> {
    let text = text(value)?;
    text.parse()
        .with_context(|| format!("'{text}' is not a count"))
}

pub fn size(value: &OsStr) -> Result<u64> {
    Ok(grep_cli::parse_human_readable_size(&text(value)?)?)
}

pub fn path_separator(value: &OsStr) -> Result<Option<u8>> {
    match unescaped(value)?[..] {
        [] => Ok(None),
        [byte] => Ok(Some(byte)),
        _ => bail!("a separator is one byte"),
    }
}

pub fn decoding(value: &OsStr) -> Result<Decoding> {
    Ok(match text(value)?.as_str() {
        "auto" => Decoding::Marked,
        "none" => Decoding::Raw,
        label => Decoding::As(Encoding::new(label)?),
    })
}

/// `auto` turns to PCRE2 only for a pattern that is otherwise an error.
pub fn is_pcre2(engine: &OsStr) -> Result<bool> {
    Ok(match text(engine)?.as_str() {
        "default" | "auto" => false,
        "pcre2" => true,
        other => bail!("'{other}' is not default, auto or pcre2"),
    })
}

pub fn colour_choice(value: &OsStr) -> Result<ColorChoice> {
    Ok(match text(value)?.as_str() {
        "never" => ColorChoice::Never,
        "auto" => ColorChoice::Auto,
        "always" | "ansi" => ColorChoice::AlwaysAnsi,
        other => bail!("'{other}' is not never, auto, always or ansi"),
    })
}

pub fn order(value: &OsStr, is_descending: bool) -> Result<Option<Order>> {
    let key = match text(value)?.as_str() {
        "none" => return Ok(None),
        "path" => SortKey::Path,
        "modified" => SortKey::Modified,
        "accessed" => SortKey::Accessed,
        "created" => SortKey::Created,
        other => bail!("'{other}' is not path, modified, accessed, created or none"),
    };
    Ok(Some(Order { key, is_descending }))
}
