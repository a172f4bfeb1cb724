"""`wayword mcp`: the front end for LLM agents."""
