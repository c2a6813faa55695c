//! Runs the cases of `tests/conformance`, whose README describes their language.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use noderef::{Any, Bytes, Compare, DataType, Device, Map, Node, Ref, Result, Tensor};

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../tests/conformance")
}

fn unescape(text: &str) -> Vec<u8> {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap());
    for (hex, rest) in parts.map(|part| part.split_at(2)) {
        bytes.push(u8::from_str_radix(hex, 16).unwrap());
        bytes.extend(rest.bytes());
    }
    bytes
}

fn comparison(flags: &[&str]) -> Compare {
    flags
        .iter()
        .fold(Compare::new(), |compare, &flag| match flag {
            "map_free_vars" => compare.map_free_vars(),
            "same_sharing" => compare.same_sharing(),
            "exact" => compare.exact(),
            _ => panic!("unknown flag {flag}"),
        })
}

#[derive(Default)]
struct Machine {
    stack: Vec<Any>,
    names: HashMap<String, Any>,
}

impl Machine {
    fn pop(&mut self) -> Any {
        self.stack.pop().unwrap()
    }

    fn pop_node(&mut self) -> Result<Ref<Node>> {
        self.pop().to()
    }

    fn take(&mut self, count: usize) -> Vec<Any> {
        self.stack.split_off(self.stack.len() - count)
    }

    fn fields<'a>(&mut self, names: &[&'a str]) -> Vec<(&'a str, Any)> {
        names.iter().copied().zip(self.take(names.len())).collect()
    }

    /// Returns whether the line's check, if it has one, holds.
    fn run(&mut self, word: &str, rest: &str) -> Result<bool> {
        let words: Vec<&str> = rest.split_whitespace().collect();
        match word {
            "let" => drop(self.names.insert(rest.into(), self.stack.pop().unwrap())),
            "hash" => {
                let hash = noderef::structural_hash(self.stack.last().unwrap());
                return Ok(format!("{hash:016x}") == rest);
            }
            "json" => {
                let expected = fs::read_to_string(folder().join("json").join(rest))?;
                return Ok(noderef::dumps(self.stack.last().unwrap())? == expected);
            }
            "equal" | "unequal" => {
                let (compare, right, left) = (comparison(&words), self.pop(), self.pop());
                let equal = compare.equal(&left, &right);
                return Ok(equal == (word == "equal")
                    && (!equal || compare.hash(left) == compare.hash(right)));
            }
            "same" => return Ok(self.pop_node()?.same_as(&*self.pop_node()?)),
            _ => {
                let value = self.value(word, rest, &words)?;
                self.stack.push(value);
            }
        }
        Ok(true)
    }

    fn value(&mut self, word: &str, rest: &str, words: &[&str]) -> Result<Any> {
        Ok(match word {
            "none" => Any::NONE,
            "true" | "false" => Any::new(word == "true"),
            "int" => Any::new(rest.parse::<i64>().unwrap()),
            "uint" => Any::new(rest.parse::<u64>().unwrap()),
            "float" => Any::new(rest.parse::<f64>().unwrap()),
            "str" => Any::new(String::from_utf8(unescape(rest)).unwrap()),
            "bytes" => Any::new(Bytes::new(unescape(rest))),
            "dtype" => Any::new(rest.parse::<DataType>()?),
            "device" => Any::new(rest.parse::<Device>()?),
            "tensor" => {
                let shape: Vec<i64> = words[1..]
                    .iter()
                    .map(|size| size.parse().unwrap())
                    .collect();
                Any::new(Tensor::from_bytes(
                    words[0].parse()?,
                    &shape,
                    &self.pop().to::<Bytes>()?,
                )?)
            }
            "array" => Any::new(self.take(rest.parse().unwrap())),
            "map" => {
                let items = self.take(2 * rest.parse::<usize>().unwrap());
                Any::new(Map::<Any, Any>::new(
                    items.chunks(2).map(|pair| (&pair[0], &pair[1])),
                )?)
            }
            "make" => Any::new(noderef::make(words[0], &self.fields(&words[1..])[..])?),
            "replace" => {
                let fields = self.fields(words);
                Any::new(noderef::replace(&*self.pop_node()?, &fields[..])?)
            }
            "get" => self.pop_node()?.get(rest)?,
            "reload" => noderef::loads(noderef::dumps(self.pop())?)?,
            "use" => self.names[rest].clone(),
            _ => panic!("unknown word {word}"),
        })
    }
}

/// Returns what went wrong, if anything did.
fn run_case(lines: &[(&str, &str)]) -> Option<String> {
    let mut machine = Machine::default();
    for (index, &(word, rest)) in lines.iter().enumerate() {
        let expected = lines.get(index + 1).filter(|next| next.0 == "error");
        let expected = expected.map(|next| next.1.split_once(' ').unwrap_or((next.1, "")));
        match (machine.run(word, rest), expected) {
            (Ok(true), None) => {}
            (Err(error), Some((kind, text)))
                if error.kind().to_string() == kind && error.message().contains(text) =>
            {
                return None;
            }
            (outcome, _) => return Some(format!("`{word} {rest}` gave {outcome:?}")),
        }
    }
    None
}

#[test]
fn every_case_passes() -> Result<()> {
    noderef::load_schema(folder().join("schema.json"))?;
    let (mut count, mut failures) = (0, Vec::new());
    for file in fs::read_dir(folder().join("cases"))? {
        let text = fs::read_to_string(file?.path())?;
        let lines = text
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        let lines: Vec<_> = lines
            .map(|line| line.split_once(' ').unwrap_or((line, "")))
            .collect();
        for case in lines.chunk_by(|_, next| next.0 != "case") {
            count += 1;
            failures.extend(run_case(&case[1..]).map(|what| format!("{}: {what}", case[0].1)));
        }
    }
    assert!(
        count > 0 && failures.is_empty(),
        "of {count} cases: {failures:#?}"
    );
    Ok(())
}
