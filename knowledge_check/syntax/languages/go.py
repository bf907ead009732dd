"""Go."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds("source_file block statement_list field_declaration_list import_spec_list"),
    symbols=kinds("function_declaration method_declaration type_spec"),
    imports=kinds("import_declaration import_spec"),
)
