//! Errors, and how they and panics cross the C ABI.

use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{self, NonNull};
use std::{fmt, mem};

use crate::marshal::{drop_box, shown, text};
use crate::sys::*;

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Every language has the same kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum ErrorKind {
    /// A function or callback failed for a reason of its own, or panicked.
    Runtime = NR_ERROR_RUNTIME,
    /// A wrong kind of value, or a field or argument that is missing or unknown.
    Type = NR_ERROR_TYPE,
    /// The right kind, but refused by a bound, a choice or a verifier.
    Value = NR_ERROR_VALUE,
    /// A number that its type cannot hold.
    Overflow = NR_ERROR_OVERFLOW,
    /// No type, function or map entry has that name.
    Key = NR_ERROR_KEY,
    /// An index is out of range.
    Index = NR_ERROR_INDEX,
    /// A malformed file.
    Format = NR_ERROR_FORMAT,
    /// A file could not be read or written.
    Io = NR_ERROR_IO,
    /// A name registered twice, or layouts or versions that disagree.
    Conflict = NR_ERROR_CONFLICT,
    /// Memory ran out.
    Memory = NR_ERROR_MEMORY,
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(unsafe { text(nr_error_kind_name(*self as u32)) })
    }
}

/// An error from any language, with its cause and place.
pub struct Error(NonNull<nr_error>);

// SAFETY: an error is immutable, and its count is atomic.
unsafe impl Send for Error {}
unsafe impl Sync for Error {}

type Source = Box<dyn std::error::Error + Send + Sync>;

/// Its address marks the payloads that this copy of the crate made.
static OWNER: u8 = 0;

impl Error {
    /// An error to return from a callback.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        unsafe { Self::adopt(nr_error_new(kind as u32, shown(message).as_ptr())) }
    }

    /// Carries a Rust error through other languages; [`Error::downcast_ref`] gives it back.
    #[cold]
    pub fn wrap(kind: ErrorKind, source: impl Into<Source>) -> Self {
        let source = source.into();
        let message = shown(&source);
        unsafe {
            Self::adopt(nr_error_new_foreign(
                kind as u32,
                message.as_ptr(),
                (&raw const OWNER).cast(),
                Box::into_raw(Box::new(source)).cast::<c_void>(),
                Some(drop_box::<Source>),
            ))
        }
    }

    /// Puts "PLACE: " before the message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        let place = shown(place);
        unsafe { Self::adopt(nr_error_at(self.into_raw(), place.as_ptr(), ptr::null())) }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        use ErrorKind::*;
        let raw = unsafe { nr_error_kind_of(self.0.as_ptr()) };
        let kinds = [
            Type, Value, Overflow, Key, Index, Format, Io, Conflict, Memory,
        ];
        kinds
            .into_iter()
            .find(|&kind| kind as u32 == raw)
            .unwrap_or(Runtime)
    }

    /// The cause and the place, in one line.
    pub fn message(&self) -> String {
        unsafe { CStr::from_ptr(nr_error_message(self.0.as_ptr())) }
            .to_string_lossy()
            .into_owned()
    }

    /// The place as a path, such as `.strides[1]`, or "".
    pub fn path(&self) -> &str {
        unsafe { text(nr_error_path(self.0.as_ptr())) }
    }

    /// The error that was given to [`Error::wrap`], if it has that type.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        let payload = unsafe { nr_error_payload(self.0.as_ptr(), (&raw const OWNER).cast()) };
        unsafe { payload.cast::<Source>().as_ref() }?.downcast_ref()
    }

    unsafe fn adopt(raw: *mut nr_error) -> Self {
        Self(unsafe { NonNull::new_unchecked(raw) })
    }

    pub(crate) fn into_raw(self) -> *mut nr_error {
        mem::ManuallyDrop::new(self).0.as_ptr()
    }
}

impl Clone for Error {
    fn clone(&self) -> Self {
        unsafe { Self::adopt(nr_error_copy(self.0.as_ptr())) }
    }
}

impl Drop for Error {
    fn drop(&mut self) {
        unsafe { nr_error_free(self.0.as_ptr()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.message())
    }
}

// This is what `main` and `unwrap` show, so it is a sentence.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({} error)", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::wrap(ErrorKind::Io, error)
    }
}

/// Takes the error that a C function returned.
#[inline]
pub(crate) unsafe fn check(raw: *mut nr_error) -> Result<()> {
    NonNull::new(raw).map_or(Ok(()), |raw| Err(Error(raw)))
}

/// Calls a C function that fills its last argument on success.
#[inline]
pub(crate) unsafe fn output<T>(call: impl FnOnce(*mut T) -> *mut nr_error) -> Result<T> {
    let mut out = mem::MaybeUninit::uninit();
    unsafe { check(call(out.as_mut_ptr())).map(|()| out.assume_init()) }
}

/// For calls that fail only if memory runs out or a container passes its size limit, where Rust's
/// own collections give up too.
#[inline]
pub(crate) fn surely<T>(result: Result<T>) -> T {
    #[cold]
    fn fail(error: Error) -> ! {
        panic!("{error}")
    }
    result.unwrap_or_else(|error| fail(error))
}

/// Runs Rust code for a C caller.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> *mut nr_error {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => ptr::null_mut(),
        Ok(Err(error)) => error.into_raw(),
        Err(payload) => from_panic(payload).into_raw(),
    }
}

#[cold]
fn from_panic(payload: Box<dyn std::any::Any + Send>) -> Error {
    let message = match payload.downcast_ref::<String>() {
        Some(message) => message,
        None => *payload.downcast_ref::<&str>().unwrap_or(&"no message"),
    };
    Error::new(
        ErrorKind::Runtime,
        format_args!("Rust code panicked: {message}"),
    )
}
