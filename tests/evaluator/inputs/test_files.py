from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator import InputError
from evaluator.inputs import read_text, read_toml, streamed_text


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("files") / "spec.toml"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_endings(saved, encoding, ending):
    text = "José’s bot\nwins €5\n"
    assert read_text(saved(text.replace("\n", ending).encode(encoding))) == text


def test_files_that_cannot_be_read(saved):
    path = saved("x" * 2**24)
    assert read_text(path) == "x" * 2**24
    with pytest.raises(InputError, match="limit of 16,777,216 bytes"):
        read_text(saved("x" * (2**24 + 1)))
    with pytest.raises(InputError, match="is a folder"):
        read_text(path.parent)
    with pytest.raises(InputError, match=r"no file .*sepc.toml. Did you mean 'spec.toml'"):
        read_text(path.with_name("sepc.toml"))
    with pytest.raises(InputError, match="Cannot read"):
        read_text(path / "inside")
    with pytest.raises(InputError, match="save it as CSV"):
        read_text(saved(b"PK\3\4\x14\0\0\0\x08\0\0\0"))
    with pytest.raises(InputError, match="damaged"):
        read_text(saved("a,b\n1,2".encode("utf-16")[:-1]))


def test_only_top_level_keys_are_folded(saved):
    spec = read_toml(saved("Time-Limit = 0.5\n[Bots]\nMy-Bot = 1"))
    assert spec == {"time_limit": 0.5, "bots": {"My-Bot": 1}}


@pytest.mark.parametrize("amount", ["100k", "1,000", "1 000", "100bb", "1/2", "0,5", "1.000", "5%"])
def test_bare_amounts_are_read_as_text(saved, amount):
    spec = read_toml(saved(f"a = {amount} # why\nb=2\n[c]\nd = {amount}"))
    assert spec == {"a": amount, "b": 2, "c": {"d": amount}}


def test_text_is_never_mended(saved):
    assert read_toml(saved('a = """\nb = 1k\n"""\nc = 1k')) == {"a": "b = 1k\n", "c": "1k"}


def test_pasted_from_a_web_page(saved):
    assert read_toml(saved("```toml\ngames =\xa05\n```\n")) == {"games": 5}


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("format = match", 'line 2.*format = "match"'),
        ("strict = True", "strict = true"),
        ("bot = “bob”", "straight quotes"),
        ('bot = "C:\\poker\\mine.py"', "forward slashes"),
        ("games: 5", "key = value"),
        ("stacks = [1k, 2k]", "need quotes"),
        ("SEED = 2", "'seed' twice"),
        ("seed = 2k", "line 2"),
        ("bots = [", "not valid TOML"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_bad_toml_says_how_to_write_it(saved, line, advice):
    with pytest.raises(InputError, match=advice):
        read_toml(saved(f"seed = 1\n{line}"))


@given(st.one_of(st.binary(), st.text(), st.text("aB=1,k.\"'[]{}#\n \xa0`")))
def test_any_file_gives_a_value_or_our_error(saved, content):
    with suppress(InputError):
        assert "\r" not in read_text(saved(content))
    with suppress(InputError):
        assert isinstance(read_toml(saved(content)), dict)


@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a.", "'a b'.", '"a\\"#" . ', "a.\xa0"])
def test_a_key_of_very_many_parts_is_refused_before_it_is_parsed(saved, line, part):
    with pytest.raises(InputError, match="dotted key has more than the limit of 16 parts"):
        read_toml(saved(line.format(part * 10_000 + "a")))


def test_dots_in_text_and_comments_are_no_key(saved):
    dots = "a." * 40
    text = f'a = \'{dots}\' # {dots}\nb = """\n"{dots}""""\nc = [{"0.5, " * 40}]\n{"d." * 15}d = 1'
    spec = read_toml(saved(text))
    assert (spec["a"], spec["b"], spec["c"]) == (dots, f'"{dots}"', [0.5] * 40)


@pytest.mark.parametrize(
    "text", ["€50\n€30\n", "77+,£1,000", "games = 5 # Дмитрий\n", "1,2,x♠" * 20_000], ids=len
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_reads_alike_whole_and_streamed(saved, text, encoding):
    content = text.encode(encoding, "replace")
    with streamed_text(saved(content)) as stream:
        assert stream.read() == content.decode(encoding)
    assert read_text(saved(content)) == content.decode(encoding)
