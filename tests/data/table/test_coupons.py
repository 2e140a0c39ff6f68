"""The coupons data set, served from this machine. No test contacts the publisher."""

import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO

import pytest

from explorer.data import coupons
from explorer.settings import ModelSettings, TrainSettings
from explorer.text import Text, UserError
from explorer.training.loop import train


def zipped(content):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(coupons.MEMBER, content)
    return buffer.getvalue()


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.server.body is not None:  # otherwise the connection drops
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.body)


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.requests, server.body = 0, None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv(coupons.ADDRESS_VARIABLE, f"http://127.0.0.1:{server.server_port}/c.zip")
        monkeypatch.setenv("CTR_EXPLORER_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def test_it_is_downloaded_once_and_split_by_respondent(server, real_file):
    server.body = zipped(real_file("coupons.csv"))
    data, other = coupons.load_coupons(0), coupons.load_coupons(1)
    assert server.requests == 1
    assert (data.name, data.private, len(data.fields)) == ("coupons", False, 22)
    assert sum(len(part.y) for part in data.parts) == 12_684
    assert sum(part.y.sum() for part in data.parts) == 7_210
    assert sum(len(set(part.groups)) for part in data.parts) == 567
    assert data.sha256 == coupons.load_coupons(0).sha256 != other.sha256


def test_every_value_has_a_readable_form(server, real_file):
    server.body, t = zipped(real_file("coupons.csv")), Text()
    for name, values in coupons.load_coupons(0).fields:
        raw, readable = (t.items(f"coupons.fields.{name}.{key}") for key in ("raw", "values"))
        assert set(values) - {""} <= set(raw)
        assert len(set(readable)) == len(raw)


@pytest.mark.parametrize(
    ("body", "cause"),
    [(None, "offline"), (zipped("a,Y\nx,1\n"), "changed"), (b"<html>Sign in</html>", "changed")],
)
def test_a_failed_download_is_explained_and_not_kept(body, cause, server, tmp_path):
    server.body = body
    with pytest.raises(UserError, match="another data set") as raised:
        coupons.load_coupons(0)
    assert raised.value.key == f"coupons.error.{cause}"
    assert not list(tmp_path.iterdir())


def test_a_failed_download_is_not_repeated_until_someone_asks(server):
    for _ in range(3):
        with pytest.raises(UserError, match="could not be downloaded"):
            coupons.load_coupons(0)
    assert server.requests == 1
    coupons.failures.clear()
    with pytest.raises(UserError):
        coupons.load_coupons(0)
    assert server.requests == 2


@pytest.mark.slow
def test_fibinet_beats_lr_on_new_respondents(server, real_file):
    server.body, gaps = zipped(real_file("coupons.csv")), []
    for split in range(5):
        data = coupons.load_coupons(split).first(8)
        lr, fibinet = (
            train(data, ModelSettings(model), TrainSettings(seeds=1)).test_auc[0]
            for model in ("lr", "fibinet")
        )
        gaps.append(fibinet - lr)
    assert sum(gaps) / 5 >= 0.02
