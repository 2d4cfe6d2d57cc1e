"""A language model behind an OpenAI-style chat endpoint. It needs `pip install openai`.

export OPENAI_BASE_URL=http://localhost:8000/v1 OPENAI_API_KEY=...
railbird cash 'chat.py(model="my-model")' tag --hands 500 --concurrency 16 --time-limit 60
"""

import functools
import os

from openai import AsyncOpenAI

from harness import Action, Bot, Spot, prompt_for, read_reply


@functools.cache
def client() -> AsyncOpenAI:
    """It retries whatever is worth retrying. The key is never a parameter: a run stores those."""
    key = os.environ.get("OPENAI_API_KEY") or "none"
    return AsyncOpenAI(base_url=os.environ["OPENAI_BASE_URL"], api_key=key, max_retries=3)


class Chat(Bot):
    model: str = "default"
    tries: int = 4  # for a reply that states an action

    def prepare(self) -> None:
        self.ask = client().chat.completions.create

    async def act(self, spot: Spot) -> Action:
        messages = [{"role": "user", "content": prompt_for(spot)}]
        why = "it was never asked"
        for _ in range(self.tries):
            choice = (await self.ask(model=self.model, messages=messages)).choices[0]
            reply = choice.message.content or ""
            if choice.finish_reason in ("length", "content_filter"):
                why = f"the reply was cut off ({choice.finish_reason})"
            else:
                try:
                    return read_reply(reply, spot).with_note(reply)
                except ValueError as error:
                    why = str(error)
            again = f'I cannot play that: {why}. Reply only "Final answer: " and one legal action.'
            messages += [
                {"role": "assistant", "content": reply},
                {"role": "user", "content": again},
            ]
        raise ValueError(f"No action in {self.tries} tries: {why}")
