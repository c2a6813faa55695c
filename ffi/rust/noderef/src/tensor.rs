//! Dense, row-major tensors.

use std::ptr;

use crate::error::output;
use crate::marshal::{drop_box, items};
use crate::sys::*;
use crate::wrapper::object_wrapper;
use crate::{DataType, Device, Error, ErrorKind, Object, Ref, Result};

/// A shared tensor, which compares by content.
#[repr(transparent)]
pub struct Tensor(Ref<Object>);

object_wrapper!(Tensor = NR_INDEX_TENSOR);

/// A number that a tensor can hold.
///
/// # Safety
/// It must have no padding, and every bit pattern must be valid.
pub unsafe trait Element: Copy + Send + Sync + 'static {
    /// Its dtype.
    const DTYPE: DataType;
}

macro_rules! elements {
    ($dtype:ident: $($name:ty),+) => {$(
        unsafe impl Element for $name {
            const DTYPE: DataType = DataType::$dtype(8 * size_of::<Self>() as u8);
        }
    )+};
}

elements!(int: i8, i16, i32, i64);
elements!(uint: u8, u16, u32, u64);
elements!(float: f32, f64);

fn describe<T>(dtype: DataType, shape: &[i64], data: &[T]) -> nr_tensor_desc {
    nr_tensor_desc {
        size: size_of::<nr_tensor_desc>(),
        dtype: dtype.0,
        rank: shape.len().try_into().unwrap_or(u32::MAX),
        shape: shape.as_ptr(),
        data: data.as_ptr().cast(),
        byte_size: size_of_val(data),
        strides: ptr::null(),
        device: Device::CPU.0,
        writable: false,
    }
}

impl Tensor {
    /// Copies the elements.
    pub fn new<T: Element>(shape: &[i64], elements: &[T]) -> Result<Self> {
        Self::copy(&describe(T::DTYPE, shape, elements))
    }

    /// Copies the bytes of elements of any dtype.
    pub fn from_bytes(dtype: DataType, shape: &[i64], bytes: &[u8]) -> Result<Self> {
        Self::copy(&describe(dtype, shape, bytes))
    }

    /// Wraps the elements without a copy, to pass them to a function. A node stores a copy.
    pub fn view<T: Element>(shape: &[i64], elements: Vec<T>) -> Result<Self> {
        let desc = describe(T::DTYPE, shape, &elements);
        let owner = Box::into_raw(Box::new(elements)).cast();
        let view = |out| unsafe { nr_tensor_view(&desc, owner, Some(drop_box::<Vec<T>>), out) };
        unsafe { output(view).map(|raw| Self(Ref::adopt(raw))) }
    }

    /// The type of its elements.
    pub fn dtype(&self) -> DataType {
        DataType(self.raw().dtype)
    }

    /// Where its elements are.
    pub fn device(&self) -> Device {
        Device(self.raw().device)
    }

    /// Its size along each axis.
    pub fn shape(&self) -> &[i64] {
        unsafe { items(self.raw().shape, self.raw().rank as usize) }
    }

    /// The bytes of a tensor on the CPU.
    pub fn bytes(&self) -> Result<&[u8]> {
        if self.device().kind() != Device::CPU.kind() {
            let message = format!("the tensor is on {}, not the CPU", self.device());
            return Err(Error::new(ErrorKind::Value, message));
        }
        Ok(unsafe { items(self.raw().data.cast(), self.raw().byte_size as usize) })
    }

    /// The elements of a tensor on the CPU.
    pub fn elements<T: Element>(&self) -> Result<&[T]> {
        if self.dtype() != T::DTYPE {
            let message = format!("expected a tensor of {}, got {}", T::DTYPE, self.dtype());
            return Err(Error::new(ErrorKind::Type, message));
        }
        match unsafe { self.bytes()?.align_to() } {
            ([], elements, []) => Ok(elements),
            _ => Err(Error::new(
                ErrorKind::Value,
                "the tensor's data is not aligned",
            )),
        }
    }

    fn copy(desc: &nr_tensor_desc) -> Result<Self> {
        unsafe { output(|out| nr_tensor_make(desc, out)).map(|raw| Self(Ref::adopt(raw))) }
    }

    fn raw(&self) -> &nr_tensor {
        unsafe { &*self.0.as_raw() }
    }
}
