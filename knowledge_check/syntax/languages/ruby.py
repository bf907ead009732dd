"""Ruby."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds("program body_statement block_body then else do begin ensure"),
    symbols=kinds("method singleton_method class module"),
    imports=kinds(""),
    optional_parentheses=kinds("argument_list method_parameters"),
    either_quote=True,
)
