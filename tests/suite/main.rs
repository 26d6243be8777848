//! Tests of the real binary, by behaviour. One test binary keeps the build short.

mod constants;
mod explain;
mod outline;
mod sandbox;
