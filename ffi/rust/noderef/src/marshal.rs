//! Text and boxes on their way to and from C.

use std::ffi::{CStr, CString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use smallvec::SmallVec;

use crate::{Error, ErrorKind, Result};

/// Names, each ending in a NUL. Short ones stay on the stack.
#[derive(Default)]
pub(crate) struct CText(SmallVec<[u8; 128]>);

impl CText {
    #[inline(always)]
    pub(crate) fn new(text: impl AsRef<[u8]>) -> Result<Self> {
        let mut result = Self::default();
        result.push(text.as_ref())?;
        Ok(result)
    }

    pub(crate) fn path(path: &Path) -> Result<Self> {
        Self::new(path.as_os_str().as_bytes())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, text: &[u8]) -> Result<()> {
        if text.contains(&0) {
            return Err(holds_nul(text));
        }
        self.0.extend_from_slice(text);
        self.0.push(0);
        Ok(())
    }

    /// Valid until `self` moves.
    #[inline]
    pub(crate) fn as_ptr(&self) -> *const c_char {
        self.0.as_ptr().cast()
    }
}

#[cold]
fn holds_nul(text: &[u8]) -> Error {
    let text = String::from_utf8_lossy(text);
    Error::new(
        ErrorKind::Value,
        format_args!("{text:?} holds a NUL, which a name, path or doc cannot"),
    )
}

/// Keeps any number of C strings, each at a fixed address, for a descriptor to point to.
#[derive(Default)]
pub(crate) struct Texts(Vec<Vec<u8>>);

impl Texts {
    pub(crate) fn add(&mut self, text: &str) -> Result<*const c_char> {
        let bytes = CText::new(text)?.0.into_vec();
        let address = bytes.as_ptr().cast();
        self.0.push(bytes);
        Ok(address)
    }

    pub(crate) fn add_optional(&mut self, text: Option<&str>) -> Result<*const c_char> {
        text.map_or(Ok(std::ptr::null()), |text| self.add(text))
    }
}

/// Text for people to read, in which a NUL is no error.
pub(crate) fn shown(text: impl std::fmt::Display) -> CString {
    CString::new(text.to_string().replace('\0', "\\0")).unwrap_or_default()
}

/// Borrows a C string, up to any byte that is not UTF-8.
pub(crate) unsafe fn text<'a>(raw: *const c_char) -> &'a str {
    let bytes = unsafe { CStr::from_ptr(raw) }.to_bytes();
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

/// Unlike Rust, C has null for an empty list.
#[inline]
pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if count == 0 {
        &[]
    } else {
        unsafe { std::slice::from_raw_parts(first, count) }
    }
}

/// An `nr_release_fn`. A panic has nowhere to go from here, but the panic hook has reported it.
pub(crate) unsafe extern "C" fn drop_box<T>(context: *mut c_void) {
    let _ = catch_unwind(AssertUnwindSafe(|| {
        drop(unsafe { Box::from_raw(context.cast::<T>()) })
    }));
}
