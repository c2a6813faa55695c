import array
import ctypes
import math

import numpy as np
import pytest

import noderef as nr

pytestmark = pytest.mark.usefixtures("no_leaks")


def libc(prototype):
    return nr.c_function("libc.so.6", prototype)


def read_int(pointer):
    return ctypes.c_int.from_address(pointer).value


QSORT = "void qsort(void* base, size_t count, size_t size, int (*compare)(void*, void*))"


@nr.node("py.Quotient")
class Quotient(nr.Node):
    quot: nr.i32
    rem: nr.i32


def test_scalars_strings_and_results():
    assert nr.c_function("libm.so.6", "double cos(double x)")(x=1) == math.cos(1)
    assert libc("size_t strlen(const char*)")("größe") == 7
    assert nr.c_function("libm.so.6", "double frexp(double, out int*)")(48.0) == [0.75, 6]
    assert libc("py.Quotient div(int, int)")(-7, 2) == Quotient(-3, -1)
    assert nr.c_function(None, "int8_t atoi(const char*)")("-5") == -5
    with pytest.raises(OverflowError):
        libc("int abs(int)")(2**31)


def test_what_cannot_be_bound():
    with pytest.raises(nr.Error, match="no_such_symbol"):
        libc("int no_such_symbol(int)")
    with pytest.raises(OSError, match="libnothing"):
        nr.c_function("libnothing.so", "int f(int)")


@pytest.mark.parametrize(
    "make", [bytearray, ctypes.create_string_buffer, lambda size: np.zeros(size, np.uint8)]
)
def test_snprintf_writes_into_a_buffer(make):
    snprintf = libc("int snprintf(char*, size_t, const char*, ..., int, double, const char*)")
    buffer = make(32)
    size = snprintf(buffer, 32, "%d %.1f %s", -3, 2.5, "end")
    assert bytes(buffer)[:size] == b"-3 2.5 end"


def test_only_writable_dense_memory_can_be_written():
    memset = libc("void* memset(void*, int, size_t)")
    frozen = np.zeros(4, np.uint8)
    frozen.flags.writeable = False
    for target in (b"abcd", frozen, np.zeros(8, np.uint8)[::2], nr.Tensor(frozen)):
        with pytest.raises(TypeError):
            memset(target, 1, 4)


@pytest.mark.parametrize(
    "make", [lambda items: np.array(items, np.int32), lambda items: array.array("i", items)]
)
def test_qsort_with_a_python_comparator(make):
    numbers = make([3, -1, 2])
    compare = nr.c_callback("int(void*, void*)", lambda a, b: read_int(a) - read_int(b))
    libc(QSORT)(numbers, 3, 4, compare)
    assert list(numbers) == [-1, 2, 3]
    by_value = "void qsort(int*, size_t, size_t, int (*)(in int*, in int*))"
    libc(by_value)(numbers, 3, 4, lambda a, b: b - a)
    assert list(numbers) == [3, 2, -1]


def test_a_comparator_that_raises():
    error = LookupError("no order")

    def compare(a, b):
        raise error

    with pytest.raises(LookupError) as caught:
        libc(QSORT)(np.arange(9, dtype=np.int32), 9, 4, compare)
    assert caught.value is error


def test_a_callback_is_a_c_function_pointer():
    callback = nr.c_callback("int(int)", lambda value: 10 // value)
    assert nr.c_function(nr.address_of(callback), "int(int)")(5) == 2
    assert ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(nr.address_of(callback))(0) == 0
    with pytest.raises(ZeroDivisionError):
        nr.raise_callback_error(callback)
