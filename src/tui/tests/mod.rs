//! The browser's logic and screens, against canned answers. `tests/suite/browser.rs` has the real
//! binary on a terminal.

mod behaviour;
#[cfg(unix)]
mod decoder;
mod harness;
mod insight;
mod marks;
mod navigation;
mod preview;
mod random;
mod screens;
mod text;
