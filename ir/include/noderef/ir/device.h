// Where a tensor lives: on one virtual device, or spread over a mesh of devices.
#pragma once

#include "noderef/ir/expr.h"
#include "noderef/ir/target.h"

namespace noderef::ir {

struct VDevice {
  NR_NODE(VDevice, "VDevice", GlobalInfo, "A device as the compiler knows it.");
  Optional<Target> NR_FIELD(target, "What its code is compiled for.") = nullptr;
  int32_t NR_FIELD(vdevice_id, "Tells apart the devices of one target.") = 0;
  String NR_FIELD(memory_scope, "Which of its memories.") = "global";
};

namespace relax {

struct DeviceMesh {
  NR_NODE(DeviceMesh, "relax.distributed.DeviceMesh", GlobalInfo, "A grid of devices.");
  Array<int64_t> NR_FIELD(shape, "The extent of each of the grid's axes.", .min = 0) = required;
  Array<IntImm> NR_FIELD(device_ids, "The device at each place, in row-major order.") = required;
  Optional<Range> NR_FIELD(device_range, "The range that the ids came from.",
                           .ignored = true) = nullptr;

  static void check_device_count(const Array<int64_t>& shape, int64_t count) {
    int64_t places = 1;
    bool overflows = false;
    for (const int64_t extent : shape) overflows |= __builtin_mul_overflow(places, extent, &places);
    if (overflows || places != count) {
      throw Error(NR_ERROR_VALUE, std::to_string(count) + " devices do not fill a mesh of shape " +
                                      print_brief(shape));
    }
  }

  void verify() const { check_device_count(shape, static_cast<int64_t>(device_ids.size())); }
  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE)
        .text("DeviceMesh((")
        .list(shape)
        .text(shape.size() == 1 ? ",), [" : "), [")
        .list(device_ids)
        .text("])");
  }
};

struct PlacementSpec {
  static constexpr int32_t kSharded = 0;
  static constexpr int32_t kReplicated = 1;

  NR_NODE(PlacementSpec, "relax.distributed.PlacementSpec", Node,
          "How a tensor lies along one axis of a mesh.");
  int32_t NR_FIELD(axis, "The tensor's axis that is split, if it is sharded.") = -1;
  int32_t NR_FIELD(kind, "0 is sharded and 1 is replicated.", .choices = {0, 1}) = required;

  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE).text(kind == kSharded ? "S[" + std::to_string(axis) + "]" : "R");
  }
};

struct Placement {
  NR_NODE(Placement, "relax.distributed.Placement", Node, "How a tensor lies on a mesh.");
  Array<PlacementSpec> NR_FIELD(dim_specs, "One for each axis of the mesh.") = required;

  void print(Form form) const {
    form.style(NR_FORM_REPEATABLE).text("Placement(").list(dim_specs).text(")");
  }
};

}  // namespace relax
}  // namespace noderef::ir
