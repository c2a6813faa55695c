use noderef::ir::relay::attrs::Conv2DAttrs;
use noderef::ir::relay::{Call, Function, Var};
use noderef::ir::{IntImm, Op};
use noderef::{NodeType, Result};

#[test]
fn a_relay_function_is_built_and_read_through_types() -> Result<()> {
    let (data, weight) = (Var::new("data")?, Var::new("weight")?);
    let attrs = Conv2DAttrs::builder()
        .strides([2, 3])
        .groups(4)
        .out_dtype("int8")
        .build()?;
    let call = Call::builder(Op::new("nn.conv2d")?, [&data, &weight])
        .attrs(attrs)
        .build()?;
    let function = Function::new([&data, &weight], call)?;
    noderef::check_scopes(&function)?;
    assert_eq!(Call::new(&function, &function.params[..])?.args[1], weight);

    let conv: &Conv2DAttrs = function
        .body
        .cast::<Call>()?
        .attrs
        .as_ref()
        .unwrap()
        .cast()?;
    assert_eq!(conv.strides[1].cast::<IntImm>()?.value, 3);
    assert_eq!(
        (conv.groups, conv.out_dtype.to_string()),
        (4, "int8".into())
    );
    assert_eq!(conv.data_layout, "NCHW");
    Ok(())
}

#[test]
fn a_declared_type_extends_a_generated_one() -> Result<()> {
    #[derive(noderef::Node)]
    #[node(key = "rust.Lane")]
    #[repr(C)]
    struct Lane {
        #[node(inherits(dtype: noderef::DataType))]
        parent: noderef::ir::PrimExpr,
        index: u8,
    }
    let attrs = Conv2DAttrs::builder()
        .channels(Lane::builder(7).dtype("int8").build()?)
        .build()?;
    assert_eq!(attrs.channels.as_ref().unwrap().cast::<Lane>()?.index, 7);
    assert!(Lane::register()?.is_subtype_of(noderef::Type::find("PrimExpr")?));
    Ok(())
}
