//! One test, since the count of live objects is exact only while no other thread works.

use noderef::{Any, Callback, Error, ErrorKind, Function, Map, Ref, Result, Tensor, fields};

#[allow(dead_code)]
#[path = "suite/demo.rs"]
mod demo;

use demo::*;

fn pass_nodes_around(index: i64, callbacks: &[Function]) -> Result<()> {
    let node = Add::new(Int::new(index)?, Var::new("a name on the heap")?)?;
    for callback in callbacks {
        let _ = callback.call((&node,));
        let _ = callback.call((node.clone(), "one argument too many"));
    }
    Ok(())
}

fn succeed_and_fail(index: i64) -> Result<()> {
    let node = Add::new(index, Var::new("a name on the heap")?)?;
    let conv = Conv::builder()
        .bias(&node)
        .notes(Map::new([("a longer key", &node)])?)
        .build()?;
    assert!(Conv::builder().bias(&node).groups(0).build().is_err());
    assert!(
        Conv::builder()
            .bias(&node)
            .dtype("no such dtype")
            .build()
            .is_err()
    );
    assert!(
        conv.edit()
            .bias(&node)
            .groups(2)
            .channels(3)
            .build()
            .is_err()
    );
    drop(conv.edit().bias(&node).bias(None));
    assert!(noderef::make("demo.Conv", fields![bias = &node, nothing = &node]).is_err());
    assert!(Any::new([&node]).to::<Vec<Ref<Int>>>().is_err());
    noderef::rewrite(&conv, |int: &Int| Int::new(int.value + 1).map(Some))?;
    noderef::loads(noderef::dumps(&conv)?)?;
    noderef::diff(&conv, Conv::new()?, 9)?;
    Boxed::new(Tensor::view(&[1], vec![index])?)?;
    Unique::new(index as f64)?;
    Function::new(move || node.clone())?.call(()).map(drop)
}

fn call_c_and_be_called() -> Result<()> {
    let cos = unsafe { noderef::c_function("libm.so.6", "double cos(double x)") }?;
    assert_eq!(cos.call((0.0,))?, Any::new(1.0));
    assert_fails(
        unsafe { noderef::c_function("libm.so.6", "int nothing(void)") },
        ErrorKind::Key,
        "nothing",
    );

    let divide = Callback::new("int(int, int)", &Function::new(|a: i32, b: i32| a / b)?)?;
    let bound = unsafe { noderef::c_function_at(divide.pointer().0, "int(int, int)") }?;
    assert_eq!(bound.call((7, 2))?, Any::new(3));
    assert_fails(bound.call((7, 0)), ErrorKind::Runtime, "divide by zero");
    divide.take_error()
}

fn work(rounds: i64) -> Result<()> {
    let kept = std::sync::Mutex::new(Vec::new());
    let callbacks = [
        Function::new(move |node: Ref<Add>| kept.lock().unwrap().push(node))?,
        Function::new(|_: &Add| ())?,
        Function::new(|value: Any| value)?,
        Function::new(|_: Ref<Add>| -> Result<()> { Err(Error::new(ErrorKind::Value, "no")) })?,
    ];
    let before = noderef::live_objects();
    (0..rounds).try_for_each(|index| pass_nodes_around(index, &callbacks))?;
    assert!(noderef::live_objects() >= before + 4 * rounds);
    (0..rounds / 50 + 1).try_for_each(|index| succeed_and_fail(1 << 40 | index))?;
    call_c_and_be_called()
}

#[test]
fn nothing_leaks() -> Result<()> {
    work(1)?;
    let before = noderef::live_objects();
    work(25_000)?;
    assert_eq!(noderef::live_objects(), before);
    Ok(())
}
