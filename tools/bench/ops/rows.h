// Timing, and the rows that the benchmarks of operations print.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

template <class Body>
double nanoseconds(Body body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

inline void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string("wrong result: ") + what);
}

inline void print_row(
    const std::string& row, const char* unit, double ours,
    const std::string& peer = R"("peer": null, "peer_name": null, "target": null)") {
  std::printf(R"({"section": "Operations", "row": "%s", "unit": "%s", "ours": %.1f, %s})"
              "\n",
              row.c_str(), unit, ours, peer.c_str());
  std::fflush(stdout);
}
