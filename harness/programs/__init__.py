"""Bots that play from another process: the processes, and the protocols that they speak."""

from harness.programs.acpc_client import AcpcProgram
from harness.programs.json_lines import JsonProgram
from harness.programs.program import Program

__all__ = ["AcpcProgram", "JsonProgram", "Program"]
