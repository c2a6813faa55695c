use std::collections::HashSet;

use noderef::{Any, Array, DataType, ErrorKind, Map, Node, Ref, Result, Str, Tensor, View};

use crate::demo::*;

#[test]
fn handles_are_thread_safe_and_one_word() {
    fn shared<T: Clone + Eq + std::hash::Hash + std::fmt::Debug + Send + Sync>() -> usize {
        size_of::<T>()
    }
    assert_eq!(
        [
            shared::<Option<Ref<Add>>>(),
            shared::<Str>(),
            shared::<Array>(),
            shared::<Map>()
        ],
        [8; 4]
    );
    assert_eq!(shared::<Any>(), 16);
}

#[test]
fn text_is_kept_on_both_sides_of_the_inline_limit() -> Result<()> {
    for text in ["", "a\0b", "1234567", "12345678", "größe 🦀"] {
        assert_eq!(Var::new(text)?.name, text);
        assert_eq!(Any::new(text).view(), View::Str(text));
        assert_eq!(Any::new(text).to::<String>()?, text);
    }
    Ok(())
}

#[test]
fn unboxing_refuses_to_narrow() -> Result<()> {
    assert_fails(
        Any::new((1i64 << 32) + 7).to::<i32>(),
        ErrorKind::Overflow,
        "4294967303",
    );
    assert_fails(
        Any::new(1u64 << 63).to::<i64>(),
        ErrorKind::Overflow,
        "9223372036854775808",
    );
    assert_fails(Any::new(-1).to::<usize>(), ErrorKind::Overflow, "-1");
    assert_fails(Any::new(true).to::<i32>(), ErrorKind::Type, "true");
    assert_fails(Any::new(1.5).to::<i64>(), ErrorKind::Type, "1.5");
    assert_eq!(Any::new(3).to::<f64>()?, 3.0);
    assert_eq!(Any::new(0.1).to::<f32>()?, 0.1);
    assert_eq!(Any::NONE.to::<Option<i8>>()?, None);
    Ok(())
}

#[test]
fn arrays_are_slices_of_their_storage() -> Result<()> {
    assert_eq!(Any::new([1, 2]).to::<Array<f64>>()?[..], [1.0, 2.0]);
    assert_eq!(
        Array::<Str>::new(["a", "a longer one"])?[..],
        ["a", "a longer one"]
    );
    assert_eq!(Array::<u8>::default()[..], []);
    let nested: Array<Option<Array<i64>>> = Any::new([Some(vec![5]), None]).to()?;
    assert_eq!((nested[0].as_ref().unwrap()[0], &nested[1]), (5, &None));
    let large: Array<u64> = [1, u64::MAX].into_iter().collect();
    assert_eq!((large.at(1), large.at(2)), (Some(u64::MAX), None));
    let many: Vec<i64> = (0..100).collect();
    let few = vec![2, 3];
    assert_eq!(Any::new(&many).to::<Vec<i64>>()?, many);
    assert_eq!(Conv::builder().strides(&few).build()?.strides[1], 3);
    Ok(())
}

#[test]
fn maps_keep_order_and_match_keys_by_structure() -> Result<()> {
    let map = Map::<Ref<Expr>, Str>::new([(2, "two"), (1, "one"), (2, "again")])?;
    assert_eq!(
        map.iter().map(|(_, text)| text).collect::<Vec<_>>(),
        ["again", "one"]
    );
    assert_eq!(map.get(Int::new(1)?).unwrap(), "one");
    assert_eq!((map.get(1).is_some(), map.get(3)), (true, None));
    Ok(())
}

#[test]
fn tensors_compare_by_content() -> Result<()> {
    let tensor = Tensor::new(&[2, 1], &[1i32, 2])?;
    assert_eq!(
        (tensor.shape(), tensor.elements::<i32>()?),
        (&[2, 1][..], &[1, 2][..])
    );
    assert_eq!(
        tensor,
        Tensor::from_bytes(DataType::int(32), &[2, 1], tensor.bytes()?)?
    );
    assert_ne!(tensor, Tensor::new(&[2, 1], &[1i32, 3])?);
    assert_fails(tensor.elements::<f32>(), ErrorKind::Type, "int32");
    assert!(Tensor::new(&[3], &[1u8]).is_err());
    Ok(())
}

#[test]
fn nodes_are_keys_by_structure() -> Result<()> {
    let set = HashSet::from([Add::new(1, 2)?, Add::new(1, 2)?, Add::new(2, 1)?]);
    assert_eq!(set.len(), 2);
    assert!(set.contains(&*Add::new(2, 1)?));
    Ok(())
}

#[test]
fn a_child_outlives_its_parent() -> Result<()> {
    let parent = Add::new(Var::new("a name on the heap")?, Add::new(100_000, 2)?)?;
    let (name, child) = (
        parent.a.cast::<Var>()?.name.clone(),
        parent.b.cast::<Add>()?.to_owned(),
    );
    let by_name = parent.get("a")?;
    drop(parent);
    let others = (0..1000).map(|index| Add::new(Var::new("something else here")?, index + 5000));
    let _others = others.collect::<Result<Vec<_>>>()?;
    assert_eq!(name, "a name on the heap");
    assert_eq!(child.a.cast::<Int>()?.value, 100_000);
    assert_eq!(by_name.to::<Ref<Var>>()?.name, name);
    Ok(())
}

#[test]
fn threads_register_share_and_unique() -> Result<()> {
    #[derive(Node)]
    #[node(key = "values.Raced")]
    #[repr(C)]
    struct Raced {
        parent: Node,
        child: Ref<Unique>,
    }
    let work = || {
        (0..2000).try_for_each(|_| Raced::new(Unique::new(-1.0)?).map(drop))?;
        Unique::new(-1.0)
    };
    let made = std::thread::scope(|scope| {
        let threads: [_; 8] = std::array::from_fn(|_| scope.spawn(work));
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect::<Result<Vec<_>>>()
    })?;
    assert!(made.iter().all(|node| node.same_as(&made[0])));
    Ok(())
}
