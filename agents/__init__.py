"""Agents: whatever chooses for a duelist."""
