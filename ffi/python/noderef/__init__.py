"""An object runtime for compiler IRs.

Declare a node type once, and get construction, validation, equality, hashing, printing,
rewriting and JSON in every language.
"""

from __future__ import annotations

from noderef import _builtins, _core, _pickling, errors, types
from noderef._classes import MISSING, Field, fields, type_key, type_keys
from noderef._core import (
    Array,
    Function,
    Handle,
    Map,
    Node,
    Object,
    Tensor,
    function,
    live_objects,
    make,
    node_class,
    raise_callback_error,
    replace,
)
from noderef._files import (
    diff_schemas,
    dumps,
    dumps_schema,
    format_names,
    load,
    load_plugin,
    load_schema,
    loads,
    save,
    to_text,
)
from noderef._functions import (
    address_of,
    c_callback,
    c_function,
    function_names,
    handle_kind,
    register,
)
from noderef._graphs import (
    SKIP,
    STOP,
    AttributeTable,
    check_scopes,
    diff,
    equal,
    free_variables,
    freshen_variables,
    get,
    merge_equal,
    paths,
    rewrite,
    structural_hash,
    substitute,
    visit,
    walk,
)
from noderef._scalars import Device, DType, Pointer
from noderef.errors import Error

__version__ = _core.version

_builtins.complete_classes()
_pickling.complete_classes()

# Importing typing would take longer than importing everything above, so no module there does, and
# those that need it load on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from noderef._annotations import f32, f64, i8, i16, i32, i64, u8, u16, u32, u64
    from noderef._declare import field, node
else:

    def __getattr__(name):
        from importlib import import_module

        if name in ("ir", "ops"):
            return import_module(f"noderef.{name}")
        if name not in __all__:
            raise AttributeError(f"module 'noderef' has no attribute {name!r}")
        module = "noderef._declare" if name in ("field", "node") else "noderef._annotations"
        return globals().setdefault(name, getattr(import_module(module), name))

    def __dir__():
        return __all__


__all__ = [
    "MISSING", "SKIP", "STOP", "Array", "AttributeTable", "DType", "Device", "Error", "Field",
    "Function", "Handle", "Map", "Node", "Object", "Pointer", "Tensor", "address_of", "c_callback",
    "c_function", "check_scopes", "diff", "diff_schemas", "dumps", "dumps_schema", "equal",
    "errors", "f32", "f64", "field", "fields", "format_names", "free_variables",
    "freshen_variables", "function", "function_names", "get", "handle_kind", "i8", "i16", "i32",
    "i64", "live_objects", "load", "load_plugin", "load_schema", "loads", "make", "merge_equal",
    "node", "node_class", "paths", "raise_callback_error", "register", "replace", "rewrite",
    "save", "structural_hash", "substitute", "to_text", "type_key", "type_keys", "types", "u8",
    "u16", "u32", "u64", "visit", "walk",
]  # fmt: skip
