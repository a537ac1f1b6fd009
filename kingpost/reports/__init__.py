"""Self-contained HTML reports, with charts as inline SVG and nothing loaded from elsewhere."""
