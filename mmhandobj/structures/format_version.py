"""The version that checkpoints, exports, run settings and result files record."""

# Raise it when an earlier release would misread a file. Added keys do not count.
FORMAT_VERSION = 1
