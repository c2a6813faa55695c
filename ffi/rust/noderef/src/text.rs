//! Strings and bytes.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;
use std::num::NonZeroU64;
use std::ops::Deref;
use std::{fmt, ptr, slice, str};

use crate::any::Lent;
use crate::error::{output, surely};
use crate::reference::{release, retain};
use crate::sys::*;
use crate::value::Spec;
use crate::wrapper::object_wrapper;
use crate::{Any, IntoAny, Object, Ref, Result, Value};

#[inline]
unsafe fn content<'a>(bytes: *const nr_bytes) -> &'a [u8] {
    unsafe { slice::from_raw_parts(bytes.add(1).cast(), (*bytes).size as usize) }
}

/// Shared text in one word. Up to 7 bytes are inline.
#[repr(transparent)]
pub struct Str(NonZeroU64);

impl Str {
    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        unsafe {
            str::from_utf8_unchecked(match self.on_heap() {
                Some(bytes) => content(bytes),
                None => {
                    let size = usize::from(self.0.get() as u8 >> 1);
                    slice::from_raw_parts(ptr::from_ref(self).cast::<u8>().add(1), size)
                }
            })
        }
    }

    #[inline]
    fn on_heap(&self) -> Option<*const nr_bytes> {
        (self.0.get() & 1 == 0).then_some(self.0.get() as *const _)
    }

    #[inline]
    pub(crate) unsafe fn output(
        call: impl FnOnce(*mut nr_string) -> *mut nr_error,
    ) -> Result<Self> {
        unsafe { output(call).map(|raw| Self(NonZeroU64::new_unchecked(raw.word))) }
    }
}

impl From<&str> for Str {
    #[inline]
    fn from(text: &str) -> Self {
        surely(unsafe { Self::output(|out| nr_string_make(text.as_ptr().cast(), text.len(), out)) })
    }
}

impl From<Str> for String {
    fn from(text: Str) -> Self {
        text.as_str().into()
    }
}

impl Default for Str {
    fn default() -> Self {
        "".into()
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for Str {
    fn borrow(&self) -> &str {
        self
    }
}

impl AsRef<str> for Str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for Str {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Clone for Str {
    #[inline]
    fn clone(&self) -> Self {
        if let Some(bytes) = self.on_heap() {
            unsafe { retain(bytes.cast()) }
        }
        Self(self.0)
    }
}

impl Drop for Str {
    #[inline]
    fn drop(&mut self) {
        if let Some(bytes) = self.on_heap() {
            unsafe { release(bytes.cast()) }
        }
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Str {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Str {}

impl PartialOrd for Str {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl Hash for Str {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl IntoAny for Str {
    #[inline]
    fn into_any(self) -> Any {
        unsafe { Any::from_parts(NR_STRING, ManuallyDrop::new(self).0.get()) }
    }
}

impl IntoAny for &Str {
    #[inline]
    fn into_any(self) -> Any {
        self.clone().into_any()
    }

    #[inline]
    fn lend<'a>(self) -> Lent<'a>
    where
        Self: 'a,
    {
        unsafe {
            Lent::borrowed(nr_any {
                kind: NR_STRING,
                r#as: self.0.get(),
            })
        }
    }
}

impl IntoAny for &str {
    #[inline]
    fn into_any(self) -> Any {
        Str::from(self).into_any()
    }
}

impl IntoAny for &String {
    fn into_any(self) -> Any {
        self.as_str().into_any()
    }
}

impl IntoAny for String {
    fn into_any(self) -> Any {
        self.as_str().into_any()
    }
}

unsafe impl Value for Str {
    fn spec(spec: &mut Spec) {
        spec.push("str");
    }

    #[inline]
    fn holds(value: &Any) -> bool {
        value.raw().kind == NR_STRING
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        Self(unsafe { NonZeroU64::new_unchecked(value.into_raw().r#as) })
    }
}

unsafe impl Value for String {
    fn spec(spec: &mut Spec) {
        Str::spec(spec);
    }

    fn holds(value: &Any) -> bool {
        Str::holds(value)
    }

    unsafe fn from_held(value: Any) -> Self {
        unsafe { Str::from_held(value) }.into()
    }
}

/// Shared bytes.
#[repr(transparent)]
pub struct Bytes(Ref<Object>);

object_wrapper!(Bytes = NR_INDEX_BYTES);

impl Bytes {
    /// Copies the bytes.
    pub fn new(data: impl AsRef<[u8]>) -> Self {
        let data = data.as_ref();
        let raw = unsafe { output(|out| nr_bytes_make(data.as_ptr().cast(), data.len(), out)) };
        Self(unsafe { Ref::adopt(surely(raw).cast_const()) })
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Self::new([])
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        unsafe { content(self.0.as_raw()) }
    }
}
