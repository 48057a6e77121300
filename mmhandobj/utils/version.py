"""The version of this package."""

from importlib import metadata


def package_version() -> str | None:
    """None for a checkout that is not installed."""
    try:
        return metadata.version('mmhandobj')
    except metadata.PackageNotFoundError:
        return None
