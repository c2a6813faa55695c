// Stands in front of malloc, operator new and mmap, and fails on request. For one thread only.
#pragma once

#include <cstdint>

namespace test {

// Lets `count` allocations through. The next one fails, and with `for_good` so do all after it.
void fail_after(int64_t count, bool for_good);

// Lets all through again. True if one has failed.
bool stop_failing();

// Blocks from malloc and its kin that have not been freed.
int64_t blocks_in_use();

}  // namespace test
