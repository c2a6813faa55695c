//! What every typed builder holds and does.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use crate::error::output;
use crate::sys::*;
use crate::{Any, Error, ErrorKind, Field, Fits, NodeType, Object, Ref, Result, Type};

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

/// The values given so far for the `N` fields of a `T`.
pub struct Draft<T, const N: usize> {
    values: [Any; N],
    /// Whether no value needs converting. Mostly a constant, once the builder is inlined.
    exact: bool,
    original: Option<Ref<T>>,
}

impl<T: NodeType, const N: usize> Draft<T, N> {
    #[inline(always)]
    pub fn new(original: Option<&T>) -> Self {
        const { assert!(N == T::NAMES.count()) };
        Self {
            values: [Any::ABSENT; N],
            exact: true,
            original: original.map(Ref::from),
        }
    }

    /// # Safety
    /// `F` must be the type of that field.
    #[inline(always)]
    pub unsafe fn set<F, V: Fits<F>>(&mut self, index: usize, value: V) {
        self.values[index] = value.fit(&mut self.exact);
    }

    #[inline(always)]
    pub fn build(self) -> Result<Ref<T>> {
        let Self {
            mut values,
            mut exact,
            original,
        } = self;
        let node_type = T::register()?;
        if let Some(original) = original {
            return unsafe { edit(Object::of(&*original), &{ values }).map(|raw| Ref::adopt(raw)) };
        }
        for (index, value) in values.iter_mut().enumerate() {
            if exact && value.raw().kind == NR_ABSENT {
                match node_type.fields()[index].default_value() {
                    Some(default) => *value = default.clone(),
                    None => exact = false,
                }
            }
        }
        let node = if exact {
            seal::<T, N>(node_type, values)
        } else {
            convert(node_type, values)
        };
        node.map(|raw| unsafe { Ref::adopt(raw) })
    }
}

#[inline(always)]
fn seal<T: NodeType, const N: usize>(node_type: Type, values: [Any; N]) -> Result<*mut nr_object> {
    let memory = unsafe { nr_node_allocate(node_type.raw()) };
    if memory.is_null() {
        return Err(Error::new(ErrorKind::Memory, "out of memory"));
    }
    let values = ManuallyDrop::new(values);
    unsafe {
        T::write_fields(memory.cast(), &*values.as_ptr().cast::<[nr_any; N]>());
        output(|out| nr_node_seal(node_type.raw(), memory, out))
    }
}

#[inline]
fn convert<const N: usize>(node_type: Type, values: [Any; N]) -> Result<*mut nr_object> {
    let values = ManuallyDrop::new(values);
    unsafe {
        output(|out| nr_make_positional(node_type.raw(), values.as_ptr().cast(), N, NR_MOVE, out))
    }
}

/// The node may be of a subtype, which the copy keeps.
fn edit(node: &Object, values: &[Any]) -> Result<*mut nr_object> {
    let fields = node.type_of().fields().iter().zip(values);
    let changes: smallvec::SmallVec<[nr_keyword; 8]> = fields
        .map(|(field, value)| nr_keyword {
            name: field.0.name,
            value: value.raw(),
        })
        .filter(|change| change.value.kind != NR_ABSENT)
        .collect();
    unsafe { output(|out| nr_replace(node.raw(), changes.as_ptr(), changes.len(), out)) }
}
