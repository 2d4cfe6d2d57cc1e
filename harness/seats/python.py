"""The driver of a plain Python bot. The jitted loop calls into Python for each of its decisions."""

import ctypes
from array import array
from typing import Annotated, Any

from evaluator.jit.kernels import kernel
from evaluator.jit.records import Ints, address_of, new_record, offset, reader, record_address
from evaluator.rules.actions import Action
from evaluator.rules.chance import random_stream
from harness.bot.base import Bot, arguments_of, call_hook, hooks_of, listens
from harness.bot.fields import Extras
from harness.bot.spot import Spot
from harness.bot.view import HandResult, HandView
from harness.engine import objects
from harness.engine.asking import DONE, tell_python
from harness.engine.calls import seat_address
from harness.engine.objects import call_python, object_at, slot_of
from harness.engine.table import Player, player_at, table_at
from harness.seats.driver import HOOK, Callback, Context, Driver
from harness.seats.filled import SPARE_ADDRESS, new_spot
from harness.seats.generators import Generators, seed_generators
from harness.seats.privacy import Private, Seatings


class Callables:
    """The id() of each Python function of one entry."""

    renew: int
    act: int
    hand_ended: int
    on_hook: int
    spare_spot: int  # and of the objects that its spots are made from
    extras: int

    # While `act` has no wrapper, the kernel saves a frame by doing the same itself, with these.
    bare_act: int
    method: int  # its name
    words: Annotated[Ints, 5]  # the bot and the spot, then the three parts of an exception
    action_class: int
    true: int
    reply_for: int
    reply_for_error: int


callables_at = reader(Callables)
NO_EXTRAS = Extras(iter(()))  # for a view that is only passed on to another process
_CODE, _PLAIN = slot_of(Action, "_code"), slot_of(Action, "_plain")
_WORDS_AT = offset(Callables, "words")


@kernel
def _renew(table: int, player: int) -> int:
    return tell_python(callables_at(player_at(player).state).renew, table_at(table))


@kernel
def _act(table_address: int, player: int) -> int:
    hand, own = table_at(table_address).hand, callables_at(player_at(player).state)
    spot = new_spot(hand, own.spare_spot, own.extras)
    if own.act != own.bare_act:
        return call_python(own.act, spot)
    own.words[1], words = spot, address_of(own) + _WORDS_AT
    action = objects.try_method(own.method, words, 2, 0)
    objects.release(spot)
    if not action:
        objects.take_error(words + 16, words + 24, words + 32)
        return call_python(own.reply_for_error, objects.python_bytes(words + 16, 24))
    answer = object_at(action)
    if answer.kind != own.action_class or answer.slots[_PLAIN] != own.true:
        return call_python(own.reply_for, action)
    code = objects.number_in(answer.slots[_CODE])
    objects.release(action)
    return code


@kernel
def _hand_ended(table: int, player: int) -> int:
    return tell_python(callables_at(player_at(player).state).hand_ended, table_at(table))


@kernel
def _on_hook(table: int, player: int) -> int:
    return tell_python(callables_at(player_at(player).state).on_hook, table_at(table))


def seat_in_python(player: Player, context: Context, listens: bool, hooks: int) -> Callables:
    """Have an entry's seat call the functions that the caller then puts in the record."""
    callables = new_record(Callables)
    context.hold(callables)
    callables.spare_spot, callables.extras = SPARE_ADDRESS, id(NO_EXTRAS)
    player.state, player.hooks = record_address(callables), hooks
    player.renew, player.act = seat_address(_renew), seat_address(_act)
    player.hand_ended = seat_address(_hand_ended) if listens else 0
    player.on_hook = seat_address(_on_hook) if hooks else 0
    return callables


class PythonDriver(Driver):
    def __init__(self, bot: Bot, context: Context) -> None:
        super().__init__(context)
        self._class, self._arguments = type(bot), arguments_of(bot)
        next(random_stream(0))  # compiled now, not within a bot's time limit

    def stand_in_for(self, instance: Bot, private: Private) -> Any:
        """The object whose methods the seat calls in place of the instance's."""
        return instance

    def equip(self, player: Player) -> None:
        context, place = self._context, self._place
        callables = seat_in_python(player, context, listens(self._class), hooks_of(self._class))
        privacy, seatings = context.shared.privacy, Seatings()
        draws, variables = privacy.may_draw(place), privacy.globals.get(place)
        private = Private(Generators() if draws else context.common_generators, variables)
        context.privates[int(player.id)] = private
        bot: Any = None
        extras: Any = None
        words = callables.words

        def renew(_: bytes) -> int:
            nonlocal bot, extras
            key = int(player.key)
            extras = Extras(random_stream(key), context.payouts)
            callables.extras = id(extras)
            try:
                private.sit(context.seating(seatings), seatings.replayed)
                private.use()
                seed_generators(key)
                bot = context.instances[int(player.id)] = self._class(**self._arguments)
                bot = self.stand_in_for(bot, private)
                words[0] = id(bot)
            except BaseException as error:
                return context.caught(error)
            return DONE

        def act(spot: Spot) -> int:
            try:
                action = bot.act(spot)
                if type(action) is Action and action._plain:
                    return action._code
                return context.reply_for(action)
            except BaseException as error:
                return context.caught(error)

        def hand_ended(public: bytes) -> int:
            try:
                bot.hand_ended(HandResult._of(public, extras))
            except BaseException as error:
                return context.caught(error)
            return DONE

        def on_hook(public: bytes) -> int:
            try:
                call_hook(bot, context.words[HOOK], HandView._of(public, extras))
            except BaseException as error:
                return context.caught(error)
            return DONE

        calls: dict[str, Callback] = {"renew": renew, "act": act}
        calls |= {"hand_ended": hand_ended, "on_hook": on_hook}
        in_a_lane = context is not context.shared.main
        if draws or place in privacy.crowded or (in_a_lane and (variables or not privacy.in_force)):
            calls = {name: private.around(call, draws) for name, call in calls.items()}
        context.call_back(callables, **calls)
        callables.bare_act, callables.method, words[0] = context.hold(act), id("act"), id(bot)
        callables.action_class, callables.true = id(Action), id(True)
        callables.reply_for = context.hold(self._reply_for)
        callables.reply_for_error = context.hold(self._reply_for_error)

    def _reply_for(self, action: object) -> int:
        try:
            return self._context.reply_for(action)
        except BaseException as error:
            return self._context.caught(error)

    def _reply_for_error(self, parts: bytes) -> int:
        try:  # this raises it again
            return int(ctypes.pythonapi.PyErr_Restore(*map(ctypes.c_void_p, array("q", parts))))
        except BaseException as error:
            return self._context.caught(error)
