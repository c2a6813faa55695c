//! Maps.

use std::marker::PhantomData;
use std::slice;

use crate::error::{output, surely};
use crate::sys::*;
use crate::value::Spec;
use crate::wrapper::object_wrapper;
use crate::{Any, Fits, IntoAny, Object, Ref, Result, Value};

/// A shared, immutable map in insertion order. Keys match by structural equality.
#[repr(transparent)]
pub struct Map<K = Any, V = Any>(Ref<Object>, PhantomData<fn() -> (K, V)>);

object_wrapper!(Map<K, V>);

impl<K: Value, V: Value> Map<K, V> {
    /// Builds a map, converting keys and values as a field would. A key given twice keeps its
    /// first place and its last value.
    pub fn new(entries: impl IntoIterator<Item = (impl Fits<K>, impl Fits<V>)>) -> Result<Self> {
        boxed(entries)?.to()
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries().len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of the key's value.
    pub fn get(&self, key: impl Fits<K>) -> Option<V> {
        let mut exact = true;
        let mut key = key.fit(&mut exact);
        if !exact {
            key = key.to::<K>().ok()?.into_any();
        }
        let entry = surely(unsafe { output(|out| nr_map_find(self.raw(), key.raw(), out)) });
        unsafe { entry.as_ref().map(|entry| copy(entry.value)) }
    }

    /// Copies of the entries.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (K, V)> + DoubleEndedIterator {
        self.entries()
            .iter()
            .map(|entry| unsafe { (copy(entry.key), copy(entry.value)) })
    }

    fn entries(&self) -> &[nr_entry] {
        unsafe { entries(self.raw()) }
    }

    pub(crate) fn raw(&self) -> *const nr_map {
        self.0.as_raw()
    }
}

unsafe fn copy<T: Value>(held: nr_any) -> T {
    unsafe { T::from_held(Any::share(held)) }
}

unsafe fn entries<'a>(map: *const nr_map) -> &'a [nr_entry] {
    unsafe { slice::from_raw_parts(map.add(1).cast(), (*map).size as usize) }
}

fn boxed(entries: impl IntoIterator<Item = (impl IntoAny, impl IntoAny)>) -> Result<Any> {
    let mut entries: Vec<[Any; 2]> = entries
        .into_iter()
        .map(|(key, value)| [key.into_any(), value.into_any()])
        .collect();
    let (first, count) = (entries.as_ptr(), entries.len());
    unsafe {
        // The references move to the map.
        entries.set_len(0);
        let map = output(|out| nr_map_make(first.cast(), count, NR_MOVE, out))?;
        Ok(Ref::<Object>::adopt(map).into_any())
    }
}

impl<K: Value, V: Value> Default for Map<K, V> {
    fn default() -> Self {
        Self::from_iter([])
    }
}

impl<K: Value, V: Value> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        unsafe { Self::from_held(surely(boxed(entries))) }
    }
}

unsafe impl<K: Value, V: Value> Value for Map<K, V> {
    fn spec(spec: &mut Spec) {
        spec.push("Map<");
        K::spec(spec);
        spec.push(",");
        V::spec(spec);
        spec.push(">");
    }

    fn holds(value: &Any) -> bool {
        let fits = |entry: &nr_entry| unsafe {
            K::holds(Any::borrow(&entry.key)) && V::holds(Any::borrow(&entry.value))
        };
        value.is_built_in(NR_INDEX_MAP)
            && unsafe { entries(value.raw().r#as as *const _) }
                .iter()
                .all(fits)
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        Self(unsafe { Ref::from_held(value) }, PhantomData)
    }
}
