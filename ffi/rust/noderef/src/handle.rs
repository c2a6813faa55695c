//! Handles to mutable things that are not nodes.

use crate::marshal::text;
use crate::sys::*;
use crate::wrapper::object_wrapper;
use crate::{Object, Pointer, Ref};

/// Keeps something alive that a plugin owns, such as a builder. Functions named `KIND.name` are
/// its methods.
#[repr(transparent)]
pub struct Handle(pub(crate) Ref<Object>);

object_wrapper!(Handle = NR_INDEX_HANDLE);

impl Handle {
    /// What it is a handle to.
    pub fn kind(&self) -> &'static str {
        unsafe { text(self.raw().kind) }
    }

    /// The address that it keeps valid.
    pub fn pointer(&self) -> Pointer {
        Pointer(self.raw().pointer)
    }

    pub(crate) fn raw(&self) -> &nr_handle {
        unsafe { &*self.0.as_raw() }
    }
}
