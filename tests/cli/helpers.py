"""The types of demo.json in tree form, and a reader of drawings."""

from xml.etree import ElementTree


def svg_texts(path):
    texts = [part.text.strip() for part in ElementTree.parse(path).findall(".//{*}text")]
    return [text for text in texts if text]


def var(name):
    return {"$type": "demo.Var", "$id": name, "name": name}


def use(name):
    return {"$ref": name}


def num(value):
    return {"$type": "demo.Num", "value": value}


def sub(a, b):
    return {"$type": "demo.Sub", "a": a, "b": b}


def let(name, value, body):
    return {"$type": "demo.Let", "var": var(name), "value": value, "body": body}
