//! Numbers, pointers and enums, and their nullable form.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;

use crate::sys::*;
use crate::value::Spec;
use crate::{Any, Field, IntoAny, Value};

/// A field type that is plain bits. Its nullable form is [`Optional`].
pub trait Scalar: Field + Copy {}

/// An address that the runtime carries and never follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Pointer(pub *mut c_void);

impl Default for Pointer {
    fn default() -> Self {
        Self(std::ptr::null_mut())
    }
}

// SAFETY: only unsafe code can follow it.
unsafe impl Send for Pointer {}
unsafe impl Sync for Pointer {}

/// Implements a scalar from its spec, its kind and bits, and a partial way back from those.
macro_rules! scalar {
    ($name:ty, $spec:expr, |$value:ident| $boxed:expr, |$kind:ident, $bits:ident| $holds:expr => $read:expr) => {
        impl $crate::IntoAny for $name {
            #[inline]
            fn into_any(self) -> $crate::Any {
                let $value = self;
                let (kind, bits) = $boxed;
                unsafe { $crate::Any::from_parts(kind, bits) }
            }
        }

        unsafe impl $crate::Value for $name {
            fn spec(spec: &mut $crate::value::Spec) {
                spec.push($spec);
            }

            #[inline]
            #[allow(unused_variables)]
            fn holds(value: &$crate::Any) -> bool {
                let nr_any {
                    kind: $kind,
                    r#as: $bits,
                } = value.raw();
                $holds
            }

            #[inline]
            unsafe fn from_held(value: $crate::Any) -> Self {
                let $bits = value.into_raw().r#as;
                $read
            }
        }

        unsafe impl $crate::Field for $name {}
        impl $crate::Scalar for $name {}
    };
}
pub(crate) use scalar;

macro_rules! integers {
    ($($name:ident)+) => {$(
        scalar!($name, stringify!($name), |value| (NR_INT, i64::from(value) as u64),
            |kind, bits| kind == NR_INT && $name::try_from(bits as i64).is_ok() => bits as $name);
    )+};
}

integers!(i8 i16 i32 i64 u8 u16 u32);
scalar!(u64, "u64", |value| (if value >> 63 == 0 { NR_INT } else { NR_UINT }, value),
    |kind, bits| kind == NR_UINT || (kind == NR_INT && bits >> 63 == 0) => bits);
scalar!(bool, "bool", |value| (NR_BOOL, u64::from(value)),
    |kind, bits| kind == NR_BOOL => bits != 0);
scalar!(f64, "f64", |value| (NR_FLOAT, value.to_bits()),
    |kind, bits| kind == NR_FLOAT => f64::from_bits(bits));
scalar!(f32, "f32", |value| (NR_FLOAT, f64::from(value).to_bits()),
    |kind, bits| kind == NR_FLOAT && fits_f32(f64::from_bits(bits)) => f64::from_bits(bits) as f32);
scalar!(Pointer, "pointer", |value| (NR_POINTER, value.0 as u64),
    |kind, bits| kind == NR_POINTER => Pointer(bits as *mut _));

#[inline]
fn fits_f32(value: f64) -> bool {
    value.is_nan() || f64::from(value as f32) == value
}

impl IntoAny for usize {
    #[inline]
    fn into_any(self) -> Any {
        (self as u64).into_any()
    }
}

unsafe impl Value for usize {
    fn spec(spec: &mut Spec) {
        u64::spec(spec);
    }

    #[inline]
    fn holds(value: &Any) -> bool {
        u64::holds(value)
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        unsafe { u64::from_held(value) as usize }
    }
}

/// A field that holds a scalar or none. Other nullable fields are plain `Option`s.
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Optional<T>(Any, PhantomData<T>);

impl<T: Scalar> Optional<T> {
    /// The value.
    #[inline]
    pub fn get(&self) -> Option<T> {
        unsafe { Value::from_held(self.0.clone()) }
    }
}

impl<T> Default for Optional<T> {
    fn default() -> Self {
        Self(Any::NONE, PhantomData)
    }
}

impl<T: Scalar + fmt::Debug> fmt::Debug for Optional<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

impl<T: Scalar> IntoAny for Optional<T> {
    #[inline]
    fn into_any(self) -> Any {
        self.0
    }
}

unsafe impl<T: Scalar> Value for Optional<T> {
    fn spec(spec: &mut Spec) {
        Option::<T>::spec(spec);
    }

    #[inline]
    fn holds(value: &Any) -> bool {
        Option::<T>::holds(value)
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        Self(value, PhantomData)
    }
}

unsafe impl<T: Scalar> Field for Optional<T> {}

/// A `#[repr(i32)]` enum that a field can hold. `#[derive(Enum)]` implements it.
pub trait Enum: Scalar {
    /// Its name in specs and schemas.
    const KEY: &'static str;

    /// Each member, with its name in files and its value.
    const MEMBERS: &'static [(Self, &'static str, i32)];
}

/// Writes `Enum<KEY:name=value,...>`.
pub fn enum_spec<T: Enum>(spec: &mut Spec) {
    let members = T::MEMBERS
        .iter()
        .map(|(_, name, value)| format!("{name}={value}"));
    spec.push(&format!(
        "Enum<{}:{}>",
        T::KEY,
        members.collect::<Vec<_>>().join(",")
    ));
}

/// The member that a value names.
pub fn enum_member<T: Enum>(value: &Any) -> Option<T> {
    let wanted = value.as_str()?;
    T::MEMBERS
        .iter()
        .find(|member| member.1 == wanted)
        .map(|member| member.0)
}

/// A member as an `Any`, which holds its name.
pub fn enum_name<T: Enum>(value: i32) -> Any {
    Any::new(
        T::MEMBERS
            .iter()
            .find(|member| member.2 == value)
            .map(|member| member.1),
    )
}
