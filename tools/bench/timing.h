// The clock and the median.
#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {

template <class Body>
double nanoseconds(Body&& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

// The median of what `trial` returns.
template <class Trial>
double median_of(size_t rounds, Trial&& trial) {
  std::vector<double> samples;
  while (samples.size() < rounds) samples.push_back(trial());
  return median(std::move(samples));
}

}  // namespace bench
