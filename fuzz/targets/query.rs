//! Any text is parsed without a panic or a hang, into spans that lie in it.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| forage::harness::check_query(text));
