//! A node struct, as the macros see it.

use syn::ext::IdentExt;
use syn::{Attribute, Data, DataStruct, DeriveInput, Error, Fields, Ident, Result, Token, Type};

use crate::options::{Options, node_attributes, require_layout};

pub const TYPE_FLAGS: [&str; 4] = ["abstract", "variable", "uniqued", "scope"];
pub const FIELD_FLAGS: [&str; 3] = ["ignored", "binds", "defines"];
pub const HOOKS: [&str; 4] = ["verify", "coerce", "print", "upgrade"];

pub struct Model<'a> {
    pub input: &'a DeriveInput,
    pub options: Options,
    pub parent_name: &'a Ident,
    pub parent: &'a Type,
    /// The ancestors' fields that the builder offers. A macro cannot see them for itself.
    pub inherited: Vec<Inherited>,
    pub fields: Vec<Field<'a>>,
}

pub struct Inherited {
    pub name: Ident,
    pub ty: Type,
    pub required: bool,
}

pub struct Field<'a> {
    pub name: &'a Ident,
    pub ty: &'a Type,
    pub attributes: &'a [Attribute],
    pub options: Options,
}

impl Field<'_> {
    pub fn is_required(&self) -> bool {
        !self.options.has("default")
    }
}

/// The name without `r#`.
pub fn plain(name: &Ident) -> String {
    name.unraw().to_string()
}

impl<'a> Model<'a> {
    pub fn parse(input: &'a DeriveInput) -> Result<Self> {
        let shape = || {
            Error::new_spanned(
                &input.ident,
                "a node is a struct whose first field is its parent, such as `parent: Node`",
            )
        };
        let Data::Struct(DataStruct {
            fields: Fields::Named(fields),
            ..
        }) = &input.data
        else {
            return Err(shape());
        };
        require_layout(input, "C")?;
        let mut fields = fields
            .named
            .iter()
            .filter_map(|field| Some((field.ident.as_ref()?, field)));
        let (parent_name, parent) = fields.next().ok_or_else(shape)?;

        let flags = [&TYPE_FLAGS[..], &["coercible"]].concat();
        let settings = [
            &["key", "was", "retired", "fingerprint", "size"],
            &HOOKS[..],
        ]
        .concat();
        let options = Options::parse(&input.attrs, &flags, &settings)?;

        let flags = [&FIELD_FLAGS[..], &["default"]].concat();
        let settings = [
            "default", "min", "max", "choices", "min_size", "max_size", "was", "name", "offset",
        ];
        let fields = fields.map(|(name, field)| {
            let options = Options::parse(&field.attrs, &flags, &settings)?;
            Ok(Field {
                name,
                ty: &field.ty,
                attributes: &field.attrs,
                options,
            })
        });
        Ok(Self {
            input,
            options,
            parent_name,
            parent: &parent.ty,
            inherited: parse_inherited(&parent.attrs)?,
            fields: fields.collect::<Result<_>>()?,
        })
    }
}

fn parse_inherited(attributes: &[Attribute]) -> Result<Vec<Inherited>> {
    let mut inherited = Vec::new();
    for attribute in node_attributes(attributes) {
        attribute.parse_nested_meta(|meta| {
            let required = meta.path.is_ident("requires");
            if !required && !meta.path.is_ident("inherits") {
                return Err(meta.error("the first field is the parent, whose options are requires(field: Type) and inherits(field: Type)"));
            }
            let list;
            syn::parenthesized!(list in meta.input);
            inherited.extend(list.parse_terminated(
                |input| Ok((input.parse()?, input.parse::<Token![:]>()?, input.parse()?)),
                Token![,],
            )?.into_iter().map(|(name, _, ty)| Inherited { name, ty, required }));
            Ok(())
        })?;
    }
    Ok(inherited)
}
