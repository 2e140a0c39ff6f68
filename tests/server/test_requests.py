import pytest
from streamlit import config

from explorer.app.server.requests import limits_for
from explorer.settings.limits import DEDICATED_LIMITS, SHARED_LIMITS, VARIABLE


@pytest.fixture
def on_loopback():
    before = config.get_option("server.address")
    config.set_option("server.address", "127.0.0.1")
    yield
    config.set_option("server.address", before)


@pytest.mark.parametrize(
    ("said", "headers", "granted"),
    [
        ("local", {"Host": "localhost:8501"}, DEDICATED_LIMITS),
        ("local", {"Host": "[::1]:8501", "Origin": "http://127.0.0.1:8501"}, DEDICATED_LIMITS),
        ("local", {"Host": "class.example"}, SHARED_LIMITS),
        ("local", {"Host": "127.0.0.1", "Origin": "https://class.example"}, SHARED_LIMITS),
        ("local", {"Host": "localhost", "X-Forwarded-For": "203.0.113.9"}, SHARED_LIMITS),
        ("local", {"Host": "localhost", "Forwarded": "for=203.0.113.9"}, SHARED_LIMITS),
        ("local", {}, SHARED_LIMITS),
        ("", {"Host": "localhost"}, SHARED_LIMITS),
        ("own", {"Host": "class.example", "X-Forwarded-For": "203.0.113.9"}, DEDICATED_LIMITS),
    ],
)
def test_only_the_owner_or_a_direct_request_lifts_the_limits(
    on_loopback, monkeypatch, said, headers, granted
):
    monkeypatch.setenv(VARIABLE, said)
    assert limits_for(headers) is granted
