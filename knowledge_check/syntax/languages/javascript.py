"""JavaScript and TypeScript."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds("program statement_block class_body switch_body interface_body enum_body"),
    symbols=kinds(
        "function_declaration generator_function_declaration class_declaration abstract_class_declaration "
        "method_definition interface_declaration enum_declaration internal_module"
    ),
    imports=kinds("import_statement"),
    closures=kinds("arrow_function function_expression"),
    either_quote=True,
)
