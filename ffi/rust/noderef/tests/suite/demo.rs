//! A small dialect, declared in Rust.

use noderef::{
    Any, Array, DataType, Enum, Error, ErrorKind, Form, Map, Node, Optional, Ref, Result, Str,
    Style, View,
};

#[derive(Node)]
#[node(key = "demo.Expr", abstract, coerce = int_as_expr)]
#[repr(C)]
pub struct Expr {
    parent: Node,
}

fn int_as_expr(value: &Any) -> Result<Option<Ref<Expr>>> {
    let View::Int(value) = value.view() else {
        return Ok(None);
    };
    Ok(Some(Int::new(value)?.upcast()))
}

#[derive(Node)]
#[node(key = "demo.Int")]
#[repr(C)]
pub struct Int {
    parent: Expr,
    pub value: i64,
}

#[derive(Node)]
#[node(key = "demo.Var", variable)]
#[repr(C)]
pub struct Var {
    parent: Expr,
    #[node(ignored)]
    pub name: Str,
}

#[derive(Node)]
#[node(key = "demo.Add", print = print_add)]
#[repr(C)]
pub struct Add {
    parent: Expr,
    pub a: Ref<Expr>,
    pub b: Ref<Expr>,
}

fn print_add(add: &Add, form: &mut Form) {
    form.style(Style::Inline, 1)
        .operand(&add.a, 1)
        .text(" + ")
        .operand(&add.b, 2);
}

#[derive(Node)]
#[node(key = "demo.Let")]
#[repr(C)]
pub struct Let {
    parent: Expr,
    #[node(binds)]
    pub var: Ref<Var>,
    pub value: Ref<Expr>,
    pub body: Ref<Expr>,
}

#[derive(Node)]
#[node(key = "demo.Box")]
#[repr(C)]
pub struct Boxed {
    parent: Node,
    pub value: Any,
}

#[derive(Node)]
#[node(key = "demo.Unique", uniqued)]
#[repr(C)]
pub struct Unique {
    parent: Node,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Enum)]
#[node(key = "demo.Padding")]
#[repr(i32)]
pub enum Padding {
    Valid,
    SameUpper = 5,
    #[node(name = "FULL")]
    Full,
}

/// Settings of a
/// convolution.
#[derive(Node)]
#[node(key = "demo.Conv", verify = verify_conv)]
#[repr(C)]
pub struct Conv {
    parent: Node,
    /// The step along each axis.
    #[node(default = [1, 1], min = 1, max_size = 3)]
    pub strides: Array<i32>,
    #[node(default = 1, min = 1)]
    pub groups: i32,
    #[node(default = "NCHW", choices = ["NCHW", "NHWC"])]
    pub layout: Str,
    #[node(default)]
    pub channels: Optional<i32>,
    #[node(default = Padding::Valid)]
    pub padding: Padding,
    #[node(default = "float32")]
    pub dtype: DataType,
    #[node(default)]
    pub bias: Option<Ref<Expr>>,
    #[node(default)]
    pub notes: Map<Str, Ref<Expr>>,
    #[node(default = 0.5)]
    pub scale: f32,
    #[node(default)]
    pub fused: bool,
}

fn verify_conv(conv: &Conv) -> Result<()> {
    match conv.channels.get() {
        Some(channels) if channels % conv.groups != 0 => {
            Err(Error::new(ErrorKind::Value, "groups must divide channels"))
        }
        _ => Ok(()),
    }
}

/// Checks the kind of an error, and that its message has the text.
#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.message().contains(text),
        "{error:?}"
    );
}
