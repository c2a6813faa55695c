//! Closures as functions.

use std::ptr;

use crate::error::guard;
use crate::function::for_each_arity;
use crate::marshal::{Texts, drop_box, items};
use crate::sys::*;
use crate::value::Spec;
use crate::{Any, Function, IntoAny, NodeType, Object, Ref, Result, Str, Value};
use crate::{Error, ErrorKind};

type Describe = fn(&mut Spec);

/// A type that a closure can take: any [`Value`], or a borrowed node, `&str` or `&Any`.
///
/// `Marker` only keeps the implementations apart.
pub trait Parameter<Marker> {
    #[doc(hidden)]
    type Held: Value;

    #[doc(hidden)]
    type At<'a>;

    #[doc(hidden)]
    unsafe fn read(held: &Any) -> Self::At<'_>;
}

pub enum Owned {}
pub enum Borrowed {}

impl<T: Value> Parameter<Owned> for T {
    type Held = T;
    type At<'a> = T;

    #[inline]
    unsafe fn read(held: &Any) -> T {
        unsafe { T::from_held(held.clone()) }
    }
}

impl<T: NodeType> Parameter<Borrowed> for &T {
    type Held = Ref<T>;
    type At<'a> = &'a T;

    #[inline]
    unsafe fn read(held: &Any) -> &T {
        unsafe { &*(held.raw().r#as as *const Object).cast() }
    }
}

impl Parameter<Borrowed> for &str {
    type Held = Str;
    type At<'a> = &'a str;

    #[inline]
    unsafe fn read(held: &Any) -> &str {
        held.as_str().unwrap_or_default()
    }
}

impl Parameter<Borrowed> for &Any {
    type Held = Any;
    type At<'a> = &'a Any;

    #[inline]
    unsafe fn read(held: &Any) -> &Any {
        held
    }
}

/// A type that a closure can return: any [`Value`], `&'static str`, `()`, or a [`Result`] of one.
pub trait Outcome {
    #[doc(hidden)]
    const SPEC: Describe;

    #[doc(hidden)]
    fn finish(self) -> Result<Any>;
}

impl<T: Value> Outcome for T {
    const SPEC: Describe = T::spec;

    #[inline]
    fn finish(self) -> Result<Any> {
        Ok(self.into_any())
    }
}

impl Outcome for &'static str {
    const SPEC: Describe = Str::spec;

    fn finish(self) -> Result<Any> {
        Ok(self.into_any())
    }
}

impl Outcome for () {
    const SPEC: Describe = |spec| spec.push("none");

    #[inline]
    fn finish(self) -> Result<Any> {
        Ok(Any::NONE)
    }
}

impl<T: Outcome> Outcome for Result<T> {
    const SPEC: Describe = T::SPEC;

    #[inline]
    fn finish(self) -> Result<Any> {
        self?.finish()
    }
}

/// A closure or function of up to 12 [`Parameter`]s that returns an [`Outcome`]. Any thread may
/// call or drop it. A panic in it becomes an error.
pub trait Callable<Signature>: Send + Sync + 'static {
    #[doc(hidden)]
    const PARAMS: &'static [Describe];

    #[doc(hidden)]
    const RESULT: Describe;

    #[doc(hidden)]
    const FLAGS: u32 = 0;

    #[doc(hidden)]
    fn accepts(args: &[Any]) -> bool;

    #[doc(hidden)]
    unsafe fn invoke(&self, args: &[Any]) -> Result<Any>;
}

macro_rules! callable {
    ($(($name:ident $marker:ident))*) => {
        // The first bound infers the parameter types; the second frees their lifetimes.
        impl<Closure, R: Outcome, $($name: Parameter<$marker>, $marker),*>
            Callable<fn($(($name, $marker)),*) -> R> for Closure
        where
            Closure: Fn($($name),*) -> R + for<'a> Fn($($name::At<'a>),*) -> R + Send + Sync + 'static,
        {
            const PARAMS: &'static [Describe] = &[$($name::Held::spec),*];
            const RESULT: Describe = R::SPEC;

            #[inline]
            #[allow(non_snake_case)]
            fn accepts(args: &[Any]) -> bool {
                matches!(args, [$($name),*] if true $(&& <$name::Held>::holds($name))*)
            }

            #[inline]
            #[allow(non_snake_case)]
            unsafe fn invoke(&self, args: &[Any]) -> Result<Any> {
                #[inline]
                #[allow(clippy::too_many_arguments)]
                fn apply<R, $($name),*>(closure: impl Fn($($name),*) -> R, $($name: $name),*) -> R {
                    closure($($name),*)
                }
                let [$($name),*] = args else { unreachable!("the runtime checks the count") };
                apply(self, $(unsafe { <$name>::read($name) }),*).finish()
            }
        }
    };
}

for_each_arity!(callable);

pub enum Variadic {}

/// A closure of one `&[Any]` takes any number of arguments.
impl<Closure, R: Outcome> Callable<(Variadic, R)> for Closure
where
    Closure: Fn(&[Any]) -> R + Send + Sync + 'static,
{
    const PARAMS: &'static [Describe] = &[];
    const RESULT: Describe = R::SPEC;
    const FLAGS: u32 = NR_FUNCTION_VARIADIC;

    fn accepts(args: &[Any]) -> bool {
        args.iter().all(Any::holds)
    }

    unsafe fn invoke(&self, args: &[Any]) -> Result<Any> {
        self(args).finish()
    }
}

#[inline]
unsafe extern "C" fn body<C: Callable<S>, S>(
    function: *const nr_function,
    args: *const nr_any,
    count: usize,
    result: *mut nr_any,
) -> *mut nr_error {
    guard(|| unsafe {
        let closure = &*(*function).context.cast::<C>();
        *result = closure.invoke(items(args.cast(), count))?.into_raw();
        Ok(())
    })
}

unsafe extern "C" fn shortcut<C: Callable<S>, S>(
    function: *const nr_function,
    args: *const nr_any,
    count: usize,
    result: *mut nr_any,
) -> *mut nr_error {
    unsafe {
        if C::accepts(items(args.cast(), count)) {
            body::<C, S>(function, args, count, result)
        } else {
            nr_call_with(function, args, count, ptr::null(), 0, result)
        }
    }
}

/// Describes a function before it is made.
#[must_use]
pub struct FunctionBuilder<'a> {
    name: &'a str,
    doc: &'a str,
    params: Vec<(&'a str, Option<Any>)>,
}

impl Function {
    /// Wraps a closure. Its parameters are named `arg0`, `arg1` and so on.
    pub fn new<Signature>(closure: impl Callable<Signature>) -> Result<Self> {
        Self::builder("").build(closure)
    }

    /// Starts a function with a name for messages.
    pub fn builder(name: &str) -> FunctionBuilder<'_> {
        FunctionBuilder {
            name,
            doc: "",
            params: Vec::new(),
        }
    }
}

impl<'a> FunctionBuilder<'a> {
    /// Documents it.
    pub fn doc(self, doc: &'a str) -> Self {
        Self { doc, ..self }
    }

    /// Names the next parameter.
    pub fn param(mut self, name: &'a str) -> Self {
        self.params.push((name, None));
        self
    }

    /// Names the next parameter and gives it a default.
    pub fn param_or(mut self, name: &'a str, default: impl IntoAny) -> Self {
        self.params.push((name, Some(default.into_any())));
        self
    }

    /// Makes the function.
    pub fn build<Signature, C: Callable<Signature>>(self, closure: C) -> Result<Function> {
        let mut texts = Texts::default();
        let params = self.describe_params(C::PARAMS, &mut texts)?;
        let desc = nr_function_desc {
            size: size_of::<nr_function_desc>(),
            body: body::<C, Signature>,
            shortcut: Some(shortcut::<C, Signature>),
            name: texts.add(self.name)?,
            doc: texts.add(self.doc)?,
            params: params.as_ptr(),
            param_count: params.len(),
            result: texts.add(&Spec::checked(C::RESULT)?)?,
            flags: C::FLAGS,
            // Last, so that no failure above leaks it.
            context: Box::into_raw(Box::new(closure)).cast(),
            release: Some(drop_box::<C>),
        };
        unsafe { Function::made(|out| nr_function_make(&desc, out)) }
    }

    /// Makes the function, and registers it under its name.
    pub fn register<Signature>(self, closure: impl Callable<Signature>) -> Result<()> {
        let name = self.name;
        self.build(closure)?.register(name)
    }

    fn describe_params(&self, specs: &[Describe], texts: &mut Texts) -> Result<Vec<nr_field_desc>> {
        if !self.params.is_empty() && self.params.len() != specs.len() {
            let (name, taken, named) = (self.name, specs.len(), self.params.len());
            let message = format!("{name} takes {taken} arguments but names {named}");
            return Err(Error::new(ErrorKind::Type, message));
        }
        let describe = |(index, &spec)| {
            // SAFETY: zero is valid for every member.
            let mut desc: nr_field_desc = unsafe { std::mem::zeroed() };
            desc.size = size_of::<nr_field_desc>();
            desc.spec = texts.add(&Spec::checked(spec)?)?;
            let param: Option<&(&str, Option<Any>)> = self.params.get(index);
            desc.name = texts.add(param.map_or(&format!("arg{index}"), |param| param.0))?;
            if let Some((_, Some(default))) = param {
                desc.default_value = default.raw();
                desc.flags = NR_FIELD_HAS_DEFAULT;
            }
            Ok(desc)
        };
        specs.iter().enumerate().map(describe).collect()
    }
}
