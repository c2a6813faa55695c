import numpy as np
import pytest
from dialect import Box, Conv, Int

import noderef as nr

pytestmark = pytest.mark.usefixtures("no_leaks")

DTYPES = "bool int8 int16 int32 int64 uint8 uint64 float16 float32 float64 complex64 complex128"


class OnlyDLPack:
    def __init__(self, source, versioned=True):
        self.source, self.versioned = source, versioned

    def __dlpack__(self, **options):
        if options and not self.versioned:
            raise TypeError("an older producer takes no options")
        return self.source.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.source.__dlpack_device__()


@pytest.mark.parametrize("dtype", DTYPES.split())
@pytest.mark.parametrize("route", [lambda x: x, OnlyDLPack, lambda x: OnlyDLPack(x, False)])
def test_any_layout_goes_in_and_out(dtype, route):
    whole = np.arange(24).reshape(2, 3, 4).astype(dtype)
    for source in (whole, whole.T, whole[::-1, :, 1::2], whole[:, :0], whole[1, 2, 3, ...]):
        tensor = Conv(weight=route(source)).weight
        assert (tensor.shape, tensor.dtype, tensor.device) == (source.shape, dtype, "cpu:0")
        assert tensor.tobytes() == source.tobytes()
        for out in (tensor.numpy(), np.asarray(tensor), np.from_dlpack(tensor)):
            np.testing.assert_array_equal(out, source, strict=True)


def test_a_node_owns_its_data_and_shares_it_read_only():
    source = np.arange(4.0)
    node = Conv(weight=source)
    source[0] = 9
    by_buffer, by_dlpack = node.weight.numpy(), np.from_dlpack(node.weight)
    del node
    assert by_buffer[0] == 0 and np.shares_memory(by_buffer, by_dlpack)
    for out in (by_buffer, by_dlpack):
        with pytest.raises(ValueError, match="WRITEABLE"):
            out.flags.writeable = True


def test_an_older_consumer_gets_a_copy():
    tensor = nr.Tensor(np.arange(4))
    assert not np.shares_memory(np.from_dlpack(OnlyDLPack(tensor, False)), tensor.numpy())
    assert np.from_dlpack(tensor, copy=True).flags.writeable
    with pytest.raises(BufferError):
        tensor.__dlpack__(copy=False)
    tensor.__dlpack__(max_version=(1, 0))


def test_an_argument_is_lent_and_a_node_made_from_it_copies(plugin):
    source = np.arange(4.0)
    data = nr.function("native.data")
    assert data(source) == data(OnlyDLPack(source)) == source.ctypes.data
    node = nr.function("native.call")(Box, source)
    source[0] = 9
    assert node.value.numpy()[0] == 0


def test_numpy_scalars_and_lists():
    conv = Conv(strides=np.array([2, 3]), groups=np.int16(4), dtype=np.float16)
    assert conv == Conv([2, np.int64(3)], 4, np.str_("NCHW"), np.dtype("float16"))
    assert Box([np.True_, np.float32(0.5), np.uint64(2**63)]) == Box([True, 0.5, 2**63])
    with pytest.raises(TypeError):
        Int(np.float64(1))


def test_dtypes_that_numpy_lacks():
    tensor = nr.Tensor.frombytes(b"\x80\x3f" * 2, "bfloat16", [2])
    assert nr.Tensor(OnlyDLPack(tensor)) == tensor != nr.Tensor(np.ones(2, np.float16))
    with pytest.raises(BufferError, match="tobytes"):
        tensor.numpy()
    with pytest.raises(ValueError):
        nr.Tensor.frombytes(b"\0", "bfloat16", [2])


@pytest.mark.parametrize("source", [np.zeros(2, ">f4"), np.array(["a"]), np.array([None]), [1]])
def test_what_is_not_a_tensor(source):
    with pytest.raises(TypeError, match="a tensor"):
        nr.Tensor(source)
