import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.command import ROOT


@pytest.mark.slow
def test_the_capture_is_a_live_frame_with_no_path_in_it(tmp_path):
    picture = tmp_path / "board.svg"
    played = ["match", "alice", "bob", "--games", "300k", "--workers", "1"]
    command = [sys.executable, ROOT / "docs" / "capture.py", "--to", picture, *played]
    subprocess.run(command, check=True, timeout=600)
    text = " ".join(it.text or "" for it in ElementTree.parse(picture).iterfind(".//{*}text"))
    assert text.count("Heads-up") == 1
    assert "alice" in text
    assert "left" in text
    assert "/" not in text.replace("1/2", "").replace("/300k", "").replace("hands/s", "")
