//! Walking and rewriting graphs. None of this recurses, and shared nodes are handled once.

use std::ffi::c_void;
use std::marker::PhantomData;

use crate::compare::options;
use crate::error::{check, guard, output};
use crate::sys::*;
use crate::{Any, Array, IntoAny, Map, Node, NodeType, Ref, Result, Str};

/// Visits each distinct node of the closure's parameter type, children first.
#[inline]
pub fn walk<T: NodeType, F: Flow>(
    root: impl IntoAny,
    mut visit: impl FnMut(&T) -> F,
) -> Result<()> {
    Walk::new().run(root, |node, _| visit(node))
}

/// The nodes that [`walk`] would visit.
pub fn collect<T: NodeType>(root: impl IntoAny) -> Result<Array<Ref<T>>> {
    Walk::new().collect(root)
}

/// How a walk goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Step {
    /// With the next node.
    Continue = NR_WALK_CONTINUE,
    /// Not below this node. Only meaningful in pre-order.
    Skip = NR_WALK_SKIP,
    /// Not at all.
    Stop = NR_WALK_STOP,
}

/// What a visitor returns: `()`, a [`Step`], or a [`Result`] of either.
pub trait Flow {
    /// How the walk goes on.
    fn step(self) -> Result<Step>;
}

impl Flow for () {
    #[inline]
    fn step(self) -> Result<Step> {
        Ok(Step::Continue)
    }
}

impl Flow for Step {
    #[inline]
    fn step(self) -> Result<Step> {
        Ok(self)
    }
}

impl<F: Flow> Flow for Result<F> {
    #[inline]
    fn step(self) -> Result<Step> {
        self?.step()
    }
}

/// Where a walk is, during one visit.
pub struct Place<'a>(*const nr_walker, PhantomData<&'a ()>);

impl Place<'_> {
    /// The path by which the walk reached the node.
    pub fn path(&self) -> Result<Str> {
        unsafe { Str::output(|out| nr_walker_path(self.0, out)) }
    }
}

/// A walk with options: `Walk::new().pre_order().run(&root, |call: &Call, place| ...)`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Walk {
    flags: u32,
}

impl Walk {
    /// Children first, through every field.
    pub fn new() -> Self {
        Self::default()
    }

    options! {
        /// Parents first.
        pre_order = NR_WALK_PRE_ORDER;
        /// Does not enter ignored fields.
        skip_ignored = NR_WALK_SKIP_IGNORED;
    }

    /// As [`walk`], and tells the visitor where it is.
    pub fn run<T, F, Visit>(self, root: impl IntoAny, mut visit: Visit) -> Result<()>
    where
        T: NodeType,
        F: Flow,
        Visit: FnMut(&T, Place<'_>) -> F,
    {
        unsafe extern "C" fn call<T, F: Flow, Visit: FnMut(&T, Place<'_>) -> F>(
            context: *mut c_void,
            node: *const nr_object,
            walker: *const nr_walker,
            action: *mut nr_walk_action,
        ) -> *mut nr_error {
            guard(|| unsafe {
                let visit = &mut *context.cast::<Visit>();
                let step = visit(&*node.cast(), Place(walker, PhantomData)).step()?;
                if step != Step::Continue {
                    *action = step as u32;
                }
                Ok(())
            })
        }
        let (root, of, context) = (root.lend(), T::register()?.raw(), (&raw mut visit).cast());
        unsafe {
            check(nr_walk(
                root.raw(),
                of,
                self.flags,
                call::<T, F, Visit>,
                context,
            ))
        }
    }

    /// As [`collect`].
    pub fn collect<T: NodeType>(self, root: impl IntoAny) -> Result<Array<Ref<T>>> {
        let (root, of) = (root.lend(), T::register()?.raw());
        unsafe { Array::output(|out| nr_collect(root.raw(), of, self.flags, out)) }
    }
}

/// Calls `change` bottom-up on each distinct node of its parameter type, after rewriting the
/// node's children. It returns `Some` to replace the node. Sharing is kept, rebuilt nodes are
/// validated, and what did not change is returned as it is.
pub fn rewrite<T: NodeType, R: IntoAny>(
    root: impl IntoAny,
    mut change: impl FnMut(&T) -> Result<Option<R>>,
) -> Result<Any> {
    rewrite_with_original(root, |node, _| change(node))
}

/// As [`rewrite`], and also passes the node as it was before its children were rewritten.
pub fn rewrite_with_original<T, R, Change>(root: impl IntoAny, mut change: Change) -> Result<Any>
where
    T: NodeType,
    R: IntoAny,
    Change: FnMut(&T, &T) -> Result<Option<R>>,
{
    unsafe extern "C" fn call<T, R: IntoAny, Change: FnMut(&T, &T) -> Result<Option<R>>>(
        context: *mut c_void,
        node: *const nr_object,
        original: *const nr_object,
        result: *mut nr_any,
    ) -> *mut nr_error {
        guard(|| unsafe {
            if let Some(new) = (*context.cast::<Change>())(&*node.cast(), &*original.cast())? {
                *result = new.into_any().into_raw();
            }
            Ok(())
        })
    }
    let (of, context) = (T::register()?.raw(), (&raw mut change).cast());
    transform(root, |root, out| unsafe {
        nr_rewrite(root, of, call::<T, R, Change>, context, out)
    })
}

/// Replaces nodes, by identity and all at once. A bound variable that would capture one in a
/// replacement gets a fresh copy.
pub fn substitute(
    root: impl IntoAny,
    replacements: impl IntoIterator<Item = (impl IntoAny, impl IntoAny)>,
) -> Result<Any> {
    let replacements = Map::<Any, Any>::new(replacements)?;
    transform(root, |root, out| unsafe {
        nr_substitute(root, replacements.raw(), out)
    })
}

/// The variables that are used where no binding is in scope, in order of first use.
pub fn free_variables(root: impl IntoAny) -> Result<Array<Ref<Node>>> {
    let root = root.lend();
    unsafe { Array::output(|out| nr_free_variables(root.raw(), out)) }
}

/// Fails, with a path, at the first use of a variable where no binding is in scope.
pub fn check_scopes(root: impl IntoAny) -> Result<()> {
    unsafe { check(nr_check_scopes(root.lend().raw())) }
}

/// An equal graph in which every bound variable is a new node.
pub fn freshen_variables(root: impl IntoAny) -> Result<Any> {
    transform(root, |root, out| unsafe { nr_freshen_variables(root, out) })
}

/// Makes equal subgraphs one. Variables compare by identity.
pub fn merge_equal(root: impl IntoAny) -> Result<Any> {
    transform(root, |root, out| unsafe { nr_merge_equal(root, 0, out) })
}

/// As [`merge_equal`], but keeps apart nodes whose ignored fields differ.
pub fn merge_exactly_equal(root: impl IntoAny) -> Result<Any> {
    transform(root, |root, out| unsafe {
        nr_merge_equal(root, NR_EXACT, out)
    })
}

fn transform(
    root: impl IntoAny,
    pass: impl FnOnce(nr_any, *mut nr_any) -> *mut nr_error,
) -> Result<Any> {
    let root = root.lend();
    unsafe { output(|out| pass(root.raw(), out)).map(|raw| Any::adopt(raw)) }
}
