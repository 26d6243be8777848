//! Servers that are slow, broken or hostile, and what is sent to whom.

use std::process::Command;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::stand_in::{StandIn, files, response};
use crate::pty::Pty;
use crate::sandbox::{Run, Sandbox};

const QUERY: &str = "123456789";

fn sandbox() -> Sandbox {
    Sandbox::with(&[("local.txt", "a local 123456789\n")])
}

fn search(sandbox: &Sandbox, urls: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = sandbox.command(&["search", QUERY]);
    command.args(urls.iter().flat_map(|url| ["--remote", url]));
    command
        .envs(variables.iter().copied())
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_failing_server_is_named_and_local_results_stay() {
    let sandbox = sandbox();
    let loading = r#"{"Result": {"Files": null, "FileCount": 0, "Crashes": 1}}"#;
    for (answer, cause) in [
        (String::new(), "did not answer in time"),
        ("SSH-2.0\r\n\r\n".into(), "other than Zoekt's JSON"),
        (response("200 OK", "<html>"), "other than Zoekt's JSON"),
        (
            response("200 OK", r#"{"Result": {}}"#),
            "other than Zoekt's JSON",
        ),
        (
            files(&[("r", "a")]).replace("MTIz", "!!!!"),
            "other than Zoekt's JSON",
        ),
        (
            files(&[("r", "a")]).replace("Files", ""),
            "can't be reached",
        ),
        (
            response("200 OK", &" ".repeat(65 << 20)),
            "more than 64 MiB",
        ),
        (response("200 OK", loading), "still loading"),
        (response("404 Not Found", ""), "-rpc"),
        (response("401 Unauthorized", ""), "FORAGE_REMOTE_TOKENS"),
        (
            response("400 Bad", r#"{"Error": "no\u001b[2J"}"#),
            "400 Bad Request: no␛[2J",
        ),
    ] {
        let timeout = if answer.is_empty() { "0.2" } else { "600" };
        let server = StandIn::answering(answer);
        let run = search(
            &sandbox,
            &[&server.url],
            &[("FORAGE_REMOTE_TIMEOUT", timeout)],
        );
        assert_eq!(run.status, Some(2), "{cause}");
        assert!(run.text().starts_with("local.txt:1"), "{cause}");
        let start = format!("forage: partial results: {} ", server.name);
        assert!(
            run.stderr.starts_with(&start) && run.stderr.contains(cause),
            "{run:?}"
        );
    }
}

#[test]
fn a_servers_names_write_only_inside_the_cache() {
    let sandbox = sandbox();
    let absolute = sandbox.home().join("absolute.txt");
    let server = StandIn::answering(files(&[
        ("r", "../../../../home/climbed.txt"),
        ("r", absolute.to_str().unwrap()),
        ("r", ".git/config"),
        ("", "nameless.txt"),
        ("../../../home", "kept\u{1b}[2J.txt"),
    ]));
    let run = search(&sandbox, &[&server.url], &[]);
    assert_eq!(run.status, Some(2));
    assert!(run.stderr.contains("unsafe paths"), "{run:?}");
    assert!(run.text().contains("kept␛[2J.txt:1"), "{run:?}");
    assert_eq!(sandbox.home().read_dir().unwrap().count(), 0);
    let mut copies = ignore::WalkBuilder::new(sandbox.cache().join("remote-copies"));
    let copies = copies.standard_filters(false).build().flatten();
    assert_eq!(copies.filter(|entry| entry.path().is_file()).count(), 1);
}

#[test]
fn a_file_is_fetched_again_only_if_its_copy_differs() {
    let (sandbox, server) = (sandbox(), StandIn::answering(files(&[("r", "a.txt")])));
    let fetches = || {
        let run = sandbox.run(&["search", "--json", QUERY, &server.url]);
        let requests = server.requests();
        let count = requests
            .iter()
            .filter(|request| request.contains("\"Whole\":true"))
            .count();
        (count, run.json()[0]["cached"].as_str().unwrap().to_owned())
    };
    assert_eq!(fetches().0, 1);
    let (count, copy) = fetches();
    assert_eq!(count, 1);
    std::fs::remove_file(&copy).unwrap();
    std::fs::write(&copy, "outdated").unwrap();
    assert_eq!(fetches().0, 2);
}

#[test]
fn a_token_reaches_only_its_own_server() {
    let sandbox = sandbox();
    let [other, elsewhere, proxy] = [(); 3].map(|()| StandIn::answering(files(&[])));
    let moved = format!("307 Moved\r\nLocation: {}/api/search", elsewhere.url);
    let redirecting = StandIn::answering(response(&moved, ""));
    let echoing = StandIn::answering(response("500 Bad", r#"{"Error": "got sesame=="}"#));
    let tokens = format!("{}=sesame== {}=sesame2", echoing.name, redirecting.name);
    let variables = [
        ("FORAGE_REMOTE_TOKENS", &*tokens),
        ("ALL_PROXY", &proxy.url),
    ];
    let run = search(
        &sandbox,
        &[&echoing.url, &redirecting.url, &other.url],
        &variables,
    );
    assert!(echoing.requests()[0].contains("authorization: Bearer sesame==\r\n"));
    assert!(redirecting.requests()[0].contains("authorization: Bearer sesame2\r\n"));
    assert!(!other.requests()[0].contains("sesame"));
    assert!(elsewhere.requests().is_empty() && proxy.requests().is_empty());
    assert!(run.stderr.contains("redirects are not followed") && run.stderr.contains("got …"));
    assert!(!run.stderr.contains("sesame"), "{run:?}");
}

#[test]
fn bad_settings_are_refused_before_any_request() {
    let (sandbox, server) = (sandbox(), StandIn::answering(files(&[])));
    let with_password = format!("http://me:sesame@{}", server.name);
    let inside = sandbox.tree().join("cache");
    for (url, variable, cause) in [
        (&server.name, ("_", ""), "must be a URL"),
        (&with_password, ("_", ""), "can't hold a user"),
        (
            &server.url,
            ("FORAGE_REMOTE_TOKENS", "sesame"),
            "HOST=TOKEN",
        ),
        (
            &server.url,
            ("FORAGE_REMOTE_TIMEOUT", "-1"),
            "number of seconds",
        ),
        (
            &server.url,
            ("FORAGE_CACHE_DIR", inside.to_str().unwrap()),
            "outside the roots",
        ),
    ] {
        let run = search(&sandbox, &[url], &[variable]);
        assert_eq!(run.status, Some(2));
        assert!(
            run.stderr.contains(cause) && !run.stderr.contains("sesame"),
            "{run:?}"
        );
    }
    let lookup = sandbox.run(&["search", "value:17", &server.url]);
    assert!(
        lookup.stderr.contains("can't be searched by value:"),
        "{lookup:?}"
    );
    assert_eq!(lookup.status, Some(2));
    assert!(
        sandbox
            .run(&["clean", &server.url])
            .stderr
            .contains("takes folders")
    );
    assert!(server.requests().is_empty());
}

#[test]
fn the_browser_does_not_wait_for_a_server_or_ask_it_on_every_key() {
    let (sandbox, server) = (sandbox(), StandIn::answering(""));
    let script = format!(
        "FORAGE_REMOTE_TIMEOUT=600 exec $FORAGE --remote {}",
        server.url
    );
    let mut pty = Pty::run(&sandbox, &script);
    pty.expect("1 server").send(QUERY).expect("local.txt:1");
    pty.expect(&format!("asking {}…", server.name))
        .expect("· partial");
    pty.until("the request", |_| {
        server
            .requests()
            .iter()
            .any(|request| request.contains(QUERY))
    });
    assert!(server.requests().len() < QUERY.len() / 2);
    assert!(pty.send("\x03").finish().success());
}

#[test]
#[ignore = "needs openssl"]
fn https_needs_a_trusted_certificate_for_the_host() {
    let sandbox = sandbox();
    let search_with = |name: &str, is_trusted: bool| {
        let mut openssl = Command::new("openssl");
        openssl.args("req -x509 -newkey rsa:2048 -nodes -subj /CN=test".split(' '));
        openssl.args("-keyout key -out certificate -addext basicConstraints=CA:FALSE".split(' '));
        openssl.args(["-addext", &format!("subjectAltName={name}")]);
        assert!(
            openssl
                .current_dir(sandbox.home())
                .output()
                .unwrap()
                .status
                .success()
        );
        let certificate = sandbox.home().join("certificate");
        let provider = rustls::crypto::aws_lc_rs::default_provider().into();
        let config = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(
                vec![CertificateDer::from_pem_file(&certificate).unwrap()],
                PrivateKeyDer::from_pem_file(sandbox.home().join("key")).unwrap(),
            );
        let config = Arc::new(config.unwrap());
        let encrypt = move |socket| {
            rustls::StreamOwned::new(
                rustls::ServerConnection::new(config.clone()).unwrap(),
                socket,
            )
        };
        let server = StandIn::behind("https", encrypt, files(&[("r", "far.txt")]));
        let trust = is_trusted.then(|| ("SSL_CERT_FILE", certificate.to_str().unwrap()));
        (
            search(&sandbox, &[&server.url], trust.as_slice()),
            server.requests().len(),
        )
    };
    let (run, _) = search_with("IP:127.0.0.1", true);
    assert!(
        run.status == Some(0) && run.text().contains("/r/far.txt:1"),
        "{run:?}"
    );
    for (run, requests) in [
        search_with("IP:127.0.0.1", false),
        search_with("DNS:other.invalid", true),
    ] {
        assert!(run.stderr.contains("certificate"), "{run:?}");
        assert_eq!((run.status, requests), (Some(2), 0));
    }
}
