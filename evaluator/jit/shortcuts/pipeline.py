"""numba's compiler, less the work that our kernels do not need."""

from types import CodeType
from typing import Any

from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.compiler_machinery import PassManager, register_pass

from evaluator.jit.shortcuts.lowering import ShortLowering
from evaluator.jit.shortcuts.scalars import remembering, use_shortcuts


class LeanCompiler(compiler.Compiler):  # type: ignore[misc]
    library_class: type  # where the code goes

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = self.library_class(codegen, function.__qualname__)
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        (usual,) = super().define_pipelines()
        passes = _LeanPasses(usual.pipeline_name)
        for step, description in usual.passes:
            passes.add_pass(_Lowering if step is typed_passes.NativeLowering else step, description)
        passes.finalize()
        return [passes]


class _LeanPasses(PassManager):  # type: ignore[misc]
    def _runPass(self, index: int, step: Any, state: Any) -> None:
        """numba's own also spells out the arguments for its listeners, slowly for a record."""
        if isinstance(step, typed_passes.NopythonTypeInference):
            usual, state.typingctx = state.typingctx, remembering(state.typingctx)
            use_shortcuts(state.func_ir, usual)
            step.run_pass(state)
            state.typingctx = usual
        elif not _is_needless(step, state):
            step.analysis = self._analysis
            step.run_pass(state)


def _is_needless(step: Any, state: Any) -> bool:
    """Code that cannot allocate has no array expressions to fuse, and no variables to release."""
    if state.flags.nrt:
        return False
    if isinstance(step, untyped_passes.InlineClosureLikes):
        return not any(isinstance(it, CodeType) for it in state.func_id.code.co_consts)
    if isinstance(step, typed_passes.NopythonRewrites):  # but it may name a field by a string
        return not any(isinstance(it, types.StringLiteral) for it in state.typemap.values())
    return isinstance(step, typed_passes.IRLegalization)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "railbird_lowering"
    lowering_class = ShortLowering
