import shlex


def test_piped_lines_are_one_conversation(command):
    result = command("chat", typed="안녕하세요\n\nagain\n/new\nanew\n/quit\nunheard\n")
    assert (result.status, result.out) == (0, "1: 안녕하세요\n2: again\n1: anew\n")


def test_a_streamed_reply_is_shown_once(command):
    assert command("chat", typed="count to 3\n").out == "1 2 3 \n"


def test_a_number_picks_a_choice_only_while_it_is_offered(command):
    result = command("chat", typed="which\n2\n2\n")
    assert result.out.splitlines() == ["Did you mean:", "1. Refund", "2. Exchange", "2: Exchange", "3: 2"]


def test_text_is_neither_markup_nor_a_terminal_command(command):
    assert command("chat", typed="[/bold] :smile: \x1b[2J\n").out == "1: [/bold] :smile: [2J\n"


def test_after_a_handoff_the_terminal_says_who_has_it(command, responder):
    result = command("chat", typed="a person\nhello?\n")
    assert "team fraud, urgent priority" in result.out
    assert len(responder.heard) == 1


def test_a_file_is_attached_as_typed_or_as_dropped(command, responder, tmp_path, photo_with_location):
    photo = tmp_path / "front door.jpg"
    photo.write_bytes(photo_with_location)
    lines = ["/attach nowhere.jpg", f"/attach {photo}", f"/attach {shlex.quote(str(photo))} what's this?"]
    result = command("chat", typed="\n".join(lines))
    assert "Cannot read nowhere.jpg" in result.err
    assert [(message.attachment.name, message.text) for message in responder.heard] == [
        ("front door.jpg", ""),
        ("front door.jpg", "what's this?"),
    ]
