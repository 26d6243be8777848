//! Asks one server for its best files, and copies those that are not in the cache already.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;

use super::client::{Client, Failure, File};
use super::condition::{Condition, Field};
use super::regex::escape;
use super::{Address, BadSetting, Copies, Questions, address};
use crate::text::Cancel;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Zoekt indexes files of up to 2 MiB by default, so this many fit in a reply.
const FILES_PER_REQUEST: usize = 20;

const GUESSED_FILES: usize = 40;

/// What Zoekt holds in place of a file that is too large or binary.
const PLACEHOLDER: &[u8] = b"NOT-INDEXED: ";

pub struct Server {
    pub address: Address,
    /// For all the requests of one search.
    pub timeout: Duration,
    client: Client,
    copies: Arc<Copies>,
    /// Of one search's files, so that it can't evict its own.
    max_bytes: u64,
}

/// The copies that one search may read.
#[derive(Default)]
pub struct Response {
    /// The paths in each repository.
    pub files: BTreeMap<String, BTreeSet<String>>,
    /// Whether the server may have other files that match.
    pub has_more: bool,
    /// Whether they answer a question so loose that few of them will match.
    pub is_last_resort: bool,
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
    /// Connects to nothing yet. It shares the cache with `others` servers.
    pub fn new(address: Address, copies: Arc<Copies>, others: usize) -> Result<Server, BadSetting> {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        let token = address.token(&variable(address::TOKENS).to_string_lossy())?;
        let timeout = match variable("FORAGE_REMOTE_TIMEOUT").to_str() {
            Some("") => DEFAULT_TIMEOUT,
            text => text
                .and_then(|text| text.parse().ok())
                .filter(|&seconds: &f64| seconds > 0.0 && seconds <= 3600.0)
                .map(Duration::from_secs_f64)
                .ok_or(BadSetting::Timeout)?,
        };
        Ok(Server {
            client: Client::new(&address, token),
            max_bytes: copies.capacity / 2 / (others as u64 + 1),
            address,
            timeout,
            copies,
        })
    }

    pub fn folder_of(&self, repository: &str) -> PathBuf {
        self.copies.folder_of(&self.address.url, repository)
    }

    /// At most `count` files, besides guesses. A failure keeps those that came before it.
    pub fn response(
        &self,
        questions: &Questions,
        count: usize,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Response {
        let mut errand = Errand {
            server: self,
            count: GUESSED_FILES,
            deadline,
            cancel,
            listed: HashSet::default(),
            response: Response::default(),
        };
        if let Err(failure) = errand.run(questions, count) {
            errand.response.failure = Some(failure);
            errand.response.has_more = false;
        }
        errand.response
    }
}

struct Errand<'a> {
    server: &'a Server,
    count: usize,
    deadline: Instant,
    cancel: &'a Cancel,
    /// By the path of its copy, so that a file on several branches comes once.
    listed: HashSet<PathBuf>,
    response: Response,
}

impl Errand<'_> {
    fn run(&mut self, questions: &Questions, count: usize) -> Result<(), Failure> {
        questions.guesses.iter().try_for_each(|it| self.ask(it))?;
        self.response.has_more = false;
        self.count = self.listed.len() + count;
        questions.usual.iter().try_for_each(|it| self.ask(it))?;
        for question in &questions.last_resorts {
            if self.listed.is_empty() {
                self.response.is_last_resort = true;
                self.ask(question)?;
            }
        }
        Ok(())
    }

    fn ask(&mut self, question: &str) -> Result<(), Failure> {
        if self.listed.len() == self.count {
            self.response.has_more = true;
            return Ok(());
        }
        let reply = self.client()?.list(question, self.count, self.deadline)?;
        self.response.has_more |= reply.is_cut_short();
        if reply.crashes > 0 {
            self.response.failure = Some(Failure::Unready);
        }
        let mut new = Vec::new();
        for file in reply.into_files() {
            let copy = self.copy_of(&file);
            if file.repository.is_empty() || !Copies::admits(&file.file_name) {
                self.response.failure = Some(Failure::UnsafePaths);
            } else if self.listed.len() == self.count {
                self.response.has_more |= !self.listed.contains(&copy);
            } else if self.listed.insert(copy) {
                new.push(file);
            }
        }
        self.copy(&new)
    }

    fn copy(&mut self, listed: &[File]) -> Result<(), Failure> {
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

    fn fetch(&mut self, files: &[&File]) -> Result<(), Failure> {
        let exactly = |field: Field, text| field.matches(&format!("^{}$", escape(text)));
        let named = files.iter().map(|file| {
            Condition::all([
                exactly(Field::Repository, &file.repository),
                exactly(Field::Path, &file.file_name),
            ])
        });
        let query = Condition::any(named).query(true).unwrap_or_default();
        let fetched = self.client()?.fetch(&query, self.deadline)?.into_files();
        for file in files {
            // The server may have been indexed anew since it listed them.
            let versions = fetched
                .iter()
                .filter(|it| it.file_name == file.file_name && it.repository == file.repository);
            match versions.max_by_key(|it| it.checksum == file.checksum) {
                None => self.response.failure = Some(Failure::Unsent),
                Some(File { content, .. }) if content.starts_with(PLACEHOLDER) => {}
                Some(File { content, .. }) => {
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

    fn copy_of(&self, file: &File) -> PathBuf {
        self.server
            .folder_of(&file.repository)
            .join(&file.file_name)
    }

    fn add(&mut self, file: &File, bytes: u64) {
        let paths = self
            .response
            .files
            .entry(file.repository.clone())
            .or_default();
        paths.insert(file.file_name.clone());
        self.response.bytes += bytes;
    }
}
