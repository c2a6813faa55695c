// Conversions between attributes and the values of a definition's fields.
#pragma once

#include "nodes.h"

namespace noderef::ops {

// The kind of attribute that holds values of a spec. Throws if there is none.
const nr_type* attribute_type_for(const nr_spec* spec);

// The attribute for a value that fits the spec and is not none.
Ref<Attribute> wrap(const nr_spec* spec, const Any& value);

// The reverse. Throws if the attribute is of another kind.
Any unwrap(const nr_spec* spec, const Ref<Attribute>& attribute);

}  // namespace noderef::ops
