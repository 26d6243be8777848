//! Asks one server for its best files, and copies those that are not in the cache already.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread::{self, ScopedJoinHandle};
use std::time::Instant;

use foldhash::HashMap;

use super::client::{Client, Failure, Listing, PLACEHOLDER, Reply, ServedFile};
use super::condition::{Condition, Field};
use super::question::QuestionPlan;
use super::regex::escape;
use super::{Copies, Plan, Server};
use crate::system::NameRules;
use crate::text::Cancel;

/// Zoekt indexes files of up to 2 MiB by default, so this many fit in a reply.
const FILES_PER_REQUEST: usize = 20;

const GUESSED_FILES: usize = 40;

/// The copies that one search may read.
#[derive(Default)]
pub struct Response {
    /// The paths in each repository.
    pub files: BTreeMap<String, BTreeSet<String>>,
    /// Whether the server may have other files that match.
    pub has_more: bool,
    /// Whether they answer a query so loose that few of them will match.
    pub is_fallback: bool,
    /// Why some are missing.
    pub failure: Option<Failure>,
    bytes: u64,
}

impl Response {
    pub fn file_count(&self) -> usize {
        self.files.values().map(BTreeSet::len).sum()
    }
}

impl Server {
    /// At most `count` files, besides guesses. A failure keeps those that came before it.
    pub fn response(
        &self,
        plan: &Plan,
        count: usize,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Response {
        let mut retrieval = Retrieval {
            server: self,
            count: GUESSED_FILES,
            deadline,
            cancel,
            listing: Listing::WithLines,
            listed: HashMap::default(),
            response: Response::default(),
        };
        if let Err(failure) = retrieval.run(plan, count) {
            retrieval.response.failure = Some(failure);
            retrieval.response.has_more = false;
        }
        retrieval.response
    }
}

struct Retrieval<'a> {
    server: &'a Server,
    count: usize,
    deadline: Instant,
    cancel: &'a Cancel,
    listing: Listing,
    /// The path of each listed file's copy, by its key: two files with one key would overwrite each other.
    listed: HashMap<Vec<u8>, PathBuf>,
    response: Response,
}

impl Retrieval<'_> {
    fn run(&mut self, plan: &Plan, count: usize) -> Result<(), Failure> {
        plan.guesses.iter().try_for_each(|step| self.ask(step))?;
        self.response.has_more = false;
        let guessed = self.listed.len();
        // Most files with every word of a question, stop words and all, are merely long.
        self.count = guessed
            + if plan.question.is_some() {
                count / 4
            } else {
                count
            };
        plan.usual.iter().try_for_each(|step| self.ask(step))?;
        if let Some(question) = &plan.question {
            self.ask_in_steps(question, guessed + count)?;
        }
        for query in &plan.fallbacks {
            if self.listed.is_empty() {
                self.response.is_fallback = true;
                self.ask(query)?;
            }
        }
        Ok(())
    }

    /// Each step but the last leaves room for those after it, since the answer may lack a word.
    fn ask_in_steps(&mut self, question: &QuestionPlan, total: usize) -> Result<(), Failure> {
        let client = self.client()?;
        let deadline = self.deadline;
        let file_counts = thread::scope(|scope| {
            let start = |query: String| scope.spawn(move || client.count(&query, deadline));
            let requests: Vec<_> = question.term_queries().into_iter().map(start).collect();
            let answers = requests.into_iter().map(ScopedJoinHandle::join);
            answers
                .map(|answer| answer.unwrap_or_else(|panic| resume_unwind(panic)))
                .collect::<Result<Vec<_>, _>>()
        })?;
        self.listing = Listing::ByBm25;
        let steps = question.steps(&file_counts);
        for (later, step) in (0..steps.len()).rev().zip(&steps) {
            let room = total - self.listed.len();
            self.count = self.listed.len() + if later > 0 { room / 2 } else { room };
            self.ask(step)?;
        }
        self.count = total;
        Ok(())
    }

    fn ask(&mut self, query: &str) -> Result<(), Failure> {
        if self.listed.len() == self.count {
            self.response.has_more = true;
            return Ok(());
        }
        let reply = self.list(query, self.count)?;
        self.response.has_more |= reply.is_cut_short();
        if reply.crashes > 0 {
            self.response.failure = Some(Failure::Unready);
        }
        let mut new = Vec::new();
        for file in reply.into_files() {
            let copy = self.copy_of(&file);
            let key = NameRules::NATIVE.path_key(&copy);
            if file.repository.is_empty() || !Copies::admits(&file.file_name) {
                self.response.failure = Some(Failure::UnsafePaths);
            } else if let Some(earlier) = self.listed.get(&key) {
                if *earlier != copy {
                    self.response.failure = Some(Failure::ClashingNames);
                }
            } else if self.listed.len() == self.count {
                self.response.has_more = true;
            } else {
                self.listed.insert(key, copy);
                new.push(file);
            }
        }
        self.copy(&new)
    }

    fn list(&mut self, query: &str, count: usize) -> Result<Reply, Failure> {
        match self
            .client()?
            .list(query, count, self.listing, self.deadline)
        {
            Err(Failure::TooLarge) if self.listing != Listing::NamesOnly => {
                self.listing = Listing::NamesOnly;
                self.list(query, count)
            }
            reply => reply,
        }
    }

    fn copy(&mut self, listed: &[ServedFile]) -> Result<(), Failure> {
        let mut missing = Vec::new();
        for file in listed {
            match self
                .server
                .copies
                .reuse(&self.copy_of(file), &file.checksum)
            {
                Some(bytes) => self.add(file, bytes),
                None => missing.push(file),
            }
        }
        for files in missing.chunks(FILES_PER_REQUEST) {
            if self.response.bytes > self.server.max_bytes {
                self.response.has_more = true;
                break;
            }
            self.fetch(files)?;
        }
        Ok(())
    }

    fn fetch(&mut self, files: &[&ServedFile]) -> Result<(), Failure> {
        // JSON gives U+FFFD for a byte that is not UTF-8. Only a class matches that byte.
        let exactly = |field: Field, text| {
            let name = escape(text).replace(char::REPLACEMENT_CHARACTER, r"[^\x00-\x7f]");
            field.matches(&format!("^{name}$"))
        };
        let named = files.iter().map(|file| {
            Condition::all([
                exactly(Field::Repository, &file.repository),
                exactly(Field::Path, &file.file_name),
            ])
        });
        let query = Condition::any(named).query(true).unwrap_or_default();
        let fetched = match self.client()?.fetch(&query, self.deadline) {
            Err(Failure::TooLarge) if files.len() > 1 => {
                return files
                    .chunks(files.len() / 2)
                    .try_for_each(|half| self.fetch(half));
            }
            Err(Failure::TooLarge) => {
                self.response.failure = Some(Failure::TooLarge);
                return Ok(());
            }
            reply => reply?.into_files(),
        };
        for file in files {
            // The server may have been indexed anew since it listed them.
            let versions = fetched.iter().filter(|version| {
                version.file_name == file.file_name && version.repository == file.repository
            });
            match versions.max_by_key(|version| version.checksum == file.checksum) {
                None => self.response.failure = Some(Failure::Unsent),
                Some(ServedFile { content, .. }) if content.starts_with(PLACEHOLDER.as_bytes()) => {
                }
                Some(ServedFile { content, .. }) => {
                    self.server.copies.keep(&self.copy_of(file), content)?;
                    self.add(file, content.len() as u64);
                }
            }
        }
        Ok(())
    }

    fn client(&self) -> Result<&Client, Failure> {
        match self.cancel.is_cancelled() {
            true => Err(Failure::Cancelled),
            false => Ok(&self.server.client),
        }
    }

    fn copy_of(&self, file: &ServedFile) -> PathBuf {
        self.server
            .folder_of(&file.repository)
            .join(&file.file_name)
    }

    fn add(&mut self, file: &ServedFile, bytes: u64) {
        let paths = self
            .response
            .files
            .entry(file.repository.clone())
            .or_default();
        paths.insert(file.file_name.clone());
        self.response.bytes += bytes;
    }
}
