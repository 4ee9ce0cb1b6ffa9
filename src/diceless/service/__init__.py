"""The only door for front ends: submit a command, view a table, follow a feed.

`service.Service` is the synchronous door, `live.Live` adds what a server needs, and `access.Access` says who may enter.
"""
