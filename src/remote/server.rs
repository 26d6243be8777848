//! One server, with the settings that the environment gives it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::client::Client;
use super::{Address, BadSetting, Copies, address, proxy};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Server {
    pub address: Address,
    /// For all the requests of one search.
    pub timeout: Duration,
    pub(super) client: Client,
    pub(super) copies: Arc<Copies>,
    /// The most that one search copies, so that it can't evict its own files.
    pub(super) max_bytes: u64,
}

impl Server {
    /// Connects to nothing yet. It shares the cache with `others` servers.
    pub fn new(address: Address, copies: Arc<Copies>, others: usize) -> Result<Server, BadSetting> {
        let variable = |name: &str| std::env::var_os(name).unwrap_or_default();
        let token = address.token(&variable(address::TOKENS).to_string_lossy())?;
        let timeout = match variable("FORAGE_REMOTE_TIMEOUT").to_str() {
            Some("") => DEFAULT_TIMEOUT,
            text => text
                .and_then(|text| text.parse().ok())
                .filter(|&seconds: &f64| seconds > 0.0 && seconds <= 3600.0)
                .map(Duration::from_secs_f64)
                .ok_or(BadSetting::Timeout)?,
        };
        let proxy = proxy::choose(&address, |name| variable(name).to_string_lossy().into())?;
        Ok(Server {
            client: Client::new(&address, token, proxy),
            max_bytes: copies.capacity / 2 / (others as u64 + 1),
            address,
            timeout,
            copies,
        })
    }

    pub fn folder_of(&self, repository: &str) -> PathBuf {
        self.copies.folder_of(&self.address.url, repository)
    }
}
