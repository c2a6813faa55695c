//! Which Rust values a field of each type accepts.

use crate::array::{boxed, boxed_array};
use crate::{
    Any, Array, Bytes, DataType, Device, Extends, Function, Handle, IntoAny, Map, NodeType,
    Optional, Ref, Scalar, Str, Tensor, Value,
};

/// A value that a field, parameter or item of type `F` accepts: an `F` or a reference to one, a
/// node of a subtype, text for a [`Str`] or a dtype, a Rust array for an [`Array`], a plain value
/// for an `Option`, or an [`Any`], which is checked at run time.
///
/// # Safety
/// Unless `fit` clears `exact`, the value that it returns must be an `F` as it is.
#[diagnostic::on_unimplemented(message = "`{Self}` does not fit where `{F}` is wanted")]
pub unsafe trait Fits<F>: IntoAny {
    #[doc(hidden)]
    fn fit(self, exact: &mut bool) -> Any;
}

/// A node type that turns numbers or text into nodes where it is wanted, as `PrimExpr` turns an
/// int into an `IntImm`.
pub trait Coercible: NodeType {}

/// Boxes a value that the compiler has checked against a field type.
pub fn fit<F>(value: impl Fits<F>) -> Any {
    value.fit(&mut true)
}

#[inline(always)]
fn as_it_is(value: impl IntoAny, _: &mut bool) -> Any {
    value.into_any()
}

#[inline(always)]
fn converted_later(value: impl IntoAny, exact: &mut bool) -> Any {
    *exact = false;
    value.into_any()
}

/// A value that is refused goes on to the runtime, whose error names the field.
#[inline]
fn coerced<T: NodeType>(value: impl IntoAny, exact: &mut bool) -> Any {
    let value = value.into_any();
    match T::schema().coerce(&value) {
        Ok(node) => node.into_any(),
        Err(_) => converted_later(value, exact),
    }
}

#[inline]
fn each_of_array<T, const N: usize>(items: [impl Fits<T>; N], exact: &mut bool) -> Any {
    boxed_array(items, |item| item.fit(exact))
}

fn each<T>(items: impl IntoIterator<Item: Fits<T>>, exact: &mut bool) -> Any {
    boxed(items.into_iter().map(|item| item.fit(exact)))
}

fn each_of_slice<T>(items: &[impl Fits<T> + Clone], exact: &mut bool) -> Any {
    each(items.iter().cloned(), exact)
}

macro_rules! fits {
    ($how:expr; $([$($generics:tt)*] $value:ty => $field:ty),+ $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> Fits<$field> for $value {
            #[inline(always)]
            fn fit(self, exact: &mut bool) -> Any {
                $how(self, exact)
            }
        }
    )+};
}

/// The same for the field type and for its `Option`.
macro_rules! fits_with_option {
    ($how:expr; $([$($generics:tt)*] $value:ty => $field:ty),+ $(,)?) => {$(
        fits!($how; [$($generics)*] $value => $field, [$($generics)*] $value => Option<$field>);
    )+};
}

macro_rules! fits_itself {
    ($([$($generics:tt)*] $field:ty),+) => {$(
        fits_with_option!(as_it_is; [$($generics)*] $field => $field, [$($generics)*] &$field => $field);
        fits!(converted_later; [$($generics)*] Any => $field, [$($generics)*] &Any => $field);
    )+};
}

macro_rules! coerces {
    ($($value:ty),+) => {$(
        fits_with_option!(coerced::<T>; [T: Coercible] $value => Ref<T>);
    )+};
}

fits_itself! {
    [T: Value] Array<T>, [K: Value, V: Value] Map<K, V>,
    [] Str, [] Bytes, [] Tensor, [] Function, [] Handle
}
coerces!(bool, i32, i64, u64, f64, &str, String);

fits! {
    as_it_is;
    [V: IntoAny] V => Any,
    [T: Value] Option<T> => Option<T>,
    [T: Value + Clone] &Option<T> => Option<T>,
    [T: Scalar] T => Optional<T>,
    [T: Scalar] Option<T> => Optional<T>,
    [T: Scalar] Optional<T> => Optional<T>,
}
fits! {
    converted_later;
    [T: Scalar] Any => T,
    [T: Scalar] Any => Optional<T>,
    [T: Value] Any => Option<T>,
    [T: NodeType] Any => Ref<T>,
    [T: NodeType] &Any => Ref<T>,
    [] &str => Optional<DataType>,
    [] &str => Optional<Device>,
}
fits_with_option! {
    as_it_is;
    [T: Scalar] T => T,
    [Base, T: Extends<Base>] Ref<T> => Ref<Base>,
    [Base, T: Extends<Base>] &Ref<T> => Ref<Base>,
    [Base, T: Extends<Base>] &T => Ref<Base>,
    [] &str => Str,
    [] String => Str,
    [] &String => Str,
}
fits_with_option!(converted_later; [] &str => DataType, [] &str => Device);
fits_with_option!(each_of_array; [T, V: Fits<T>, const N: usize] [V; N] => Array<T>);
fits_with_option!(each; [T, V: Fits<T>] Vec<V> => Array<T>);
fits_with_option! {
    each_of_slice;
    [T, V: Fits<T> + Clone] &[V] => Array<T>,
    [T, V: Fits<T> + Clone] &Vec<V> => Array<T>,
}
