// Programs as lists of operations, in the style of Paddle and MLIR. Link libnoderef_ir.
#pragma once

#include "noderef/ir/load.h"
#include "noderef/ir/ops/builder.h"
#include "noderef/ir/ops/builtin.h"
