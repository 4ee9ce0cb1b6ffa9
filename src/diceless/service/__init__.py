"""The one entry point for front ends: submit a command, view a table, follow a feed.

`service.Service` is synchronous. `live.Live` runs it on an event loop, for servers and bots.
"""
