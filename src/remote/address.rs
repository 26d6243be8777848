//! Where a server is, and which token it is to be shown.

use std::net::IpAddr;

use ureq::http::Uri;

/// Holds `HOST=TOKEN` or `HOST:PORT=TOKEN` for each server that needs one.
pub const TOKENS: &str = "FORAGE_REMOTE_TOKENS";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// Without a final `/`.
    pub url: String,
    /// The host, with the port if one was given.
    pub name: String,
    /// In lower case, and without the brackets of an IPv6 address.
    pub host: String,
    pub is_loopback: bool,
}

/// None of these quotes its input, which may hold a secret.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadSetting {
    #[error("a remote must be a URL such as https://zoekt.example.com or http://127.0.0.1:6070")]
    NotUrl,
    #[error("a remote's URL can't hold a user, a password or a query; a token goes in ${TOKENS}")]
    SecretInUrl,
    #[error("${TOKENS} must be a list of HOST=TOKEN or HOST:PORT=TOKEN, with spaces between")]
    Tokens,
    #[error("{0} has a token, which is never sent unencrypted; use https://")]
    TokenInClear(String),
    #[error("$FORAGE_REMOTE_TIMEOUT must be a number of seconds, above 0 and at most 3600")]
    Timeout,
    #[error(
        "${0} must be a proxy's URL, starting with http://, https://, socks4://, socks4a://, socks5:// or socks5h://"
    )]
    Proxy(&'static str),
    #[error("a server's files need a cache folder outside the roots; set FORAGE_CACHE_DIR")]
    NoCache,
}

impl Address {
    pub fn parse(typed: &str) -> Result<Address, BadSetting> {
        let uri: Uri = typed.parse().map_err(|_| BadSetting::NotUrl)?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(BadSetting::NotUrl);
        };
        if authority.as_str().contains('@') || uri.query().is_some() {
            return Err(BadSetting::SecretInUrl);
        }
        let name = authority.as_str().to_lowercase();
        let host = authority.host();
        if host.is_empty() || (authority.as_str() != host && authority.port().is_none()) {
            return Err(BadSetting::NotUrl);
        }
        let host = host.trim_matches(['[', ']']).to_lowercase();
        let ip = host.parse::<IpAddr>();
        Ok(Address {
            url: format!("{scheme}://{name}{}", uri.path().trim_end_matches('/')),
            is_loopback: ip.map_or(host == "localhost", |ip| ip.is_loopback()),
            name,
            host,
        })
    }

    /// Its own token, out of the value of [`TOKENS`].
    pub fn token(&self, tokens: &str) -> Result<Option<String>, BadSetting> {
        let mut own = None;
        for entry in tokens.split_whitespace() {
            let is_sound = |(_, token): &(&str, &str)| {
                !token.trim_matches('=').is_empty() && token.bytes().all(|c| c.is_ascii_graphic())
            };
            let (name, token) = entry
                .split_once('=')
                .filter(is_sound)
                .ok_or(BadSetting::Tokens)?;
            if name.eq_ignore_ascii_case(&self.name) {
                own = Some(token.to_owned());
            }
        }
        if own.is_some() && !self.is_loopback && !self.url.starts_with("https:") {
            return Err(BadSetting::TokenInClear(self.name.clone()));
        }
        Ok(own)
    }
}
