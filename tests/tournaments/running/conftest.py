import functools

import pytest


@pytest.fixture(params=["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def either_way(request, railbird):
    """The command, under each way of starting a worker."""
    choose = f"import os; os.environ['RAILBIRD_START_METHOD'] = {request.param!r}"
    return functools.partial(railbird, prelude=choose)
