// C functions as packed functions.
#include "kernels.h"

using namespace noderef;

namespace {

// A view of the vector's memory.
Any view_of(std::vector<float>& items, bool writable) {
  const auto size = static_cast<int64_t>(items.size());
  nr_tensor_desc desc{};
  desc.size = sizeof desc;
  desc.dtype = dtypes::float32.raw();
  desc.rank = 1;
  desc.shape = &size;
  desc.data = items.data();
  desc.byte_size = items.size() * sizeof(float);
  desc.writable = writable;
  nr_tensor* tensor = nullptr;
  check(nr_tensor_view(&desc, nullptr, nullptr, &tensor));
  return Tensor(adopt, tensor);
}

template <class T>
void check_width(const std::string& name, const std::string& type) {
  const Function echo = kernel(type + " echo_" + name + "(" + type + " value)");
  const Function via =
      kernel("int64_t via_" + name + "(" + type + " (*)(" + type + "), " + type + ")");
  const Function identity = Function::make([](T value) { return value; });
  for (const T value : {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}) {
    CHECK(echo(value).template as<T>() == value);
    CHECK(echo.call_with({}, {{"value", value}}).template as<T>() == value);
    CHECK(via(identity, value).template as<int64_t>() == static_cast<int64_t>(value));
  }
  if constexpr (!std::is_same_v<T, uint64_t>)
    CHECK_ERROR("overflow", echo(static_cast<uint64_t>(std::numeric_limits<T>::max()) + 1));
  if constexpr (!std::is_same_v<T, int64_t>)
    CHECK_ERROR("overflow", echo(static_cast<int64_t>(std::numeric_limits<T>::min()) - 1));
  CHECK_ERROR("value", echo(1.5));
  CHECK_ERROR("value", echo(true));
}

}  // namespace

TEST_CASE("the C library's functions give the right results") {
  register_types<Quotient>();
  CHECK(c_function("libm.so.6", "double cos(double)")(0).as<double>() == 1.0);
  CHECK(c_function("libm.so.6", "float fabsf(float)")(-0.1).as<double>() == 0.1F);
  CHECK(c_function("libm.so.6", "double pow(double x, double y)")
            .call_with({}, {{"y", 3}, {"x", 2}})
            .as<double>() == 8);
  CHECK(print(c_function("libm.so.6", "double frexp(double, out int* exp)")(48.0)) == "[0.75, 6]");
  CHECK(
      equal(libc("native.Quotient div(int, int)")(-7, 2), make<Quotient>({.quot = -3, .rem = -1})));
  CHECK(print(libc("long strtol(const char*, out char** end, int)")("12 monkeys", 10)) ==
        R"([12, " monkeys"])");

  const Function length = libc("size_t strlen(const char*)");
  for (const std::string text : {"", "1234567", "a longer café"})
    CHECK(length(text).as<size_t>() == text.size());
  CHECK(length(Bytes("\xff\xfe")).as<int>() == 2);
  CHECK(length(std::string(5000, 'x')).as<int>() == 5000);
  CHECK(c_function(nullptr, "char* getenv(const char*)")("NODEREF_NO_SUCH_VARIABLE").is_none());

  const Any file = libc("FILE* tmpfile(void)")();
  CHECK(libc("int fclose(FILE* stream)")(file).as<int>() == 0);
}

TEST_CASE("every integer width is range-checked and keeps its sign") {
  check_width<int8_t>("i8", "signed char");
  check_width<int16_t>("i16", "short int");
  check_width<int32_t>("i32", "signed");
  check_width<int64_t>("i64", "long long");
  check_width<uint8_t>("u8", "uint8_t");
  check_width<uint16_t>("u16", "short unsigned");
  check_width<uint32_t>("u32", "unsigned");
  check_width<uint64_t>("u64", "size_t");
  CHECK(kernel("bool echo_bool(_Bool)")(true).as<bool>());
  CHECK(kernel("float echo_float(float)")(-2.5).as<double>() == -2.5);
  // Arguments that need no conversion take another route to C.
  const Function mix = kernel("double mix(float, int8_t, double, uint16_t)");
  CHECK(mix(1.0, -2, 3.0, 65535).as<double>() == 66365);
  CHECK(mix(1, -2, 3, 65535).as<double>() == 66365);
  CHECK_ERROR("overflow", kernel("float echo_float(float)")(1e300));
}

TEST_CASE("variadic arguments are promoted") {
  const Function format = libc(
      "int snprintf(out char text[n], size_t n, const char*, ..., int8_t, float, const char*, "
      "uint64_t)");
  CHECK(print(format(64, "%d %.1f %s %lu", -3, 2.5, "x", UINT64_MAX)) ==
        R"([29, "-3 2.5 x 18446744073709551615"])");
  CHECK(print(format(3, "%d!", -3, 0, "", 0)) == R"([3, "-3"])");
  CHECK_ERROR("overflow", format(64, "%d", 200, 0, "", 0));
  CHECK_ERROR("1 GiB", format(uint64_t{1} << 62U, "", 0, 0, "", 0));
  CHECK(print(libc("int snprintf(out char[8], size_t, const char*, ..., void)")(8, "%%")) ==
        R"([1, "%"])");
  CHECK(print(libc("int sscanf(const char*, const char*, ..., out short*)")("-5", "%hd")) ==
        "[1, -5]");
}

TEST_CASE("nodes of plain data pass as structs") {
  register_types<Settings>();
  const Ref<Point> point = make<Point>({.x = 1, .y = 2});
  CHECK(equal(kernel("native.Point swap_point(struct native.Point)")(point),
              make<Point>({.x = 2, .y = 1})));

  const auto before = make<Settings>({.shift = -5, .origin = point});
  const auto after = make<Settings>({.shift = -6,
                                     .scale = 3,
                                     .flip = true,
                                     .mode = Mode::exact,
                                     .origin = make<Point>({.x = 1, .y = 3}),
                                     .strides = {1, 2, 4}});
  CHECK(equal(kernel("native.Settings bump(native.Settings)")(before), after));
  CHECK(equal(kernel("void bump_in_place(inout native.Settings*)")(before), after));
  CHECK_ERROR("the result of bump", kernel("native.Settings bump(native.Settings)")(after));
  CHECK_ERROR("const, in, out or inout", kernel("void bump_in_place(native.Settings*)")(before));
  CHECK_ERROR("native.Point", kernel("native.Settings bump(native.Settings)")(point));
}

TEST_CASE("tensors and arrays pass as pointers") {
  const auto settings = make<Settings>({.origin = make<Point>()});
  const Function scale =
      kernel("void scale(const native.Settings*, const float x[n], float y[n], size_t n)");
  std::vector<float> input{2, 4};
  std::vector<float> output(2);
  scale(settings, view_of(input, false), view_of(output, true), 2);
  CHECK(output == std::vector<float>{3, 6});
  CHECK_ERROR("scale, argument 'x': expected at least 3 items, got 2",
              scale(settings, view_of(input, false), view_of(output, true), 3));
  CHECK_ERROR("read-only", scale(settings, view_of(input, false), view_of(output, false), 2));
  CHECK_ERROR("its dtype is int32", scale(settings, Tensor(dtypes::int32, {2}, std::vector{1, 2}),
                                          view_of(output, true), 2));
  CHECK_ERROR("argument 'x': item 1",
              scale(settings, Array<Any>{1, "two"}, view_of(output, true), 2));
  CHECK_ERROR("its length is not zero", scale(settings, nullptr, nullptr, 2));

  const Function scaled =
      kernel("void scale(const native.Settings*, const float*, out float y[n], ssize_t n)");
  CHECK(print(scaled(settings, Array<int64_t>{2, 4}, 2)) == "[3.0, 6.0]");
  CHECK_ERROR("its length is -1", scaled(settings, nullptr, -1));
  CHECK_ERROR("stop at its NUL", libc("size_t strlen(const char*)")(std::string_view("a\0b", 3)));
  CHECK_ERROR("cannot pass 4096", libc("size_t strlen(const char*)")(4096));
}

TEST_CASE("prototypes may be written as headers write them") {
  for (const char* text : {"extern size_t strlen (const char *__restrict s);",
                           " unsigned long int\r\nstrlen(char const* const /* text */)\n",
                           "size_t strlen(const char s[]) // bytes"}) {
    CHECK(libc(text)("four").as<int>() == 4);
  }
}

TEST_CASE("what cannot be bound is an error at once") {
  register_types<Labelled, Chain>();
  const std::pair<std::string, const char*> cases[] = {
      {"", "column 1: expected a type, but the text ends"},
      {"int abs(int", "expected ')'"},
      {"int abs(int) x", "column 14: expected the end"},
      {"int abs(int,)", "expected a type"},
      {"int (int)", "must name the function"},
      {"int abs(void, int)", "expected ')'"},
      {"int abs(int, void)", "cannot be void"},
      {"int abs(int x, int x)", "'x'"},
      {"long double abs(int)", "long double is not supported"},
      {"double _Complex abs(int)", "not supported"},
      {"short long abs(int)", "no integer type"},
      {"div_t div(int, int)", "'div_t' is unknown"},
      {"union u abs(int)", "'union u' is unknown"},
      {"int abs(native.Labeled*)", "native.Labelled"},
      {"int abs(native.Labelled)", "field 'label': str is not plain data"},
      {"int abs(native.Chain)", "more than 16 deep"},
      {"int printf(const char*, ...)", "variadic arguments' types"},
      {"int abs(out int)", "need a pointer"},
      {"int abs(out void*)", "need a pointer"},
      {"int abs(out const int*)", "cannot be const"},
      {"int abs(out char*)", "needs a length"},
      {"int abs(out char text[n], double n)", "'n' is not an integer parameter"},
      {"int abs(int v[99999999999999999999])", "expected a length"},
      {"int abs(void (*)(out int*))", "no out parameters"},
      {"void (*signal(int, void (*)(int)))(int)", "as void*"},
      {"int abs(int" + std::string(100000, '*') + ")", "too many levels"},
      {"int no_such_symbol(int)", "key: libc.so.6 has no symbol 'no_such_symbol'"},
      {"int errno(void)", "is data"},
  };
  for (const auto& entry : cases) CHECK_ERROR(entry.second, libc(entry.first));

  std::string nested = "int abs(";
  std::string wide = "int abs(";
  for (int i = 0; i < 10000; ++i) {
    nested += "int (*)(";
    wide += "int, ";
  }
  CHECK_ERROR("too many levels", libc(nested));
  CHECK_ERROR("more than 64 parameters", libc(wide));
  CHECK_ERROR("is data", kernel("int some_data(void)"));
  CHECK_ERROR("io: cannot open the library libnowhere.so",
              c_function("libnowhere.so", "int f(void)"));
  CHECK_ERROR("null", c_function_at(nullptr, "int(void)"));
}
