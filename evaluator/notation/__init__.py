"""Range notation, read into a weight for each of the 1,326 combinations and written back."""

from evaluator.notation.reading import read_range
from evaluator.notation.selecting import top_classes
from evaluator.notation.writing import write_range

__all__ = ["read_range", "top_classes", "write_range"]
