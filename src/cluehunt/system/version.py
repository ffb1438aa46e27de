"""The number of this release. It lives here so that no module has to import the root package."""

__version__ = "0.2.0"
