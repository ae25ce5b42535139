"""The printable card of a noble."""
