//! Which Rust values a field of each type accepts.

use crate::{
    Any, Array, Bytes, DataType, Device, Extends, Function, Handle, IntoAny, Map, NodeType,
    Optional, Ref, Scalar, Str, Tensor, Value,
};

/// A value that a field, parameter or item of type `F` accepts: an `F` or a reference to one, a
/// node of a subtype, text for a [`Str`] or a dtype, a Rust array for an [`Array`], a plain value
/// for an `Option`, or an [`Any`], which is checked at run time.
///
/// # Safety
/// If `EXACT`, the boxed value must be an `F` as it is.
#[diagnostic::on_unimplemented(message = "`{Self}` does not fit where `{F}` is wanted")]
pub unsafe trait Fits<F>: IntoAny {
    #[doc(hidden)]
    const EXACT: bool;
}

/// A node type that turns numbers or text into nodes where it is wanted, as `PrimExpr` turns an
/// int into an `IntImm`.
pub trait Coercible: NodeType {}

/// Boxes a value that the compiler has checked against a field type.
pub fn fit<F>(value: impl Fits<F>) -> Any {
    value.into_any()
}

macro_rules! fits {
    ($exact:expr; $([$($generics:tt)*] $value:ty => $field:ty),+ $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        unsafe impl<$($generics)*> Fits<$field> for $value {
            const EXACT: bool = $exact;
        }
    )+};
}

/// The same for the field type and for its `Option`.
macro_rules! fits_with_option {
    ($exact:expr; $([$($generics:tt)*] $value:ty => $field:ty),+ $(,)?) => {$(
        fits!($exact; [$($generics)*] $value => $field, [$($generics)*] $value => Option<$field>);
    )+};
}

macro_rules! fits_itself {
    ($([$($generics:tt)*] $field:ty),+) => {$(
        fits_with_option!(true; [$($generics)*] $field => $field, [$($generics)*] &$field => $field);
        fits!(false; [$($generics)*] Any => $field, [$($generics)*] &Any => $field);
    )+};
}

macro_rules! coerces {
    ($($value:ty),+) => {$(
        fits_with_option!(false; [T: Coercible] $value => Ref<T>);
    )+};
}

fits_itself! {
    [T: Value] Array<T>, [K: Value, V: Value] Map<K, V>,
    [] Str, [] Bytes, [] Tensor, [] Function, [] Handle
}
coerces!(bool, i32, i64, u64, f64, &str, String);

fits! {
    true;
    [V: IntoAny] V => Any,
    [T: Value] Option<T> => Option<T>,
    [T: Value + Clone] &Option<T> => Option<T>,
    [T: Scalar] T => Optional<T>,
    [T: Scalar] Option<T> => Optional<T>,
    [T: Scalar] Optional<T> => Optional<T>,
}
fits! {
    false;
    [T: Scalar] Any => T,
    [T: Scalar] Any => Optional<T>,
    [T: Value] Any => Option<T>,
    [T: NodeType] Any => Ref<T>,
    [T: NodeType] &Any => Ref<T>,
    [] &str => Optional<DataType>,
    [] &str => Optional<Device>,
}
fits_with_option! {
    true;
    [T: Scalar] T => T,
    [Base, T: Extends<Base>] Ref<T> => Ref<Base>,
    [Base, T: Extends<Base>] &Ref<T> => Ref<Base>,
    [Base, T: Extends<Base>] &T => Ref<Base>,
    [] &str => Str,
    [] String => Str,
    [] &String => Str,
}
fits_with_option!(false; [] &str => DataType, [] &str => Device);
fits_with_option! {
    V::EXACT;
    [T, V: Fits<T>, const N: usize] [V; N] => Array<T>,
    [T, V: Fits<T>] Vec<V> => Array<T>,
    [T, V: Fits<T> + Clone] &[V] => Array<T>,
}
