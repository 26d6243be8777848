//! Asks one server for its best files, and copies those that are not in the cache already.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::client::{Client, File};
use super::condition::{Condition, Field};
use super::regex::escape;
use super::{Address, BadSetting, Copies, Failure, Questions, address};
use crate::text::Cancel;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Zoekt indexes files of up to 2 MiB by default, so this many fit in a reply.
const FILES_PER_REQUEST: usize = 20;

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
pub struct Haul {
    /// The paths in each repository.
    pub files: BTreeMap<String, BTreeSet<String>>,
    /// Whether the server may have other files that match.
    pub has_more: bool,
    /// Why some are missing though it answered.
    pub flaw: Option<&'static str>,
    bytes: u64,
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

    /// At most `count` files.
    pub fn haul(
        &self,
        questions: &Questions,
        count: usize,
        deadline: Instant,
        cancel: &Cancel,
    ) -> Result<Haul, Failure> {
        let mut errand = Errand {
            server: self,
            deadline,
            cancel,
            haul: Haul::default(),
        };
        let mut listed = errand.list(&questions.usual, count)?;
        if listed.is_empty() {
            listed = errand.list(&questions.last_resorts, count)?;
        }
        errand.copy(&listed)?;
        Ok(errand.haul)
    }
}

struct Errand<'a> {
    server: &'a Server,
    deadline: Instant,
    cancel: &'a Cancel,
    haul: Haul,
}

impl Errand<'_> {
    /// A file on several branches comes once.
    fn list(&mut self, questions: &[String], count: usize) -> Result<Vec<File>, Failure> {
        let mut listed: Vec<File> = Vec::new();
        for question in questions {
            if listed.len() == count {
                self.haul.has_more = true;
                break;
            }
            let reply = self.client()?.list(question, count, self.deadline)?;
            self.haul.has_more = reply.is_cut_short();
            if reply.crashes > 0 {
                self.haul.flaw = Some("is still loading its index, or part of it failed");
            }
            // A server need not keep to the count.
            for file in reply.into_files().into_iter().take(count) {
                if file.repository.is_empty() || !Copies::admits(&file.file_name) {
                    self.haul.flaw = Some("named files by unsafe paths, which were left out");
                } else if !listed.iter().any(|known| is_namesake(known, &file)) {
                    listed.push(file);
                }
            }
            self.haul.has_more |= listed.len() > count;
            listed.truncate(count);
        }
        Ok(listed)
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
            if self.haul.bytes > self.server.max_bytes {
                self.haul.has_more = true;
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
            let versions = fetched.iter().filter(|it| is_namesake(it, file));
            match versions.max_by_key(|it| it.checksum == file.checksum) {
                None => self.haul.flaw = Some("listed files that it did not send"),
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
        let paths = self.haul.files.entry(file.repository.clone()).or_default();
        paths.insert(file.file_name.clone());
        self.haul.bytes += bytes;
    }
}

fn is_namesake(a: &File, b: &File) -> bool {
    a.file_name == b.file_name && a.repository == b.repository
}
