"""The HTTP server: start-up, settings, request guards and WebSockets."""
