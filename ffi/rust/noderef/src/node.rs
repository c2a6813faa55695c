//! Making and changing nodes by name.

use crate::error::output;
use crate::marshal::CText;
use crate::plugin::start;
use crate::sys::*;
use crate::{Keywords, Node, Ref, Result};

/// Constructs a node of any registered type. Fields that are left out take their defaults.
#[inline]
pub fn make(key: &str, fields: impl Keywords) -> Result<Ref<Node>> {
    start()?;
    let key = CText::new(key)?;
    fields.with_list(|list| unsafe {
        let (fields, count) = list.parts();
        output(|out| nr_make_by_key(key.as_ptr(), fields, count, out)).map(|raw| Ref::adopt(raw))
    })
}

/// A copy of the node with some fields changed, or the node itself if none differs.
pub fn replace(node: &Node, fields: impl Keywords) -> Result<Ref<Node>> {
    fields.with_list(|list| unsafe {
        let (fields, count) = list.parts();
        output(|out| nr_replace(node.raw(), fields, count, out)).map(|raw| Ref::adopt(raw))
    })
}
