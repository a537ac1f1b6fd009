"""What several bundled teams share: typed tables, HTTP sources, goals and optional prose."""
