//! What arrays, maps, bytes, tensors, functions and handles have in common.

/// Implements the traits of a struct whose first member is a `Ref<Object>` to a built-in type.
macro_rules! object_wrapper {
    ($name:ident $(<$($param:ident),+>)?) => {
        impl<$($($param),+)?> Clone for $name$(<$($param),+>)? {
            #[inline]
            fn clone(&self) -> Self {
                unsafe { ::std::mem::transmute(self.0.clone()) }
            }
        }
        impl<$($($param),+)?> PartialEq for $name$(<$($param),+>)? {
            fn eq(&self, other: &Self) -> bool {
                self.0 == other.0
            }
        }
        impl<$($($param),+)?> Eq for $name$(<$($param),+>)? {}
        impl<$($($param),+)?> ::std::hash::Hash for $name$(<$($param),+>)? {
            fn hash<H: ::std::hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }
        impl<$($($param),+)?> ::std::fmt::Debug for $name$(<$($param),+>)? {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                self.0.fmt(f)
            }
        }
        impl<$($($param),+)?> $crate::IntoAny for $name$(<$($param),+>)? {
            #[inline]
            fn into_any(self) -> $crate::Any {
                self.0.into_any()
            }
        }
        impl<$($($param),+)?> $crate::IntoAny for &$name$(<$($param),+>)? {
            #[inline]
            fn into_any(self) -> $crate::Any {
                (&self.0).into_any()
            }

            #[inline]
            fn lend<'a>(self) -> $crate::any::Lent<'a>
            where
                Self: 'a,
            {
                (&self.0).lend()
            }
        }
    };
    ($name:ident = $index:ident) => {
        $crate::wrapper::object_wrapper!($name);
        unsafe impl $crate::Value for $name {
            fn spec(spec: &mut $crate::value::Spec) {
                spec.push(stringify!($name));
            }

            #[inline]
            fn holds(value: &$crate::Any) -> bool {
                value.is_built_in($index)
            }

            #[inline]
            unsafe fn from_held(value: $crate::Any) -> Self {
                Self(unsafe { $crate::Value::from_held(value) })
            }
        }
    };
}
pub(crate) use object_wrapper;
