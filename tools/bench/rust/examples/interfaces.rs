//! The Rust column of the table of interfaces. See `tools/bench/interfaces/interfaces.py`.

use std::hint::black_box;
use std::time::Instant;

use noderef::ir::IntImm;
use noderef::{Node, Result, fields};

const ROUNDS: usize = 15;
const CALLS: usize = 2000;

fn time<T>(row: &str, calls: usize, mut body: impl FnMut() -> Result<T>) -> Result<()> {
    let mut samples = Vec::new();
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for _ in 0..calls {
            black_box(body()?);
        }
        samples.push(start.elapsed());
    }
    samples.sort();
    println!("{row}\t{}", samples[ROUNDS / 2].as_nanos());
    Ok(())
}

fn main() -> Result<()> {
    let key = "relay.attrs.Conv2DAttrs";
    let conv = noderef::make(key, fields![groups = 4])?;
    let _attribute = noderef::make("ops.Int64Attribute", fields![value = 7])?;
    let sharding = noderef::function("relax.distributed.Sharding")?;
    let build = noderef::function("ops.Builder.build")?;
    let builder = noderef::function("ops.Builder")?.call(())?;
    time("construct", CALLS, || {
        noderef::make(key, fields![groups = 4])
    })?;
    time("read", CALLS, || conv.get("groups"))?;
    time("replace", CALLS, || {
        noderef::replace(&conv, fields![groups = 2])
    })?;
    time("call", CALLS, || sharding.call((1,)))?;
    time("uniquing", CALLS, || {
        noderef::make("ops.Int64Attribute", fields![value = 7])
    })?;
    time("builder", CALLS, || build.call((&builder, "demo.op")))?;

    let graph = noderef::load("graph.json")?;
    let twin = noderef::load("graph.json")?;
    let changed = noderef::load("changed.json")?;
    let fresh: Vec<_> = (0..ROUNDS)
        .map(|_| noderef::load("graph.json"))
        .collect::<Result<_>>()?;
    let mut unhashed = fresh.iter();
    time("walk", 1, || noderef::walk(&graph, |_: &Node| {}))?;
    time("rewrite", 1, || {
        noderef::rewrite(&graph, |_: &IntImm| Ok(Some(1)))
    })?;
    time("diff", 1, || noderef::diff(&graph, &changed, 100))?;
    time("equal", 1, || Ok(noderef::equal(&graph, &twin)))?;
    time("hash", 1, || {
        Ok(unhashed.next().map(noderef::structural_hash))
    })?;
    time("print", 1, || Ok(graph.to_string()))?;
    for format in ["graph", "tree", "tvm-ffi", "paddle", "tvm"] {
        let Ok(text) = std::fs::read(format!("{format}.json")) else {
            continue;
        };
        time(&format!("load {format}"), 1, || noderef::loads(&text))?;
        let value = noderef::loads(&text)?;
        if format != "tvm" {
            time(&format!("save {format}"), 1, || {
                noderef::dumps_as(&value, format)
            })?;
        }
    }
    Ok(())
}
