use noderef::{Any, Compare, ErrorKind, Function, Map, Node, Ref, Result, Step, Str, Walk};

use crate::demo::*;

#[test]
fn comparison_has_options() -> Result<()> {
    let (x, other_x, y) = (Var::new("x")?, Var::new("x")?, Var::new("y")?);
    assert_eq!(Let::new(&x, 1, &x)?, Let::new(&y, 1, &y)?);
    assert!(
        !Compare::new()
            .exact()
            .equal(Let::new(&x, 1, &x)?, Let::new(&y, 1, &y)?)
    );
    assert!(x != y && Compare::new().map_free_vars().equal(&x, &y));
    let by_name = Compare::new().free_vars_by_name();
    assert!(by_name.equal(&x, &other_x) && !by_name.equal(&x, &y));

    let found = noderef::diff(
        Add::new(1, Add::new(2, 3)?)?,
        Add::new(1, Add::new(2, 4)?)?,
        10,
    )?;
    let [difference] = &found[..] else {
        panic!("{found:?}")
    };
    assert_eq!(difference.path, ".b.b.value");
    assert_eq!(
        (&difference.left, &difference.right),
        (&Any::new(3), &Any::new(4))
    );
    Ok(())
}

#[test]
fn a_walk_can_skip_stop_and_tell_its_place() -> Result<()> {
    let root = Add::new(Add::new(1, 2)?, Let::new(Var::new("x")?, 3, 4)?)?;
    let mut seen = Vec::new();
    noderef::walk(&root, |int: &Int| {
        seen.push(int.value);
        if int.value == 3 {
            Step::Stop
        } else {
            Step::Continue
        }
    })?;
    assert_eq!(seen, [1, 2, 3]);

    let mut paths = Vec::new();
    Walk::new().pre_order().run(&root, |expr: &Expr, place| {
        paths.push(place.path()?);
        assert!(
            noderef::path_get(&root, &place.path()?)?
                .to::<Ref<Expr>>()?
                .same_as(expr)
        );
        Ok(if expr.is::<Let>() {
            Step::Skip
        } else {
            Step::Continue
        })
    })?;
    assert_eq!(paths[1..], [".a", ".a.a", ".a.b", ".b"]);
    Ok(())
}

#[test]
fn a_rewrite_keeps_what_it_does_not_change() -> Result<()> {
    let root = Add::new(Add::new(1, 2)?, Add::new(3, Var::new("x")?)?)?;
    let fold = |add: &Add| match (add.a.downcast::<Int>(), add.b.downcast::<Int>()) {
        (Some(a), Some(b)) => Int::new(a.value + b.value).map(Some),
        _ => Ok(None),
    };
    let folded: Ref<Add> = noderef::rewrite(&root, fold)?.to()?;
    assert_eq!(folded.a, Int::new(3)?);
    assert!(folded.b.same_as(&root.b));
    assert_fails(
        noderef::rewrite(&root, |_: &Int| Ok(Some("text"))),
        ErrorKind::Type,
        "demo.Expr",
    );
    Ok(())
}

#[test]
fn variables_can_be_listed_replaced_and_renewed() -> Result<()> {
    let (x, y) = (Var::new("x")?, Var::new("y")?);
    let open = Let::new(&x, 1, Add::new(&x, &y)?)?;
    assert_eq!(noderef::free_variables(&open)?[..], [Ref::from(&*y)]);
    assert_eq!(noderef::check_scopes(&open).unwrap_err().path(), ".body.b");
    let closed: Ref<Let> = noderef::substitute(&open, [(&y, Int::new(2)?)])?.to()?;
    assert_eq!(closed, Let::new(&x, 1, Add::new(&x, 2)?)?);
    let fresh: Ref<Let> = noderef::freshen_variables(&closed)?.to()?;
    assert!(fresh == closed && !fresh.var.same_as(&closed.var));

    let merged: Ref<Add> =
        noderef::merge_equal(Add::new(Add::new(1, 2)?, Add::new(1, 2)?)?)?.to()?;
    assert!(merged.a.same_as(&merged.b));
    Ok(())
}

#[test]
fn a_print_hook_shapes_the_text() -> Result<()> {
    let sum = Add::new(1, Add::new(2, 3)?)?;
    let int = |value| Int::new(value).map(|int| int.to_string());
    assert_eq!(
        format!("{sum:?}"),
        format!("{} + ({} + {})", int(1)?, int(2)?, int(3)?)
    );
    assert!(format!("{sum:#?}").contains("Add("));
    Ok(())
}

#[test]
fn files_round_trip_and_survive_a_refused_save() -> Result<()> {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("a größe.json");
    let conv = Conv::builder().bias(Add::new(1, 2)?).build()?;
    for format in ["tree", "graph"] {
        noderef::save_as(&conv, &path, format)?;
        assert_eq!(
            std::fs::read_to_string(&path)?.contains("$type"),
            format == "tree"
        );
        assert_eq!(noderef::load(&path)?, Any::new(&conv));
    }
    let error = noderef::save(Boxed::new([Function::new(|| ())?])?, &path).unwrap_err();
    assert_eq!(error.path(), ".value[0]");
    assert_eq!(noderef::load(&path)?, Any::new(&conv));
    assert_fails(noderef::load(path.join("none")), ErrorKind::Io, "none");
    Ok(())
}

/// Puts a graph of that many nodes through everything, and frees it.
fn exercise(root: Any, nodes: usize) -> Result<()> {
    let copy = noderef::loads(noderef::dumps(&root)?)?;
    assert!(copy == root && noderef::structural_hash(&copy) == noderef::structural_hash(&root));
    let mut seen = 0;
    noderef::walk(&root, |_: &Node| seen += 1)?;
    assert_eq!(seen, nodes);
    let changed = noderef::rewrite(&root, |int: &Int| Int::new(int.value + 1).map(Some))?;
    assert_eq!(noderef::diff(&root, &changed, 5)?.len(), 1);
    assert!((nodes..nodes * 200).contains(&root.to_string().len()));
    Ok(())
}

#[test]
fn depth_needs_no_stack() -> Result<()> {
    // A recursive walk would overflow this stack well before the default depth.
    let depth = std::env::var("NODEREF_TEST_DEPTH").map_or(50_000, |text| text.parse().unwrap());
    let links: [fn(Any) -> Any; 3] = [
        |below| below,
        |below| Any::new([below]),
        |below| Any::new(Map::from_iter([(Str::from("next"), below)])),
    ];
    let chains = move || {
        links.into_iter().try_for_each(|link| {
            let leaf = Any::new(Int::new(0)?);
            let chain = (0..depth).try_fold(leaf, |below, _| Boxed::new(link(below)).map(Any::new));
            exercise(chain?, depth + 1)
        })
    };
    std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(chains)?
        .join()
        .unwrap()
}

#[test]
fn sharing_stays_linear() -> Result<()> {
    let leaf: Ref<Expr> = Int::new(0)?.upcast();
    let root = (0..100).try_fold(leaf, |x, _| Add::new(&x, &x).map(Ref::upcast))?;
    exercise(Any::new(root), 101)
}
