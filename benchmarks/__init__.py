"""Time and memory beside other tools, on the same instances and with the answers compared."""
