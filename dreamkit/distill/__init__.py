"""Distill: skills, commands and subagents from work that keeps being repeated."""
