import pytest
from jinja2.compiler import CodeGenerator

from diceless.fronts.web.pages import games as game_folders
from diceless.fronts.web.pages import rendering
from tests.servers import ALWAYS_HEADS, Server


@pytest.fixture(scope="session")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("web") / "diceless.db"


@pytest.fixture(scope="session")
def server(file):
    with Server(file, "--rate", "0", program=ALWAYS_HEADS) as running:
        yield running


@pytest.fixture
def plain_jinja(monkeypatch):
    """Give a function that switches to Jinja's own compiler, with no fragment kept."""

    def forget_templates():
        rendering.TEMPLATES.cache.clear()
        rendering.macros.cache_clear()
        game_folders._folders.clear()

    def switch():
        monkeypatch.setattr(rendering.TEMPLATES, "code_generator_class", CodeGenerator)
        monkeypatch.setitem(rendering.TEMPLATES.globals, "kept", lambda macro: macro)
        forget_templates()

    yield switch
    forget_templates()
