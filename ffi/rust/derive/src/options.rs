//! Reads `#[node(...)]`, doc comments and `#[repr]`.

use std::collections::BTreeMap;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, DeriveInput, Error, Expr, ExprLit, Lit, Result, Token};

/// The options on one item. A flag has an empty value.
pub struct Options(BTreeMap<String, TokenStream>);

impl Options {
    /// `flags` take no value and `settings` need one. A name in both may have one.
    pub fn parse(attributes: &[Attribute], flags: &[&str], settings: &[&str]) -> Result<Self> {
        let mut options = BTreeMap::new();
        for attribute in node_attributes(attributes) {
            attribute.parse_nested_meta(|meta| {
                let name = meta.path.to_token_stream().to_string();
                let (is_flag, is_setting) = (flags.contains(&&*name), settings.contains(&&*name));
                if !is_flag && !is_setting {
                    let known = [flags, settings].concat().join(", ");
                    return Err(meta.error(format!("unknown option; those here are {known}")));
                }
                let mut value = TokenStream::new();
                if is_setting && (!is_flag || meta.input.peek(Token![=])) {
                    let input = meta.value()?;
                    value.extend([input.parse::<TokenTree>()?]);
                    while !input.is_empty() && !input.peek(Token![,]) {
                        value.extend([input.parse::<TokenTree>()?]);
                    }
                }
                match options.insert(name, value) {
                    Some(_) => Err(meta.error("this option is given twice")),
                    None => Ok(()),
                }
            })?;
        }
        Ok(Self(options))
    }

    pub fn get(&self, name: &str) -> Option<&TokenStream> {
        self.0.get(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn key(&self, input: &DeriveInput) -> Result<&TokenStream> {
        let help = format!("add #[node(key = \"my_dialect.{}\")]", input.ident);
        self.get("key")
            .ok_or_else(|| Error::new_spanned(&input.ident, help))
    }
}

pub fn node_attributes(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("node"))
}

pub fn doc_attributes(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"))
}

/// The doc comment, with the lines of each paragraph joined.
pub fn doc_text(attributes: &[Attribute]) -> String {
    let lines = doc_attributes(attributes).filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit {
                lit: Lit::Str(line),
                ..
            }) => Some(line.value().trim().to_owned()),
            _ => None,
        }
    });
    let lines: Vec<String> = lines.collect();
    let paragraphs = lines.split(String::is_empty).map(|lines| lines.join(" "));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// Refuses generics, and any `repr` but the given one.
pub fn require_layout(input: &DeriveInput, wanted: &str) -> Result<()> {
    if !input.generics.params.is_empty() {
        return Err(Error::new_spanned(
            &input.generics,
            "one type key cannot be generic",
        ));
    }
    let reprs = input
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("repr"));
    let reprs = reprs.map(|repr| Ok(repr.meta.require_list()?.tokens.to_string()));
    if reprs.collect::<Result<Vec<_>>>()? != [wanted] {
        let help = format!("this needs #[repr({wanted})], and no other repr");
        return Err(Error::new_spanned(&input.ident, help));
    }
    Ok(())
}
