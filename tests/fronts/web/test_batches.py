"""Drawing pages together."""

import asyncio
import threading
from functools import partial

from diceless import blocking
from diceless.fronts.web.server.batches import Batches


async def test_work_goes_in_step_and_none_suffers_from_another_that_fails_blocks_or_is_cancelled():
    done, batches = [], Batches()

    def steps(name):
        done.append(f"{name} 1")
        yield
        if name == "fails":
            raise ValueError(name)
        if name == "blocks":
            blocking.may_block()
        if name == "cancelled":
            tasks[3].cancel()
            yield
        done.append(f"{name} 2")
        return threading.current_thread() is threading.main_thread()

    names = "a", "fails", "blocks", "cancelled", "b"
    tasks = [asyncio.create_task(batches.run("table", partial(steps, name))) for name in names]
    a, fails, blocks, cancelled, b = await asyncio.gather(*tasks, return_exceptions=True)
    assert done == [*(f"{name} 1" for name in names), "a 2", "b 2", "blocks 1", "blocks 2"]
    assert (a, b, blocks) == (True, True, False)
    assert isinstance(fails, ValueError) and isinstance(cancelled, asyncio.CancelledError)
