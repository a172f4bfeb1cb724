import pytest

from world.errors import BadInput
from world.robots.rosbridge.profiles import find_profile, remember


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config" / "robots.toml"


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("ws://robot", "ws://robot:9090"),
        (" robot.local ", "ws://robot.local:9090"),
        ("127.0.0.1:9091/", "ws://127.0.0.1:9091"),
        ("WS://[::1]", "ws://[::1]:9090"),
        ("wss://robot/bridge", "wss://robot/bridge"),
    ],
)
def test_urls_as_people_type_them(path, typed, url):
    assert find_profile(typed, path).url == url


@pytest.mark.parametrize("typed", ["", "http://robot", "ws://", "ws://robot:port", "ws://a b", "ws://me:pw@robot"])
def test_what_is_no_url_is_refused(path, typed):
    with pytest.raises(BadInput):
        find_profile(typed, path)


def test_a_remembered_robot_is_found_by_name_or_url_and_the_file_is_kept(path):
    path.parent.mkdir()
    path.write_text('# ours\r\n[lab]\r\nurl = "tb.local"\r\nspeed = 0.1', "utf-8-sig")
    remember("hall", "ws://hall:9090", path)
    assert find_profile("hall", path).url == "ws://hall:9090"
    assert find_profile("lab", path).speed == find_profile("ws://tb.local:9090", path).speed == 0.1
    assert "# ours" in path.read_text("utf-8")
    with pytest.raises(BadInput, match="already"):
        remember("lab", "ws://other:9090", path)
    with pytest.raises(BadInput, match='Did you mean "hall"'):
        find_profile("hal", path)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[lab", "not valid TOML"),
        ('url = "ws://a"', "each robot is a table"),
        ("[lab]", r"\[lab\], url: it is missing"),
        ('[lab]\nurl = "ws://a"\ncolor = "x"', 'Did you mean "colour"'),
        ('[lab]\nurl = "ws://a"\nspeed = 9', "speed: it should be less than or equal to 0.5"),
    ],
)
def test_a_broken_file_names_its_fault(path, text, complaint):
    path.parent.mkdir()
    path.write_text(text)
    with pytest.raises(BadInput, match=complaint):
        find_profile("lab", path)
