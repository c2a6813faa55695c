#include "call.h"

#include <fmt/format.h>

#include <algorithm>

namespace noderef::native {

void* Call::allocate(size_t count, size_t item_size) {
  constexpr size_t kMaxBytes = size_t{1} << 30U;
  if (count > kMaxBytes / item_size) {
    throw Error(
        NR_ERROR_VALUE,
        fmt::format("{} items are more than a temporary buffer's limit of 1 GiB; pass a tensor",
                    count));
  }
  const size_t blocks = count * item_size / sizeof(Block) + 1;
  if (blocks > kInlineBlocks - used_) return spilled_.emplace_back(blocks).data();
  Block* first = inline_ + std::exchange(used_, used_ + blocks);
  std::fill_n(first, blocks, Block{});
  return first;
}

}  // namespace noderef::native
