//! What a struct says of itself, and checking that against the library.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::error::output;
use crate::marshal::Texts;
use crate::plugin::start;
use crate::sys::*;
use crate::value::Spec;
use crate::{Any, Error, ErrorKind, Function, Object, Ref, Result, Type};

type Lazy<T> = Option<fn() -> Result<T>>;

fn evaluate<T>(lazy: Lazy<T>) -> Result<Option<T>> {
    lazy.map(|make| make()).transpose()
}

pub struct FieldSchema {
    pub name: &'static str,
    pub doc: &'static str,
    pub spec: fn(&mut Spec),
    pub offset: usize,
    pub flags: u32,
    pub default: Lazy<Any>,
    pub min: Lazy<Any>,
    pub max: Lazy<Any>,
    pub choices: Lazy<Any>,
    pub min_size: u32,
    pub max_size: u32,
    pub was: Option<&'static str>,
}

impl FieldSchema {
    pub const fn new(name: &'static str, spec: fn(&mut Spec), offset: usize) -> Self {
        Self {
            name,
            doc: "",
            spec,
            offset,
            flags: 0,
            default: None,
            min: None,
            max: None,
            choices: None,
            min_size: 0,
            max_size: 0,
            was: None,
        }
    }

    fn describe(&self, texts: &mut Texts, kept: &mut Vec<Any>) -> Result<nr_field_desc> {
        let mut keep = |lazy| -> Result<nr_any> {
            let value: Any = evaluate(lazy)?.unwrap_or_default();
            let raw = value.raw();
            kept.push(value);
            Ok(raw)
        };
        Ok(nr_field_desc {
            size: size_of::<nr_field_desc>(),
            name: texts.add(self.name)?,
            spec: texts.add(&Spec::of(self.spec).text)?,
            doc: texts.add(self.doc)?,
            flags: self.flags
                | if self.default.is_some() {
                    NR_FIELD_HAS_DEFAULT
                } else {
                    0
                },
            offset: self.offset as u32,
            default_value: keep(self.default)?,
            min: keep(self.min)?,
            max: keep(self.max)?,
            choices: keep(self.choices)?.r#as as *const nr_array,
            min_size: self.min_size,
            max_size: self.max_size,
            was: texts.add_optional(self.was)?,
        })
    }
}

pub struct Schema {
    pub key: &'static str,
    pub doc: &'static str,
    /// None for the runtime's own types.
    pub parent: Option<fn() -> &'static Schema>,
    pub flags: u32,
    pub size: usize,
    /// Set for a generated struct, which mirrors a type that somebody else registers.
    pub fingerprint: Option<u64>,
    pub fields: &'static [FieldSchema],
    pub was: Option<&'static str>,
    pub retired: &'static [&'static str],
    pub verify: Lazy<Function>,
    pub coerce: Lazy<Function>,
    pub print: Lazy<Function>,
    pub upgrade: Lazy<Function>,
    /// Set once this struct, and every struct that can be reached from it, is known to match.
    pub checked: AtomicPtr<nr_type>,
    /// The spec that names this type, once a coercion has needed it.
    pub spec: AtomicPtr<nr_spec>,
}

thread_local! {
    /// The types whose defaults this thread is computing.
    static UNDER_WAY: RefCell<Vec<*const Schema>> = const { RefCell::new(Vec::new()) };

    /// The structs that this thread has marked as checked.
    static MARKED: RefCell<Vec<&'static Schema>> = const { RefCell::new(Vec::new()) };
}

/// For when the runtime has undone this thread's registrations. The next use checks again.
pub(crate) fn forget_checks() {
    for schema in MARKED.take() {
        schema.checked.store(ptr::null_mut(), Release);
    }
}

/// Stops a default that needs its own type from recursing without end.
struct UnderWay;

impl UnderWay {
    fn enter(schema: &Schema) -> Result<Self> {
        // Past the end of the thread's locals, there is no telling.
        let again = UNDER_WAY.try_with(|stack| {
            let again = stack.borrow().contains(&ptr::from_ref(schema));
            stack.borrow_mut().push(schema);
            again
        });
        let entered = Self;
        if again == Ok(true) {
            let message = format!(
                "a default of {} needs a node whose type refers to it",
                schema.key
            );
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(entered)
    }
}

impl Drop for UnderWay {
    fn drop(&mut self) {
        let _ = UNDER_WAY.try_with(|stack| stack.borrow_mut().pop());
    }
}

impl Schema {
    pub const fn new(key: &'static str) -> Self {
        Self {
            key,
            doc: "",
            parent: None,
            flags: 0,
            size: 0,
            fingerprint: None,
            fields: &[],
            was: None,
            retired: &[],
            verify: None,
            coerce: None,
            print: None,
            upgrade: None,
            checked: AtomicPtr::new(ptr::null_mut()),
            spec: AtomicPtr::new(ptr::null_mut()),
        }
    }

    #[inline]
    pub(crate) fn resolved(&self) -> Option<Type> {
        let raw = self.checked.load(Acquire);
        (!raw.is_null()).then(|| unsafe { Type::from_raw(raw) })
    }

    #[inline]
    pub(crate) fn resolve(&'static self) -> Result<Type> {
        match self.resolved() {
            Some(checked) => Ok(checked),
            None => self.resolve_reachable(),
        }
    }

    /// Turns a plain value into a node of this type.
    #[inline]
    pub(crate) fn coerce(&'static self, value: &Any) -> Result<Ref<Object>> {
        let mut spec = self.spec.load(Acquire).cast_const();
        if spec.is_null() {
            let key = self.resolve()?.raw().key;
            spec = unsafe { output(|out| nr_spec_parse(key, out)) }?;
            self.spec.store(spec.cast_mut(), Release);
        }
        let node = unsafe { output(|out| nr_convert(spec, value.raw(), out)) }?;
        Ok(unsafe { Ref::adopt(node.r#as as *const nr_object) })
    }

    /// Reading a field gives a typed view with no further check, so all the types that can be
    /// reached are checked before any is marked. Threads may race here: each step is idempotent.
    #[cold]
    fn resolve_reachable(&'static self) -> Result<Type> {
        start()?;
        let mut reachable = vec![self];
        let mut seen = HashSet::from([ptr::from_ref(self)]);
        let mut next = 0;
        while let Some(&schema) = reachable.get(next) {
            let named = schema
                .fields
                .iter()
                .flat_map(|field| Spec::of(field.spec).named);
            let needed = named.chain(schema.parent.map(|parent| parent()));
            reachable
                .extend(needed.filter(|&other| other.resolved().is_none() && seen.insert(other)));
            next += 1;
        }

        // Last found first, since a default may need the coercion of its field's type.
        let mut done = Vec::new();
        for schema in reachable.into_iter().rev() {
            schema.submit_after_parent(&mut done)?;
        }
        let own = self.submit_after_parent(&mut done)?;
        for (schema, checked) in done {
            let _ = MARKED.try_with(|marked| marked.borrow_mut().push(schema));
            schema
                .checked
                .store(ptr::from_ref(checked.raw()).cast_mut(), Release);
        }
        Ok(own)
    }

    fn submit_after_parent(&'static self, done: &mut Vec<(&'static Schema, Type)>) -> Result<Type> {
        let submitted = || {
            done.iter()
                .find(|(other, _)| ptr::eq(*other, self))
                .map(|pair| pair.1)
        };
        if let Some(known) = self.resolved().or_else(submitted) {
            return Ok(known);
        }
        let found = match self.parent {
            Some(parent) => self.submit(parent().submit_after_parent(done)?)?,
            None => Type::find(self.key)?,
        };
        done.push((self, found));
        Ok(found)
    }

    fn submit(&self, parent: Type) -> Result<Type> {
        let _under_way = UnderWay::enter(self)?;
        let (mut texts, mut kept) = (Texts::default(), Vec::new());
        let fields = self.fields.iter().map(|field| {
            let place = format_args!("{}, field '{}'", self.key, field.name).to_string();
            field
                .describe(&mut texts, &mut kept)
                .map_err(|error| error.at(place))
        });
        let fields = fields.collect::<Result<Vec<_>>>()?;
        let retired = self.retired.iter().map(|name| texts.add(name));
        let retired = retired.collect::<Result<Vec<_>>>()?;
        let mut hook = |lazy| -> Result<*const nr_function> {
            let function: Option<Function> = evaluate(lazy)?;
            let raw = function
                .as_ref()
                .map_or(ptr::null(), |function| function.raw());
            kept.push(Any::new(function));
            Ok(raw)
        };
        let desc = nr_type_desc {
            size: size_of::<nr_type_desc>(),
            key: texts.add(self.key)?,
            parent: parent.raw().key,
            doc: texts.add(self.doc)?,
            flags: self.flags,
            instance_size: self.size as u32,
            fields: fields.as_ptr(),
            field_count: fields.len(),
            was: texts.add_optional(self.was)?,
            retired: retired.as_ptr(),
            retired_count: retired.len(),
            verify: hook(self.verify)?,
            coerce: hook(self.coerce)?,
            print: hook(self.print)?,
            upgrade: hook(self.upgrade)?,
        };
        let Some(fingerprint) = self.fingerprint else {
            return unsafe {
                output(|out| nr_type_register(&desc, out)).map(|raw| Type::from_raw(raw))
            };
        };
        let found = unsafe { Type::from_raw(output(|out| nr_type_expect(&desc, out))?) };
        if found.fingerprint() != fingerprint {
            let message = format!(
                "{} has another fingerprint in the library. Generate its Rust code again",
                self.key
            );
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(found)
    }
}

/// Wraps a type's hooks. They take any node, since naming `T` in a signature would register `T`
/// while it is being registered.
pub mod hooks {
    use crate::{Any, Form, Function, Node, NodeType, Pointer, Ref, Result};

    pub fn verify<T: NodeType>(hook: fn(&T) -> Result<()>) -> Result<Function> {
        Function::new(move |node: &Node| hook(node.cast()?))
    }

    pub fn coerce<T: NodeType>(hook: fn(&Any) -> Result<Option<Ref<T>>>) -> Result<Function> {
        Function::new(move |value: &Any| hook(value).map(Any::new))
    }

    pub fn print<T: NodeType>(hook: fn(&T, &mut Form)) -> Result<Function> {
        Function::new(move |node: &Node, form: Pointer| -> Result<()> {
            hook(node.cast()?, &mut Form(form.0.cast()));
            Ok(())
        })
    }

    pub fn upgrade<T: NodeType>(hook: fn(&Node) -> Result<Ref<T>>) -> Result<Function> {
        Function::new(move |old: &Node| hook(old).map(Any::new))
    }
}
