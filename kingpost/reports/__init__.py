"""Self-contained HTML reports, with charts as inline SVG and nothing loaded from elsewhere."""

from kingpost.reports.charts import bar_chart, line_chart
from kingpost.reports.page import Report, check_report

__all__ = ["Report", "bar_chart", "check_report", "line_chart"]
