//! Structural equality, hashing, differences and paths.

use std::fmt;

use crate::error::{output, surely};
use crate::marshal::CText;
use crate::sys::*;
use crate::{Any, Array, IntoAny, Object, Ref, Result, Str};

/// Whether the values are equal, up to a renaming of the variables that they bind. This is `==`.
pub fn equal(left: impl IntoAny, right: impl IntoAny) -> bool {
    Compare::new().equal(left, right)
}

/// A hash that agrees with [`equal`]. For a closed graph it is the same in every process.
pub fn structural_hash(value: impl IntoAny) -> u64 {
    Compare::new().hash(value)
}

/// Up to `limit` places where the values differ.
pub fn diff(left: impl IntoAny, right: impl IntoAny, limit: usize) -> Result<Vec<Difference>> {
    Compare::new().diff(left, right, limit)
}

/// The value at a path such as `.body.args[0]`.
pub fn path_get(root: impl IntoAny, path: &str) -> Result<Any> {
    let (root, path) = (root.lend(), CText::new(path)?);
    unsafe { output(|out| nr_path_get(root.raw(), path.as_ptr(), out)).map(|raw| Any::share(raw)) }
}

/// A place where two values differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The place, in the left value.
    pub path: Str,
    /// What the left value has there.
    pub left: Any,
    /// What the right value has there.
    pub right: Any,
    /// Why they are not equal.
    pub reason: Str,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.reason)
    }
}

/// Defines methods that each set one bit in `self.flags`.
macro_rules! options {
    ($($(#[$doc:meta])* $name:ident = $bit:ident;)+) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self) -> Self {
            self.flags |= $bit;
            self
        }
    )+};
}
pub(crate) use options;

/// Comparison with options: `Compare::new().map_free_vars().equal(&a, &b)`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Compare {
    flags: u32,
}

impl Compare {
    /// The comparison of `==`.
    pub fn new() -> Self {
        Self::default()
    }

    options! {
        /// Free variables may be renamed too.
        map_free_vars = NR_MAP_FREE_VARS;
        /// Free variables pair up if they have the same name, as between two files.
        free_vars_by_name = NR_FREE_VARS_BY_NAME;
        /// Nodes must pair off one to one.
        same_sharing = NR_SAME_SHARING;
        /// Ignored fields count.
        exact = NR_EXACT;
    }

    /// As [`equal`].
    pub fn equal(self, left: impl IntoAny, right: impl IntoAny) -> bool {
        let (left, right) = (left.lend(), right.lend());
        surely(unsafe { output(|out| nr_equal(left.raw(), right.raw(), self.flags, out)) })
    }

    /// As [`structural_hash`].
    pub fn hash(self, value: impl IntoAny) -> u64 {
        let value = value.lend();
        surely(unsafe { output(|out| nr_hash(value.raw(), self.flags, out)) })
    }

    /// As [`diff`].
    pub fn diff(
        self,
        left: impl IntoAny,
        right: impl IntoAny,
        limit: usize,
    ) -> Result<Vec<Difference>> {
        let (left, right) = (left.lend(), right.lend());
        let found: Array<Ref<Object>> = unsafe {
            Array::output(|out| nr_diff(left.raw(), right.raw(), self.flags, limit, out))
        }?;
        let read = |node: &Ref<Object>| {
            Ok(Difference {
                path: node.get("path")?.to()?,
                left: node.get("left")?,
                right: node.get("right")?,
                reason: node.get("reason")?.to()?,
            })
        };
        found.iter().map(read).collect()
    }
}
