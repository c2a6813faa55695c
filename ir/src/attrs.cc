#include "noderef/ir/attrs.h"

#include "src/register.h"

namespace noderef::ir {

void register_attrs() {
  register_types<PadAttrs, Conv1DAttrs, Conv2DAttrs, BiasAddAttrs, MatmulAttrs, DenseAttrs,
                 GlobalPool2DAttrs, MaxPool2DAttrs, SoftmaxAttrs, BatchNormAttrs, LeakyReluAttrs,
                 AvgPool2DAttrs, UpSamplingAttrs, DropoutAttrs, BatchMatmulAttrs, LayerNormAttrs>();
}

}  // namespace noderef::ir
