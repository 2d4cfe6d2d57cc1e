from typing import Any

# The parts of each message that are its method's arguments.
_ARGUMENTS = {
    "ask_message": ("valid_actions", "hole_card", "round_state"),
    "game_start_message": ("game_information",),
    "round_start_message": ("round_count", "hole_card", "seats"),
    "street_start_message": ("street", "round_state"),
    "game_update_message": ("action", "round_state"),
    "round_result_message": ("winners", "hand_info", "round_state"),
}


class BasePokerPlayer:
    def set_uuid(self, uuid: str) -> None:
        self.uuid = uuid

    def respond_to_ask(self, message: dict[str, Any]) -> Any:
        return _passed_to(self, "declare_action", message)

    def receive_notification(self, message: dict[str, Any]) -> None:
        _passed_to(self, f"receive_{message['message_type']}", message)


def _passed_to(player: BasePokerPlayer, method: str, message: dict[str, Any]) -> Any:
    return getattr(player, method)(*map(message.get, _ARGUMENTS[message["message_type"]]))
