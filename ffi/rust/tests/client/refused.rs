//! Each comment quotes an error that the compiler must give.

use noderef::ir::relay::{Call, Var};
use noderef::ir::{Op, Span};
use noderef::{Node, Ref};

// this needs #[repr(C)]
#[derive(Node)]
#[node(key = "refused.NoRepr")]
struct NoRepr {
    parent: Node,
}

// unknown option
#[derive(Node)]
#[node(key = "refused.Misspelt", unique)]
#[repr(C)]
struct Misspelt {
    parent: Node,
}

// a node cannot have a field of type `std::string::String`
#[derive(Node)]
#[node(key = "refused.Owned")]
#[repr(C)]
struct Owned {
    parent: Node,
    name: String,
}

// list the parent's required fields
#[derive(Node)]
#[node(key = "refused.Forgetful")]
#[repr(C)]
struct Forgetful {
    parent: Var,
}

// Narrowed has another size in the library
#[derive(Node)]
#[node(key = "refused.Narrowed", size = 32)]
#[repr(C)]
struct Narrowed {
    parent: Node,
    value: i32,
}

// Moved.value has another offset in the library
#[derive(Node)]
#[node(key = "refused.Moved")]
#[repr(C)]
struct Moved {
    parent: Node,
    #[node(offset = 20)]
    value: i32,
}

// this function takes 2 arguments but 1 argument was supplied
fn leave_out(op: &Op) {
    let _ = Call::new(op);
}

// Span>` does not fit where
fn mistake(span: Ref<Span>, var: &Var) {
    let _ = Call::new(span, [var]);
}

fn main() {}
