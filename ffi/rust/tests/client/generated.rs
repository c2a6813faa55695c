//! `generated SCHEMA PLUGIN` uses the code generated from `odd.json` and from `plugin.rs`.
#![forbid(unsafe_code)]

mod from_plugin;
mod from_schema;

use from_plugin::shapes;
use from_schema::odd::{Child, Choice, Holder, Kinds, Mode, Pair};
use noderef::{Any, Function, Map, NodeType, Ref, Result, Type, fields};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().collect();
    noderef::load_schema(&args[1])?;

    // The plugin fails once, after it has registered a type.
    noderef::register("host.agrees", || Type::find("nothing").map(drop))?;
    assert!(noderef::load_plugin(&args[2]).is_err() && Type::find("shapes.Square").is_err());
    Function::new(|| ())?.register_replacing("host.agrees")?;
    noderef::load_plugin(&args[2])?;

    // A holder leads to pairs, so this first typed view must check them too.
    let empty = Map::<Any, Any>::default();
    noderef::make("odd.Holder", fields![pairs = empty])?.cast::<Holder>()?;
    println!("got a typed view");
    assert_eq!(Pair::new(1, 2)?.get("right")?, Any::new(2));

    let child = Child::new(
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
    )?;
    assert_eq!((child.r#type, child.self_, child.größe), (2, 3, 20));
    assert_eq!(child.edit().self_(0).build()?.get("self")?, Any::new(0));
    let choice = Choice::builder().maybe(Mode::AB).build()?;
    assert_eq!(
        (choice.mode, choice.maybe.get()),
        (Mode::Type, Some(Mode::AB))
    );
    Kinds::register()?;
    from_schema::Top::register()?;

    let square: Ref<shapes::Square> = shapes::square::grow(shapes::Square::new(2)?, 3)?;
    assert_eq!(square.side, 5);
    assert_eq!(shapes::r#type(&[Any::NONE])?, 1);
    assert!(shapes::Square::new(-1).is_err());
    Ok(())
}
