import struct
import zlib

from ansible_collections.edgeml.jetson.plugins.module_utils._checks.vision import _png


def test_the_png_is_in_colour_which_is_all_that_torchvision_0_8_decodes():
    png = _png([[[1, 2]], [[3, 4]], [[5, 6]]])
    assert struct.unpack(">IIBB", png[16:26]) == (2, 1, 8, 2)
    assert zlib.decompressobj().decompress(png.partition(b"IDAT")[2]) == bytes([0, 1, 3, 5, 2, 4, 6])
