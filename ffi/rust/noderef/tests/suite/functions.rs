use std::sync::Arc;
use std::{fmt, thread};

use noderef::{Any, Error, ErrorKind, Function, NodeType, Ref, Result, fields};

use crate::demo::*;

#[test]
fn a_closure_is_called_by_name_with_keywords() -> Result<()> {
    Function::builder("functions.scale")
        .doc("Multiplies.")
        .param("x")
        .param_or("by", 2)
        .register(|x: f64, by: i32| x * f64::from(by))?;
    let scale = noderef::function("functions.scale")?;
    assert_eq!(scale.call((1.5, 3))?.to::<f64>()?, 4.5);
    assert_eq!(scale.call((4,))?, Any::new(8.0));
    assert_eq!(scale.call_with((), fields![by = 5, x = 1])?, Any::new(5.0));
    assert_eq!(
        (scale.doc(), scale.params()[1].spec()),
        ("Multiplies.", "i32")
    );
    assert!(
        noderef::function_names()?
            .iter()
            .any(|name| name == scale.name())
    );

    assert_fails(scale.call((1.0, 1i64 << 40)), ErrorKind::Overflow, "by");
    assert_fails(scale.call(()), ErrorKind::Type, "x");
    assert_fails(
        noderef::function("functions.scal"),
        ErrorKind::Key,
        "functions.scale",
    );
    assert_fails(
        noderef::register("functions.scale", || ()),
        ErrorKind::Conflict,
        "scale",
    );
    assert_fails(
        Function::builder("f").param("x").build(|| ()),
        ErrorKind::Type,
        "names 1",
    );
    Function::new(|| 1)?.register_replacing("functions.scale")?;
    assert_eq!(noderef::function("functions.scale")?.call(())?, Any::new(1));
    Ok(())
}

#[test]
fn parameters_may_be_borrowed_owned_or_variadic() -> Result<()> {
    let join = Function::new(
        |left: &Expr, right: Ref<Expr>, name: &str, extra: Option<Vec<i64>>| {
            Let::new(
                Var::new(name)?,
                left,
                Add::new(right, extra.map_or(0, |all| all[0]))?,
            )
        },
    )?;
    let made: Ref<Let> = join.call((Int::new(1)?, 2, "x", [3]))?.to()?;
    assert_eq!(made, Let::new(Var::new("y")?, 1, Add::new(2, 3)?)?);

    noderef::register("functions.count", |args: &[Any]| args.len())?;
    noderef::import! {
        fn count(first: i64; ..rest) -> usize = "functions.count";
    }
    assert_eq!(count(1, &[Any::NONE, Any::new("b")])?, 3);
    Ok(())
}

#[test]
fn a_method_is_found_through_a_subtype() -> Result<()> {
    noderef::register("demo.Expr.key", |expr: &Expr| expr.type_key())?;
    assert_eq!(Int::register()?.method_names()?[..], ["key"]);
    assert_eq!(
        Int::register()?.method("key")?.call((Int::new(1)?,))?,
        Any::new("demo.Int")
    );
    Ok(())
}

#[derive(Debug)]
struct MyError(i32);

impl fmt::Display for MyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "my error {}", self.0)
    }
}

impl std::error::Error for MyError {}

#[test]
fn a_rust_error_comes_back_as_itself() -> Result<()> {
    let fail = Function::new(|| -> Result<()> { Err(Error::wrap(ErrorKind::Value, MyError(42))) })?;
    let error = noderef::rewrite(Add::new(1, 2)?, |_: &Int| fail.call(()).map(Some)).unwrap_err();
    assert_eq!(error.downcast_ref::<MyError>().map(|mine| mine.0), Some(42));
    assert!(error.downcast_ref::<fmt::Error>().is_none());
    assert_fails::<()>(Err(error), ErrorKind::Value, "my error 42");
    Ok(())
}

#[test]
fn a_panic_becomes_an_error_and_the_next_call_works() -> Result<()> {
    let halve = Function::new(|x: i64| {
        assert!(x % 2 == 0, "{x} is odd");
        x / 2
    })?;
    assert_fails(halve.call((3,)), ErrorKind::Runtime, "3 is odd");
    assert_eq!(halve.call((4,))?, Any::new(2));

    let sum = Add::new(1, 2)?;
    assert_fails(
        noderef::walk(&sum, |_: &Int| -> Result<()> { panic!("in a walk") }),
        ErrorKind::Runtime,
        "in a walk",
    );
    let change = |_: &Int| -> Result<Option<Any>> { std::panic::panic_any(7) };
    assert_fails(
        noderef::rewrite(&sum, change),
        ErrorKind::Runtime,
        "panicked",
    );
    Ok(())
}

#[test]
fn another_thread_may_drop_a_closure() -> Result<()> {
    let captured = Arc::new(5);
    let inside = captured.clone();
    let holder = Boxed::new(Function::new(move || *inside)?)?;
    let result = thread::spawn(move || holder.value.to::<Function>()?.call(()));
    assert_eq!(result.join().unwrap()?, Any::new(5));
    assert_eq!(Arc::strong_count(&captured), 1);
    Ok(())
}
