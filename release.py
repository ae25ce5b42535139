"""The number of this release. It is written out, since reading the installed metadata is slow."""

RELEASE = "0.1.0"
