//! Values that are worked out once, and shared by all threads.

use std::hash::Hash;

use foldhash::HashMap;
use parking_lot::Mutex;

pub struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// No lock is held while `make` runs, since one value may need another.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let known = self.0.lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = make();
            self.0.lock().insert(key, value.clone());
            value
        })
    }
}
