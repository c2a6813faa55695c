// The settings of the common neural-network operators.
#pragma once

#include "noderef/ir/expr.h"

// Fields that several types have. They are not inherited, so that each type keeps TVM's order.
#define NR_IR_WINDOW_2D                                                                          \
  Array<PrimExpr> NR_FIELD(strides, "The window's step along each spatial axis.") = {1, 1};      \
  Array<PrimExpr> NR_FIELD(                                                                      \
      padding,                                                                                   \
      "The border: one number for all sides, one per axis, or top, left, bottom, right.") = {0,  \
                                                                                             0}; \
  Array<PrimExpr> NR_FIELD(dilation, "The gap between the window's taps.") = {1, 1}
#define NR_IR_CONV_WEIGHT                                                                   \
  int32_t NR_FIELD(groups, "How many independent parts the channels form.", .min = 1) = 1;  \
  Optional<PrimExpr> NR_FIELD(channels, "The output channels. None: as the weight says.") = \
      nullptr;                                                                              \
  Optional<Array<PrimExpr>> NR_FIELD(kernel_size, "The window. None: as the weight says.") = nullptr
#define NR_IR_OUT_LAYOUT \
  String NR_FIELD(out_layout, "The axis order of the result. Empty: as the input.") = ""
#define NR_IR_OUT_DTYPE \
  DataType NR_FIELD(out_dtype, "The element type of the result. Void: as the input.") = {}
#define NR_IR_TUNED_LAYOUT \
  String NR_FIELD(auto_scheduler_rewritten_layout, "The weight layout that a tuner chose.") = ""
#define NR_IR_TRANSPOSES                                                                 \
  bool NR_FIELD(transpose_a, "Whether the first operand is stored transposed.") = false; \
  bool NR_FIELD(transpose_b, "Whether the second operand is stored transposed.") = false
#define NR_IR_NORMALIZATION                                                                   \
  double NR_FIELD(epsilon, "Added to the variance before the square root.", .min = 0) = 1e-5; \
  bool NR_FIELD(center, "Whether to add the learned shift.") = true;                          \
  bool NR_FIELD(scale, "Whether to multiply by the learned gain.") = true
#define NR_IR_POOL_2D                                               \
  Array<PrimExpr> NR_FIELD(pool_size, "The window.") = required;    \
  NR_IR_WINDOW_2D;                                                  \
  String NR_FIELD(layout, "The axis order of the input.") = "NCHW"; \
  NR_IR_OUT_LAYOUT;                                                 \
  bool NR_FIELD(ceil_mode, "Whether the result's extent is rounded up.") = false

namespace noderef::ir {

struct PadAttrs {
  NR_NODE(PadAttrs, "relay.attrs.PadAttrs", Attrs, "Settings of padding.");
  Array<Array<IntImm>> NR_FIELD(pad_width, "A (before, after) pair for each axis.") = required;
  String NR_FIELD(pad_mode, "What fills the border.",
                  .choices = {"constant", "edge", "reflect"}) = "constant";
};

struct Conv1DAttrs {
  NR_NODE(Conv1DAttrs, "relay.attrs.Conv1DAttrs", Attrs, "Settings of a 1-D convolution.");
  Array<PrimExpr> NR_FIELD(strides, "The window's step along each spatial axis.") = {1};
  Array<PrimExpr> NR_FIELD(padding, "The border at the two ends.") = {0, 0};
  Array<PrimExpr> NR_FIELD(dilation, "The gap between the window's taps.") = {1};
  NR_IR_CONV_WEIGHT;
  String NR_FIELD(data_layout, "The axis order of the input.") = "NCW";
  String NR_FIELD(kernel_layout, "The axis order of the weight.") = "OIW";
  NR_IR_OUT_LAYOUT;
  NR_IR_OUT_DTYPE;
};

struct Conv2DAttrs {
  NR_NODE(Conv2DAttrs, "relay.attrs.Conv2DAttrs", Attrs, "Settings of a 2-D convolution.");
  NR_IR_WINDOW_2D;
  NR_IR_CONV_WEIGHT;
  String NR_FIELD(data_layout, "The axis order of the input.") = "NCHW";
  String NR_FIELD(kernel_layout, "The axis order of the weight.") = "OIHW";
  NR_IR_OUT_LAYOUT;
  NR_IR_TUNED_LAYOUT;
  NR_IR_OUT_DTYPE;
};

struct BiasAddAttrs {
  NR_NODE(BiasAddAttrs, "relay.attrs.BiasAddAttrs", Attrs, "Settings of adding a bias.");
  int32_t NR_FIELD(axis, "The axis that the bias runs along.") = 1;
};

struct MatmulAttrs {
  NR_NODE(MatmulAttrs, "relay.attrs.MatmulAttrs", Attrs, "Settings of a matrix product.");
  Optional<PrimExpr> NR_FIELD(units, "The output features. None: as the weight says.") = required;
  NR_IR_OUT_DTYPE;
  NR_IR_TRANSPOSES;
  NR_IR_TUNED_LAYOUT;
};

struct DenseAttrs {
  NR_NODE(DenseAttrs, "relay.attrs.DenseAttrs", Attrs, "Settings of a fully connected layer.");
  Optional<PrimExpr> NR_FIELD(units, "The output features. None: as the weight says.") = required;
  NR_IR_TUNED_LAYOUT;
  NR_IR_OUT_DTYPE;
};

struct GlobalPool2DAttrs {
  NR_NODE(GlobalPool2DAttrs, "relay.attrs.GlobalPool2DAttrs", Attrs,
          "Settings of pooling over whole images.");
  String NR_FIELD(layout, "The axis order of the input.") = "NCHW";
  NR_IR_OUT_LAYOUT;
};

struct MaxPool2DAttrs {
  NR_NODE(MaxPool2DAttrs, "relay.attrs.MaxPool2DAttrs", Attrs, "Settings of 2-D max pooling.");
  NR_IR_POOL_2D;
};

struct SoftmaxAttrs {
  NR_NODE(SoftmaxAttrs, "relay.attrs.SoftmaxAttrs", Attrs, "Settings of a softmax.");
  int32_t NR_FIELD(axis, "The axis that sums to one.") = -1;
};

struct BatchNormAttrs {
  NR_NODE(BatchNormAttrs, "relay.attrs.BatchNormAttrs", Attrs, "Settings of batch normalization.");
  int32_t NR_FIELD(axis, "The channel axis.") = 1;
  NR_IR_NORMALIZATION;
};

struct LeakyReluAttrs {
  NR_NODE(LeakyReluAttrs, "relay.attrs.LeakyReluAttrs", Attrs, "Settings of a leaky ReLU.");
  double NR_FIELD(alpha, "The slope below zero.", .min = 0) = 0.25;
};

struct AvgPool2DAttrs {
  NR_NODE(AvgPool2DAttrs, "relay.attrs.AvgPool2DAttrs", Attrs, "Settings of 2-D average pooling.");
  NR_IR_POOL_2D;
  bool NR_FIELD(count_include_pad, "Whether the border counts in the divisor.") = false;
};

struct UpSamplingAttrs {
  NR_NODE(UpSamplingAttrs, "relay.attrs.UpSamplingAttrs", Attrs, "Settings of enlarging an image.");
  double NR_FIELD(scale_h, "The factor for the height.") = required;
  double NR_FIELD(scale_w, "The factor for the width.") = required;
  String NR_FIELD(layout, "The axis order of the input.") = "NCHW";
  String NR_FIELD(method, "How new samples are computed.",
                  .choices = {"nearest_neighbor", "bilinear", "bicubic"}) = "nearest_neighbor";
  bool NR_FIELD(align_corners, "Whether the corner samples stay in place.") = false;
};

struct DropoutAttrs {
  NR_NODE(DropoutAttrs, "relay.attrs.DropoutAttrs", Attrs, "Settings of dropout.");
  double NR_FIELD(rate, "The chance that an element is zeroed.", .min = 0, .max = 1) = 0.5;
};

struct BatchMatmulAttrs {
  NR_NODE(BatchMatmulAttrs, "relay.attrs.BatchMatmulAttrs", Attrs,
          "Settings of a batch of matrix products.");
  NR_IR_OUT_DTYPE;
  NR_IR_TRANSPOSES;
  NR_IR_TUNED_LAYOUT;
};

struct LayerNormAttrs {
  NR_NODE(LayerNormAttrs, "relay.attrs.LayerNormAttrs", Attrs, "Settings of layer normalization.");
  int32_t NR_FIELD(axis, "The axis that is normalized.") = -1;
  NR_IR_NORMALIZATION;
};

}  // namespace noderef::ir

#undef NR_IR_WINDOW_2D
#undef NR_IR_CONV_WEIGHT
#undef NR_IR_OUT_LAYOUT
#undef NR_IR_OUT_DTYPE
#undef NR_IR_TUNED_LAYOUT
#undef NR_IR_TRANSPOSES
#undef NR_IR_NORMALIZATION
#undef NR_IR_POOL_2D
