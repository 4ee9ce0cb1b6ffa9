"""What becomes of an upload: its pixels, its metadata and its sizes."""

import random
from contextlib import closing, suppress
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageCms, PngImagePlugin

from diceless.kit.errors import Refused
from diceless.service.images import decoding, uploads
from tests.pictures import encoded, picture
from tests.support import Sitting

HEIC = (Path(__file__).parent.parent / "fixtures" / "sideways.heic").read_bytes()
"""Made like the result of `sideways`, with libheif."""


def sideways(format):
    """Give a picture that is red on the left as it is stored, and at the top as it is meant."""
    image, exif, text = Image.new("RGB", (128, 64), "blue"), Image.Exif(), PngImagePlugin.PngInfo()
    image.paste("red", (0, 0, 64, 64))
    exif[0x112], exif[0x10F] = 6, "Telltale"
    text.add_text("Author", "Telltale")
    return encoded(image, format, exif=exif, comment="Telltale", xmp=b"<x>Telltale</x>", pnginfo=text) + b"Telltale"


def largest(upload):
    uploads.check(upload)
    made = uploads.decode(upload)
    image = Image.open(BytesIO(made.files[made.width]))
    assert (image.size, image.format) == ((made.width, made.height), {"jpg": "JPEG", "png": "PNG"}[made.suffix])
    return image


def near(colour):
    return pytest.approx(colour, abs=12)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIC"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(format):
    upload = HEIC if format == "HEIC" else sideways(format)
    image = largest(upload)
    assert image.size == (64, 128)
    assert (image.getpixel((32, 20)), image.getpixel((32, 100))) == (near((255, 0, 0)), near((0, 0, 255)))
    assert b"Telltale" in upload
    assert not any(b"Telltale" in each or b"Exif" in each for each in uploads.decode(upload).files.values())


def test_colours_and_transparency_are_kept():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    frames = {"save_all": True, "append_images": [Image.new("RGB", (60, 40), "blue")]}
    for upload, colour in (
        (picture("JPEG", icc_profile=swapped), (0, 0, 255)),
        (picture("JPEG", icc_profile=b"no profile"), (255, 0, 0)),
        (picture("JPEG", mode="CMYK", colour=(0, 255, 255, 0)), (255, 0, 0)),
        (picture("MPO", **frames), (255, 0, 0)),
        (picture("GIF", **frames), (255, 0, 0)),
        (picture(mode="I;16", colour=0x8080), (128, 128, 128)),
        (picture(mode="1", colour=1), (255, 255, 255)),
        (picture(mode="RGBA", colour=(255, 0, 0, 255)), (255, 0, 0)),
        (picture(mode="LA", colour=(90, 128)), (90, 90, 90, 128)),
        (picture("WEBP", mode="RGBA", colour=(255, 0, 0, 128)), (255, 0, 0, 128)),
        (picture("GIF", mode="P", colour=0, transparency=0), (0, 0, 0, 0)),
    ):
        assert largest(upload).getpixel((5, 5)) == near(colour)


def test_sizes_fit(monkeypatch):
    assert largest(picture("JPEG", (6500, 100))).size == (3200, 49)
    assert largest(picture(size=(1, 20_000))).size == (1, 3200)
    noise = Image.merge("RGB", [Image.effect_noise((600, 400), 60) for _ in range(3)])
    photo = uploads.decode(encoded(noise, "PNG"))
    assert (photo.suffix, sorted(photo.files)) == ("jpg", [160, 480, 600])
    monkeypatch.setattr(decoding, "MOST_STORED", 50_000)
    assert sum(map(len, uploads.decode(encoded(noise, "PNG")).files.values())) <= 50_000


def test_a_damaged_file_is_read_or_refused():
    rng, outcomes = random.Random(14), set()
    for sound in (HEIC, *map(sideways, ("JPEG", "PNG", "WEBP", "AVIF", "GIF"))):
        for _ in range(25):
            damaged = bytearray(sound[: rng.choice([None, None, rng.randrange(len(sound))])] or b"x")
            for _ in range(rng.randint(1, 4)):
                damaged[rng.randrange(len(damaged))] = rng.randrange(256)
            image = None
            with suppress(Refused):
                image = largest(bytes(damaged))
            outcomes.add(image is None)
    assert outcomes == {True, False}


def test_a_file_that_crashes_its_decoder_is_refused_and_the_next_is_read():
    """pi-heif 1.4 crashes on a block of metadata whose type is not text."""
    with closing(Sitting("karma").service) as service:
        try:
            service.images.add("table", 1, HEIC.replace(b"Exif", b"\xff\xffif", 1))
        except Refused as why:
            assert "damaged" in str(why)
        assert service.images.add("table", 1, HEIC)
