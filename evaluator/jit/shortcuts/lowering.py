"""From numba's IR to LLVM's, by short ways for what kernels do most.

numba writes some sixty instructions for `hand.stack[seat]`, and leaves LLVM to clear them away.
Whatever is not handled here goes numba's own way.
"""

import math
import operator
from typing import Any

from llvmlite import ir as llvm_ir
from numba import types
from numba.core import ir, lowering

from evaluator.jit.linked import linked_table
from evaluator.jit.shortcuts.scalars import are_numbers

_PLAYING = "evaluator.rules.", "harness.", "tournaments."
_INT64 = llvm_ir.IntType(64)


class ShortLowering(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, descriptor: Any) -> None:
        super().setup_function(descriptor)
        features = self.context.codegen().magic_tuple()[2]
        is_kernel = not (self.flags.nrt or self.flags.forceinline)
        plays = is_kernel and descriptor.modname.startswith(_PLAYING)
        if plays and "+avx" in features.split(","):
            # The loops of play are short. Wide registers gain nothing there, and must be cleared
            # before each call, which on some processors costs as much as a simple decision.
            narrow = f'"target-features"="{features},+prefer-128-bit,-allow-light-256-bit"'
            set.add(self.function.attributes, narrow)  # llvmlite's `add` refuses a value

    def lower_assign(self, kind: Any, assignment: Any) -> Any:
        value = assignment.value
        if isinstance(value, ir.Global) and (start := linked_table(self.module, value.value)):
            return self._array(kind, start, value.value.shape, value.value.strides)
        return super().lower_assign(kind, assignment)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "getattr" and isinstance(kind, types.NestedArray):
            record = self.typeof(expression.value.name)
            if isinstance(record, types.Record):
                at = [_INT64(0), _INT64(record.offset(expression.attr))]
                start = self.builder.gep(self.loadvar(expression.value.name), at, inbounds=True)
                return self._array(kind, start, kind.shape, kind.strides)
        if expression.op in ("getitem", "static_getitem") and isinstance(kind, types.Number):
            index = expression.index if expression.op == "getitem" else expression.index_var
            if element := self._element(expression.value, index):
                dtype = self.typeof(expression.value.name).dtype
                return self.context.cast(self.builder, self.builder.load(element), dtype, kind)
        return super().lower_expr(kind, expression)

    def lower_inst(self, statement: Any) -> Any:
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            index = statement.index if isinstance(statement, ir.SetItem) else statement.index_var
            is_number = are_numbers(self.typeof(statement.value.name))
            if is_number and (element := self._element(statement.target, index)):
                dtype = self.typeof(statement.target.name).dtype
                return self.builder.store(self._cast_var(statement.value, dtype), element)
        return super().lower_inst(statement)

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        """numba would look for a form with constant operands, which only a power has."""
        signature, operands = self.fndesc.calltypes[expression], (expression.lhs, expression.rhs)
        function = self.context.typing_context.resolve_value_type(operation)
        typed = are_numbers(*signature.args) and signature.args in function._impl_keys
        if not typed or operation in (operator.pow, operator.ipow):
            return super().lower_binop(kind, expression, operation)
        values = list(map(self._cast_var, operands, signature.args))
        result = self.context.get_function(function, signature)(self.builder, values)
        return self.context.cast(self.builder, result, signature.return_type, kind)

    def _array(self, kind: Any, start: Any, shape: Any, strides: Any) -> Any:
        """One that owns no memory, and is constant but for where it starts."""
        model = self.context.data_model_manager[kind]
        known = {
            "nitems": math.prod(shape),
            "itemsize": self.context.get_abi_sizeof(self.context.get_data_type(kind.dtype)),
            "shape": list(shape),
            "strides": list(strides),
        }
        struct, data = model.get_value_type(), model.get_field_position("data")
        fields: list[Any] = [None] * model.field_count
        for name, value in known.items():
            fields[model.get_field_position(name)] = value
        start = self.builder.bitcast(start, struct.elements[data])
        return self.builder.insert_value(struct(fields), start, data)

    def _element(self, array: Any, index: Any) -> Any:
        """The address of one number in a contiguous array, or None for any other indexing."""
        kind, builder = self.typeof(array.name), self.builder
        if index is None or self.context.enable_boundscheck or not _holds_numbers(kind):
            return None
        index_kind = self.typeof(index.name)
        several = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if several else [index_kind]
        if len(kinds) != kind.ndim or not all(isinstance(it, types.Integer) for it in kinds):
            return None
        field = self.context.data_model_manager[kind].get_field_position
        struct, indices, offset = self.loadvar(array.name), self.loadvar(index.name), None
        for axis, own in enumerate(kinds):
            place = builder.extract_value(indices, axis) if several else indices
            place = self.context.cast(builder, place, own, types.intp)
            length = builder.extract_value(struct, [field("shape"), axis])
            if own.signed:
                from_end = builder.icmp_signed("<", place, _INT64(0))
                place = builder.select(from_end, builder.add(place, length), place)
            offset = builder.add(builder.mul(offset, length), place) if axis else place
        return builder.gep(builder.extract_value(struct, field("data")), [offset])


def _holds_numbers(kind: Any) -> bool:
    return (
        type(kind) in (types.Array, types.NestedArray)
        and isinstance(kind.dtype, types.Integer | types.Float)
        and kind.layout == "C"
        and kind.aligned
        and kind.ndim > 0
    )
