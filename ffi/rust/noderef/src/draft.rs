//! What every typed builder holds and does.

use std::marker::PhantomData;
use std::mem::{self, ManuallyDrop};
use std::ptr;

use smallvec::SmallVec;

use crate::error::output;
use crate::sys::*;
use crate::{Any, Error, ErrorKind, Field, FieldInfo, Fits, NodeType, Object, Ref, Result, Type};

/// A type's fields as the compiler knows them: each one's Rust name, and whether it is required.
pub struct Names {
    pub parent: Option<&'static Names>,
    pub own: &'static [(&'static str, bool)],
}

impl Names {
    pub const fn inherited(&self) -> usize {
        if let Some(parent) = self.parent {
            parent.count()
        } else {
            0
        }
    }

    pub const fn count(&self) -> usize {
        self.inherited() + self.own.len()
    }

    pub const fn required(&self) -> usize {
        let mut count = if let Some(parent) = self.parent {
            parent.required()
        } else {
            0
        };
        let mut index = 0;
        while index < self.own.len() {
            count += self.own[index].1 as usize;
            index += 1;
        }
        count
    }

    pub const fn index_of(&self, name: &str) -> usize {
        let mut index = 0;
        while index < self.own.len() {
            if same_bytes(self.own[index].0.as_bytes(), name.as_bytes()) {
                return self.inherited() + index;
            }
            index += 1;
        }
        self.parent
            .expect("no ancestor has a field of this name")
            .index_of(name)
    }
}

const fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a == *b && same_bytes(left, right),
        _ => left.is_empty() && right.is_empty(),
    }
}

/// Names the exact type of a field, where `&F` would allow a coercion.
pub fn field_type<F>(_: &F) -> PhantomData<F> {
    PhantomData
}

/// # Safety
/// `value` must be an owned `F`, and `field` writable.
#[inline(always)]
pub unsafe fn write_field<F: Field>(field: *mut F, value: nr_any) {
    unsafe { field.write(F::from_held(Any::adopt(value))) }
}

/// Owned values. Nothing takes their address or indexes them at run time, so that an inlined
/// builder keeps them in registers and does not copy them from one call to the next.
struct Values<const N: usize>([nr_any; N]);

impl<const N: usize> Values<N> {
    #[inline(always)]
    fn into_raw(self) -> [nr_any; N] {
        ManuallyDrop::new(self).0
    }
}

impl<const N: usize> Drop for Values<N> {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn release(values: &mut [nr_any]) {
            unsafe { ptr::drop_in_place(ptr::from_mut(values) as *mut [Any]) }
        }
        release(&mut { self.0 });
    }
}

/// The values given so far for the `N` fields of a `T`.
pub struct Draft<T, const N: usize> {
    values: Values<N>,
    /// Whether no value needs converting. Mostly a constant, once the builder is inlined.
    exact: bool,
    original: Option<Ref<T>>,
}

impl<T: NodeType, const N: usize> Draft<T, N> {
    #[inline(always)]
    pub fn new(original: Option<&T>) -> Self {
        const { assert!(N == T::NAMES.count()) };
        let absent = nr_any {
            kind: NR_ABSENT,
            r#as: 0,
        };
        Self {
            values: Values([absent; N]),
            exact: true,
            original: original.map(Ref::from),
        }
    }

    /// # Safety
    /// `F` must be the type of that field.
    #[inline(always)]
    pub unsafe fn set<F, V: Fits<F>>(&mut self, index: usize, value: V) {
        let mut exact = true;
        let value = value.fit(&mut exact).into_raw();
        self.exact &= exact;
        drop(unsafe { Any::adopt(mem::replace(&mut self.values.0[index], value)) });
    }

    #[inline(always)]
    pub fn build(self) -> Result<Ref<T>> {
        let Self {
            mut values,
            exact,
            original,
        } = self;
        let node_type = T::register()?;
        let node = if let Some(original) = original {
            edit(Object::of(&*original), &mut { values.0 })
        } else if exact && unsafe { T::fill_defaults(&mut values.0, node_type.fields().as_ptr()) } {
            seal::<T, N>(node_type, values)
        } else {
            convert(node_type, values.into_raw())
        };
        node.map(|raw| unsafe { Ref::adopt(raw) })
    }
}

/// Returns false if the value is left out and the library has no default for it.
///
/// # Safety
/// `fields` must have an item at that index.
#[inline(always)]
pub unsafe fn fill_default(values: &mut [nr_any], fields: *const &FieldInfo, index: usize) -> bool {
    if values[index].kind == NR_ABSENT {
        // Defaults are immortal.
        values[index] = unsafe { *fields.add(index) }.0.default_value;
    }
    values[index].kind != NR_ABSENT
}

#[inline(always)]
fn seal<T: NodeType, const N: usize>(node_type: Type, values: Values<N>) -> Result<*mut nr_object> {
    let memory = unsafe { nr_node_allocate(node_type.raw()) };
    if memory.is_null() {
        return Err(Error::new(ErrorKind::Memory, "out of memory"));
    }
    unsafe {
        T::write_fields(memory.cast(), &values.into_raw());
        output(|out| nr_node_seal(node_type.raw(), memory, out))
    }
}

#[inline(always)]
fn convert<const N: usize>(node_type: Type, values: [nr_any; N]) -> Result<*mut nr_object> {
    unsafe { output(|out| nr_make_positional(node_type.raw(), values.as_ptr(), N, NR_MOVE, out)) }
}

/// The node may be of a subtype, which the copy keeps.
fn edit(node: &Object, values: &mut [nr_any]) -> Result<*mut nr_object> {
    let fields = node.type_of().fields().iter().zip(values);
    let changes: SmallVec<[nr_keyword; 8]> = fields
        .map(|(field, &mut value)| nr_keyword {
            name: field.0.name,
            value,
        })
        .filter(|change| change.value.kind != NR_ABSENT)
        .collect();
    unsafe { output(|out| nr_replace(node.raw(), changes.as_ptr(), changes.len(), out)) }
}
