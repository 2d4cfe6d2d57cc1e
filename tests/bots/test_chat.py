"""The example bot for a chat endpoint, against a mock on loopback."""

import http.server
import json
import threading

import pytest

from tests.command import ROOT

KEY = "sk-test-0123456789"


def said(content, finish_reason="stop"):
    return {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


CALL = said("I won't fold.\nFinal Answer: call")


class Endpoint(http.server.BaseHTTPRequestHandler):
    """For each spot it gives the server's `answers` in turn: (status, body, bytes left out)."""

    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        prompt, seen, answers = messages[0]["content"], self.server.prompts, self.server.answers
        status, answer, missing = answers[min(seen.count(prompt), len(answers) - 1)]
        status = status if self.headers["Authorization"] == f"Bearer {KEY}" else 401
        seen.append(prompt)
        body = json.dumps(answer).encode()
        self.send_response(status if self.path == "/v1/chat/completions" else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body) + missing))
        self.send_header("Retry-After", "0.01")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.prompts = []
        server.answers = [(429, {}, 0), (200, said("Hmm."), 0), (200, CALL, 0)]
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def play(railbird, *flags):
    bot = f"chat={ROOT / 'examples/chat.py'}"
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
    assert play(railbird)["fault_kinds"] == {"AuthenticationError": len(endpoint.prompts)}


@pytest.mark.parametrize(
    "first",
    [(529, {}, 0), (200, CALL, 9), (200, said("I go all in", "length"), 0)],
    ids=["overloaded", "cut body", "cut reply"],
)
def test_it_asks_again_after_a_mishap(railbird, endpoint, monkeypatch, first):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint.answers = [first, (200, CALL, 0)]
    assert play(railbird)["faults"] == 0
    assert len(endpoint.prompts) == 4 * 4 * 2


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((404, {"error": {"message": "The model does not exist"}}, 0), "model does not exist"),
        ((200, said("If I go all in here, the", "length"), 0), "cut off (length)"),
    ],
)
def test_a_fault_has_the_reason(railbird, endpoint, monkeypatch, answer, reason):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    endpoint.answers = [answer]
    assert play(railbird)["faults"]
    found = json.loads(railbird("report", "run", "--json", "--sample", 0).stdout)
    assert reason in found["first_faults"][0]["message"]
