//! Plain C functions, both ways.

use std::ffi::c_void;

use crate::error::{check, output};
use crate::marshal::CText;
use crate::sys::*;
use crate::{Any, Function, Handle, IntoAny, Pointer, Ref, Result};

/// Binds the symbol that a C prototype names, such as `double cos(double x)`. `library` is given
/// to `dlopen`; "" means the program and the libraries that it links.
///
/// # Safety
/// The prototype must be the symbol's, and every later call must meet the C function's own
/// requirements, since calls are not marked unsafe.
pub unsafe fn c_function(library: &str, prototype: &str) -> Result<Function> {
    let (library, prototype) = (CText::new(library)?, CText::new(prototype)?);
    unsafe { Function::made(|out| nr_c_function(library.as_ptr(), prototype.as_ptr(), out)) }
}

/// Binds an address. The prototype needs no name: `int(int, int)`.
///
/// # Safety
/// As for [`c_function`].
pub unsafe fn c_function_at(address: *const c_void, prototype: &str) -> Result<Function> {
    let prototype = CText::new(prototype)?;
    unsafe { Function::made(|out| nr_c_function_at(address, prototype.as_ptr(), out)) }
}

/// A C function pointer that calls a [`Function`]. It is valid while this value or a clone lives.
#[derive(Clone, Debug)]
pub struct Callback(Handle);

impl Callback {
    /// Makes a C function of that prototype.
    pub fn new(prototype: &str, function: &Function) -> Result<Self> {
        let prototype = CText::new(prototype)?;
        let make = |out| unsafe { nr_c_callback(prototype.as_ptr(), function.raw(), out) };
        unsafe { output(make).map(|raw| Self(Handle(Ref::adopt(raw)))) }
    }

    /// The address of the C function.
    pub fn pointer(&self) -> Pointer {
        self.0.pointer()
    }

    /// Returns, and forgets, an error that no bound call was there to receive.
    pub fn take_error(&self) -> Result<()> {
        unsafe { check(nr_c_callback_take_error(self.0.raw())) }
    }
}

impl IntoAny for &Callback {
    fn into_any(self) -> Any {
        Any::new(&self.0)
    }
}
