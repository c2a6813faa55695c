//! Saving and loading values and schemas.

use std::path::Path;

use crate::compare::options;
use crate::error::{check, output};
use crate::marshal::CText;
use crate::plugin::start;
use crate::sys::*;
use crate::{Any, Array, IntoAny, Result, Str, Type};

/// The value as JSON in graph form.
pub fn dumps(value: impl IntoAny) -> Result<Str> {
    dumps_as(value, "graph")
}

/// The value in one of the [`format_names`], such as "tree".
pub fn dumps_as(value: impl IntoAny, format: &str) -> Result<Str> {
    start()?;
    let (value, format) = (value.lend(), CText::new(format)?);
    unsafe { Str::output(|out| nr_dumps(value.raw(), format.as_ptr(), out)) }
}

/// Saves in graph form. After any failure the old file is whole.
pub fn save(value: impl IntoAny, path: impl AsRef<Path>) -> Result<()> {
    save_as(value, path, "graph")
}

/// Saves in one of the [`format_names`].
pub fn save_as(value: impl IntoAny, path: impl AsRef<Path>, format: &str) -> Result<()> {
    start()?;
    let (path, format) = (CText::path(path.as_ref())?, CText::new(format)?);
    unsafe { check(nr_save(value.lend().raw(), format.as_ptr(), path.as_ptr())) }
}

/// The formats that can be written, sorted.
pub fn format_names() -> Result<Array<Str>> {
    start()?;
    unsafe { Array::output(|out| nr_format_names(out)) }
}

/// Reads text in any format. Declared types must have been registered.
pub fn loads(text: impl AsRef<[u8]>) -> Result<Any> {
    Load::new().text(text)
}

/// Reads a file in any format. Declared types must have been registered.
pub fn load(path: impl AsRef<Path>) -> Result<Any> {
    Load::new().file(path)
}

/// Loading with options: `Load::new().keep_unknown().file(path)`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    flags: u32,
}

impl Load {
    /// Refuses types that are not registered.
    pub fn new() -> Self {
        Self::default()
    }

    options! {
        /// Types that are not registered load as stand-ins, which are read by name.
        keep_unknown = NR_KEEP_UNKNOWN;
    }

    /// As [`loads`].
    pub fn text(self, text: impl AsRef<[u8]>) -> Result<Any> {
        start()?;
        let text = text.as_ref();
        let read = |out| unsafe { nr_loads(text.as_ptr().cast(), text.len(), self.flags, out) };
        unsafe { output(read).map(|raw| Any::adopt(raw)) }
    }

    /// As [`load`].
    pub fn file(self, path: impl AsRef<Path>) -> Result<Any> {
        start()?;
        let path = CText::path(path.as_ref())?;
        unsafe { output(|out| nr_load(path.as_ptr(), self.flags, out)).map(|raw| Any::adopt(raw)) }
    }
}

/// Registers the types of a schema file, or of a graph file's type table, all or nothing.
pub fn load_schema(path: impl AsRef<Path>) -> Result<()> {
    start()?;
    unsafe { check(nr_schema_load(CText::path(path.as_ref())?.as_ptr())) }
}

/// The same for a text, such as one from `include_str!`. Messages name it `origin`.
pub fn loads_schema(text: &str, origin: &str) -> Result<()> {
    start()?;
    unsafe {
        check(nr_schema_loads(
            text.as_ptr().cast(),
            text.len(),
            CText::new(origin)?.as_ptr(),
        ))
    }
}

/// A schema of these types and of those that they need, for other languages to load.
pub fn dumps_schema(types: &[Type]) -> Result<Str> {
    unsafe { Str::output(|out| nr_schema_dumps(types.as_ptr().cast(), types.len(), out)) }
}
