from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from sangdam import hub
from sangdam.errors import InvalidInput
from sangdam.models import ImageModel
from sangdam.skill import Ask, Attachment, Context, Message
from vision.preprocessing import pixel_values
from vision.skill import ImageRequest, ImageSkill

NAMES = ["carton", "tabby, tabby cat", "teapot", "sock", "mug", "pillow"]


def skill(chances=(0.1, 0.6, 0.2, 0.05, 0.03, 0.02)):
    config = {"id2label": {str(index): name for index, name in enumerate(NAMES)}}
    model = ImageModel("fake/model", config, {"size": 8}, lambda images: [np.log(chances) for _ in images])
    return ImageSkill(Context(SimpleNamespace(image_model=lambda name: model, spec=lambda name: model)))


@pytest.fixture
def photo(picture, saved):
    return ImageRequest(image=saved(picture))


@pytest.fixture
def clock():
    image = Image.new("RGB", (400, 400), "tan")
    draw = ImageDraw.Draw(image)
    draw.ellipse((30, 30, 370, 370), fill="white", outline="black", width=12)
    for hour in range(1, 13):
        at = 200 + 130 * np.sin(hour * np.pi / 6), 200 - 130 * np.cos(hour * np.pi / 6)
        draw.text(at, str(hour), fill="black", anchor="mm", font_size=36)
    draw.line([(135, 160), (200, 200), (290, 135)], fill="black", width=8)
    return image


def test_a_photo_gets_five_labels_best_first(photo):
    response = skill().run(photo)
    assert [guess.label for guess in response.labels] == [
        "tabby, tabby cat",
        "teapot",
        "carton",
        "sock",
        "mug",
    ]
    assert response.model == "fake/model"
    assert skill().word(photo, response, "en").text == "My best label for this photo is “tabby” (60%)."


def test_doubt_is_said_with_a_few_guesses(photo):
    unsure = skill([0.3, 0.25, 0.2, 0.1, 0.1, 0.05])
    text = unsure.word(photo, unsure.run(photo), "ko").text
    assert "확실하지 않아요" in text
    assert "“carton” (30%), “tabby” (25%), “teapot” (20%)입니다" in text


def test_a_message_without_a_photo_is_asked_for_one(photo):
    assert isinstance(skill().parse(Message("이 사진 뭐야?", "ko")), Ask)
    assert skill().parse(Message("", attachment=Attachment("a.png", "image/png", photo.image))) == photo


def test_the_callers_own_labels_are_refused_not_ignored(photo):
    with pytest.raises(InvalidInput, match="Leave out `labels`"):
        skill().run(ImageRequest(image=photo.image, labels=["receipt"]))


@pytest.mark.models
def test_the_published_model_knows_a_clock(runtime, clock, saved):
    response = ImageSkill(Context(runtime)).run(ImageRequest(image=saved(clock, "JPEG")))
    assert "clock" in response.labels[0].label


@pytest.mark.models
def test_the_tuned_path_agrees_with_torch(runtime, clock, picture):
    from sangdam.backends.torch_network import TorchNetwork

    model = runtime.image_model("image")
    inputs = [pixel_values(image, model.preprocessing) for image in (clock, picture)]
    reference = TorchNetwork(hub.find(model.source), "image-classifier", "cpu")
    for tuned, exact in zip(model.network(inputs), reference.run(inputs), strict=True):
        assert np.corrcoef(tuned, exact)[0, 1] > 0.95
        assert tuned.argmax() in exact.argsort()[-2:]
