//! The builder of a node struct.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Ident, Type};

use crate::model::{Model, plain};
use crate::options::doc_attributes;

struct Setter<'a> {
    field: &'a Ident,
    method: Ident,
    ty: &'a Type,
    required: bool,
    doc: TokenStream,
}

fn setters<'a>(model: &'a Model) -> Vec<Setter<'a>> {
    let inherited = model
        .inherited
        .iter()
        .map(|field| (&field.name, &field.ty, field.required, &[][..]));
    let own = model
        .fields
        .iter()
        .map(|field| (field.name, field.ty, field.is_required(), field.attributes));
    let all: Vec<_> = inherited.chain(own).collect();
    let setters = all.iter().map(|&(field, ty, required, attributes)| {
        let mut method = field.clone();
        if method == "build" {
            while all.iter().any(|other| *other.0 == method) {
                method = format_ident!("{method}_");
            }
        }
        let (summary, doc) = (
            format!("Sets `{}`.\n", plain(field)),
            doc_attributes(attributes),
        );
        Setter {
            field,
            method,
            ty,
            required,
            doc: quote!(#[doc = #summary] #[doc = ""] #(#doc)*),
        }
    });
    setters.collect()
}

pub fn expand(model: &Model) -> TokenStream {
    let (name, visibility) = (&model.input.ident, &model.input.vis);
    let builder = format_ident!("{name}Builder");
    let names = quote!(<#name as ::noderef::NodeType>::NAMES);
    let setters = setters(model);
    let methods = setters.iter().map(
        |Setter {
             field,
             method,
             ty,
             doc,
             ..
         }| {
            let field = plain(field);
            quote! {
                #doc
                #[inline(always)]
                pub fn #method(mut self, value: impl ::noderef::Fits<#ty>) -> Self {
                    unsafe { self.0.set::<#ty, _>(const { #names.index_of(#field) }, value) };
                    self
                }
            }
        },
    );
    let constructors = (!model.options.has("abstract")).then(|| constructors(&builder, &setters));
    let inherited = check_inherited(model);
    let doc = format!("Builds or edits a [`{}`].", plain(name));

    quote! {
        #[doc = #doc]
        #[must_use = "a builder does nothing until `build`"]
        #[allow(dead_code)]
        #visibility struct #builder(::noderef::__private::Draft<#name, { #names.count() }>);

        #[allow(dead_code, non_snake_case)]
        impl #builder {
            #(#methods)*

            /// Checks the fields and makes the node.
            #[inline(always)]
            pub fn build(self) -> ::noderef::Result<::noderef::Ref<#name>> {
                self.0.build()
            }
        }

        #[allow(dead_code, non_snake_case, clippy::too_many_arguments)]
        impl #name {
            #constructors

            /// Starts a copy with some fields changed. If none differs, it builds this node itself.
            #[inline]
            pub fn edit(&self) -> #builder {
                #builder(::noderef::__private::Draft::new(::core::option::Option::Some(self)))
            }
        }

        #inherited
    }
}

fn constructors(builder: &Ident, setters: &[Setter]) -> TokenStream {
    let required: Vec<_> = setters.iter().filter(|setter| setter.required).collect();
    let params = required
        .iter()
        .map(|Setter { field, ty, .. }| quote!(#field: impl ::noderef::Fits<#ty>));
    let params = quote!(#(#params),*);
    let fields: Vec<_> = required.iter().map(|setter| setter.field).collect();
    let methods = required.iter().map(|setter| &setter.method);
    quote! {
        /// Makes a node from its required fields. The others take their defaults.
        #[inline]
        pub fn new(#params) -> ::noderef::Result<::noderef::Ref<Self>> {
            Self::builder(#(#fields),*).build()
        }

        /// Starts a node from its required fields.
        #[inline(always)]
        pub fn builder(#params) -> #builder {
            #builder(::noderef::__private::Draft::new(::core::option::Option::None))
                #(.#methods(#fields))*
        }
    }
}

/// Makes the compiler check what the struct repeats of its ancestors' fields.
fn check_inherited(model: &Model) -> TokenStream {
    let parent = model.parent;
    let types = model.inherited.iter().map(|field| {
        let (name, ty) = (&field.name, &field.ty);
        quote!(let _: ::core::marker::PhantomData<#ty> = ::noderef::__private::field_type(&_parent.#name);)
    });
    let listed = model
        .inherited
        .iter()
        .filter(|field| field.required)
        .count();
    let complete = (!model.options.has("abstract")).then(|| {
        quote_spanned! {model.parent_name.span()=>
            ::core::assert!(
                <#parent as ::noderef::NodeType>::NAMES.required() == #listed,
                "list the parent's required fields on it, as #[node(requires(field: Type))]",
            );
        }
    });
    quote! {
        const _: () = {
            let _ = |_parent: &#parent| {
                let _: &::noderef::Node = _parent;
                #(#types)*
            };
            #complete
        };
    }
}
