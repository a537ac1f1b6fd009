"""Checks on answers and arguments that need no model, and masking."""

import logging

from kingpost.checks.actions import Action
from kingpost.checks.claims import unbacked_claims
from kingpost.checks.evidence import Evidence
from kingpost.checks.grounding import ungrounded
from kingpost.checks.leakage import leaks
from kingpost.checks.masking import MaskingFilter, mask, redact
from kingpost.checks.sources import ungrounded_arguments

logging.getLogger("kingpost").addFilter(MaskingFilter())

__all__ = [
    "Action",
    "Evidence",
    "MaskingFilter",
    "leaks",
    "mask",
    "redact",
    "unbacked_claims",
    "ungrounded",
    "ungrounded_arguments",
]
