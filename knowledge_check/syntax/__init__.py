"""Facts from tree-sitter. Anything here can crash the interpreter: call it through `isolation`."""
