//! A plugin written in Rust.
#![forbid(unsafe_code)]

use noderef::{Any, Function, Node, NodeType, Result};

#[derive(Node)]
#[node(key = "shapes.Square")]
#[repr(C)]
struct Square {
    parent: Node,
    #[node(min = 0)]
    side: i64,
}

fn register_all() -> Result<()> {
    Square::register()?;
    if let Ok(host_agrees) = noderef::function("host.agrees") {
        host_agrees.call(())?;
    }
    noderef::register("shapes.type", |args: &[Any]| args.len())?;
    noderef::register("shapes.a\"name\"\\`*/", || ())?;
    Function::builder("shapes.Square.grow")
        .param("self")
        .param("in")
        .register(|square: &Square, by: i64| Square::new(square.side + by))
}

noderef::plugin!(c"shapes", register_all);
