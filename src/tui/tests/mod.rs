//! The browser's logic and screens, against canned answers. `tests/suite/browser.rs` has the real
//! binary on a terminal.

mod behaviour;
mod harness;
mod insight;
mod random;
mod screens;
mod text;
