//! One executable, since linking is slow. Counting live objects needs another: see `alone.rs`.
#![forbid(unsafe_code)]

mod conformance;
mod declare;
mod demo;
mod functions;
mod graphs;
#[cfg(feature = "ir")]
mod ir;
mod values;
