"""A folder of invoices into one table."""
