"""A folder of invoices into one table."""

from kingpost.core.extras import needing

with needing("invoices", "The invoices team"):
    import babel  # noqa: F401
    import defusedxml  # noqa: F401
