//! The schema and the traits of a node struct.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Result};

use crate::builder;
use crate::model::{FIELD_FLAGS, Field, HOOKS, Model, TYPE_FLAGS, plain};
use crate::options::{Options, doc_text};

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let model = Model::parse(input)?;
    let Model {
        parent,
        parent_name,
        options,
        ..
    } = &model;
    let (name, key) = (&input.ident, options.key(input)?);
    let schema = schema(&model);
    let names: Vec<_> = model.fields.iter().map(|field| field.name).collect();
    let plain_names = names.iter().map(|name| plain(name));
    let required = model.fields.iter().map(Field::is_required);
    let index =
        |own: usize| quote!(const { <Self as ::noderef::NodeType>::NAMES.inherited() + #own });
    let indices: Vec<_> = (0..names.len()).map(index).collect();
    let coercible = (options.has("coerce") || options.has("coercible"))
        .then(|| quote!(impl ::noderef::Coercible for #name {}));
    let assertions = layout_assertions(&model);
    let builder = builder::expand(&model);

    Ok(quote! {
        unsafe impl ::noderef::NodeType for #name {
            const KEY: &'static str = #key;
            const NAMES: &'static ::noderef::__private::Names = &::noderef::__private::Names {
                parent: ::core::option::Option::Some(<#parent as ::noderef::NodeType>::NAMES),
                own: &[#((#plain_names, #required)),*],
            };

            #[inline]
            fn schema() -> &'static ::noderef::__private::Schema {
                static NODEREF_SCHEMA: ::noderef::__private::Schema = #schema;
                &NODEREF_SCHEMA
            }

            #[inline(always)]
            unsafe fn fill_defaults(
                values: &mut [::noderef::sys::nr_any],
                fields: *const &::noderef::FieldInfo,
            ) -> bool {
                unsafe {
                    <#parent as ::noderef::NodeType>::fill_defaults(values, fields)
                        #(&& ::noderef::__private::fill_default(values, fields, #indices))*
                }
            }

            #[inline(always)]
            unsafe fn write_fields(node: *mut Self, values: &[::noderef::sys::nr_any]) {
                unsafe {
                    ::noderef::NodeType::write_fields(&raw mut (*node).#parent_name, values);
                    #(::noderef::__private::write_field(&raw mut (*node).#names, values[#indices]);)*
                }
            }
        }

        unsafe impl ::noderef::Extends<#name> for #name {}
        #[diagnostic::do_not_recommend]
        unsafe impl<NoderefBase> ::noderef::Extends<NoderefBase> for #name
        where
            #parent: ::noderef::Extends<NoderefBase>,
        {
        }

        impl ::core::ops::Deref for #name {
            type Target = #parent;

            #[inline]
            fn deref(&self) -> &#parent {
                &self.#parent_name
            }
        }

        ::noderef::__node_traits!(#name);
        #coercible
        #assertions
        #builder
    })
}

fn flag_bits(options: &Options, flags: &[&str], prefix: &str) -> TokenStream {
    let given = flags.iter().filter(|flag| options.has(flag));
    let bits = given.map(|flag| format_ident!("{prefix}{}", flag.to_uppercase()));
    quote!(0 #(| ::noderef::sys::#bits)*)
}

/// `NAME: VALUE,` for each of these options that is given.
fn members(
    options: &Options,
    names: &[&str],
    value: impl Fn(&str, &TokenStream) -> TokenStream,
) -> TokenStream {
    let members = names.iter().filter_map(|name| {
        let (member, value) = (format_ident!("{name}"), value(name, options.get(name)?));
        Some(quote!(#member: #value,))
    });
    members.collect()
}

fn some(value: &TokenStream) -> TokenStream {
    quote!(::core::option::Option::Some(#value))
}

fn lazy(value: &TokenStream) -> TokenStream {
    some(&quote!(|| ::core::result::Result::Ok(#value)))
}

fn schema(model: &Model) -> TokenStream {
    let Model {
        input,
        parent,
        options,
        ..
    } = model;
    let name = &input.ident;
    let doc = if options.has("fingerprint") {
        String::new()
    } else {
        doc_text(&input.attrs)
    };
    let flags = flag_bits(options, &TYPE_FLAGS, "NR_TYPE_");
    let optional = members(options, &["was", "fingerprint"], |_, value| some(value));
    let retired = members(options, &["retired"], |_, names| quote!(&#names));
    let hooks = members(options, &HOOKS, |hook, function| {
        let hook = format_ident!("{hook}");
        some(&quote!(|| ::noderef::__private::hooks::#hook::<#name>(#function)))
    });
    let fields = model.fields.iter().map(|field| field_schema(model, field));
    quote! {
        ::noderef::__private::Schema {
            doc: #doc,
            parent: ::core::option::Option::Some(<#parent as ::noderef::NodeType>::schema),
            flags: #flags,
            size: ::core::mem::size_of::<#name>(),
            fields: &[#(#fields),*],
            #optional #retired #hooks
            ..::noderef::__private::Schema::new(<#name as ::noderef::NodeType>::KEY)
        }
    }
}

fn field_schema(model: &Model, field: &Field) -> TokenStream {
    let Field {
        name, ty, options, ..
    } = field;
    let (owner, plain_name) = (&model.input.ident, plain(name));
    let name_in_files = options
        .get("name")
        .cloned()
        .unwrap_or_else(|| quote!(#plain_name));
    let flags = flag_bits(options, &FIELD_FLAGS, "NR_FIELD_");
    let spec = quote_spanned!(ty.span()=> <#ty as ::noderef::Value>::spec);

    // The rest belongs to whoever registers the type.
    let declared = (!model.options.has("fingerprint")).then(|| {
        let doc = doc_text(field.attributes);
        let default = members(options, &["default"], |_, value| {
            let natural = quote!(<#ty as ::core::default::Default>::default());
            let value = if value.is_empty() { &natural } else { value };
            lazy(&quote!(::noderef::__private::fit::<#ty>(#value)))
        });
        let bounds = members(options, &["min", "max"], |_, value| {
            lazy(&quote!(::noderef::Any::new(#value)))
        });
        let choices = members(options, &["choices"], |_, values| {
            lazy(&quote!(::noderef::__private::list(#values)))
        });
        let sizes = members(options, &["min_size", "max_size"], |_, size| size.clone());
        let was = members(options, &["was"], |_, value| some(value));
        quote!(doc: #doc, #default #bounds #choices #sizes #was)
    });
    quote! {
        ::noderef::__private::FieldSchema {
            flags: #flags,
            #declared
            ..::noderef::__private::FieldSchema::new(#name_in_files, #spec, ::core::mem::offset_of!(#owner, #name))
        }
    }
}

fn layout_assertions(model: &Model) -> TokenStream {
    let owner = &model.input.ident;
    let size = model.options.get("size").map(|size| {
        let message = format!("{} has another size in the library", plain(owner));
        quote!(::core::assert!(::core::mem::size_of::<#owner>() == #size, #message);)
    });
    let offsets = model.fields.iter().filter_map(|Field { name, options, .. }| {
        let offset = options.get("offset")?;
        let message = format!("{}.{} has another offset in the library", plain(owner), plain(name));
        Some(quote!(::core::assert!(::core::mem::offset_of!(#owner, #name) == #offset, #message);))
    });
    quote!(const _: () = { #size #(#offsets)* };)
}
