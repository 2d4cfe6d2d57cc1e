from evaluator.ranges import Range
from tournaments.views.drawing.grid import grid, range_line


def test_the_grid_can_be_read_without_colour():
    rows = grid(Range("AA,AKs:0.5,32o").class_weights, Range("AKo").class_weights).plain.split("\n")
    cells = [row.split() for row in rows]
    assert [len(row) for row in cells] == [13] * 13
    assert [row[:2] for row in cells[:2]] == [["AA", "AKs*"], ["(AKo)", "."]]
    assert cells[12][11:] == ["32o", "."]
    assert max(map(len, rows)) <= 80


def test_a_range_line_can_be_typed_back():
    hands = Range("77+,AJs+,KQo:0.25")
    summary, text = range_line("Calls", hands.class_weights).plain.split(": ")
    assert summary == "Calls 4.8% (63 combinations)"
    assert Range(text) == hands
