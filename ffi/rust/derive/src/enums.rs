//! The traits of an enum that fields can hold.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Fields, Result};

use crate::model::plain;
use crate::options::{Options, require_layout};

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if letter.is_uppercase() && after_lower {
            snake.push('_');
        }
        after_lower = letter.is_lowercase() || letter.is_numeric();
        snake.extend(letter.to_lowercase());
    }
    snake
}

pub fn derive(input: &DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let Data::Enum(data) = &input.data else {
        return Err(Error::new_spanned(
            name,
            "Enum is for enums; a struct derives Node",
        ));
    };
    require_layout(input, "i32")?;
    let options = Options::parse(&input.attrs, &[], &["key"])?;
    let key = options.key(input)?;
    let members = data.variants.iter().map(|variant| {
        if !matches!(variant.fields, Fields::Unit) {
            return Err(Error::new_spanned(
                &variant.fields,
                "a member cannot hold data",
            ));
        }
        let (member, snake) = (&variant.ident, snake_case(&plain(&variant.ident)));
        let options = Options::parse(&variant.attrs, &[], &["name"])?;
        let text = options
            .get("name")
            .cloned()
            .unwrap_or_else(|| quote!(#snake));
        Ok(quote!((#name::#member, #text, #name::#member as i32)))
    });
    let members = members.collect::<Result<Vec<_>>>()?;

    Ok(quote! {
        impl ::noderef::Enum for #name {
            const KEY: &'static str = #key;
            const MEMBERS: &'static [(Self, &'static str, i32)] = &[#(#members),*];
        }

        impl ::noderef::IntoAny for #name {
            fn into_any(self) -> ::noderef::Any {
                ::noderef::__private::enum_name::<Self>(self as i32)
            }
        }

        unsafe impl ::noderef::Value for #name {
            fn spec(spec: &mut ::noderef::__private::Spec) {
                ::noderef::__private::enum_spec::<Self>(spec);
            }

            fn holds(value: &::noderef::Any) -> bool {
                ::noderef::__private::enum_member::<Self>(value).is_some()
            }

            unsafe fn from_held(value: ::noderef::Any) -> Self {
                ::noderef::__private::enum_member(&value).expect("the runtime checks members")
            }
        }

        unsafe impl ::noderef::Field for #name {}
        impl ::noderef::Scalar for #name {}
    })
}
