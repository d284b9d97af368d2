"""Reading Leica LIF and LOF."""

import numpy as np
import pytest

from lif_files import Element, header, lif, lof, text_field
from stacks import noise
from vendor_files import expect_partial, expect_series, names, refusal

STACK = noise((2, 2, 3, 5, 7))
IMAGE = Element("Cell", STACK.swapaxes(1, 2), "TZCYX")
FLIM = Element("Decay", extra='<SingleMoleculeDetection IsImage="true"/>')


@pytest.mark.parametrize(
    ("axes", "dtype", "version"),
    [("TZCYX", "uint8", 1), ("CTZYX", "uint16", 2), ("ZTYXC", "uint32", 2), ("TYCZX", "float32", 2)],
)
def test_byte_increments_give_the_order(cli, axes, dtype, version):
    stack = noise(STACK.shape, dtype)
    image = Element("Cell", stack.transpose([*map("TCZYX".index, axes)]), axes)
    report = expect_series(cli, lif(image, version=version), [stack])
    assert report["spacing"] == pytest.approx([2, 0.5, 0.25], rel=1e-12)
    assert (report["unit"], report["frame_interval_s"], report["warnings"]) == ("um", 1.5, [])


def test_an_object_file(cli):
    expect_series(cli, lof(IMAGE), [STACK])


def test_colour_pixels_in_padded_rows_become_red_green_blue(cli):
    stack = noise((1, 3, 1, 5, 8), "uint8")
    image = Element("Slide", np.moveaxis(stack[0, ::-1, 0], 0, -1), "YXS", width=7)
    assert names(expect_series(cli, lif(image), [stack[..., :7]]), "channels") == ["Red", "Green", "Blue"]


def test_nested_elements_and_tiles_are_series(cli):
    tiles = noise((2, 3, 4, 6), "uint8")[0]
    folder = Element("Día 1", children=[Element("Scan", tiles, "ZMYX"), Element("Empty")])
    report = expect_series(cli, lif(folder, IMAGE), [*tiles.swapaxes(0, 1), STACK])
    assert names(report, "series") == [*(f"Día 1/Scan, Tile {m}" for m in (1, 2, 3)), "Cell"]


def test_wavelengths_are_channels(cli):
    stack = noise((1, 3, 2, 5, 7))
    report = expect_series(cli, lif(Element("Spectrum", stack[0], "WZYX")), [stack])
    assert names(report, "channels") == ["500 nm", "510 nm", "520 nm"]


def confocal(*active):
    detectors = "".join(
        f'<Detector Name="HyD {n}" Channel="{n}" IsActive="{int(n in active)}"/>' for n in (1, 2, 3)
    )
    parts = f"<DetectorList>{detectors}</DetectorList>"
    parts += '<Spectro><MultiBand Channel="3" DyeName="Leica/FITC"/></Spectro>'
    return f"<ATLConfocalSettingDefinition>{parts}</ATLConfocalSettingDefinition>"


SEQUENTIAL = (
    "<LDM_Block_Sequential><LDM_Block_Sequential_List>{}</LDM_Block_Sequential_List></LDM_Block_Sequential>"
)
CAMERA = """<ATLCameraSettingDefinition><WideFieldChannelConfigurator>
<WideFieldChannelInfo UserDefName="Actin"/>
<WideFieldChannelInfo FluoCubeName="Y5"/></WideFieldChannelConfigurator></ATLCameraSettingDefinition>"""


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (confocal(1, 3), ["HyD 1", "FITC"]),
        (confocal(1, 2, 3), ["", ""]),
        (confocal(2) + SEQUENTIAL.format(confocal(3) + confocal(2)), ["FITC", "HyD 2"]),
        (CAMERA, ["Actin", "Y5"]),
    ],
    ids=["confocal", "too many detectors", "sequential", "camera"],
)
def test_channels_are_named_from_the_settings(cli, settings, expected):
    image = Element(
        "Cell", STACK, "TCZYX", extra=f'<Attachment Name="HardwareSetting">{settings}</Attachment>'
    )
    assert names(expect_series(cli, lif(image), [STACK]), "channels") == expected


def test_flim_beside_an_image_is_named(cli):
    assert (
        "FLIM data, which Lamina does not read (Decay)"
        in expect_series(cli, lif(FLIM, IMAGE), [STACK])["warnings"][0]
    )


def test_truncation(cli):
    file = lif(IMAGE, Element("Later", STACK, "TCZYX"), Element("Notes"))
    first, plane = file.index(STACK.swapaxes(1, 2).tobytes()), STACK[0, 0, 0].nbytes
    expect_partial(cli, file[:-3], [STACK, STACK], "lacks data that comes after its images")
    expect_partial(
        cli, file[: file.index(STACK.tobytes()) + 12 * plane - 1], [STACK, STACK[:1]], "Later has 11 of 12"
    )
    expect_partial(cli, file[: first + 5 * plane], [STACK[:1, :, :2]], "5 of 24 planes are whole")
    assert "0 of 24 planes" in refusal(cli, file[: first + plane - 1])


def edited(old, new, *images):
    """A file in whose XML `old` is replaced."""
    file = lif(*images or [IMAGE])
    end = 8 + int.from_bytes(file[4:8], "little")
    return header(text_field(file[13:end].decode("utf-16-le").replace(old, new))) + file[end:]


def test_a_damaged_image_leaves_the_others(cli):
    file = edited(
        'NumberOfElements="4"', 'NumberOfElements="40"', Element("Odd", STACK[0, 0, 0, :, :4], "YX"), IMAGE
    )
    expect_partial(cli, file, [STACK], "increments of Odd do not fit")


TILES = Element("Scan", STACK[0, 0], "MYX")
REFUSED = {
    "FLIM": lif(FLIM),
    "XLEF": b'\xef\xbb\xbf<?xml version="1.0"?><LMSDataContainerHeader Version="2"/>',
    "LIFEXT": edited("ContainerHeader", "ContainerEnhancedHeader"),
    "packed bits": edited('BitInc="0"', 'BitInc="4"'),
    "without images": lif(Element("Folder")),
    "description of its images is not whole": lif(IMAGE)[:200],
    "not XML": edited("</Element>", ""),
    "do not fit together": edited('NumberOfElements="7"', 'NumberOfElements="9999999"'),
    "beyond the limit": edited('"4" NumberOfElements="2"', '"4" NumberOfElements="99999999"'),
    "series": edited('NumberOfElements="3"', 'NumberOfElements="99999999"', TILES),
    "more than 64 deep": edited(
        "<Children></Children>", "<Children><Element>" * 999 + "</Element></Children>" * 999
    ),
}


@pytest.mark.parametrize("words", REFUSED)
def test_refusals(cli, words):
    assert words in refusal(cli, REFUSED[words])
