//! Looks up many offsets in one document. Each is mostly just after the last, and so is found without a search.

use super::{Context, Definition, Document};
use crate::text::Span;

/// So many items are tried one by one.
const NEAR: usize = 4;

/// Where the last lookups ended. It gives the same answers wherever that is.
#[derive(Default)]
pub struct Cursor {
    lines: usize,
    regions: usize,
    definitions: usize,
}

impl Cursor {
    #[inline]
    pub fn line_of(&mut self, document: &Document, offset: usize) -> usize {
        let starts = document.line_starts();
        self.lines = partition_point_after(starts, self.lines, |&start| start as usize <= offset);
        document.lines().start() + self.lines - 1
    }

    #[inline]
    pub fn context_at(&mut self, document: &Document, offset: usize) -> Context {
        let regions = &document.markup().regions;
        self.regions =
            partition_point_after(regions, self.regions, |region| region.span.end <= offset);
        let around = regions
            .get(self.regions)
            .filter(|region| region.span.start <= offset);
        around.map_or(Context::Code, |region| region.context)
    }

    /// The first whose name overlaps the span.
    #[inline]
    pub fn definition_in<'a>(
        &mut self,
        document: &'a Document,
        span: &Span,
    ) -> Option<&'a Definition> {
        let all = &document.markup().definitions;
        self.definitions =
            partition_point_after(all, self.definitions, |found| found.name.end <= span.start);
        all.get(self.definitions)
            .filter(|found| found.name.start < span.end)
    }
}

/// `partition_point`, which is expected at `last` or soon after.
#[inline(always)]
fn partition_point_after<T>(items: &[T], last: usize, is_early: impl Fn(&T) -> bool) -> usize {
    let (before, after) = items.split_at(last);
    if before.last().is_some_and(|item| !is_early(item)) {
        return before.partition_point(is_early);
    }
    let near = after.iter().take(NEAR).position(|item| !is_early(item));
    last + near.unwrap_or_else(|| after.partition_point(is_early))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    #[test]
    fn gives_the_same_answers_in_any_order() {
        let text =
            "/* one */\nint two(void) { return \"three\"; }\n\n#define FOUR 4 // five\n".repeat(9);
        let document = Document::of_text(Language::of_path(b"a.c"), text);
        let markup = document.markup();
        let mut random = fastrand::Rng::with_seed(1);
        let mut cursor = Cursor::default();
        let mut at = 0;
        for _ in 0..2000 {
            let reach = random.choice([4, 40, 4000]).unwrap();
            at = (at + random.usize(..reach)) % (document.text.len() + 1);
            assert_eq!(cursor.line_of(&document, at), document.line_of(at));
            assert_eq!(cursor.context_at(&document, at), markup.context_at(at));
            assert_eq!(
                cursor.definition_in(&document, &(at..at + 1)),
                markup.definition_at(at)
            );
        }
    }
}
