from io import BytesIO

import pytest
from PIL import Image, ImageDraw


@pytest.fixture
def picture():
    """White, with a red block at the top left and a blue disc at the bottom right."""
    image = Image.new("RGB", (320, 200), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 127, 79), fill=(200, 30, 30))
    draw.ellipse((200, 90, 300, 190), fill=(30, 30, 200))
    return image


@pytest.fixture
def saved():
    def save(image, file_format="PNG", **options):
        file = BytesIO()
        image.save(file, file_format, **options)
        return file.getvalue()

    return save
