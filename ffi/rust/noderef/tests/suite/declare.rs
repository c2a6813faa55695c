use noderef::{
    Any, Array, Bytes, DataType, Device, ErrorKind, Map, Node, NodeType, Optional, Pointer, Ref,
    Result, Str, Tensor, Type, fields,
};

use crate::demo::*;

#[test]
fn fields_take_their_defaults() -> Result<()> {
    let conv = Conv::new()?;
    assert_eq!(conv.strides[..], [1, 1]);
    assert_eq!((conv.groups, conv.scale, conv.fused), (1, 0.5, false));
    assert_eq!(conv.layout, "NCHW");
    assert_eq!((conv.channels.get(), conv.padding), (None, Padding::Valid));
    assert_eq!(conv.dtype, DataType::float(32));
    assert!(conv.bias.is_none() && conv.notes.is_empty());
    Ok(())
}

#[test]
fn typed_and_named_ways_in_agree() -> Result<()> {
    let notes = Map::new([("a longer key", 3)])?;
    let common = || {
        Conv::builder()
            .strides([2, 3])
            .groups(2)
            .channels(8)
            .padding(Padding::SameUpper)
            .notes(&notes)
            .scale(2.5)
            .fused(true)
    };
    let exact = common()
        .dtype(DataType::int(8))
        .bias(Int::new(7)?)
        .build()?;
    let converted = common().dtype("int8").bias(7).build()?;
    let named = noderef::make(
        "demo.Conv",
        fields![
            strides = [2, 3],
            groups = 2,
            channels = 8,
            padding = "same_upper",
            notes = &notes,
            scale = 2.5,
            fused = true,
            dtype = "int8",
            bias = 7,
        ],
    )?;
    assert_eq!(exact, converted);
    assert_eq!(exact, named);
    let conv: &Conv = named.cast()?;
    assert_eq!(
        (conv.channels.get(), conv.padding),
        (Some(8), Padding::SameUpper)
    );
    assert_eq!(
        conv.notes.get("a longer key").unwrap().cast::<Int>()?.value,
        3
    );
    assert_eq!(exact.get("padding")?.as_str(), Some("same_upper"));
    assert_eq!(Any::new("FULL").to::<Padding>()?, Padding::Full);
    Ok(())
}

#[test]
fn checks_hold_on_every_way_in() -> Result<()> {
    let conv = Conv::builder().groups(77).build()?;
    let refused = |result: Result<Any>| assert_fails(result, ErrorKind::Value, "groups");
    refused(Conv::builder().groups(0).build().map(Any::new));
    refused(Conv::builder().groups(Any::new(0)).build().map(Any::new));
    refused(conv.edit().groups(0).build().map(Any::new));
    refused(conv.edit().channels(3).build().map(Any::new));
    refused(noderef::make("demo.Conv", fields![groups = 0]).map(Any::new));
    refused(noderef::replace(&conv, fields![groups = 0]).map(Any::new));
    let saved = noderef::dumps(&conv)?.replace(",77,", ",0,");
    assert!(
        noderef::loads(saved)
            .unwrap_err()
            .message()
            .contains("groups")
    );

    let error = Conv::builder().strides([1, 0]).build().unwrap_err();
    assert_eq!(error.path(), ".strides[1]");
    assert_fails(
        Conv::builder().strides([1; 4]).build(),
        ErrorKind::Value,
        "strides",
    );
    assert_fails(
        Conv::builder().layout("CHW").build(),
        ErrorKind::Value,
        "NHWC",
    );
    assert_fails(Add::new(1, "two"), ErrorKind::Type, "demo.Expr");
    assert_fails(
        noderef::make("demo.Conv", fields![stride = 1]),
        ErrorKind::Type,
        "'strides'",
    );
    assert_fails(
        noderef::make("demo.Conv\0", fields![]),
        ErrorKind::Value,
        "NUL",
    );
    Ok(())
}

#[test]
fn an_edit_that_changes_nothing_is_the_same_node() -> Result<()> {
    let conv = Conv::builder().layout("NHWC").build()?;
    assert!(conv.edit().groups(1).build()?.same_as(&conv));
    let changed = conv.edit().groups(2).build()?;
    assert_eq!(
        (changed.groups, &*changed.layout, conv.groups),
        (2, "NHWC", 1)
    );
    Ok(())
}

#[test]
fn casts_are_checked() -> Result<()> {
    let expr: Ref<Expr> = Int::new(1)?.upcast();
    assert!(expr.is::<Int>() && expr.is::<Node>() && !expr.is::<Add>());
    assert_eq!(expr.downcast::<Int>().map(|int| int.value), Some(1));
    assert_fails(
        expr.cast::<Add>(),
        ErrorKind::Type,
        "expected demo.Add, got demo.Int",
    );
    assert_fails(
        Any::new(&expr).to::<Ref<Add>>(),
        ErrorKind::Type,
        "demo.Add",
    );
    assert_fails(
        Any::new([&expr]).to::<Array<Ref<Add>>>(),
        ErrorKind::Type,
        "demo.Add",
    );
    Ok(())
}

#[test]
fn the_registry_describes_a_declared_type() -> Result<()> {
    let conv = Conv::register()?;
    assert_eq!(Type::find("demo.Conv")?, conv);
    assert!(noderef::type_keys()?.iter().any(|key| key == "demo.Conv"));
    assert_eq!(conv.doc(), "Settings of a convolution.");
    let strides = conv.field("strides")?;
    assert_eq!(
        (strides.spec(), strides.doc()),
        ("Array<i32>", "The step along each axis.")
    );
    assert_eq!(strides.default_value(), Some(&Any::new([1, 1])));
    assert_eq!(strides.bounds(), (&Any::new(1), &Any::NONE));
    assert_eq!(
        conv.fields()[2].choices().map(Any::new),
        Some(Any::new(["NCHW", "NHWC"]))
    );
    assert!(Let::register()?.fields()[0].binds() && Var::register()?.is_variable());
    assert!(
        Int::register()?
            .parent()
            .is_some_and(|parent| parent.is_abstract())
    );
    assert!(noderef::dumps_schema(&[conv])?.contains("demo.Expr"));

    let costs = noderef::AttributeTable::open("demo.cost")?;
    costs.set(Expr::register()?, 4)?;
    assert_eq!(
        (costs.get(Int::register()?), costs.get(conv)),
        (Some(Any::new(4)), None)
    );
    Ok(())
}

#[derive(Node)]
#[node(key = "declare.Base")]
#[repr(C)]
struct Base {
    parent: Node,
    id: i64,
    #[node(default = 3)]
    small: u8,
}

/// Its first field must not move into the padding at the end of its parent.
#[derive(Node)]
#[node(key = "declare.Every")]
#[repr(C)]
struct Every {
    #[node(requires(id: i64), inherits(small: u8))]
    parent: Base,
    r#type: i8,
    #[node(name = "self")]
    this: u16,
    build: u64,
    device: Device,
    pointer: Pointer,
    bytes: Bytes,
    tensor: Option<Tensor>,
    text: Option<Str>,
    padding: Optional<Padding>,
    flags: Array<Option<bool>>,
}

#[test]
fn every_kind_of_field_lies_where_the_runtime_reads_it() -> Result<()> {
    let view = Tensor::view(&[2], vec![1.0f32, 2.0])?;
    let every = Every::builder(
        9,
        -1,
        2,
        u64::MAX,
        Device::new(2, 1),
        Pointer::default(),
        Bytes::new([0, 255]),
        &view,
        None,
        Padding::Full,
        [Some(true), None],
    )
    .small(4)
    .build()?;
    let expected = fields![
        id = 9, small = 4, type = -1, self = 2, build = u64::MAX, device = "cuda:1".parse::<Device>()?,
        pointer = Pointer::default(), bytes = Bytes::new([0, 255]), tensor = &view, text = (),
        padding = "FULL", flags = [Some(true), None],
    ];
    assert_eq!(noderef::make("declare.Every", expected)?, every);
    assert_eq!(every.get("self")?, Any::new(2));
    assert!(noderef::replace(&every, fields![r#type = -1])?.same_as(&every));
    assert_eq!((every.id, every.padding.get()), (9, Some(Padding::Full)));
    assert_eq!(every.flags.values().collect::<Vec<_>>(), [Some(true), None]);
    assert_ne!(
        every.tensor.as_ref().unwrap().bytes()?.as_ptr(),
        view.bytes()?.as_ptr()
    );
    assert_eq!(every.edit().build_(1).build()?.build, 1);

    let base: &Base = &every;
    assert_eq!(base.edit().id(1).build()?.cast::<Every>()?.this, 2);
    Ok(())
}

#[test]
fn a_second_struct_for_one_key_must_agree() -> Result<()> {
    #[derive(Node)]
    #[node(key = "demo.Int")]
    #[repr(C)]
    struct Narrow {
        parent: Expr,
        value: i32,
    }
    let int = Int::new(1)?;
    assert_fails(Narrow::new(1), ErrorKind::Conflict, "value");
    assert_fails(int.cast::<Narrow>(), ErrorKind::Conflict, "value");
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| int.is::<Narrow>())).is_err());
    Ok(())
}

#[test]
fn a_default_that_needs_its_own_type_is_an_error() {
    #[derive(Node)]
    #[node(key = "declare.Loop")]
    #[repr(C)]
    struct Loop {
        parent: Node,
        #[node(default = Loop::builder().next(None).build()?)]
        next: Option<Ref<Loop>>,
    }
    assert_fails(
        Loop::new(),
        ErrorKind::Conflict,
        "declare.Loop, field 'next'",
    );
}

/// A file as an older version of a type wrote it.
fn old_file(key: &str, fields: &str, values: impl noderef::Keywords) -> Result<String> {
    let scratch = format!("scratch.{key}");
    let schema =
        format!(r#"{{"noderef_schema":1,"types":[{{"key":"{scratch}","fields":{fields}}}]}}"#);
    noderef::loads_schema(&schema, "a test")?;
    Ok(noderef::dumps(noderef::make(&scratch, values)?)?.replace(&scratch, key))
}

#[test]
fn old_files_follow_renamed_and_retired_fields() -> Result<()> {
    #[derive(Node)]
    #[node(key = "declare.Pool", was = "old.Pool", retired = ["hint"])]
    #[repr(C)]
    struct Pool {
        parent: Node,
        #[node(was = "size", default = 1)]
        window: i64,
        #[node(default = true)]
        added: bool,
    }
    Pool::register()?;
    let fields = r#"[{"name":"hint","type":"str"},{"name":"size","type":"i32"}]"#;
    let file = old_file("old.Pool", fields, fields![hint = "fast", size = 3])?;
    let pool: Ref<Pool> = noderef::loads(file)?.to()?;
    assert_eq!((pool.window, pool.added), (3, true));
    Ok(())
}

#[test]
fn an_upgrade_function_converts_an_old_node() -> Result<()> {
    #[derive(Node)]
    #[node(key = "declare.Pad", upgrade = upgrade_pad)]
    #[repr(C)]
    struct Pad {
        parent: Node,
        widths: Array<i64>,
    }
    fn upgrade_pad(old: &Node) -> Result<Ref<Pad>> {
        Pad::new([old.get("width")?.to::<i64>()?; 2])
    }
    Pad::register()?;
    let file = old_file(
        "declare.Pad",
        r#"[{"name":"width","type":"i64"}]"#,
        fields![width = 4],
    )?;
    assert_eq!(noderef::loads(file)?.to::<Ref<Pad>>()?.widths[..], [4, 4]);

    let unknown = old_file(
        "declare.Gone",
        r#"[{"name":"x","type":"i64"}]"#,
        fields![x = 1],
    )?;
    assert!(
        noderef::loads(&unknown)
            .unwrap_err()
            .message()
            .contains("declare.Gone")
    );
    let kept: Ref<Node> = noderef::Load::new().keep_unknown().text(&unknown)?.to()?;
    assert!(kept.type_of().is_stand_in());
    assert_eq!(kept.get("x")?, Any::new(1));
    Ok(())
}
