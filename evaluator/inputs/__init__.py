"""Input as people write it: every reader gives a value, or an InputError that names the cause."""

from evaluator.inputs.lists import MAX_SIZES, Menu, listed_stacks, read_menu, read_stacks
from evaluator.inputs.numbers import (
    MAX_CHIPS,
    parse_blinds,
    parse_chips,
    parse_count,
    parse_number,
    settled_mark,
    without_currency,
)
from evaluator.inputs.prizes import read_prize_table, read_prizes
from evaluator.inputs.tables import Columns, Row, read_table
from evaluator.inputs.text import MAX_FILE_BYTES, read_text, streamed_text
from evaluator.inputs.toml import fold_key, load_toml, read_toml
