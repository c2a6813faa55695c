//! `noderef-bench PEER_PLUGIN [ROW_FILTER]` times each row in Rust and in C++, in turns.

use std::hint::black_box;
use std::time::Instant;

use noderef::ir::relay::attrs::Conv2DAttrs;
use noderef::{Arguments, Array, Function, Node, Ref, Result, fields};

const TURNS: usize = 31;
const CALLS: i64 = 1_000_000;
const NODES: i64 = 200_000;
const CONVS: i64 = 20_000;
const LEAVES: i64 = 1 << 19;

#[derive(Node)]
#[node(key = "bench.Leaf")]
#[repr(C)]
struct Leaf {
    parent: Node,
    value: i64,
}

#[derive(Node)]
#[node(key = "bench.Pair")]
#[repr(C)]
struct Pair {
    parent: Node,
    a: Ref<Node>,
    b: Ref<Node>,
}

#[inline]
fn sum(count: i64, mut step: impl FnMut(i64) -> Result<i64>) -> Result<i64> {
    let mut total = 0;
    for index in 0..black_box(count) {
        total += step(index)?;
    }
    Ok(total)
}

fn tree(first: i64, leaves: i64) -> Result<Ref<Node>> {
    if leaves == 1 {
        return Ok(Leaf::new(first)?.upcast());
    }
    let half = leaves / 2;
    Ok(Pair::new(tree(first, half)?, tree(first + half, half)?)?.upcast())
}

fn peer(name: &'static str, args: impl Arguments + Copy) -> impl Fn() -> Result<i64> {
    move || noderef::function(name)?.call(args)?.to()
}

type Side<'a> = &'a dyn Fn() -> Result<i64>;

/// Prints the median time of each side for one of its `count` operations.
fn measure(row: &str, count: i64, rust: Side, cpp: Side) -> Result<()> {
    if !row.contains(&std::env::args().nth(2).unwrap_or_default()) {
        return Ok(());
    }
    let expected = cpp()?;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..TURNS {
        for (side, times) in [rust, cpp].iter().zip(&mut times) {
            let start = Instant::now();
            assert_eq!(side()?, expected, "{row}");
            times.push(start.elapsed());
        }
    }
    let [ours, peer] = times.map(|mut times| {
        times.sort();
        times[TURNS / 2].as_nanos() as f64 / count as f64
    });
    let target = 1.0 / 1.2;
    println!(
        r#"{{"section": "Rust", "row": "{row}", "unit": "ns", "ours": {ours:.2}, "peer": {peer:.2}, "peer_name": "our C++", "target": {target:.4}}}"#
    );
    Ok(())
}

fn reading() -> Result<()> {
    let leaves: Array<Ref<Leaf>> = (0..500).map(Leaf::new).collect::<Result<_>>()?;
    let read = || {
        sum(5000, |_| {
            Ok(black_box(&leaves).iter().map(|leaf| leaf.value).sum())
        })
    };
    measure(
        "read a typed field",
        500 * 5000,
        &read,
        &peer("peer.read", (&leaves, 5000)),
    )?;

    let root = tree(0, LEAVES)?;
    let walk = || {
        let mut total = 0;
        noderef::walk(&root, |leaf: &Leaf| total += leaf.value).map(|()| total)
    };
    measure(
        "walk a tree, per node",
        2 * LEAVES - 1,
        &walk,
        &peer("peer.walk", (&root,)),
    )
}

fn calling() -> Result<()> {
    let (add, value) = (
        noderef::function("bench.add")?,
        noderef::function("bench.value")?,
    );
    let call = || sum(CALLS, |index| add.call((index, 1))?.to());
    measure(
        "call add(int, int)",
        CALLS,
        &call,
        &peer("peer.call", (&add, CALLS)),
    )?;

    let leaf = Leaf::new(7)?;
    let call = || sum(CALLS, |_| value.call((&leaf,))?.to());
    measure(
        "call with a node",
        CALLS,
        &call,
        &peer("peer.call_with_node", (&value, &leaf, CALLS)),
    )?;

    let closure = Function::new(|a: i64, b: i64| a + b)?;
    measure(
        "be called from C++",
        CALLS,
        &peer("peer.call", (&closure, CALLS)),
        &peer("peer.call", (&add, CALLS)),
    )
}

fn constructing() -> Result<()> {
    let make = || sum(NODES, |index| Ok(Leaf::new(index)?.value));
    measure(
        "make and free a leaf",
        NODES,
        &make,
        &peer("peer.leaf", (NODES,)),
    )?;

    let leaf = Leaf::new(7)?;
    let make = || {
        sum(NODES, |_| {
            Ok(Pair::new(&leaf, &leaf)?.a.same_as(&leaf).into())
        })
    };
    measure(
        "make a node from two shared children",
        NODES,
        &make,
        &peer("peer.pair", (&leaf, NODES)),
    )?;

    let make = || {
        sum(CONVS, |_| {
            let conv = Conv2DAttrs::builder()
                .strides([2, 2])
                .padding([1, 1])
                .groups(4)
                .kernel_size([3, 3])
                .data_layout("NHWC");
            Ok(conv.build()?.groups.into())
        })
    };
    measure(
        "construct Conv2DAttrs, 5 fields",
        CONVS,
        &make,
        &peer("peer.conv", (CONVS,)),
    )?;

    let make = || {
        sum(CONVS, |_| {
            let fields = fields![
                strides = [2, 2],
                padding = [1, 1],
                groups = 4,
                kernel_size = [3, 3],
                data_layout = "NHWC"
            ];
            let conv = noderef::make("relay.attrs.Conv2DAttrs", fields)?;
            Ok(conv.cast::<Conv2DAttrs>()?.groups.into())
        })
    };
    measure(
        "construct Conv2DAttrs by name, 5 keywords",
        CONVS,
        &make,
        &peer("peer.conv_by_name", (CONVS,)),
    )
}

fn main() -> Result<()> {
    noderef::load_plugin(
        std::env::args()
            .nth(1)
            .expect("the path of the peer plugin"),
    )?;
    // With a second thread, nobody gets single-threaded shortcuts.
    std::thread::spawn(std::thread::park);
    reading()?;
    calling()?;
    constructing()
}
