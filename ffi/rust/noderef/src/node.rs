//! Making and changing nodes by name.

use crate::error::output;
use crate::marshal::{CText, with_keywords};
use crate::plugin::start;
use crate::sys::*;
use crate::{Any, Node, Ref, Result};

/// Lists fields or keyword arguments: `fields![strides = [2, 2], groups = 4]`.
///
/// A name may be a Rust keyword. The result is a `&[(&str, Any)]`, which can also be written out.
#[macro_export]
macro_rules! fields {
    ($($name:ident = $value:expr),* $(,)?) => {
        &[$((::core::stringify!($name), $crate::Any::new($value))),*]
    };
}

/// Constructs a node of any registered type. Fields that are left out take their defaults.
pub fn make(key: &str, fields: &[(&str, Any)]) -> Result<Ref<Node>> {
    start()?;
    let key = CText::new(key)?;
    with_keywords(fields, |fields, count| unsafe {
        output(|out| nr_make_by_key(key.as_ptr(), fields, count, out)).map(|raw| Ref::adopt(raw))
    })
}

/// A copy of the node with some fields changed, or the node itself if none differs.
pub fn replace(node: &Node, fields: &[(&str, Any)]) -> Result<Ref<Node>> {
    with_keywords(fields, |fields, count| unsafe {
        output(|out| nr_replace(node.raw(), fields, count, out)).map(|raw| Ref::adopt(raw))
    })
}
