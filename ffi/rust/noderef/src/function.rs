//! Finding and calling functions.

use std::ptr;

use crate::error::{check, output};
use crate::marshal::{CText, items, text};
use crate::plugin::start;
use crate::sys::*;
use crate::wrapper::object_wrapper;
use crate::{Any, Array, Callable, FieldInfo, IntoAny, Keywords, Object, Ref, Result, Str};

/// A function of any language.
#[repr(transparent)]
pub struct Function(pub(crate) Ref<Object>);

object_wrapper!(Function = NR_INDEX_FUNCTION);

/// Finds a registered function.
pub fn function(name: &str) -> Result<Function> {
    start()?;
    let name = CText::new(name)?;
    unsafe { Function::found(|out| nr_function_find(name.as_ptr(), out)) }
}

/// Every registered name, sorted.
pub fn function_names() -> Result<Array<Str>> {
    start()?;
    unsafe { Array::output(|out| nr_function_names(out)) }
}

/// Registers a closure under a name that is not taken. [`Function::builder`] adds documentation,
/// parameter names and defaults.
pub fn register<Signature>(name: &str, closure: impl Callable<Signature>) -> Result<()> {
    Function::builder(name).register(closure)
}

impl Function {
    /// Calls it with a tuple of arguments, or with a slice of [`Any`].
    #[inline]
    pub fn call(&self, args: impl Arguments) -> Result<Any> {
        let function = self.raw();
        args.with_slice(|args| {
            let mut result = Any::NONE.into_raw();
            unsafe {
                check(((*function).entry)(
                    function,
                    args.as_ptr().cast(),
                    args.len(),
                    &mut result,
                ))?;
                Ok(Any::adopt(result))
            }
        })
    }

    /// Calls it with arguments and [`fields!`](crate::fields) as keywords.
    pub fn call_with(&self, args: impl Arguments, keywords: impl Keywords) -> Result<Any> {
        args.with_slice(|args| {
            keywords.with_list(|list| unsafe {
                let (keywords, count) = list.parts();
                let mut result = Any::NONE.into_raw();
                check(nr_call_with(
                    self.raw(),
                    args.as_ptr().cast(),
                    args.len(),
                    keywords,
                    count,
                    &mut result,
                ))?;
                Ok(Any::adopt(result))
            })
        })
    }

    /// Registers it under a name that is not taken. It then lives for ever.
    pub fn register(&self, name: &str) -> Result<()> {
        self.enter(name, false)
    }

    /// Registers it in place of any function of that name.
    pub fn register_replacing(&self, name: &str) -> Result<()> {
        self.enter(name, true)
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        unsafe { text((*self.raw()).name) }
    }

    /// Its documentation.
    pub fn doc(&self) -> &str {
        unsafe { text((*self.raw()).doc) }
    }

    /// Its parameters.
    pub fn params(&self) -> &[&FieldInfo] {
        unsafe { items((*self.raw()).params.cast(), (*self.raw()).param_count) }
    }

    fn enter(&self, name: &str, replace: bool) -> Result<()> {
        start()?;
        let name = CText::new(name)?;
        unsafe { check(nr_function_register(name.as_ptr(), self.raw(), replace)) }
    }

    #[inline]
    pub(crate) fn raw(&self) -> *const nr_function {
        self.0.as_raw()
    }

    pub(crate) unsafe fn found(
        find: impl FnOnce(*mut *const nr_function) -> *mut nr_error,
    ) -> Result<Self> {
        unsafe { output(find).map(|raw| Self(Ref::share(raw))) }
    }

    pub(crate) unsafe fn made(
        make: impl FnOnce(*mut *mut nr_function) -> *mut nr_error,
    ) -> Result<Self> {
        unsafe { output(make).map(|raw| Self(Ref::adopt(raw))) }
    }
}

/// The arguments of a call: a tuple of up to 12 values, or a slice of [`Any`].
pub trait Arguments {
    #[doc(hidden)]
    fn with_slice<R>(self, call: impl FnOnce(&[Any]) -> R) -> R;
}

impl Arguments for &[Any] {
    #[inline]
    fn with_slice<R>(self, call: impl FnOnce(&[Any]) -> R) -> R {
        call(self)
    }
}

macro_rules! tuple_arguments {
    ($(($name:ident $marker:ident))*) => {
        impl<$($name: IntoAny),*> Arguments for ($($name,)*) {
            #[inline]
            #[allow(non_snake_case)]
            fn with_slice<R>(self, call: impl FnOnce(&[Any]) -> R) -> R {
                let ($($name,)*) = self;
                $(let $name = $name.lend();)*
                let args: &[nr_any] = &[$($name.raw()),*];
                call(unsafe { &*(ptr::from_ref(args) as *const [Any]) })
            }
        }
    };
}

/// Applies a macro to lists of 12 pairs of type names, then 11, down to none.
macro_rules! for_each_arity {
    ($apply:ident) => {
        $crate::function::for_each_arity!($apply: (A MA) (B MB) (C MC) (D MD) (E ME) (F MF)
            (G MG) (H MH) (I MI) (J MJ) (K MK) (L ML));
    };
    ($apply:ident: $($first:tt $($rest:tt)*)?) => {
        $apply!($($first $($rest)*)?);
        $($crate::function::for_each_arity!($apply: $($rest)*);)?
    };
}
pub(crate) use for_each_arity;

for_each_arity!(tuple_arguments);

/// Declares a typed wrapper of a registered function, as generated code does. After the
/// parameters, `; ..rest` takes a variadic function's further arguments.
///
/// ```
/// noderef::register("demo.twice", |x: i64| 2 * x)?;
/// noderef::import! {
///     fn twice(x: i64) -> i64 = "demo.twice";
/// }
/// assert_eq!(twice(21)?, 42);
/// # Ok::<(), noderef::Error>(())
/// ```
#[macro_export]
macro_rules! import {
    (@result) => { () };
    (@result $result:ty) => { $result };
    ($($(#[$attribute:meta])* $visibility:vis fn $name:ident($($param:ident: $kind:ty),* $(,)? $(; ..$rest:ident)?)
        $(-> $result:ty)? = $key:literal;)*) => {$(
        $(#[$attribute])*
        #[allow(clippy::too_many_arguments)]
        $visibility fn $name($($param: impl $crate::Fits<$kind>,)* $($rest: &[$crate::Any])?)
            -> $crate::Result<$crate::import!(@result $($result)?)>
        {
            let args: &[$crate::Any] = &[$($crate::Any::new($param)),*];
            $(let args = &[args, $rest].concat()[..];)?
            let _result = $crate::function($key)?.call(args)?;
            ::core::result::Result::Ok({ $(_result.to::<$result>()?)? })
        }
    )*};
}
