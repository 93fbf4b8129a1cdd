"""Agents' logs as conversations, with one module for each agent's format."""
