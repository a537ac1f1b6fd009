"""What several bundled teams share."""
