from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator import InputError
from evaluator.inputs import Columns, read_table


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "prizes.csv"

    def read(text):
        path.write_bytes(text.encode())
        return read_table(path, Columns(["last_place", "share"], optional=["bot"]))

    return read


def values(rows):
    return [(row.count("last_place"), row.number("share")) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "last_place,share\n1,0.875\n1500,0.125\n",
        '\ufeffLast Place , SHARE\r\n1, 87.5%\r\n"1,500", 12.5 %',
        "sep=;\nLastPlace;Share\n1;0,875\n1.500;0,125\n",
        "share\tlast-place\n0,875\t1\n0,125\t1 500\n",
        "Share of the pool, by place\n,,\n,last_place,share,\n,1,.875,\n\n,1500,.125,\n,,,\n",
        "last_place;Share (%)\n1;87,5\n1500;12,5\nTotal;100\n",
        "# prizes\nlast_place,share,Notes\n1,.875,winner\n# the rest\n1500,.125\n",
        "```csv\nlast_place,share\n1,.875\nlast_place,share\n1500,.125\n```",
    ],
)
def test_spreadsheets_agree_with_a_clean_file(table, text):
    assert values(table(text)) == [(1, 0.875), (1500, 0.125)]


def test_rows_keep_their_lines_and_their_text(table):
    rows = table('Prizes\n\nlast_place;share;bot\n1;0,5;"two\nlines"\n\n2;0,5;22,33\n3;0')
    assert [(row.line, row["bot"]) for row in rows] == [(4, "two\nlines"), (7, "22,33"), (8, "")]


def test_other_cells_settle_the_decimal_mark(table):
    assert values(table("last_place;share\n1;1,250\n2;0,5"))[0] == (1, 1.25)
    assert values(table("last_place;share\n1;1,250\n2;0.5"))[0] == (1, 1250)
    assert values(table("last_place;share\n1;1.250\n2;0,5"))[0] == (1, 1250)


def test_a_bot_named_total_is_kept(table):
    assert len(table("bot,last_place,share\nbob,1,0.7\ntotal,2,0.3")) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("last_place,shaer\n1,1", "line 1: unknown column 'shaer'. Did you mean 'share'"),
        ("last_place,share,bott\n1,1,x", "Did you mean 'bot'"),
        ("last_place\n1", "'share' is missing"),
        ("last_place,share,Share\n1,1,1", "appears twice"),
        ("1,0.5\n2,0.5", "needs a header"),
        ("", "needs a header"),
        ("last_place,share\n", "no rows"),
        ("last_place,share\n1,0,5", "line 2: '5' is under no column.*quotes"),
        ("last_place,share,bot\n1,000,1", "'1,000' is read as two cells"),
        ("last_place;share\n1;1,250", "line 2: share is ambiguous"),
        ("last_place,share\n1,1\n2,", "prizes.csv, line 3: share is empty"),
        ("last_place,share\n1,1\n#REF!,1", "line 3: last_place .*'#REF!'"),
        ("last_place,share\n#1,1\n2,1", "line 2: last_place .*'#1'"),
    ],
)
def test_bad_tables_name_the_cause(table, text, cause):
    with pytest.raises(InputError, match=cause):
        values(table(text))


@given(
    st.sampled_from(["", "last_place,share\n", "share;last_place;bot\n"]),
    st.one_of(st.text(), st.text('01,;.\t"%#\n ')),
)
def test_any_text_gives_rows_or_our_error(table, header, body):
    with suppress(InputError):
        assert values(table(header + body))
