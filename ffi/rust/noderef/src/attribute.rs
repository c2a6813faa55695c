//! Values that are attached to types from outside.

use crate::error::{check, output};
use crate::marshal::CText;
use crate::plugin::start;
use crate::sys::*;
use crate::{Any, IntoAny, Result, Type};

/// Maps types to values or functions. Every language sees the same tables, by name.
#[derive(Clone, Copy, Debug)]
pub struct AttributeTable(*mut nr_attribute_table);

// SAFETY: tables live for ever, and the runtime locks their writes.
unsafe impl Send for AttributeTable {}
unsafe impl Sync for AttributeTable {}

impl AttributeTable {
    /// Finds the table of that name, or makes it.
    pub fn open(name: &str) -> Result<Self> {
        start()?;
        let name = CText::new(name)?;
        unsafe { output(|out| nr_attribute_table_open(name.as_ptr(), out)) }.map(Self)
    }

    /// Gives a value to a type that has none of its own. The value then lives for ever.
    pub fn set(&self, owner: Type, value: impl IntoAny) -> Result<()> {
        unsafe {
            check(nr_attribute_set(
                self.0,
                owner.raw(),
                value.lend().raw(),
                false,
            ))
        }
    }

    /// The value of the type or of its nearest ancestor.
    pub fn get(&self, owner: Type) -> Option<Any> {
        unsafe {
            nr_attribute_get(self.0, owner.raw())
                .as_ref()
                .map(|raw| Any::share(*raw))
        }
    }
}
