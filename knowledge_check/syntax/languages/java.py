"""Java."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds(
        "program block class_body interface_body constructor_body enum_body enum_body_declarations "
        "switch_block"
    ),
    symbols=kinds(
        "method_declaration constructor_declaration class_declaration interface_declaration "
        "enum_declaration record_declaration"
    ),
    imports=kinds("import_declaration"),
)
