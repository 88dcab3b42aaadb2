from sangdam.skill import read_examples


def test_examples_are_read_as_an_editor_saves_them(tmp_path):
    (tmp_path / "examples.txt").write_bytes("\ufeff# a note\r\n\r\n번역해줘 \r\ntag #1\r\n".encode())
    assert read_examples(str(tmp_path / "skill.py")) == ("번역해줘", "tag #1")
