//! Fields and arguments by name.

use std::ffi::{CStr, c_char};

use smallvec::SmallVec;

use crate::marshal::CText;
use crate::sys::nr_keyword;
use crate::{Any, Result};

/// Lists fields or keyword arguments: `fields![strides = [2, 2], groups = 4]`. A name may be a Rust
/// keyword.
#[macro_export]
macro_rules! fields {
    () => {
        [] as [$crate::Keyword; 0]
    };
    ($($name:ident = $value:expr),+ $(,)?) => {
        [$($crate::Keyword::new(
            const { $crate::__private::c_name(::core::concat!(::core::stringify!($name), "\0")) },
            $crate::Any::new($value),
        )),+]
    };
}

/// The name in a text that ends in a NUL, without any `r#`.
pub const fn c_name(text: &'static str) -> &'static CStr {
    let ([b'r', b'#', name @ ..] | name) = text.as_bytes();
    match CStr::from_bytes_with_nul(name) {
        Ok(name) => name,
        Err(_) => panic!("a name must end in its only NUL"),
    }
}

/// One item of [`fields!`](crate::fields), laid out as the runtime takes it.
#[repr(C)]
pub struct Keyword {
    name: *const c_char,
    value: Any,
}

impl Keyword {
    /// Pairs a name with a value.
    #[inline]
    pub fn new(name: &'static CStr, value: Any) -> Self {
        Self {
            name: name.as_ptr(),
            value,
        }
    }
}

/// Named values: [`fields!`](crate::fields), or a slice of `(&str, Any)` for names that are known
/// only at run time.
pub trait Keywords {
    #[doc(hidden)]
    fn with_list<T>(self, call: impl FnOnce(List<'_>) -> Result<T>) -> Result<T>;
}

/// Only this module can make one, so its names and values are valid.
pub struct List<'a>(&'a [nr_keyword]);

impl List<'_> {
    #[inline]
    pub(crate) fn parts(&self) -> (*const nr_keyword, usize) {
        (self.0.as_ptr(), self.0.len())
    }
}

impl<const N: usize> Keywords for [Keyword; N] {
    #[inline]
    fn with_list<T>(self, call: impl FnOnce(List<'_>) -> Result<T>) -> Result<T> {
        call(List(unsafe {
            std::slice::from_raw_parts(self.as_ptr().cast(), N)
        }))
    }
}

impl Keywords for &[(&str, Any)] {
    fn with_list<T>(self, call: impl FnOnce(List<'_>) -> Result<T>) -> Result<T> {
        let mut names = CText::default();
        for (name, _) in self {
            names.push(name.as_bytes())?;
        }
        let mut list = SmallVec::<[nr_keyword; 16]>::new();
        let mut next = names.as_ptr();
        for (name, value) in self {
            list.push(nr_keyword {
                name: next,
                value: value.raw(),
            });
            next = next.wrapping_add(name.len() + 1);
        }
        call(List(&list))
    }
}
