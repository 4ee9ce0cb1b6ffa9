"""The front ends. Each goes through the service, and none imports another."""
