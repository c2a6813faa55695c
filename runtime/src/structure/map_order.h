// The order in which equality and hashing visit a map's entries. It depends on neither insertion
// nor naming, so equal maps number their variables alike and their entries pair up by rank.
#pragma once

#include <functional>
#include <vector>

#include "values/container.h"

namespace noderef::impl {

struct RankedEntry {
  uint64_t rank;  // Equal keys have equal ranks.
  uint32_t position;
};

// `label` gives a variable that has been seen a number that its counterpart shares, and others 0.
// `flags` are the nr_compare_flags that apply to those others.
std::vector<RankedEntry> map_order(const nr_map* map, uint32_t flags,
                                   const std::function<uint64_t(const nr_object*)>& label);

}  // namespace noderef::impl
