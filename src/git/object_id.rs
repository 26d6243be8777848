//! The name of a commit, a tree or a blob.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A full SHA-1 or SHA-256 name, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ObjectId(Box<str>);

impl ObjectId {
    pub fn parse(text: &[u8]) -> Option<ObjectId> {
        let is_id = matches!(text.len(), 40 | 64) && text.iter().all(u8::is_ascii_hexdigit);
        is_id.then(|| ObjectId(String::from_utf8_lossy(text).to_lowercase().into()))
    }

    /// Git's name for what is absent or not committed.
    pub fn is_null(&self) -> bool {
        self.0.bytes().all(|digit| digit == b'0')
    }

    pub fn short(&self) -> &str {
        &self.0[..8]
    }
}

impl TryFrom<String> for ObjectId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<ObjectId, &'static str> {
        ObjectId::parse(text.as_bytes()).ok_or("not an object's name")
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
