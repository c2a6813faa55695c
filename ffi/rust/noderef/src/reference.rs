//! Counted references.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::{fmt, mem};

use crate::any::Lent;
use crate::sys::*;
use crate::value::Spec;
use crate::{Any, Extends, IntoAny, NodeType, Object, Value};

/// As `nr_add_reference`.
#[inline]
pub(crate) unsafe fn retain(object: *const nr_object) {
    let count = unsafe { &(*object).count };
    if count.load(Relaxed) < NR_IMMORTAL {
        count.fetch_add(1, Relaxed);
    }
}

/// As `nr_drop_reference`, then `nr_destroy`.
#[inline]
pub(crate) unsafe fn release(object: *const nr_object) {
    let (count, tag) = unsafe { (&(*object).count, (*object).tag) };
    let seen = count.load(Acquire);
    // A uniqued node can be handed out again by its table, so one does not prove sole ownership.
    let sole_owner = seen == 1 && tag & NR_IS_UNIQUED == 0;
    if sole_owner || (seen < NR_IMMORTAL && count.fetch_sub(1, AcqRel) == 1) {
        unsafe { nr_destroy(object) }
    }
}

/// A counted reference to a `T` or one of its subtypes.
#[repr(transparent)]
pub struct Ref<T>(NonNull<T>);

// SAFETY: objects are immutable, and their counts are atomic.
unsafe impl<T> Send for Ref<T> {}
unsafe impl<T> Sync for Ref<T> {}

impl<T> Ref<T> {
    /// The same reference, as one to an ancestor.
    #[inline]
    pub fn upcast<Base>(self) -> Ref<Base>
    where
        T: Extends<Base>,
    {
        unsafe { Ref::adopt(self.into_raw()) }
    }

    #[inline]
    pub(crate) unsafe fn adopt<Raw>(raw: *const Raw) -> Self {
        Self(unsafe { NonNull::new_unchecked(raw.cast_mut().cast()) })
    }

    #[inline]
    pub(crate) unsafe fn share<Raw>(raw: *const Raw) -> Self {
        unsafe {
            retain(raw.cast());
            Self::adopt(raw)
        }
    }

    #[inline]
    pub(crate) fn as_raw<Raw>(&self) -> *const Raw {
        self.0.as_ptr().cast()
    }

    #[inline]
    fn into_raw(self) -> *const nr_object {
        mem::ManuallyDrop::new(self).as_raw()
    }
}

impl<T> Deref for Ref<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        unsafe { self.0.as_ref() }
    }
}

impl<T> Borrow<T> for Ref<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: NodeType> From<&T> for Ref<T> {
    #[inline]
    fn from(node: &T) -> Self {
        unsafe { Self::share(node) }
    }
}

impl<T> Clone for Ref<T> {
    #[inline]
    fn clone(&self) -> Self {
        unsafe { Self::share(self.0.as_ptr()) }
    }
}

impl<T> Drop for Ref<T> {
    #[inline]
    fn drop(&mut self) {
        unsafe { release(self.as_raw()) }
    }
}

impl<T: NodeType, U: NodeType> PartialEq<Ref<U>> for Ref<T> {
    fn eq(&self, other: &Ref<U>) -> bool {
        crate::equal(self, other)
    }
}

impl<T: NodeType> Eq for Ref<T> {}

impl<T: NodeType> Hash for Ref<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Object::of(&**self).hash(state);
    }
}

impl<T: NodeType> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(Object::of(&**self), f)
    }
}

impl<T: NodeType> fmt::Display for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(Object::of(&**self), f)
    }
}

impl<T: NodeType> IntoAny for Ref<T> {
    #[inline]
    fn into_any(self) -> Any {
        unsafe { Any::from_parts(NR_OBJECT, self.into_raw() as u64) }
    }
}

impl<T: NodeType> IntoAny for &T {
    #[inline]
    fn into_any(self) -> Any {
        Ref::from(self).into_any()
    }

    #[inline]
    fn lend<'a>(self) -> Lent<'a>
    where
        Self: 'a,
    {
        Lent::object(Object::of(self))
    }
}

impl<T: NodeType> IntoAny for &Ref<T> {
    #[inline]
    fn into_any(self) -> Any {
        self.clone().into_any()
    }

    #[inline]
    fn lend<'a>(self) -> Lent<'a>
    where
        Self: 'a,
    {
        (&**self).lend()
    }
}

unsafe impl<T: NodeType> Value for Ref<T> {
    fn spec(spec: &mut Spec) {
        spec.push_type(T::schema());
    }

    #[inline]
    fn holds(value: &Any) -> bool {
        match (value.as_object(), T::schema().resolved()) {
            (Some(object), Some(wanted)) => object.type_of().is_subtype_of(wanted),
            _ => false,
        }
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        unsafe { Self::adopt(value.into_raw().r#as as *const nr_object) }
    }
}
