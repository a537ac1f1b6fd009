"""The gateway that every tool call passes, from a model or from code, with a file for each stage.

A write passes validate, sources, require, repeat, approval, intent, invoke and outcome, in the
order that `write.py` shows. `doubt.py` settles an outcome that is unknown.
"""

from kingpost.tools.gateway.pipeline import call_tool, count_call, refuse

__all__ = ["call_tool", "count_call", "refuse"]
