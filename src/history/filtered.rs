//! Files that a filter such as git-crypt's rewrites on their way into git. It is never run, so
//! their text on disk can't be compared with their commits.

use bstr::ByteSlice;

use super::{Error, Located, Version};
use crate::text::Cancel;

const REWRITTEN: Error =
    Error::NoAnswer("a git filter rewrites this file, so its lines can't be traced");

impl Located {
    /// For a working file that seems changed: the committed version that stands for it, if it has
    /// a filter and git's index knows it as unchanged. `None` if it has no filter.
    pub(super) fn committed_despite_filter(
        &self,
        cancel: &Cancel,
    ) -> Result<Option<Located>, Error> {
        let attribute = self.repository.git("check-attr").options(&["-z", "filter"]);
        let attribute = attribute.path(&self.path).output(cancel)?;
        let filter = attribute
            .split_str("\0")
            .nth(2)
            .unwrap_or_default()
            .to_str_lossy();
        if matches!(&*filter, "" | "unspecified" | "unset" | "set") {
            return Ok(None);
        }
        let settings = [
            "-z",
            "--name-only",
            "--get-regexp",
            r"^filter\..*\.(clean|process)$",
        ];
        let settings = self
            .repository
            .git("config")
            .options(&settings)
            .output(cancel)?;
        let head = self.repository.head(cancel)?;
        if !settings.contains_str(format!("filter.{filter}.")) || !self.is_in(&head, cancel)? {
            return Ok(None);
        }
        let changes = self.repository.git("diff-index").id(&head).path(&self.path);
        if changes.answer(cancel)?.is_some() {
            return Err(REWRITTEN);
        }
        Ok(Some(Located {
            version: Version::Tree(head),
            ..self.clone()
        }))
    }
}
