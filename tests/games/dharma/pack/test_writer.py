import pytest

from diceless.games.dharma.pack.reader import read_pack
from diceless.kit import limits
from diceless.service.transfer.packs import pack_file
from tests.games.dharma.large_packs import many_monks, many_techniques
from tests.support import Sitting


def wordy(spare=0):
    """Extend the shipped pack, up to the limit, with prose that no layout can shorten."""
    prose = ('é "so" \\ ' + "x" * 1900, 'it\'s "so" ' * 190 + "x")
    entries = ",".join(f"{{name='T{n}',from=['Pride'],text='''{prose[n % 2]}'''}}" for n in range(480))
    text = f"extends='shipped'\ndescriptions={{Pride=''}}\ntechniques=[{entries},FILL]"
    left = limits.PACK - spare - len(text.encode())
    fill = (f"{{name='F{n:03}',from=['Pride'],text='{'y' * 63}'}}" for n in range(left // 100))
    return text.replace("FILL", ",".join(fill))


@pytest.mark.parametrize("make", [many_techniques, many_monks, wordy])
def test_a_pack_near_the_limit_can_be_written_and_read_again(make):
    t = Sitting("dharma", pack=make())
    assert read_pack(pack_file(t.table)) == t.state.pack


def test_a_gms_own_content_cannot_take_the_pack_past_the_limit():
    t = Sitting("dharma", pack=wordy(spare=40_000))
    for n in range(30):
        if not (result := t.submit("gm", f"own-technique Long {n} from Pride: {'z' * 1900}")).ok:
            break
    assert n and "may take up" in result.reply
    assert read_pack(pack_file(t.table)) == t.state.pack
