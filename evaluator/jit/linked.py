"""Large tables that kernels reach by name."""

from typing import Any, TypeVar

import llvmlite.binding as llvm
from llvmlite import ir
from numpy.typing import NDArray

Table = TypeVar("Table", bound=NDArray[Any])

_linked: dict[int, tuple[str, NDArray[Any]]] = {}  # by id(), with the array, to keep that id taken


def linked(name: str, table: Table) -> Table:
    """Have kernels read this global array where it lies, and not each from a copy of its own."""
    symbol = f"railbird_{name}"
    if not table.flags.c_contiguous:
        raise ValueError(f"the table '{name}' must be contiguous")
    if any(symbol == taken and it.tobytes() != table.tobytes() for taken, it in _linked.values()):
        raise ValueError(f"another table is linked as '{name}'")
    _linked[id(table)] = symbol, table
    llvm.add_symbol(symbol, table.ctypes.data)
    return table


def linked_table(module: Any, value: object) -> Any:
    """A `linked` table as a global of this LLVM module, or None for any other value."""
    if id(value) not in _linked:
        return None
    symbol, table = _linked[id(value)]
    if symbol not in module.globals:
        data = ir.GlobalVariable(module, ir.ArrayType(ir.IntType(8), table.nbytes), symbol)
        data.global_constant, data.align = True, table.dtype.alignment
    return module.globals[symbol]
