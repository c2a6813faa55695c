// Getting an attribute that already exists, beside MLIR's uniquer. Both are thread-safe. Our time
// includes dropping the reference; MLIR counts none, and frees nothing before its context ends.
#include <thread>

#include "noderef/ir/ops.h"
#include "rows.h"

#ifdef WITH_MLIR
#include <mlir/IR/BuiltinAttributes.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/MLIRContext.h>
#define MLIR_SIDE(expression) [&](size_t i) { return (expression).getAsOpaquePointer(); }
#else
#define MLIR_SIDE(expression) nullptr
#endif

namespace {

using namespace noderef;

constexpr size_t kValues = 1024;
constexpr size_t kRounds = 100;
constexpr int kSamples = 15;

// Nanoseconds for one `get(i)`, which must give the address `existing[i]`.
template <class Get>
double time_gets(Get get, const std::vector<const void*>& existing) {
  size_t wrong = 0;
  const double total = nanoseconds([&] {
    for (size_t round = 0; round < kRounds; ++round) {
      for (size_t i = 0; i < kValues; ++i) wrong += get(i) != existing[i];
    }
  });
  require(wrong == 0, "an attribute was made twice");
  return total / (kRounds * kValues);
}

template <class Ours, class Peer>
void compare(const std::string& row, const char* filter, Ours ours, [[maybe_unused]] Peer peer) {
  if (row.find(filter) == std::string::npos) return;
  constexpr bool kHasPeer = !std::is_null_pointer_v<Peer>;
  std::vector<Object> alive;
  std::vector<const void*> our_addresses;
  std::vector<const void*> peer_addresses;
  for (size_t i = 0; i < kValues; ++i) {
    our_addresses.push_back(alive.emplace_back(ours(i)).raw());
    if constexpr (kHasPeer) peer_addresses.push_back(peer(i));
  }
  std::vector<double> our_times;
  std::vector<double> peer_times;
  for (int sample = 0; sample < kSamples; ++sample) {
    our_times.push_back(time_gets([&](size_t i) { return ours(i).raw(); }, our_addresses));
    if constexpr (kHasPeer) peer_times.push_back(time_gets(peer, peer_addresses));
  }
  if constexpr (kHasPeer) {
    print_row(row, "ns", median(our_times),
              R"("peer": )" + std::to_string(median(peer_times)) +
                  R"(, "peer_name": "MLIR", "target": 2)");
  } else {
    print_row(row, "ns", median(our_times));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const char* filter = argc > 1 ? argv[1] : "";
  std::thread([] {}).join();
  check(nr_ir_load());
#ifdef WITH_MLIR
  mlir::MLIRContext context;
  const mlir::Type i64 = mlir::IntegerType::get(&context, 64);
  const mlir::Type f64 = mlir::Float64Type::get(&context);
#endif
  const auto integer = [](size_t i) { return static_cast<int64_t>(100000 + i); };
  const auto real = [](size_t i) { return 0.5 + static_cast<double>(i); };
  std::vector<std::string> names(kValues);
  for (size_t i = 0; i < kValues; ++i) names[i] = "conv2d_" + std::to_string(i) + ".w_0";

  compare(
      "get an existing integer attribute", filter,
      [&](size_t i) { return ops::Int64Attribute::get(integer(i)); },
      MLIR_SIDE(mlir::IntegerAttr::get(i64, integer(i))));
  compare(
      "get an existing float attribute", filter,
      [&](size_t i) { return ops::DoubleAttribute::get(real(i)); },
      MLIR_SIDE(mlir::FloatAttr::get(f64, llvm::APFloat(real(i)))));
  compare(
      "get an existing string attribute", filter,
      [&](size_t i) { return ops::StrAttribute::get(names[i]); },
      MLIR_SIDE(mlir::StringAttr::get(&context, names[i])));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
