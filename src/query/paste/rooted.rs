//! Recognises a file's path that starts outside the roots, as an editor or a shell copies it.

use percent_encoding::percent_decode_str;

use super::Frame;

pub fn is_rooted(text: &str) -> bool {
    let has_drive =
        matches!(text.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic());
    let starts = ["/", "~/", "../", "file://"];
    has_drive || starts.iter().any(|start| text.starts_with(start))
}

/// The frame for a text that is nothing but such a path.
pub fn rooted_file(text: &str) -> Option<Frame> {
    let is_comment = ["//", "/*", "/ "]
        .iter()
        .any(|start| text.starts_with(start));
    if !is_rooted(text) || is_comment {
        return None;
    }
    let path = match text.strip_prefix("file://") {
        Some(encoded) => percent_decode_str(encoded).decode_utf8_lossy().into(),
        None => text.replace("\\ ", " ").replace('\\', "/"),
    };
    // `/users` is far likelier to be a route.
    let (folder, name) = path.rsplit_once('/')?;
    let is_file = !name.is_empty() && (!folder.is_empty() || name.contains('.'));
    is_file.then(|| Frame {
        path: Some(path),
        ..Frame::default()
    })
}
