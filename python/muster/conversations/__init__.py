"""Async functions of an agent, which are suspended as their history, and made again by running through it."""
