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

use super::batch::Batches;

const MAX_REQUEST_BYTES: usize = 1 << 20;

/// This much of a longer request is still read, to find the id that its error must carry.
const MAX_READ_BYTES: u64 = 32 << 20;

pub struct Stdio {
    received: mpsc::Receiver<ClientJsonRpcMessage>,
    /// Held while a message is written, so that a slow client ties up only one thread.
    writing: Arc<Mutex<()>>,
    batches: SharedBatches,
}

type SharedBatches = Arc<parking_lot::Mutex<Batches>>;

/// Parsing this skips the other members, whatever their strings hold.
#[derive(Deserialize)]
struct Envelope {
    id: Option<RequestId>,
}

impl Stdio {
    pub fn open() -> Stdio {
        let (sender, received) = mpsc::channel(1);
        let batches = SharedBatches::default();
        let reader = Reader {
            sender,
            batches: batches.clone(),
        };
        std::thread::spawn(move || reader.run());
        Stdio {
            received,
            batches,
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
        let batches = self.batches.clone();
        async move {
            let guard = writing.lock_owned().await;
            let written = tokio::task::spawn_blocking(move || {
                let _guard = guard;
                let due = batches.lock().answer(serde_json::to_value(&message)?);
                write(due)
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

struct Reader {
    sender: mpsc::Sender<ClientJsonRpcMessage>,
    batches: SharedBatches,
}

impl Reader {
    fn run(&self) -> io::Result<()> {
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
            if !line.trim_ascii().is_empty() {
                self.take_line(line)?;
            }
        }
    }

    fn take_line(&self, line: &[u8]) -> io::Result<()> {
        match json_of(line) {
            Ok(Value::Array(members)) if !members.is_empty() => self.take_batch(&members),
            Ok(value) => match message_of(&value) {
                Ok(message) => self.pass_on(&value, message),
                Err(failure) => write(Some(failure)),
            },
            Err(error) => write(Some(failure(serde_json::from_slice(line).ok(), error))),
        }
    }

    fn take_batch(&self, members: &[Value]) -> io::Result<()> {
        let mut messages = Vec::new();
        let mut awaited = Vec::new();
        let mut failures = Vec::new();
        for member in members {
            match message_of(member) {
                Ok(message) => {
                    if matches!(message, Some(ClientJsonRpcMessage::Request(_))) {
                        awaited.push(member["id"].clone());
                    }
                    messages.push((member, message));
                }
                Err(failure) => failures.push(failure),
            }
        }
        let due = self.batches.lock().open(awaited, failures);
        write(due)?;
        let mut messages = messages.into_iter();
        messages.try_for_each(|(member, message)| self.pass_on(member, message))
    }

    fn pass_on(&self, value: &Value, message: Option<ClientJsonRpcMessage>) -> io::Result<()> {
        if value["method"] == "notifications/cancelled" {
            let due = self.batches.lock().cancel(&value["params"]["requestId"]);
            write(due)?;
        }
        match message.is_some_and(|message| self.sender.blocking_send(message).is_err()) {
            true => Err(io::ErrorKind::BrokenPipe.into()),
            false => Ok(()),
        }
    }
}

fn json_of(line: &[u8]) -> Result<Value, ErrorData> {
    if line.trim_ascii().len() > MAX_REQUEST_BYTES {
        let message = format!("the request is longer than {} MiB", MAX_REQUEST_BYTES >> 20);
        return Err(ErrorData::invalid_request(message, None));
    }
    serde_json::from_slice(line)
        .map_err(|error| ErrorData::parse_error(format!("not JSON: {error}"), None))
}

/// `None` for a notification that makes no sense, since none is ever answered. The error is the reply.
fn message_of(value: &Value) -> Result<Option<ClientJsonRpcMessage>, Value> {
    match ClientJsonRpcMessage::deserialize(value) {
        Ok(message) => Ok(Some(message)),
        Err(_) if value["method"].is_string() && value.get("id").is_none() => Ok(None),
        Err(_) => {
            let error = ErrorData::invalid_request("not a JSON-RPC request", None);
            Err(failure(Envelope::deserialize(value).ok(), error))
        }
    }
}

/// With no id to answer to, it has none: the protocol's schema allows no null there.
fn failure(request: Option<Envelope>, error: ErrorData) -> Value {
    match request.and_then(|request| request.id) {
        Some(id) => json!({"jsonrpc": "2.0", "id": id, "error": error}),
        None => json!({"jsonrpc": "2.0", "error": error}),
    }
}

fn write(message: Option<Value>) -> io::Result<()> {
    let Some(message) = message else {
        return Ok(());
    };
    let mut output = io::stdout().lock();
    output.write_all(format!("{message}\n").as_bytes())?;
    output.flush()
}
