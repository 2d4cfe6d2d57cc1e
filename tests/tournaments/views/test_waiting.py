from tests.terminal import on_a_terminal

WAITS = """
import os, time
from harness import Bot
while not os.path.exists(__file__ + ".go"): time.sleep(0.02)
class Mine(Bot):
    def act(self, spot): return spot.call()
"""


def test_a_wait_is_named_and_counted_and_leaves_nothing_on_the_screen(tmp_path):
    (tmp_path / "mine.py").write_text(WAITS)
    command = "cash", "mine.py", "station", "--hands", 300, "--time-limit", 0
    with on_a_terminal(tmp_path, *command) as terminal:
        terminal.wait_for(r"Loading the bots\.\.\. [1-9]\d* s")
        (tmp_path / "mine.py.go").touch()
        assert terminal.status() == 0
        assert "300 hands" in terminal.text
        assert "Loading" not in terminal.text
