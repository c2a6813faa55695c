//! Objects, node types and casts.

use std::ops::Deref;

use crate::__private::{Names, Schema};
use crate::error::{output, surely};
use crate::marshal::CText;
use crate::sys::*;
use crate::{Any, Error, ErrorKind, FieldInfo, Result, Type};

/// A struct with the layout of a registered type. `#[derive(Node)]` implements it.
///
/// Rust code cannot make an [`Object`], with which every such struct starts. So a `&T` always
/// points to a live node, and `to_owned` turns it into a [`Ref<T>`](crate::Ref).
///
/// # Safety
/// The schema must describe the struct.
pub unsafe trait NodeType: Sized + Send + Sync + 'static {
    /// The type key.
    const KEY: &'static str;

    #[doc(hidden)]
    const NAMES: &'static Names;

    #[doc(hidden)]
    fn schema() -> &'static Schema;

    /// Calls `fill_default` for each field, with no loop for the compiler to give up on.
    #[doc(hidden)]
    unsafe fn fill_defaults(values: &mut [nr_any], fields: *const &FieldInfo) -> bool;

    /// Moves one value, of exactly its type, into each field.
    #[doc(hidden)]
    unsafe fn write_fields(node: *mut Self, values: &[nr_any]);

    /// Registers a declared type, or checks a generated one against the library, along with its
    /// ancestors and the types that its fields name. The first typed use does this too.
    #[inline]
    fn register() -> Result<Type> {
        Self::schema().resolve()
    }
}

/// Holds for a type and each of its ancestors, and for itself.
///
/// # Safety
/// `Self` must start with a `Base`.
#[diagnostic::on_unimplemented(message = "`{Self}` does not descend from `{Base}`")]
pub unsafe trait Extends<Base>: NodeType {}

/// The start of every node, array, map, tensor, function and handle.
#[repr(transparent)]
pub struct Object(nr_object);

/// The root of all declared types. A `&Node` or `Ref<Node>` is a node of any type.
#[repr(transparent)]
pub struct Node(Object);

impl Object {
    /// The object's own type.
    #[inline]
    pub fn type_of(&self) -> Type {
        unsafe { Type::from_raw(*nr_type_table.add(self.type_index() as usize)) }
    }

    /// The key of the object's own type.
    pub fn type_key(&self) -> &'static str {
        self.type_of().key()
    }

    /// Reads a field by name.
    pub fn get(&self, field: &str) -> Result<Any> {
        let field = CText::new(field)?;
        unsafe { output(|out| nr_get(self.raw(), field.as_ptr(), out)).map(|raw| Any::share(raw)) }
    }

    /// Whether both are one object. `==` compares structure.
    #[inline]
    pub fn same_as(&self, other: &Object) -> bool {
        std::ptr::eq(self, other)
    }

    /// Views the object as a `T`. Fails if it is none, or if `T` does not match the library.
    #[inline]
    pub fn cast<T: NodeType>(&self) -> Result<&T> {
        self.view_as(T::register()?)
            .ok_or_else(|| self.is_not(T::KEY))
    }

    /// Views the object as a `T`, if it is one.
    ///
    /// # Panics
    /// If `T` does not match the library, since `None` would hide that. Calling
    /// [`NodeType::register`] first gives the same message as an error.
    #[inline]
    pub fn downcast<T: NodeType>(&self) -> Option<&T> {
        self.view_as(surely(T::register()))
    }

    /// Whether [`Object::downcast`] would succeed.
    #[inline]
    pub fn is<T: NodeType>(&self) -> bool {
        self.downcast::<T>().is_some()
    }

    #[inline]
    fn view_as<T>(&self, checked: Type) -> Option<&T> {
        self.type_of()
            .is_subtype_of(checked)
            .then(|| unsafe { &*self.raw().cast() })
    }

    #[cold]
    fn is_not(&self, key: &str) -> Error {
        Error::new(
            ErrorKind::Type,
            format_args!("expected {key}, got {}", self.type_key()),
        )
    }

    #[inline]
    pub(crate) fn of<T: NodeType>(node: &T) -> &Object {
        unsafe { &*std::ptr::from_ref(node).cast() }
    }

    #[inline]
    pub(crate) fn raw(&self) -> *const nr_object {
        &self.0
    }

    #[inline]
    pub(crate) fn type_index(&self) -> u32 {
        self.0.tag >> 8
    }
}

impl Deref for Node {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        &self.0
    }
}

/// Implements the standard traits of a node type, by structure.
#[doc(hidden)]
#[macro_export]
macro_rules! __node_traits {
    ($name:ident) => {
        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&$crate::Any::new(self), f)
            }
        }
        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&$crate::Any::new(self), f)
            }
        }
        impl ::core::cmp::PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                $crate::equal(self, other)
            }
        }
        impl ::core::cmp::Eq for $name {}
        impl ::core::hash::Hash for $name {
            fn hash<Hasher: ::core::hash::Hasher>(&self, state: &mut Hasher) {
                state.write_u64($crate::structural_hash(self));
            }
        }
        impl ::std::borrow::ToOwned for $name {
            type Owned = $crate::Ref<Self>;

            #[inline]
            fn to_owned(&self) -> Self::Owned {
                ::core::convert::From::from(self)
            }
        }
    };
}

macro_rules! root_type {
    ($name:ident) => {
        unsafe impl NodeType for $name {
            const KEY: &'static str = stringify!($name);
            const NAMES: &'static Names = &Names {
                parent: None,
                own: &[],
            };

            #[inline]
            fn schema() -> &'static Schema {
                static SCHEMA: Schema = Schema::new($name::KEY);
                &SCHEMA
            }

            #[inline]
            unsafe fn fill_defaults(_: &mut [nr_any], _: *const &FieldInfo) -> bool {
                true
            }

            #[inline]
            unsafe fn write_fields(_: *mut Self, _: &[nr_any]) {}
        }
        unsafe impl Extends<$name> for $name {}
        __node_traits!($name);
    };
}

root_type!(Object);
root_type!(Node);
unsafe impl Extends<Object> for Node {}

/// How many objects exist, immortal ones aside. Exact while no other thread makes or frees any.
pub fn live_objects() -> i64 {
    unsafe { nr_live_objects() }
}
