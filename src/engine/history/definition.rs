//! The whole definition that a place or a name stands for, as its history needs it.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail};

use crate::engine::navigation::{Site, Subject};
use crate::engine::{Engine, Place};
use crate::syntax::{DefinitionKind, OutlineEntry};
use crate::text::Cancel;

impl Engine {
    /// The definition that a place names, or else the one around it.
    pub fn definition_at(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> anyhow::Result<(Place, OutlineEntry)> {
        let answer = self.definition(subject, cancel)?;
        let is_sure = |site: &&Site| {
            !site.is_installed && (site.is_certain || matches!(subject, Subject::Named(_)))
        };
        if let Some(site) = answer.sites.first().filter(is_sure) {
            let outline = self.explainer().outline(&site.place.absolute, cancel)?;
            let is_meant = |entry: &&OutlineEntry| {
                entry.line == site.line
                    && entry.name == site.name
                    && entry.kind != DefinitionKind::Member
            };
            if let Some(entry) = outline.entries.iter().find(is_meant) {
                return Ok((site.place.clone(), entry.clone()));
            }
        }
        let Subject::At { path, line, .. } = subject else {
            let note = answer.notes.into_iter().next();
            bail!(note.unwrap_or("no function or type has that name".into()));
        };
        let outline = self.explainer().outline(path, cancel)?;
        let around: Vec<_> = outline.around(*line).collect();
        let function = around
            .iter()
            .rfind(|entry| entry.kind == DefinitionKind::Function);
        let entry = function
            .or(around.last())
            .context("the line is in no definition")?;
        Ok((self.place_or_own(path)?, (*entry).clone()))
    }

    fn place_or_own(&self, path: &Path) -> io::Result<Place> {
        let absolute = path.canonicalize()?;
        Ok(self.place_of(&absolute).unwrap_or(Place {
            repo: "".into(),
            relative: path.into(),
            shown: path.into(),
            absolute,
        }))
    }
}
