"""Whatever is exported can be imported: its size is limited by the disk alone, and takes no memory."""

import errno
import filecmp
import shutil
import subprocess
import sys
from io import BytesIO
from types import SimpleNamespace

import httpx
import pytest

from diceless.cli import app
from diceless.export import campaign
from diceless.fronts.web.pages import visitors
from diceless.fronts.web.server.app import create_app
from diceless.fronts.web.server.site import Settings
from diceless.kit.errors import Unreadable
from diceless.service.results import Request
from tests.by_post import exported
from tests.servers import DICELESS, Server
from tests.support import Sitting

CAPPED = ["prlimit", f"--data={200 * 2**20}"]
linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """An export of 10,100 long posts, which is larger than the memory that it is made and read with."""
    folder = tmp_path_factory.mktemp("large")
    t = Sitting("balance", db=folder / "a.db")
    for hundred in range(101):
        posts = (Request(t.name, 1, f"say: {hundred} {n} {'The fog thickens. ' * 1110}") for n in range(100))
        assert all(result.ok for result in t.service.submit_all(posts))
    t.service.close()
    export(folder / "a.db", folder / "a.json")
    assert (folder / "a.json").stat().st_size > 200_000_000
    yield folder / "a.json"
    shutil.rmtree(folder)


def export(db, file):
    subprocess.run([*CAPPED, DICELESS, "export", "table", "--format", "json", "-o", file, "--db", db], check=True)


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    shutil.rmtree(tmp_path)


@linux
def test_a_large_export_is_imported_at_the_command_line(large, folder):
    subprocess.run([*CAPPED, DICELESS, "import", large, "--db", folder / "b.db"], check=True)
    export(folder / "b.db", folder / "b.json")
    assert filecmp.cmp(large, folder / "b.json", shallow=False)


@linux
def test_a_large_export_is_imported_on_the_web(large, folder):
    with Server(folder / "b.db") as server, httpx.Client(base_url=server.url, timeout=300, trust_env=False) as host:
        host.get(server.host_link)
        before = peak(server)
        with large.open("rb") as file:
            assert "is imported" in host.post("/tables", files={"file": file}, follow_redirects=True).text
        assert peak(server) - before < large.stat().st_size / 4
    assert Sitting(None, db=folder / "b.db").view("gm").feed.last == 10_100


def peak(server):
    with open(f"/proc/{server.process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))


@pytest.fixture
def small_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5_000_000))


def test_a_file_that_the_disk_has_no_room_for_is_refused_unread(tmp_path, small_disk):
    (tmp_path / "a.json").write_bytes(bytes(3_000_000))
    with pytest.raises(Unreadable, match=r"disk space for a file of 1 MB.*5 times"):
        app(["import", str(tmp_path / "a.json"), "--db", str(tmp_path / "a.db")], exit_on_error=False)


def test_a_stream_that_the_disk_has_no_room_for_is_not_read_to_its_end(small_disk):
    file = BytesIO(b"{" + b" " * 9_000_000)
    with pytest.raises(Unreadable, match=r"disk space for a file of 2 MB.*TMPDIR"):
        campaign.read(Sitting(None).service, file)
    assert file.tell() < 4_000_000


@pytest.mark.filterwarnings("ignore::litestar.exceptions.LitestarDeprecationWarning")
async def test_an_upload_of_unstated_length_is_cut_short_when_the_disk_has_no_room(small_disk, monkeypatch):
    sent = []

    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.json"\r\n\r\n{'
        for megabyte in range(9):
            sent.append(megabyte)
            yield b" " * 1_000_000

    monkeypatch.setattr(visitors, "visitor_of", lambda _: visitors.Visitor("host", host=True))
    transport = httpx.ASGITransport(create_app(Sitting(None).service, Settings("http://localhost")))
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as host:
        page = await host.post("/tables", content=body(), headers={"content-type": "multipart/form-data; boundary=x"})
    assert page.status_code == 422
    assert "disk space for a file of 2 MB" in page.text
    assert len(sent) == 3


def test_a_disk_that_fills_meanwhile_is_named_and_nothing_is_kept(monkeypatch):
    class Full(BytesIO):
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    content, service = exported(Sitting("karma")), Sitting(None).service
    monkeypatch.setattr(campaign, "TemporaryFile", Full)
    with pytest.raises(Unreadable, match=r"No space left on device. Nothing was imported"):
        campaign.read(service, BytesIO(content))
    assert not service.tables()
