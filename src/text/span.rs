//! Stretches of a text.

/// A range of byte offsets into a text.
pub type Span = std::ops::Range<usize>;

/// The spans in order, with those that overlap made one.
pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    spans
}
