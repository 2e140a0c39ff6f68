import pytest
from streamlit import config

from explorer.host.requests import limits_for
from explorer.limits import OWN, SHARED, VARIABLE


@pytest.fixture
def on_loopback():
    before = config.get_option("server.address")
    config.set_option("server.address", "127.0.0.1")
    yield
    config.set_option("server.address", before)


@pytest.mark.parametrize(
    ("said", "headers", "granted"),
    [
        ("local", {"Host": "localhost:8501"}, OWN),
        ("local", {"Host": "[::1]:8501", "Origin": "http://127.0.0.1:8501"}, OWN),
        ("local", {"Host": "class.example"}, SHARED),
        ("local", {"Host": "127.0.0.1", "Origin": "https://class.example"}, SHARED),
        ("local", {"Host": "localhost", "X-Forwarded-For": "203.0.113.9"}, SHARED),
        ("local", {"Host": "localhost", "Forwarded": "for=203.0.113.9"}, SHARED),
        ("local", {}, SHARED),
        ("", {"Host": "localhost"}, SHARED),
        ("own", {"Host": "class.example", "X-Forwarded-For": "203.0.113.9"}, OWN),
    ],
)
def test_only_the_owner_or_a_direct_request_lifts_the_limits(
    on_loopback, monkeypatch, said, headers, granted
):
    monkeypatch.setenv(VARIABLE, said)
    assert limits_for(headers) is granted
