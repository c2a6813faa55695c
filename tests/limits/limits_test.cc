// The limits of docs/limits.md. Every case runs under a cap on memory and processor time.
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "noderef/ir/load.h"
#include "noderef/native.h"
#include "support/check.h"
#include "support/dialect.h"

using namespace test;

namespace {

constexpr size_t kMiB = size_t{1} << 20U;
constexpr size_t kGiB = size_t{1} << 30U;

// Past the memory, allocations fail; past the time, a signal ends the process. The time is ample
// for linear work under sanitizers, and far too little for quadratic work.
class Capped {
 public:
  explicit Capped(size_t memory = 256 * kMiB) {
    check(nr_ir_load());
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &memory_);
    getrlimit(RLIMIT_CPU, &time_);
    const rlimit capped_memory = {pages * getpagesize() + memory, memory_.rlim_max};
    const rlimit capped_time = {static_cast<rlim_t>(clock() / CLOCKS_PER_SEC + 15), time_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &capped_memory) == 0);
    REQUIRE(setrlimit(RLIMIT_CPU, &capped_time) == 0);
  }
  Capped(const Capped&) = delete;
  Capped& operator=(const Capped&) = delete;
  ~Capped() {
    setrlimit(RLIMIT_AS, &memory_);
    setrlimit(RLIMIT_CPU, &time_);
  }

 private:
  rlimit memory_{};
  rlimit time_{};
};

// `count` copies of the pattern with commas between, and its number in place of a '#'.
std::string repeated(const std::string& pattern, size_t count) {
  const size_t mark = pattern.find('#');
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    text.append(i != 0 ? "," : "").append(pattern, 0, mark);
    if (mark != std::string::npos) text.append(std::to_string(i)).append(pattern, mark + 1);
  }
  return text;
}

std::string graph_file(const std::string& types, const std::string& rows, size_t root = 0) {
  return R"({"noderef":1,"types":[)" + types + R"(],"root":{"ref":)" + std::to_string(root) +
         R"(},"nodes":[)" + rows + "]}";
}

std::string wide_type(const std::string& key, size_t fields) {
  return R"({"key":")" + key + R"(","fields":[)" +
         repeated(R"({"name":"f#","type":"bool"})", fields) + "]}";
}

void declare(const std::string& types) { load_schema_text(R"({"types":[)" + types + "]}"); }

const nr_spec* spec_named(const std::string& text) {
  const nr_spec* spec = nullptr;
  check(nr_spec_parse(text.c_str(), &spec));
  return spec;
}

// A blob that starts a TVM tensor of 2^40 bytes, and ends there.
std::string huge_tensor_blob() {
  const uint64_t head[] = {0xDD5E40F096B4A13F,    0,           1,
                           0x0001'0800'0000'0001, kGiB * 1024, kGiB * 1024};
  String text;
  check(nr_base64_encode(head, sizeof head, text.out()));
  return text.str();
}

}  // namespace

TEST_CASE("a file of 4 GiB is neither read nor written") {
  void* zeros = mmap(nullptr, 4 * kGiB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(zeros != MAP_FAILED);
  const Capped capped;
  const std::string path = "limits." + std::to_string(getpid()) + ".json";
  std::ofstream(path) << "[]";
  std::filesystem::resize_file(path, 4 * kGiB);
  CHECK_ERROR("a file must be smaller than 4 GiB", load(path));
  CHECK_ERROR("a file must be smaller than 4 GiB", load_schema(path));
  std::filesystem::remove(path);
  CHECK_ERROR("a file must be smaller than 4 GiB", loads({static_cast<char*>(zeros), 4 * kGiB}));

  const int64_t extent = 4 * kGiB;
  const nr_tensor_desc desc = {
      sizeof desc, dtypes::int8.raw(), 1, &extent, zeros, 4 * kGiB, nullptr, {}, false};
  nr_tensor* view = nullptr;
  check(nr_tensor_view(&desc, zeros, [](void* memory) { munmap(memory, 4 * kGiB); }, &view));
  const Tensor tensor(adopt, view);
  CHECK_ERROR("a file must be smaller than 4 GiB", dumps(tensor, "graph"));
  CHECK_ERROR("a file must be smaller than 4 GiB", dumps(tensor, "tree"));
}

TEST_CASE_METHOD(Capped, "a small file that claims something huge allocates nothing large") {
  CHECK_ERROR("takes 1000000000000 bytes, but 3 were given",
              loads(graph_file("", R"(["tensor","int8",[1000000,1000000],"AAAA"])")));
  CHECK_ERROR("is not a possible shape",
              loads(graph_file("", R"(["tensor","int8",[4294967296,4294967296],""])")));
  CHECK_ERROR("takes 1000000000000 bytes, but 3 were given",
              loads(R"({"$tensor":"AAAA","dtype":"int8","shape":[1000000000000]})"));
  CHECK_ERROR("does not have the size that it states",
              loads(R"({"root_index":0,"nodes":[{"type":"ffi.Tensor","data":")" +
                    huge_tensor_blob() + "\"}]}"));
  CHECK_ERROR("format: node 1",
              loads(R"({"root":1,"nodes":[{"type_key":""},{"type_key":"relay.Constant","attrs":)"
                    R"({"data":"0"}}],"b64ndarrays":[")" +
                    huge_tensor_blob() + "\"]}"));
  CHECK_ERROR("its type is number 4000000000", loads(graph_file("", "[4000000000]")));
  CHECK_ERROR("it refers to node 4000000000", loads(graph_file("", "", 4'000'000'000)));
}

TEST_CASE_METHOD(Capped, "deep JSON is refused in every format") {
  const std::string deep = std::string(kMiB, '[') + std::string(kMiB, ']');
  on_small_stack([&] {
    CHECK_ERROR("deeper than 200 levels", loads(deep));
    CHECK_ERROR("deeper than 200 levels", declare(deep));
    for (const std::string& text :
         {graph_file("", deep), graph_file(deep, ""), R"({"root":0,"nodes":)" + deep + "}",
          R"({"root_index":0,"nodes":)" + deep + "}", R"({"base_code":{},"program":)" + deep + "}"})
      CHECK_ERROR("format: ", loads(text));
  });
}

TEST_CASE_METHOD(Capped, "types have limits") {
  declare(wide_type("limits.Widest", NR_MAX_FIELDS));
  CHECK_ERROR("more than 4096 fields", declare(wide_type("limits.TooWide", NR_MAX_FIELDS + 1)));

  const std::string heirs = repeated(R"({"key":"limits.Heir#","parent":"limits.Base"})", 300);
  CHECK_ERROR("inherited ones included: the limit is 1048576",
              declare(wide_type("limits.Base", NR_MAX_FIELDS) + "," + heirs));

  std::string chain = R"({"key":"limits.Level1"})";
  for (int level = 2; level <= NR_MAX_TYPE_DEPTH - 1; ++level) {
    if (level == NR_MAX_TYPE_DEPTH - 1) declare(chain);
    chain += R"(,{"key":"limits.Level)" + std::to_string(level) + R"(","parent":"limits.Level)" +
             std::to_string(level - 1) + "\"}";
  }
  CHECK_ERROR("limits.Level31 has more than 31 ancestors", declare(chain));
}

TEST_CASE_METHOD(Capped, "specs and prototypes have limits") {
  std::string nested;
  for (int level = 0; level < 100'000; ++level) nested += "Array<";
  CHECK_ERROR("at most 16 levels", spec_named(nested));
  CHECK(spec_named("Enum<E:" + std::string(128, 'a') + ">")->member_count == 1);
  CHECK_ERROR("a name of at most 128 bytes", spec_named("Enum<E:" + std::string(129, 'a') + ">"));
  const auto bind = [](const std::string& text) { c_function_at(&text, text.c_str()); };
  CHECK_ERROR("more than 64 parameters", bind("int(" + repeated("int", 65) + ")"));
  CHECK_ERROR("too many levels of pointers", bind("int(int" + std::string(100'000, '*') + ")"));
}

TEST_CASE_METHOD(Capped, "containers and tensors have limits") {
  const nr_entry entry = {};
  nr_array* array = nullptr;
  nr_map* map = nullptr;
  CHECK_ERROR("an array has at most 2147483647 items",
              check(nr_array_make(NR_STORE_INTS, &entry, 2 * kGiB, NR_BORROW, &array)));
  CHECK_ERROR("a map has at most 1073741823 entries",
              check(nr_map_make(&entry, kGiB, NR_BORROW, &map)));
  CHECK_ERROR("a tensor has at most 64 dimensions",
              Tensor(dtypes::int8, std::vector<int64_t>(65, 1), &entry, 1));
}

TEST_CASE_METHOD(Capped, "a long array that every node shares is checked and converted once") {
  const size_t items = bulk(100'000);
  const size_t holders = bulk(20'000);
  const std::string type = R"({"key":"limits.Holder","fields":[{"name":"reals","type":"Array<f64>"},
      {"name":"small","type":"Array<u8>","max":9},{"name":"nested","type":"Array<Array<i32>>"}]})";
  declare(type);
  const std::string rows = R"(["array",)" + repeated("7", items) + R"(],["refs",0],)" +
                           repeated("[0,0,0,1]", holders) + R"(,["refs",)" +
                           repeated("#", holders) + "]";
  const Any nodes = loads(graph_file(type, rows, holders + 2));
  CHECK(get_path(nodes, "[-1].reals[-1]").as<double>() == 7.0);
  CHECK(get_path(nodes, "[-1].reals").raw().as.object ==
        get_path(nodes, "[-2].reals").raw().as.object);
}

TEST_CASE_METHOD(Capped, "a large enum is searched, not scanned") {
  const int members = bulk(200'000);
  const std::string spec = "Array<Enum<limits.Opcode:first=9," + repeated("op#", members) + ">>";
  Any names;
  const Array<int64_t> values(std::vector<int64_t>(size_t{2} * members, members + 9));
  check(nr_convert(spec_named(spec), View(values).raw(), names.out()));
  CHECK(get_path(names, "[0]").as<String>() == "op" + std::to_string(members - 1));
  CHECK(nr_fits(spec_named(spec), names.raw()));
}

// It fills the registry, so it runs in a process of its own.
TEST_CASE("the number of types has a limit", "[.large]") {
  const Capped capped(2 * kGiB);
  nr_type_desc desc{};
  desc.size = sizeof desc;
  CHECK_ERROR(
      "there are already 1048576 types", for (uint32_t i = 0; i < NR_MAX_TYPES; ++i) {
        const std::string key = "T" + std::to_string(i);
        desc.key = key.c_str();
        check(nr_type_register(&desc, nullptr));
      });
  CHECK(make("T1000000").type_key() == "T1000000");
}
