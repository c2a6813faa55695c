//! The part of the C ABI that the crate uses. The C headers document it, and `tests/test_sys.py`
//! compares each declaration here with them.
#![allow(non_camel_case_types, missing_docs)]

mod functions;
mod types;

pub use functions::*;
pub use types::*;
