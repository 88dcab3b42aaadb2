import numpy as np
import pytest
import transformers
from PIL import Image

from vision.preprocessing import pixel_values

HALVES = {"image_mean": [0.5] * 3, "image_std": [0.5] * 3}
IMAGENET = {"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225], "resample": 3}
CROPPED = {"do_center_crop": True, "crop_size": {"height": 224, "width": 224}}


@pytest.mark.parametrize(
    ("processor", "settings"),
    [
        ("ViT", {"size": 224, **HALVES}),
        ("ViT", {"size": {"height": 384, "width": 256}, **HALVES}),
        ("ConvNext", {"size": 224, "crop_pct": 0.875, **IMAGENET}),  # as microsoft/resnet-50 has it
        ("ConvNext", {"size": {"shortest_edge": 384}, "crop_pct": 0.875, **IMAGENET}),
        ("MobileNetV2", {"size": {"shortest_edge": 256}, **CROPPED, **HALVES}),
        ("DeiT", {"size": {"height": 256, "width": 256}, **CROPPED, **IMAGENET}),
    ],
)
@pytest.mark.parametrize("shape", [(333, 500), (401, 97)])
def test_pixels_are_those_of_transformers(processor, settings, shape):
    image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))
    reference = getattr(transformers, f"{processor}ImageProcessorPil")(**settings)
    expected = reference(image, return_tensors="np")["pixel_values"][0]
    np.testing.assert_allclose(pixel_values(image, settings), expected, atol=1e-5)
