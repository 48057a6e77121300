"""The types and codes that every layer shares."""
