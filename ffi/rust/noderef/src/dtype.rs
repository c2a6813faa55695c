//! Element types and devices.

use std::fmt;
use std::str::FromStr;

use crate::error::{output, surely};
use crate::scalar::scalar;
use crate::sys::*;
use crate::{Error, Result, Str};

/// An element type, laid out and numbered as in DLPack. Parses from text such as `float32x4`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DataType(pub(crate) nr_dtype);

impl DataType {
    /// The unset dtype, and the default.
    pub const VOID: Self = Self::new(NR_DTYPE_HANDLE, 0, 0);

    /// From DLPack's numbers.
    pub const fn new(code: u8, bits: u8, lanes: u16) -> Self {
        Self(nr_dtype { code, bits, lanes })
    }

    /// A signed integer.
    pub const fn int(bits: u8) -> Self {
        Self::new(NR_DTYPE_INT, bits, 1)
    }

    /// An unsigned integer.
    pub const fn uint(bits: u8) -> Self {
        Self::new(NR_DTYPE_UINT, bits, 1)
    }

    /// An IEEE float.
    pub const fn float(bits: u8) -> Self {
        Self::new(NR_DTYPE_FLOAT, bits, 1)
    }

    /// DLPack's type code.
    pub const fn code(self) -> u8 {
        self.0.code
    }

    /// The width of one lane.
    pub const fn bits(self) -> u8 {
        self.0.bits
    }

    /// Negative as an `i16` for a scalable vector.
    pub const fn lanes(self) -> u16 {
        self.0.lanes
    }

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self::new(bits as u8, (bits >> 8) as u8, (bits >> 16) as u16)
    }

    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(self.code()) | u64::from(self.bits()) << 8 | u64::from(self.lanes()) << 16
    }
}

/// A device, laid out and numbered as in DLPack. Parses from text such as `cuda:0`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Device(pub(crate) nr_device);

impl Device {
    /// The first CPU, and the default.
    pub const CPU: Self = Self::new(1, 0);

    /// From DLPack's numbers.
    pub const fn new(kind: i32, id: i32) -> Self {
        Self(nr_device { r#type: kind, id })
    }

    /// DLPack's device type.
    pub const fn kind(self) -> i32 {
        self.0.r#type
    }

    /// Its number among devices of that kind.
    pub const fn id(self) -> i32 {
        self.0.id
    }

    #[inline]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self::new(bits as i32, (bits >> 32) as i32)
    }

    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(self.kind() as u32) | u64::from(self.id() as u32) << 32
    }
}

macro_rules! spelled {
    ($name:ident, $spec:literal, $kind:ident, $default:ident, $parse:ident, $text:ident) => {
        scalar!($name, $spec, |value| ($kind, value.to_bits()),
            |kind, bits| kind == $kind => $name::from_bits(bits));

        impl Default for $name {
            fn default() -> Self {
                Self::$default
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                unsafe { output(|out| $parse(text.as_ptr().cast(), text.len(), out)) }.map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&surely(unsafe { Str::output(|out| $text(self.0, out)) }))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

spelled!(
    DataType,
    "dtype",
    NR_DTYPE,
    VOID,
    nr_dtype_parse,
    nr_dtype_text
);
spelled!(
    Device,
    "device",
    NR_DEVICE,
    CPU,
    nr_device_parse,
    nr_device_text
);
