//! Which proxy leads to a server, by curl's rules. ureq's own take the first variable that is set,
//! whatever the server's scheme, and pass over one that they can't read.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq::Proxy;

use super::{Address, BadSetting};

const FOR_HTTPS: [&str; 4] = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];

/// curl ignores the last, so it gives way to all that curl does read.
const FOR_HTTP: [&str; 4] = ["http_proxy", "all_proxy", "ALL_PROXY", "HTTP_PROXY"];

const EXCEPTIONS: [&str; 2] = ["no_proxy", "NO_PROXY"];

/// `variable` gives an empty string for one that is not set.
pub fn choose(
    address: &Address,
    variable: impl Fn(&str) -> String,
) -> Result<Option<Proxy>, BadSetting> {
    let first_set = |names: &[&'static str]| {
        let mut values = names.iter().map(|&name| (name, variable(name)));
        values.find(|(_, value)| !value.is_empty())
    };
    let (_, exceptions) = first_set(&EXCEPTIONS).unwrap_or_default();
    let mut exceptions = exceptions.split(|c: char| c == ',' || c.is_whitespace());
    if address.is_loopback || exceptions.any(|entry| covers(entry, &address.host)) {
        return Ok(None);
    }
    let names = if address.url.starts_with("https:") {
        FOR_HTTPS
    } else {
        FOR_HTTP
    };
    first_set(&names)
        .map(|(name, url)| Proxy::new(&url).map_err(|_| BadSetting::Proxy(name)))
        .transpose()
}

fn covers(entry: &str, host: &str) -> bool {
    let entry = entry.trim_matches(['[', ']']).to_lowercase();
    if let Some(start) = entry.strip_suffix('*') {
        return host.starts_with(start);
    }
    if let Some(end) = entry.strip_prefix('*') {
        return host.ends_with(end);
    }
    if let Ok(ip) = host.parse::<IpAddr>() {
        return entry.parse() == Ok(ip) || entry.parse().is_ok_and(|net: IpNet| net.contains(&ip));
    }
    let above = host
        .trim_end_matches('.')
        .strip_suffix(entry.trim_matches('.'));
    above.is_some_and(|above| above.is_empty() || above.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::TcpListener;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::remote::client::Client;

    /// The host of the proxy that is chosen. Nothing is connected to.
    fn chosen(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>, BadSetting> {
        let variable = |name: &str| {
            let found = variables.iter().find(|(set, _)| *set == name);
            found.map_or("", |(_, value)| value).to_owned()
        };
        Ok(choose(&Address::parse(url)?, variable)?.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_servers_scheme_picks_the_variable() {
        let http = "http://a.invalid";
        let https = "https://a.invalid";
        let all = ("ALL_PROXY", "socks5://all");
        for (url, variables, expected) in [
            (http, &[("HTTPS_PROXY", "secure")][..], None),
            (https, &[("http_proxy", "plain")], None),
            (https, &[all, ("HTTPS_PROXY", "secure")], Some("secure")),
            (
                https,
                &[("HTTPS_PROXY", "upper"), ("https_proxy", "lower")],
                Some("lower"),
            ),
            (http, &[all, ("http_proxy", "")], Some("all")),
            (http, &[("HTTP_PROXY", "http://plain:3128/")], Some("plain")),
            ("http://localhost:6070", &[all], None),
        ] {
            assert_eq!(
                chosen(url, variables),
                Ok(expected.map(Into::into)),
                "{variables:?}"
            );
        }
        let unknown = [all, ("https_proxy", "ftp://a")];
        assert_eq!(
            chosen(https, &unknown),
            Err(BadSetting::Proxy("https_proxy"))
        );
    }

    #[test]
    fn no_proxy_covers_domains_and_networks() {
        for (host, list, is_direct) in [
            ("z.corp.invalid", "corp.invalid", true),
            ("z.corp.invalid:8443", "a.invalid, Z.Corp.invalid", true),
            ("corp.invalid", "a .corp.invalid.", true),
            ("z.corp.invalid", "*.corp.invalid", true),
            ("z.corp.invalid", "*", true),
            ("zcorp.invalid", "corp.invalid,, .", false),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.7", "192.0.2.8/29,2.7", false),
            ("[2001:db8::1]", "2001:DB8:0::1", true),
            ("[2001:db8::1]", "2001:db8::/32", true),
        ] {
            let proxy = chosen(
                &format!("https://{host}"),
                &[("all_proxy", "p"), ("NO_PROXY", list)],
            );
            assert_eq!(proxy.unwrap().is_none(), is_direct, "{host} in {list}");
        }
    }

    #[test]
    fn a_request_goes_to_the_proxy_and_never_around_it() {
        for (scheme, greeting) in [("socks5", b"\x05"), ("socks4a", b"\x04"), ("http", b"C")] {
            let [server, proxy] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
            let address = Address::parse(&format!("http://{}", server.local_addr().unwrap()));
            let url = format!("{scheme}://{}", proxy.local_addr().unwrap());
            let refusing = std::thread::spawn(move || {
                let mut stream = proxy.accept().unwrap().0;
                let mut received = [0; 1];
                stream.read_exact(&mut received).unwrap();
                let _ = stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n");
                received
            });
            let client = Client::new(&address.unwrap(), None, Proxy::new(&url).ok());
            let failure = client
                .fetch("a", Instant::now() + Duration::from_secs(60))
                .err();
            let message = failure.unwrap().to_string();
            assert!(message.contains("through the proxy"), "{scheme}: {message}");
            assert_eq!(&refusing.join().unwrap(), greeting);
            server.set_nonblocking(true).unwrap();
            assert!(server.accept().is_err());
        }
    }
}
