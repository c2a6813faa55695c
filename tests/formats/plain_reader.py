"""Reads graph form and tree form as docs/file-formats.md describes them, with no noderef.

An array becomes a list. Nodes, maps and the other kinds become the classes below.
"""

import base64
import json
from dataclasses import dataclass


@dataclass
class Node:
    key: str
    fields: dict


@dataclass
class Map:
    pairs: list


@dataclass
class Tensor:
    dtype: str
    shape: list
    data: bytes


@dataclass
class Named:
    kind: str  # "dtype" or "device"
    text: str


INTEGERS = {f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64)}


def read_graph(text):
    file = json.loads(text)
    if file["noderef"] != 1:
        raise ValueError(f"format version {file['noderef']} is not 1")
    types = {entry["key"]: entry for entry in file["types"]}
    rows = []

    def fields_of(key):
        return [] if key == "Node" else fields_of(types[key]["parent"]) + types[key]["fields"]

    def tagged(value):
        if isinstance(value, list):
            return [tagged(item) for item in value]
        if not isinstance(value, dict):
            return value
        ((tag, content),) = value.items()
        return field({"int": "i64", "float": "f64", "ref": "Object"}.get(tag, tag), content)

    def field(spec, value):
        spec = spec.removesuffix("?")
        if value is None or spec == "bool" or spec.startswith("Enum<"):
            return value
        if spec in INTEGERS:
            return int(value)
        if spec in ("f32", "f64"):
            return float(value)
        if spec in ("dtype", "device"):
            return Named(spec, value)
        return tagged(value) if spec == "any" or not isinstance(value, int) else rows[value]

    def row(head, values):
        match head:
            case "array" | "refs" | "floats":
                spec = {"array": "any", "refs": "Object", "floats": "f64"}[head]
                return [field(spec, value) for value in values]
            case "map":
                return Map(list(zip(tagged(values[::2]), tagged(values[1::2]), strict=True)))
            case "str":
                return values[0]
            case "bytes":
                return base64.b64decode(values[0])
            case "tensor":
                return Tensor(values[0], [int(n) for n in values[1]], base64.b64decode(values[2]))
        key = file["types"][head]["key"]
        pairs = zip(fields_of(key), values, strict=True)
        return Node(key, {entry["name"]: field(entry["type"], value) for entry, value in pairs})

    for head, *values in file["nodes"]:
        rows.append(row(head, values))
    return tagged(file["root"])


def read_tree(text, schema_text):
    """The schema gives the fields' specs. Defaults and coercions are left to the caller."""
    types = {entry["key"]: entry for entry in json.loads(schema_text)["types"]}
    labelled, done = {}, {}

    def note_label(members):
        if "$id" in members:
            labelled[members["$id"]] = members
        return members

    def specs_of(key):
        if key == "Node":
            return {}
        own = {entry["name"]: entry["type"] for entry in types[key].get("fields", [])}
        return specs_of(types[key].get("parent", "Node")) | own

    def read(value, spec="any"):
        spec = spec.removesuffix("?")
        if isinstance(value, list):
            return [read(item, spec.removeprefix("Array<").removesuffix(">")) for item in value]
        if isinstance(value, str) and spec in ("dtype", "device"):
            return Named(spec, value)
        if not isinstance(value, dict):
            return float(value) if value is not None and spec in ("f32", "f64") else value
        label = value.get("$ref", value.get("$id"))
        if label is None:
            return read_object(value, spec)
        if label not in done:
            done[label] = read_object(
                {k: v for k, v in labelled[label].items() if k != "$id"}, spec
            )
        return done[label]

    def read_object(members, spec):
        match members:
            case {"$type": key, **fields}:
                specs = specs_of(key).items()
                return Node(key, {name: read(fields[name], spec) for name, spec in specs})
            case {"$array": items}:
                return read(items, spec)
            case {"$map": pairs}:
                return Map([(read(key), read(value)) for key, value in pairs])
            case {"$int": digits}:
                return int(digits)
            case {"$float": digits}:
                return float(digits)
            case {"$dtype": name}:
                return Named("dtype", name)
            case {"$device": name}:
                return Named("device", name)
            case {"$bytes": data}:
                return base64.b64decode(data)
            case {"$tensor": data, "dtype": dtype, "shape": shape}:
                return Tensor(dtype, read(shape), base64.b64decode(data))
        return Map([(key, read(value)) for key, value in members.items()])

    return read(json.loads(text, object_hook=note_label))
