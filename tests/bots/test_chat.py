"""The example bot for a chat endpoint, against a mock on loopback."""

import http.server
import json
import threading

import pytest

from tests.command import ROOT

KEY = "sk-test-0123456789"


class Endpoint(http.server.BaseHTTPRequestHandler):
    """For each spot it is busy at first, then vague, and then it calls."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        prompt, seen = messages[0]["content"], self.server.prompts
        status = 200 if prompt in seen else 429
        status = status if self.headers["Authorization"] == f"Bearer {KEY}" else 401
        seen.append(prompt)
        content = "Hmm." if len(messages) == 1 else "I won't fold.\nFinal Answer: call"
        self.send_response(status if self.path == "/v1/chat/completions" else 404)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.prompts = []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def play(railbird, *flags):
    bot = f"chat={ROOT / 'examples/chat.py'}(pause=0.01)"
    how = "--hands", 4, "--concurrency", 4, "--workers", 1, "--seed", 1, "--out", "run", "--json"
    finished = railbird("cash", bot, "station", *how, *flags)
    assert finished.returncode == 0, finished.stderr
    return next(it for it in json.loads(finished.stdout)["standings"] if it["bot"] == "chat")


@pytest.mark.parametrize(
    "flags", [[], ["--isolate", "--pass-env", "OPENAI_API_KEY,OPENAI_BASE_URL,no_proxy"]]
)
def test_it_retries_and_is_never_asked_again(railbird, endpoint, monkeypatch, tmp_path, flags):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert play(railbird, *flags)["faults"] == 0
    assert "Final Answer: call" in railbird("replay", "run", "--game", 0).stdout
    assert len(endpoint.prompts) == 4 * 4 * 3  # hands, streets, tries
    assert not any(KEY.encode() in file.read_bytes() for file in (tmp_path / "run").iterdir())


def test_a_wrong_key_is_a_fault_and_is_not_retried(railbird, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong-0123456789")
    assert play(railbird)["fault_kinds"] == {"HTTPError": len(endpoint.prompts)}
