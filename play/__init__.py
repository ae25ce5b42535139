"""Duels at the table: one service, kept in an event log, for the terminal and the web page alike."""
