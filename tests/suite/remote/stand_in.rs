//! An HTTP server on the loopback address that answers as a test tells it to.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

pub struct StandIn {
    pub url: String,
    pub name: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl StandIn {
    /// Gives these bytes for every request. With none, it never answers.
    pub fn answering(response: impl Into<Vec<u8>>) -> StandIn {
        StandIn::behind("http", |socket| socket, response)
    }

    pub fn behind<Stream: Read + Write + Send + 'static>(
        scheme: &str,
        wrap: impl Fn(TcpStream) -> Stream + Send + 'static,
        response: impl Into<Vec<u8>>,
    ) -> StandIn {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let name = listener.local_addr().unwrap().to_string();
        let (response, requests) = (response.into(), Arc::new(Mutex::new(Vec::new())));
        let log = requests.clone();
        std::thread::spawn(move || {
            let mut held = Vec::new();
            for mut stream in listener.incoming().flatten().map(wrap) {
                if let Ok(request) = read_request(&mut stream) {
                    log.lock().unwrap().push(request);
                    let _ = stream.write_all(&response).and_then(|()| stream.flush());
                }
                held.extend(response.is_empty().then_some(stream));
            }
        });
        StandIn {
            url: format!("{scheme}://{name}"),
            name,
            requests,
        }
    }

    /// Each with its headers and body.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// `status` may be followed by headers.
pub fn response(status: &str, body: &str) -> String {
    let length = body.len();
    format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}")
}

/// Zoekt's answer with these repositories and paths, where every file's text is `123456789`.
pub fn files(names: &[(&str, &str)]) -> String {
    // The published check value of CRC-64/GO-ISO.
    let checksum = BASE64_STANDARD.encode(0xb909_56c7_75a4_1001_u64.to_be_bytes());
    let content = BASE64_STANDARD.encode("123456789");
    let file = |(repository, path): &(&str, &str)| json!({"Repository": repository, "FileName": path, "Checksum": checksum, "Content": content});
    let files: Vec<_> = names.iter().map(file).collect();
    let result = json!({"Result": {"FileCount": files.len(), "Files": files}});
    response("200 OK", &result.to_string())
}

fn read_request(stream: impl Read) -> io::Result<String> {
    let (mut stream, mut request) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut request)? > "\r\n".len() {}
    let length = (request.lines()).find_map(|line| line.strip_prefix("content-length: "));
    let length = length.map_or(0, |length| length.parse().unwrap());
    stream.take(length).read_to_string(&mut request)?;
    Ok(request)
}
