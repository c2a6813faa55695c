//! Arrays.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::slice;

use smallvec::SmallVec;

use crate::any::Lent;
use crate::error::{output, surely};
use crate::sys::*;
use crate::value::Spec;
use crate::wrapper::object_wrapper;
use crate::{
    Any, Bytes, Fits, Function, Handle, IntoAny, Map, NodeType, Object, Ref, Result, Str, Tensor,
    Value,
};

/// A shared, immutable list. It is a slice if its items are [`Item`]s.
#[repr(transparent)]
pub struct Array<T = Any>(Ref<Object>, PhantomData<fn() -> T>);

object_wrapper!(Array<T>);

/// A type whose arrays are always stored as a slice: objects, strings, and numbers except `u64`.
///
/// # Safety
/// `Stored` must have the layout of the storage that the runtime picks for such items.
pub unsafe trait Item: Value {
    /// `i64` for integers, `f64` for floats, and otherwise `Self`.
    type Stored;
}

macro_rules! stored_as {
    ($stored:ty: $($name:ty),+) => {$(
        unsafe impl Item for $name {
            type Stored = $stored;
        }
    )+};
}

macro_rules! stored_as_objects {
    ($([$($generics:tt)*] $name:ty),+) => {$(
        unsafe impl<$($generics)*> Item for $name {
            type Stored = Self;
        }
        unsafe impl<$($generics)*> Item for Option<$name> {
            type Stored = Self;
        }
    )+};
}

stored_as!(i64: i8, i16, i32, i64, u8, u16, u32);
stored_as!(f64: f32, f64);
stored_as!(Str: Str);
stored_as_objects! {
    [T: NodeType] Ref<T>, [T: Value] Array<T>, [K: Value, V: Value] Map<K, V>,
    [] Bytes, [] Tensor, [] Function, [] Handle
}

impl<T: Value> Array<T> {
    /// Builds an array, converting the items as a field would.
    pub fn new(items: impl IntoIterator<Item: Fits<T>>) -> Result<Self> {
        boxed(items).to()
    }

    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        unsafe { (*self.raw()).size as usize }
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of an item, for any item type.
    #[inline]
    pub fn at(&self, index: usize) -> Option<T> {
        (index < self.len()).then(|| unsafe { self.copy_of(index) })
    }

    /// Copies of the items, for any item type.
    pub fn values(&self) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator {
        (0..self.len()).map(|index| unsafe { self.copy_of(index) })
    }

    #[inline]
    unsafe fn copy_of(&self, index: usize) -> T {
        unsafe { T::from_held(item(self.raw(), index).clone()) }
    }

    #[inline]
    fn raw(&self) -> *const nr_array {
        self.0.as_raw()
    }

    /// The items must be `T`s, and any node type that `T` names must have been checked.
    pub(crate) unsafe fn output(
        call: impl FnOnce(*mut *mut nr_array) -> *mut nr_error,
    ) -> Result<Self> {
        unsafe { output(call).map(|raw| Self(Ref::adopt(raw), PhantomData)) }
    }
}

/// As `nr_array_item`.
#[inline]
unsafe fn item<'a>(array: *const nr_array, index: usize) -> Lent<'a> {
    unsafe {
        let items = array.add(1);
        let bits = *items.cast::<u64>().add(index);
        let kind = match u32::from((*array).storage) {
            NR_STORE_OBJECTS if bits == 0 => NR_NONE,
            NR_STORE_OBJECTS => NR_OBJECT,
            NR_STORE_INTS => NR_INT,
            NR_STORE_FLOATS => NR_FLOAT,
            NR_STORE_STRINGS => NR_STRING,
            _ => return Lent::borrowed(*items.cast::<nr_any>().add(index)),
        };
        Lent::borrowed(nr_any { kind, r#as: bits })
    }
}

/// The array takes the references, so the caller must forget the items.
#[inline]
unsafe fn take<Raw>(layout: nr_storage, first: *const Raw, count: usize) -> Any {
    let make = |out| unsafe { nr_array_make(layout, first.cast(), count, NR_MOVE, out) };
    surely(unsafe { Array::<Any>::output(make) }).into_any()
}

/// An array of the items, as they are.
pub fn boxed(items: impl IntoIterator<Item: IntoAny>) -> Any {
    let mut items: SmallVec<[Any; 8]> = items.into_iter().map(Any::new).collect();
    let count = items.len();
    unsafe {
        items.set_len(0);
        take(NR_STORE_ANYS, items.as_ptr(), count)
    }
}

#[inline(always)]
pub(crate) fn boxed_array<T, const N: usize>(items: [T; N], mut make: impl FnMut(T) -> Any) -> Any {
    let mut boxed = [Any::NONE; N];
    for (slot, item) in boxed.iter_mut().zip(items) {
        *slot = make(item);
    }
    // The runtime copies unboxed items faster, and the compiler mostly knows their kind.
    let boxed = ManuallyDrop::new(boxed);
    let words: [u64; N] = std::array::from_fn(|index| boxed[index].raw().r#as);
    let all_are = |kind| boxed.iter().all(|item| item.raw().kind == kind);
    unsafe {
        if all_are(NR_INT) {
            take(NR_STORE_INTS, words.as_ptr(), N)
        } else if all_are(NR_OBJECT) {
            take(NR_STORE_OBJECTS, words.as_ptr(), N)
        } else {
            take(NR_STORE_ANYS, boxed.as_ptr(), N)
        }
    }
}

impl<T: Item> Array<T> {
    /// The items.
    #[inline]
    pub fn as_slice(&self) -> &[T::Stored] {
        unsafe { slice::from_raw_parts(self.raw().add(1).cast(), self.len()) }
    }
}

impl<T: Item> Deref for Array<T> {
    type Target = [T::Stored];

    #[inline]
    fn deref(&self) -> &[T::Stored] {
        self.as_slice()
    }
}

impl<'a, T: Item> IntoIterator for &'a Array<T> {
    type Item = &'a T::Stored;
    type IntoIter = slice::Iter<'a, T::Stored>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Value> Default for Array<T> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<T: Value> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        unsafe { Self::from_held(boxed(items)) }
    }
}

impl<T: IntoAny, const N: usize> IntoAny for [T; N] {
    #[inline]
    fn into_any(self) -> Any {
        boxed_array(self, Any::new)
    }
}

impl<T: IntoAny> IntoAny for Vec<T> {
    fn into_any(self) -> Any {
        boxed(self)
    }
}

impl<T: IntoAny + Clone> IntoAny for &[T] {
    fn into_any(self) -> Any {
        boxed(self.iter().cloned())
    }
}

impl<T: IntoAny + Clone> IntoAny for &Vec<T> {
    fn into_any(self) -> Any {
        self.as_slice().into_any()
    }
}

unsafe impl<T: Value> Value for Array<T> {
    fn spec(spec: &mut Spec) {
        spec.push("Array<");
        T::spec(spec);
        spec.push(">");
    }

    fn holds(value: &Any) -> bool {
        let array = value.raw().r#as as *const nr_array;
        value.is_built_in(NR_INDEX_ARRAY)
            && unsafe { (0..(*array).size as usize).all(|index| T::holds(&item(array, index))) }
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        Self(unsafe { Ref::from_held(value) }, PhantomData)
    }
}

unsafe impl<T: Value> Value for Vec<T> {
    fn spec(spec: &mut Spec) {
        Array::<T>::spec(spec);
    }

    fn holds(value: &Any) -> bool {
        Array::<T>::holds(value)
    }

    unsafe fn from_held(value: Any) -> Self {
        unsafe { Array::from_held(value) }.values().collect()
    }
}
