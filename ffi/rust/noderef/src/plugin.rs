//! Starting the runtime, and loading and writing plugins.

use std::ffi::CStr;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::Result;
use crate::error::{check, guard};
use crate::marshal::{CText, text};
use crate::schema::forget_checks;
use crate::sys::*;

/// Runs before any use of the registry.
#[inline]
pub(crate) fn start() -> Result<()> {
    static STARTED: AtomicBool = AtomicBool::new(false);

    // Both calls are idempotent. A lock here could deadlock with the registry's own.
    #[cold]
    fn run() -> Result<()> {
        unsafe { check(nr_abi_check(NR_ABI_VERSION)) }?;
        #[cfg(feature = "ir")]
        unsafe { check(nr_ir_load()) }?;
        STARTED.store(true, Release);
        Ok(())
    }
    if STARTED.load(Acquire) { Ok(()) } else { run() }
}

/// The release of the loaded library.
pub fn version() -> &'static str {
    unsafe { text(nr_version()) }
}

/// Opens a library and registers its types and functions, all or nothing. Loading it again has no
/// effect. Its code runs in this process, so it must be trusted as any dependency is.
pub fn load_plugin(path: impl AsRef<Path>) -> Result<()> {
    start()?;
    unsafe { check(nr_plugin_load(CText::path(path.as_ref())?.as_ptr())) }
}

/// Makes a `cdylib` a plugin: `plugin!(c"demo", register_all)`, where the function returns
/// `Result<()>`.
#[macro_export]
macro_rules! plugin {
    ($name:literal, $initialize:expr) => {
        const _: () = {
            extern "C" fn nr_plugin_initialize() -> *mut $crate::sys::nr_error {
                $crate::__private::initialize_plugin($initialize)
            }

            #[unsafe(no_mangle)]
            extern "C" fn nr_plugin_entry() -> &'static $crate::__private::Plugin {
                static PLUGIN: $crate::__private::Plugin =
                    $crate::__private::Plugin::new($name, nr_plugin_initialize);
                &PLUGIN
            }
        };
    };
}

/// What a plugin's entry point returns.
#[repr(transparent)]
pub struct Plugin(nr_plugin);

// SAFETY: it points only to static text.
unsafe impl Sync for Plugin {}

impl Plugin {
    /// For the ABI version that the crate was written against.
    pub const fn new(name: &'static CStr, initialize: extern "C" fn() -> *mut nr_error) -> Self {
        Self(nr_plugin {
            size: size_of::<nr_plugin>(),
            abi_version: NR_ABI_VERSION,
            name: name.as_ptr(),
            initialize,
            dependencies: std::ptr::null(),
        })
    }
}

/// Runs a plugin's function for the loader.
pub fn initialize_plugin(initialize: fn() -> Result<()>) -> *mut nr_error {
    let error = guard(initialize);
    if !error.is_null() {
        forget_checks();
    }
    error
}
