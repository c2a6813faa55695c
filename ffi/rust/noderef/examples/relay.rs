//! `relay IN OUT` loads a graph whose root is an array, appends a node built in Rust, and saves.

use noderef::ir::relay::attrs::SoftmaxAttrs;
use noderef::{Any, Error, ErrorKind, Result};

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().collect();
    let [_, input, output] = &args[..] else {
        return Err(Error::new(ErrorKind::Value, "usage: relay IN OUT"));
    };
    let mut nodes: Vec<Any> = noderef::load(input)?.to()?;
    nodes.push(Any::new(SoftmaxAttrs::builder().axis(3).build()?));
    noderef::save(nodes, output)
}
