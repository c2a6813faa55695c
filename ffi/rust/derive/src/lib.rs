//! The derive macros of the crate `noderef`, which re-exports them.

mod builder;
mod enums;
mod model;
mod node;
mod options;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Makes a `#[repr(C)]` struct a node type. Its first field is its parent, by value.
///
/// It adds `new` and `builder`, whose arguments are the required fields, and `edit`; `Deref` to
/// the parent; and `Debug`, `Display`, `Eq`, `Hash` and `ToOwned`. Options go in `#[node(...)]`:
///
/// | on | options |
/// |---|---|
/// | the struct | `key = "demo.Let"`, `abstract`, `variable`, `uniqued`, `scope`, `was = "old.Key"`, `retired = ["field"]`; the hooks `verify`, `coerce`, `print` and `upgrade`, each `= function` |
/// | the parent | `requires(field: Type)` for each required field that it has; `inherits(field: Type)` to give the builder a setter for another |
/// | a field | `default`, `default = value`, `min`, `max`, `choices = [...]`, `min_size`, `max_size`, `ignored`, `binds`, `defines`, `was = "old_name"`, `name = "in_files"` |
///
/// Generated code also has `fingerprint`, `size`, `offset` and `coercible`. With a fingerprint the
/// struct is checked against a type that is already registered, and registers nothing.
#[proc_macro_derive(Node, attributes(node))]
pub fn derive_node(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    node::derive(&input)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Lets a field hold a `#[repr(i32)]` enum that is `Copy`. It needs `#[node(key = "demo.Color")]`.
/// Files name a member in snake case, unless it has `#[node(name = "...")]`.
#[proc_macro_derive(Enum, attributes(node))]
pub fn derive_enum(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    enums::derive(&input)
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
