//! JSON-RPC on standard input and output, one message to a line. The SDK's own transport drops a
//! line that it can't parse, which leaves the client waiting.

use std::io::{self, BufRead, Read, Write};
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorData, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc};

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// So much of a longer request is read, to find the id that its error must carry.
const MAX_READ_BYTES: u64 = 32 << 20;

pub struct Stdio {
    received: mpsc::Receiver<ClientJsonRpcMessage>,
    /// Held while a message is written, so that a slow client ties up only one thread.
    writing: Arc<Mutex<()>>,
}

/// Parsing this skips the other members, whatever their strings hold.
#[derive(Deserialize)]
struct Envelope {
    id: Option<RequestId>,
}

impl Stdio {
    pub fn open() -> Stdio {
        let (sender, received) = mpsc::channel(1);
        std::thread::spawn(move || read_messages(&sender));
        Stdio {
            received,
            writing: Arc::default(),
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let writing = self.writing.clone();
        async move {
            let guard = writing.lock_owned().await;
            let written = tokio::task::spawn_blocking(move || {
                let _guard = guard;
                write_line(serde_json::to_string(&message)?)
            });
            written.await?
        }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.received.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn read_messages(sender: &mpsc::Sender<ClientJsonRpcMessage>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if (&mut input)
            .take(MAX_READ_BYTES)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(());
        }
        if !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
        match parse(line.trim_ascii()) {
            Ok(None) => {}
            Ok(Some(message)) => sender
                .blocking_send(message)
                .map_err(|_| io::ErrorKind::BrokenPipe)?,
            Err(error) => {
                let id = serde_json::from_slice(line)
                    .ok()
                    .and_then(|it: Envelope| it.id);
                write_line(json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string())?;
            }
        }
    }
}

/// `None` for a blank line, and for a notification that makes no sense, since none is ever answered.
fn parse(line: &[u8]) -> Result<Option<ClientJsonRpcMessage>, ErrorData> {
    if line.len() > MAX_REQUEST_BYTES {
        let message = format!("the request is longer than {} MiB", MAX_REQUEST_BYTES >> 20);
        return Err(ErrorData::invalid_request(message, None));
    }
    if line.is_empty() {
        return Ok(None);
    }
    let value: Value = serde_json::from_slice(line)
        .map_err(|error| ErrorData::parse_error(format!("not JSON: {error}"), None))?;
    match serde_json::from_slice(line) {
        Ok(message) => Ok(Some(message)),
        Err(_) if value["method"].is_string() && value.get("id").is_none() => Ok(None),
        Err(_) => Err(ErrorData::invalid_request("not a JSON-RPC request", None)),
    }
}

fn write_line(message: String) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all((message + "\n").as_bytes())?;
    output.flush()
}
