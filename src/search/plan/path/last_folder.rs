//! Neighbouring paths share a folder, so a pass over one can start from where the last folder ended.

pub struct LastFolder<S> {
    folder: Vec<u8>,
    /// Before any folder, and after this one.
    start: S,
    state: S,
}

impl<S: Copy> LastFolder<S> {
    pub fn new(start: S) -> LastFolder<S> {
        LastFolder {
            folder: Vec::new(),
            start,
            state: start,
        }
    }

    /// What `pass` makes of the start and this folder.
    #[inline]
    pub fn state(&mut self, folder: &[u8], pass: impl FnOnce(S, &[u8]) -> S) -> S {
        // glibc is many times slower to compare two empty slices that point nowhere.
        if folder.is_empty() {
            return self.start;
        }
        if self.folder != folder {
            folder.clone_into(&mut self.folder);
            self.state = pass(self.start, folder);
        }
        self.state
    }
}
