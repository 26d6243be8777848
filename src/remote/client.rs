//! Zoekt's JSON protocol: `POST /api/search`, which `zoekt-webserver -rpc` serves.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::address::{Address, TOKENS};

const MAX_REPLY_BYTES: u64 = 64 << 20;

/// A listing with longer lines than this is asked for again without them.
const MAX_LINES_BYTES: u64 = 16 << 20;

/// How Zoekt begins the line that it holds in place of a file that is too large or binary.
pub const PLACEHOLDER: &str = "NOT-INDEXED: ";

/// A folder that was indexed without git has no branch, so `branch:HEAD` alone would leave it out.
const CURRENT_FILES: &str = "( branch:HEAD or -( type:repo branch:HEAD ) )";

const MAX_MESSAGE_CHARS: usize = 200;

/// Zoekt ranks only the files that it met before a shard had this many matches for each file asked
/// for. Left unset, it would be about five.
const MATCHES_PER_FILE: usize = 250;

/// A word that is in this many files is simply a common one.
const MAX_COUNTED_FILES: usize = 2000;

pub struct Client {
    endpoint: String,
    token: Option<String>,
    agent: Agent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// Zoekt ranks a file by its matching lines only if it also sends them, each one whole.
    WithLines,
    /// The same, ranked by BM25, which suits several words that are not all required.
    ByBm25,
    NamesOnly,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("did not answer in time")]
    Slow,
    #[error("can't be reached: {0}")]
    Unreachable(String),
    #[error("answered {0}")]
    Refused(String),
    #[error("answered with more than {} MiB", MAX_REPLY_BYTES >> 20)]
    TooLarge,
    #[error("answered with something other than Zoekt's JSON; was it started with -rpc?")]
    Nonsense,
    #[error("has files that can't be kept in the cache: {0}")]
    Cache(#[from] io::Error),
    #[error("is still loading its index, or part of it failed")]
    Unready,
    #[error("named files by unsafe paths, which were left out")]
    UnsafePaths,
    #[error("has files whose names this system can't tell apart; all but the first were left out")]
    ClashingNames,
    #[error("listed files that it did not send")]
    Unsent,
    #[error("is no longer awaited")]
    Cancelled,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Reply {
    /// Go writes an empty list as `null`.
    files: Option<Vec<ServedFile>>,
    file_count: usize,
    #[serde(default)]
    files_skipped: usize,
    /// How many shards failed. A server that is still loading them reports one.
    #[serde(default)]
    pub crashes: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ServedFile {
    pub repository: String,
    pub file_name: String,
    #[serde(default, deserialize_with = "base64")]
    pub checksum: Vec<u8>,
    #[serde(default, deserialize_with = "base64")]
    pub content: Vec<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Envelope {
    result: Option<Reply>,
    error: Option<String>,
}

impl Client {
    pub fn new(address: &Address, token: Option<String>, proxy: Option<Proxy>) -> Client {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .proxy(proxy)
            .tls_config(tls.build())
            .user_agent(concat!("forage/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // Neither the token nor the query may go to a host that the user did not name.
            .max_redirects(0);
        Client {
            endpoint: format!("{}/api/search", address.url),
            token,
            agent: config.build().into(),
        }
    }

    /// The best files by Zoekt's own ranking, without their contents.
    pub fn list(
        &self,
        query: &str,
        files: usize,
        listing: Listing,
        deadline: Instant,
    ) -> Result<Reply, Failure> {
        let options = json!({
            "MaxDocDisplayCount": files,
            "UseBM25Scoring": listing == Listing::ByBm25,
            "ShardMaxMatchCount": files * MATCHES_PER_FILE,
            "TotalMaxMatchCount": files * MATCHES_PER_FILE * 10,
        });
        match listing {
            Listing::WithLines | Listing::ByBm25 => {
                self.search(query, options, MAX_LINES_BYTES, deadline)
            }
            Listing::NamesOnly => self.search(
                &format!("type:file {query}"),
                options,
                MAX_REPLY_BYTES,
                deadline,
            ),
        }
    }

    /// How many files match, up to [`MAX_COUNTED_FILES`].
    pub fn count(&self, query: &str, deadline: Instant) -> Result<usize, Failure> {
        let options = json!({
            "MaxDocDisplayCount": 1,
            "ShardMaxMatchCount": MAX_COUNTED_FILES,
            "TotalMaxMatchCount": MAX_COUNTED_FILES,
        });
        let reply = self.search(
            &format!("type:file {query}"),
            options,
            MAX_REPLY_BYTES,
            deadline,
        )?;
        Ok(reply.file_count.min(MAX_COUNTED_FILES))
    }

    /// All the files that match, with their contents.
    pub fn fetch(&self, query: &str, deadline: Instant) -> Result<Reply, Failure> {
        self.search(query, json!({"Whole": true}), MAX_REPLY_BYTES, deadline)
    }

    fn search(
        &self,
        query: &str,
        mut options: Value,
        max_bytes: u64,
        deadline: Instant,
    ) -> Result<Reply, Failure> {
        let left = deadline.checked_duration_since(Instant::now());
        let left = left.ok_or(Failure::Slow)?;
        // Out of time, Zoekt answers with what it has as if that were all, so forage gives up first.
        options["MaxWallTime"] = json!((left + Duration::from_secs(1)).as_nanos() as u64);
        let request = self.agent.post(&self.endpoint).config();
        let mut request = request.timeout_global(Some(left)).build();
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let body = json!({"Q": format!("{query} {CURRENT_FILES}"), "Opts": options}).to_string();
        let sent = request.content_type("application/json").send(body);
        let mut response = sent.map_err(|error| match error.into() {
            Failure::Unreachable(cause) if self.agent.config().proxy().is_some() => {
                Failure::Unreachable(format!("through the proxy, {cause}"))
            }
            failure => failure,
        })?;
        let body = response.body_mut().with_config().limit(max_bytes);
        let envelope = serde_json::from_slice::<Envelope>(&body.read_to_vec()?).ok();
        let status = response.status();
        if status.is_success() {
            return envelope
                .and_then(|envelope| envelope.result)
                .ok_or(Failure::Nonsense);
        }
        let reason = match (
            envelope.and_then(|envelope| envelope.error),
            status.as_u16(),
        ) {
            (_, 401 | 403) => format!("; check ${TOKENS}"),
            (_, 300..=399) => "; redirects are not followed".into(),
            (_, 404) => "; was it started with -rpc?".into(),
            (Some(message), _) => format!(": {}", self.quotable(message)),
            (None, _) => String::new(),
        };
        Err(Failure::Refused(format!("{status}{reason}")))
    }

    /// Shortened, and without the token, since a server may echo what it was sent.
    fn quotable(&self, mut message: String) -> String {
        if let Some(token) = &self.token {
            message = message.replace(token, "…");
        }
        message.chars().take(MAX_MESSAGE_CHARS).collect()
    }
}

impl Reply {
    pub fn is_cut_short(&self) -> bool {
        self.files_skipped > 0 || self.file_count > self.files.as_ref().map_or(0, Vec::len)
    }

    pub fn into_files(self) -> Vec<ServedFile> {
        self.files.unwrap_or_default()
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Failure {
        match error {
            ureq::Error::Timeout(_) => Failure::Slow,
            ureq::Error::BodyExceedsLimit(_) => Failure::TooLarge,
            ureq::Error::Protocol(_) | ureq::Error::LargeResponseHeader(..) => Failure::Nonsense,
            ureq::Error::Io(error) if error.raw_os_error().is_some() => {
                Failure::Unreachable(error.kind().to_string())
            }
            ureq::Error::Io(error) => Failure::Unreachable(error.to_string()),
            other => Failure::Unreachable(other.to_string()),
        }
    }
}

fn base64<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<u8>, D::Error> {
    let text = Option::<String>::deserialize(source)?.unwrap_or_default();
    BASE64_STANDARD.decode(text).map_err(D::Error::custom)
}
