"""Python."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds("module block"),
    symbols=kinds("function_definition class_definition decorated_definition"),
    imports=kinds("import_statement import_from_statement future_import_statement"),
    optional_parentheses=kinds("tuple tuple_pattern with_clause import_from_statement"),
    either_quote=True,
    docstrings=True,
)
