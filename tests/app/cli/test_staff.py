import pytest

from app.errors import Unauthorized


def test_accounts_are_made_changed_and_removed(command, staff):
    assert "no accounts" in command("staff", "list").out
    assert command("staff", "add", "민아", "--password-stdin", typed="first password\r\n").status == 0
    command("staff", "add", "jun", "--role", "admin", "--password-stdin", typed="first password")
    assert sorted(command("staff", "list").out.splitlines()) == ["admin  jun", "agent  민아"]
    _, token = staff.sign_in("민아", "first password", "")

    assert command("staff", "password", "민아", "--password-stdin", typed="second password\n").status == 0
    assert staff.signed_in(token) is None
    with pytest.raises(Unauthorized):
        staff.sign_in("민아", "first password", "")
    assert staff.sign_in("민아", "second password", "")[0].role == "agent"

    assert command("staff", "remove", "민아").status == 0
    assert command("staff", "list").out == "admin  jun\n"


@pytest.mark.parametrize(
    ("arguments", "typed", "cause"),
    [
        (["add", "JUN", "--password-stdin"], "long enough", "already has an account"),
        (["add", "API", "--password-stdin"], "long enough", "stands for the API key"),
        (["add", " ", "--password-stdin"], "long enough", "A name has"),
        (["add", "mina", "--password-stdin"], "short", "A password has 8"),
        (["add", "mina"], "long enough", "--password-stdin"),
        (["remove", "mina"], "", "Nobody on the staff"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(command, staff, arguments, typed, cause):
    staff.add("jun", "admin", "long enough")
    result = command("staff", *arguments, typed=typed)
    assert (result.status, cause in result.err) == (1, True)
    assert [member.name for member in staff.members()] == ["jun"]
