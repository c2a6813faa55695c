//! Immutable, reference-counted IR nodes, shared with C, C++, Python and Go.
//!
//! A node type is a `#[repr(C)]` struct, written with [`derive@Node`] or by
//! `noderef generate rust`. A [`Ref<T>`] owns a node and `&T` borrows one. Neither can be had until
//! the struct has been checked against the loaded library. [`make`], [`Object::get`] and
//! [`replace`] work by name, on any type.
//!
//! ```
//! use noderef::{Node, Ref};
//!
//! #[derive(Node)]
//! #[node(key = "demo.Link")]
//! #[repr(C)]
//! struct Link {
//!     parent: Node,
//!     #[node(min = 0)]
//!     weight: i32,
//!     #[node(default)]
//!     next: Option<Ref<Link>>,
//! }
//!
//! let list = Link::builder(1).next(Link::new(2)?).build()?;
//! let copy: Ref<Link> = noderef::loads(&noderef::dumps(&list)?)?.to()?;
//! assert_eq!(copy, list);
//! assert!(list.edit().weight(-1).build().is_err());
//! # Ok::<(), noderef::Error>(())
//! ```
#![warn(missing_docs)]

// Derived code names this crate as its users do.
extern crate self as noderef;

mod any;
mod array;
mod attribute;
mod closure;
mod compare;
#[allow(missing_docs)]
mod draft;
mod dtype;
mod error;
mod file;
mod fits;
mod function;
mod handle;
#[cfg(feature = "ir")]
pub mod ir;
mod keywords;
mod map;
mod marshal;
mod native;
mod node;
mod object;
mod pass;
mod plugin;
mod print;
mod reference;
mod scalar;
#[allow(missing_docs)]
mod schema;
#[doc(hidden)]
pub mod sys;
mod tensor;
mod text;
mod types;
mod value;
mod wrapper;

pub use any::{Any, View};
pub use array::{Array, Item};
pub use attribute::AttributeTable;
pub use closure::{Callable, FunctionBuilder, Outcome, Parameter};
pub use compare::{Compare, Difference, diff, equal, path_get, structural_hash};
pub use dtype::{DataType, Device};
pub use error::{Error, ErrorKind, Result};
pub use file::*;
pub use fits::{Coercible, Fits};
pub use function::{Arguments, Function, function, function_names, register};
pub use handle::Handle;
pub use keywords::{Keyword, Keywords};
pub use map::Map;
pub use native::{Callback, c_function, c_function_at};
pub use node::{make, replace};
pub use noderef_derive::{Enum, Node};
pub use object::{Extends, Node, NodeType, Object, live_objects};
pub use pass::*;
pub use plugin::{load_plugin, version};
pub use print::{Form, Print, Style};
pub use reference::Ref;
pub use scalar::{Enum, Optional, Pointer, Scalar};
pub use tensor::{Element, Tensor};
pub use text::{Bytes, Str};
pub use types::{FieldInfo, Type, type_keys};
pub use value::{Field, IntoAny, Value};

/// What the macros expand to. Not for direct use.
#[doc(hidden)]
pub mod __private {
    pub use crate::array::boxed as list;
    pub use crate::draft::{Draft, Names, field_type, fill_default, write_field};
    pub use crate::fits::fit;
    pub use crate::keywords::c_name;
    pub use crate::plugin::{Plugin, initialize_plugin};
    pub use crate::scalar::{enum_member, enum_name, enum_spec};
    pub use crate::schema::{FieldSchema, Schema, hooks};
    pub use crate::value::Spec;
}

#[cfg(all(doctest, feature = "ir"))]
#[doc = include_str!("../../../../docs/rust.md")]
struct Manual;
