"""A language model behind an OpenAI-style chat endpoint.

export OPENAI_BASE_URL=http://localhost:8000/v1 OPENAI_API_KEY=...
railbird cash 'chat.py(model="my-model")' tag --hands 500 --concurrency 16 --time-limit 60
"""

import asyncio
import json
import os
import urllib.error
import urllib.request

from harness import Action, Bot, Spot, prompt_for, read_reply

WORTH_RETRYING = (408, 409, 429, 500, 502, 503, 504)


class Chat(Bot):
    model: str = "default"
    tries: int = 4
    pause: float = 1.0  # seconds before the second try, and twice as long before each later one

    def prepare(self) -> None:
        self.url = os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions"

    async def act(self, spot: Spot) -> Action:
        messages = [{"role": "user", "content": prompt_for(spot)}]
        for _ in range(self.tries - 1):
            reply = await self.ask(messages)
            try:
                return read_reply(reply, spot).with_note(reply)
            except ValueError as why:
                messages.append({"role": "assistant", "content": reply})
                messages.append({"role": "user", "content": f"Give one legal action: {why}."})
        reply = await self.ask(messages)
        return read_reply(reply, spot).with_note(reply)

    async def ask(self, messages: list[dict[str, str]]) -> str:
        for attempt in range(self.tries - 1):
            pause = self.pause * 2**attempt
            try:
                return await asyncio.to_thread(self.post, messages)
            except urllib.error.HTTPError as error:
                error.close()
                if error.code not in WORTH_RETRYING:
                    raise
                asked = error.headers.get("Retry-After", "")
                pause = float(asked) if asked.isdigit() else pause
            except OSError:  # the connection failed
                pass
            await asyncio.sleep(pause)
        return await asyncio.to_thread(self.post, messages)

    def post(self, messages: list[dict[str, str]]) -> str:
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get("OPENAI_API_KEY"):  # never a parameter: a run stores those
            headers["Authorization"] = f"Bearer {key}"
        body = json.dumps({"model": self.model, "messages": messages}).encode()
        request = urllib.request.Request(self.url, body, headers)
        with urllib.request.urlopen(request, timeout=300) as response:
            return json.load(response)["choices"][0]["message"]["content"] or ""
