//! A value of any kind.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::{fmt, ptr};

use crate::error::output;
use crate::marshal::CText;
use crate::reference::{release, retain};
use crate::sys::*;
use crate::value::Spec;
use crate::{
    DataType, Device, Error, ErrorKind, IntoAny, NodeType, Object, Pointer, Print, Result, Str,
    Value,
};

/// An owned value of any kind, in 16 bytes. The default is none.
#[repr(transparent)]
pub struct Any(nr_any);

/// What an [`Any`] holds, for `match`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum View<'a> {
    None,
    Bool(bool),
    Int(i64),
    /// Only from 2^63 up.
    UInt(u64),
    Float(f64),
    DataType(DataType),
    Device(Device),
    Pointer(Pointer),
    Str(&'a str),
    /// A node, array, map, bytes, tensor, function or handle.
    Object(&'a Object),
}

impl Any {
    /// No value.
    pub const NONE: Any = Any(nr_any {
        kind: NR_NONE,
        r#as: 0,
    });

    /// Boxes a value.
    #[inline]
    pub fn new(value: impl IntoAny) -> Self {
        value.into_any()
    }

    /// Unboxes a copy, with the checks and conversions that a field of type `T` applies.
    #[inline]
    pub fn to<T: Value>(&self) -> Result<T> {
        let held = if T::holds(self) {
            self.clone()
        } else {
            self.clone().convert(T::spec, T::holds)?
        };
        Ok(unsafe { T::from_held(held) })
    }

    /// What it holds.
    #[inline]
    pub fn view(&self) -> View<'_> {
        let nr_any { kind, r#as: bits } = self.0;
        match kind {
            NR_BOOL => View::Bool(bits != 0),
            NR_INT => View::Int(bits as i64),
            NR_UINT => View::UInt(bits),
            NR_FLOAT => View::Float(f64::from_bits(bits)),
            NR_DTYPE => View::DataType(DataType::from_bits(bits)),
            NR_DEVICE => View::Device(Device::from_bits(bits)),
            NR_POINTER => View::Pointer(Pointer(bits as *mut _)),
            NR_STRING => View::Str(unsafe { &*ptr::from_ref(&self.0.r#as).cast::<Str>() }),
            NR_OBJECT => View::Object(unsafe { &*(bits as *const Object) }),
            _ => View::None,
        }
    }

    /// Whether it is none.
    #[inline]
    pub fn is_none(&self) -> bool {
        self.0.kind == NR_NONE
    }

    /// The text, if it is a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        if let View::Str(text) = self.view() {
            Some(text)
        } else {
            None
        }
    }

    /// The object, if it is one.
    #[inline]
    pub fn as_object(&self) -> Option<&Object> {
        (self.0.kind == NR_OBJECT).then(|| unsafe { &*(self.0.r#as as *const Object) })
    }

    /// As [`Object::downcast`].
    #[inline]
    pub fn downcast<T: NodeType>(&self) -> Option<&T> {
        self.as_object()?.downcast()
    }

    #[cold]
    fn convert(self, describe: fn(&mut Spec), holds: fn(&Any) -> bool) -> Result<Any> {
        let text = Spec::checked(describe)?;
        let c_text = CText::new(&text)?;
        let spec = unsafe { output(|out| nr_spec_parse(c_text.as_ptr(), out)) }?;
        let converted = Any(unsafe { output(|out| nr_convert(spec, self.0, out)) }?);
        if !holds(&converted) {
            return Err(Error::new(
                ErrorKind::Type,
                format_args!("expected {text}, got {self:?}"),
            ));
        }
        Ok(converted)
    }

    #[inline]
    pub(crate) fn is_built_in(&self, index: u32) -> bool {
        self.as_object()
            .is_some_and(|object| object.type_index() == index)
    }

    #[inline]
    pub(crate) unsafe fn from_parts(kind: u64, bits: u64) -> Self {
        Self(nr_any { kind, r#as: bits })
    }

    #[inline]
    pub(crate) unsafe fn adopt(raw: nr_any) -> Self {
        Self(raw)
    }

    #[inline]
    pub(crate) unsafe fn share(raw: nr_any) -> Self {
        unsafe { Self::borrow(&raw) }.clone()
    }

    #[inline]
    pub(crate) unsafe fn borrow(raw: &nr_any) -> &Self {
        unsafe { &*ptr::from_ref(raw).cast() }
    }

    #[inline]
    pub(crate) fn raw(&self) -> nr_any {
        self.0
    }

    #[inline]
    pub(crate) fn into_raw(self) -> nr_any {
        ManuallyDrop::new(self).0
    }

    #[inline]
    fn counted(&self) -> Option<*const nr_object> {
        (self.0.kind >= NR_STRING && self.0.r#as & 1 == 0).then_some(self.0.r#as as *const _)
    }
}

impl Default for Any {
    fn default() -> Self {
        Self::NONE
    }
}

impl Clone for Any {
    #[inline]
    fn clone(&self) -> Self {
        if let Some(object) = self.counted() {
            unsafe { retain(object) }
        }
        Self(self.0)
    }
}

impl Drop for Any {
    #[inline]
    fn drop(&mut self) {
        if let Some(object) = self.counted() {
            unsafe { release(object) }
        }
    }
}

impl PartialEq for Any {
    fn eq(&self, other: &Self) -> bool {
        crate::equal(self, other)
    }
}

impl Eq for Any {}

impl Hash for Any {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(crate::structural_hash(self));
    }
}

/// Shows a failed print hook in the text, since `format!` would panic on an `Err`.
fn show(text: Result<Str>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match text {
        Ok(text) => f.write_str(&text),
        Err(error) => write!(f, "<cannot print: {error}>"),
    }
}

/// The whole value.
impl fmt::Display for Any {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        show(Print::new().run(self), f)
    }
}

/// One line of limited length; with `{:#?}`, the whole value, field by field.
impl fmt::Debug for Any {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let print = if f.alternate() {
            Print::new().plain()
        } else {
            Print::new().one_line()
        };
        show(print.run(self), f)
    }
}

impl IntoAny for Any {
    #[inline]
    fn into_any(self) -> Any {
        self
    }
}

impl IntoAny for &Any {
    #[inline]
    fn into_any(self) -> Any {
        self.clone()
    }

    #[inline]
    fn lend<'a>(self) -> Lent<'a>
    where
        Self: 'a,
    {
        unsafe { Lent::borrowed(self.0) }
    }
}

unsafe impl Value for Any {
    fn spec(spec: &mut Spec) {
        spec.push("any");
    }

    #[inline]
    fn holds(value: &Any) -> bool {
        value.0.kind != NR_ABSENT
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        value
    }
}

/// An argument for the length of a call, which leaves the count of a borrowed object alone.
pub struct Lent<'a> {
    value: ManuallyDrop<Any>,
    owned: bool,
    source: PhantomData<&'a Any>,
}

impl<'a> Lent<'a> {
    #[inline]
    pub(crate) fn owned(value: Any) -> Self {
        Self {
            value: ManuallyDrop::new(value),
            owned: true,
            source: PhantomData,
        }
    }

    #[inline]
    pub(crate) unsafe fn borrowed(raw: nr_any) -> Self {
        Self {
            value: ManuallyDrop::new(Any(raw)),
            owned: false,
            source: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn object(object: &'a Object) -> Self {
        unsafe {
            Self::borrowed(nr_any {
                kind: NR_OBJECT,
                r#as: object.raw() as u64,
            })
        }
    }
}

impl Deref for Lent<'_> {
    type Target = Any;

    #[inline]
    fn deref(&self) -> &Any {
        &self.value
    }
}

impl Drop for Lent<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.owned {
            unsafe { ManuallyDrop::drop(&mut self.value) }
        }
    }
}
