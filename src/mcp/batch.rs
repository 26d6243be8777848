//! JSON-RPC's batches, which version 2025-03-26 of the protocol requires and the SDK lacks. The
//! requests go to it one by one, and their answers are gathered here.

use serde_json::Value;

#[derive(Default)]
pub struct Batches(Vec<Batch>);

struct Batch {
    awaited: Vec<Value>,
    answers: Vec<Value>,
}

impl Batches {
    /// `answers` are the errors for its malformed members. Returns what is now to be written.
    pub fn open(&mut self, awaited: Vec<Value>, answers: Vec<Value>) -> Option<Value> {
        self.0.push(Batch { awaited, answers });
        self.close_if_whole(self.0.len() - 1)
    }

    /// Returns what is now to be written: the message itself, its whole batch, or nothing yet.
    pub fn answer(&mut self, message: Value) -> Option<Value> {
        let is_response = message.get("method").is_none();
        let Some(batch) = is_response
            .then(|| self.stop_awaiting(&message["id"]))
            .flatten()
        else {
            return Some(message);
        };
        self.0[batch].answers.push(message);
        self.close_if_whole(batch)
    }

    /// A cancelled request may never be answered.
    pub fn cancel(&mut self, id: &Value) -> Option<Value> {
        let batch = self.stop_awaiting(id)?;
        self.close_if_whole(batch)
    }

    fn stop_awaiting(&mut self, id: &Value) -> Option<usize> {
        let position = self.0.iter().position(|batch| batch.awaited.contains(id))?;
        self.0[position].awaited.retain(|awaited| awaited != id);
        Some(position)
    }

    fn close_if_whole(&mut self, position: usize) -> Option<Value> {
        let is_whole = self.0[position].awaited.is_empty();
        let answers = is_whole.then(|| self.0.remove(position).answers)?;
        (!answers.is_empty()).then(|| answers.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_batch_is_answered_once_each_request_is_answered_or_cancelled() {
        let mut batches = Batches::default();
        assert_eq!(batches.open(vec![json!(1), json!("b")], Vec::new()), None);
        assert_eq!(batches.answer(json!({"id": 1})), None);
        assert_eq!(batches.answer(json!({"id": 2})), Some(json!({"id": 2})));
        assert_eq!(batches.cancel(&json!("b")), Some(json!([{"id": 1}])));
    }
}
