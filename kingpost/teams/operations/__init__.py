"""A daily shop report, with the price changes that follow from it."""
