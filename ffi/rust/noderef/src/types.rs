//! Looking at registered types and their fields.

use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

use crate::error::output;
use crate::marshal::{CText, items, text};
use crate::plugin::start;
use crate::sys::*;
use crate::{Any, Array, Function, Object, Ref, Result, Str};

/// A type in the registry, or a stand-in that a file described.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Type(&'static nr_type);

// SAFETY: types are immutable and live for ever.
unsafe impl Send for Type {}
unsafe impl Sync for Type {}

/// Every registered type key, sorted.
pub fn type_keys() -> Result<Array<Str>> {
    start()?;
    unsafe { Array::output(|out| nr_type_keys(out)) }
}

macro_rules! flags {
    ($($(#[$doc:meta])* $name:ident = $bit:ident;)+) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> bool {
            self.0.flags & $bit != 0
        }
    )+};
}

impl Type {
    /// Finds a type by key.
    pub fn find(key: &str) -> Result<Self> {
        start()?;
        let key = CText::new(key)?;
        unsafe { output(|out| nr_type_find(key.as_ptr(), out)).map(|raw| Self::from_raw(raw)) }
    }

    /// Its key.
    pub fn key(&self) -> &'static str {
        unsafe { text(self.0.key) }
    }

    /// Its documentation.
    pub fn doc(&self) -> &'static str {
        unsafe { text(self.0.doc) }
    }

    /// The plugin or schema file that registered it, or "".
    pub fn origin(&self) -> &'static str {
        unsafe { text(self.0.origin) }
    }

    /// A digest of its key, parent, flags and fields.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    /// Its parent. Only `Object` has none.
    pub fn parent(&self) -> Option<Type> {
        unsafe { self.0.parent.as_ref() }.map(Self)
    }

    /// Whether it is `ancestor` or descends from it.
    #[inline]
    pub fn is_subtype_of(&self, ancestor: Type) -> bool {
        ptr::eq(
            unsafe { *self.0.ancestors.get_unchecked(ancestor.0.depth as usize) },
            ancestor.0,
        )
    }

    /// Its fields, inherited ones first.
    #[inline]
    pub fn fields(&self) -> &'static [&'static FieldInfo] {
        unsafe { items(self.0.fields.cast(), self.0.field_count) }
    }

    /// Finds a field by name.
    pub fn field(&self, name: &str) -> Result<&'static FieldInfo> {
        let name = CText::new(name)?;
        unsafe { output(|out| nr_type_field(self.0, name.as_ptr(), out)).map(|raw| &*raw.cast()) }
    }

    /// Finds the function `KEY.name` of this type or its nearest ancestor. It takes the node first.
    pub fn method(&self, name: &str) -> Result<Function> {
        let name = CText::new(name)?;
        unsafe { Function::found(|out| nr_method_find(self.0, name.as_ptr(), out)) }
    }

    /// The names of its methods, sorted, inherited ones included.
    pub fn method_names(&self) -> Result<Array<Str>> {
        unsafe { Array::output(|out| nr_method_names(self.0, out)) }
    }

    flags! {
        /// Whether only its subtypes can be constructed.
        is_abstract = NR_TYPE_ABSTRACT;
        /// Whether its nodes compare by identity, or through a binding.
        is_variable = NR_TYPE_VARIABLE;
        /// Whether equal values are one node.
        is_uniqued = NR_TYPE_UNIQUED;
        /// Whether it ends the variables that are defined below it.
        is_scope = NR_TYPE_SCOPE;
        /// Whether it was built from a file's table, and is not in the registry.
        is_stand_in = NR_TYPE_STAND_IN;
    }

    #[inline]
    pub(crate) unsafe fn from_raw(raw: *const nr_type) -> Self {
        Self(unsafe { &*raw })
    }

    #[inline]
    pub(crate) fn raw(self) -> &'static nr_type {
        self.0
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key())
    }
}

/// A field of a type, or a parameter of a function.
#[repr(transparent)]
pub struct FieldInfo(pub(crate) nr_field);

// SAFETY: it is immutable.
unsafe impl Sync for FieldInfo {}

impl FieldInfo {
    /// Its name.
    pub fn name(&self) -> &str {
        unsafe { text(self.0.name) }
    }

    /// Its documentation.
    pub fn doc(&self) -> &str {
        unsafe { text(self.0.doc) }
    }

    /// What it may hold, such as `Array<PrimExpr>?`.
    pub fn spec(&self) -> &'static str {
        unsafe { text((*self.0.spec).text) }
    }

    /// Its default, unless it is required.
    #[inline]
    pub fn default_value(&self) -> Option<&Any> {
        let value = &self.0.default_value;
        (value.kind != NR_ABSENT).then(|| unsafe { Any::borrow(value) })
    }

    /// Its least and greatest value, each none if there is no bound.
    pub fn bounds(&self) -> (&Any, &Any) {
        unsafe { (Any::borrow(&self.0.min), Any::borrow(&self.0.max)) }
    }

    /// The values that it is restricted to, if any.
    pub fn choices(&self) -> Option<Array> {
        let choices = unsafe { Ref::<Object>::share(self.0.choices.as_ref()?) };
        Any::new(choices).to().ok()
    }

    flags! {
        /// Whether equality and hashing leave it out.
        is_ignored = NR_FIELD_IGNORED;
        /// Whether it binds variables for the later fields of its node.
        binds = NR_FIELD_BINDS;
        /// Whether it binds variables until the enclosing scope ends.
        defines = NR_FIELD_DEFINES;
    }
}

impl fmt::Debug for FieldInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name(), self.spec())
    }
}
