//! The traits that tie Rust types to the runtime's values.

use crate::any::Lent;
use crate::schema::Schema;
use crate::{Any, Array, Bytes, Function, Handle, Map, NodeType, Ref, Result, Str, Tensor};

/// Anything that can be passed to the runtime.
pub trait IntoAny: Sized {
    /// Boxes it.
    fn into_any(self) -> Any;

    #[doc(hidden)]
    #[inline]
    fn lend<'a>(self) -> Lent<'a>
    where
        Self: 'a,
    {
        Lent::owned(self.into_any())
    }
}

/// An owned type that can also be taken from the runtime: a parameter, a result or an item.
///
/// # Safety
/// `into_any` and the hidden items must agree on which values the type holds.
pub unsafe trait Value: IntoAny + 'static {
    #[doc(hidden)]
    fn spec(spec: &mut Spec);

    /// Whether the value is of this type as it is. False for a node whose type is not yet checked.
    #[doc(hidden)]
    fn holds(value: &Any) -> bool;

    #[doc(hidden)]
    unsafe fn from_held(value: Any) -> Self;
}

/// A type that a node's field can have.
///
/// # Safety
/// It must have the layout that the runtime gives its spec.
#[diagnostic::on_unimplemented(
    message = "a node cannot have a field of type `{Self}`",
    note = "use Str for String, Array for Vec, Ref<T> for a node, and Optional for an optional scalar"
)]
pub unsafe trait Field: Value + Send + Sync {}

/// The text of a spec, and the node types that it names.
#[derive(Default)]
pub struct Spec {
    pub(crate) text: String,
    pub(crate) named: Vec<&'static Schema>,
}

impl Spec {
    pub(crate) fn of(describe: fn(&mut Spec)) -> Self {
        let mut spec = Self::default();
        describe(&mut spec);
        spec
    }

    /// The text, once every type that it names is known to match the library.
    pub(crate) fn checked(describe: fn(&mut Spec)) -> Result<String> {
        let spec = Self::of(describe);
        for schema in spec.named {
            schema.resolve()?;
        }
        Ok(spec.text)
    }

    pub(crate) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(crate) fn push_type(&mut self, schema: &'static Schema) {
        self.push(schema.key);
        self.named.push(schema);
    }
}

impl IntoAny for () {
    #[inline]
    fn into_any(self) -> Any {
        Any::NONE
    }
}

impl<T: IntoAny> IntoAny for Option<T> {
    #[inline]
    fn into_any(self) -> Any {
        self.map_or(Any::NONE, T::into_any)
    }
}

impl<T: IntoAny + Clone> IntoAny for &Option<T> {
    #[inline]
    fn into_any(self) -> Any {
        self.clone().into_any()
    }
}

unsafe impl<T: Value> Value for Option<T> {
    fn spec(spec: &mut Spec) {
        let start = spec.text.len();
        T::spec(spec);
        if !spec.text.ends_with('?') && &spec.text[start..] != "any" {
            spec.push("?");
        }
    }

    #[inline]
    fn holds(value: &Any) -> bool {
        value.is_none() || T::holds(value)
    }

    #[inline]
    unsafe fn from_held(value: Any) -> Self {
        if value.is_none() {
            None
        } else {
            Some(unsafe { T::from_held(value) })
        }
    }
}

unsafe impl Field for Any {}

/// These are one word that is never zero, so `Option` has the layout of a nullable field.
macro_rules! word_fields {
    ($([$($generics:tt)*] $name:ty),+) => {$(
        unsafe impl<$($generics)*> Field for $name {}
        unsafe impl<$($generics)*> Field for Option<$name> {}
    )+};
}

word_fields! {
    [T: NodeType] Ref<T>, [T: Value] Array<T>, [K: Value, V: Value] Map<K, V>,
    [] Str, [] Bytes, [] Tensor, [] Function, [] Handle
}
