"""C#."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds("compilation_unit block declaration_list switch_body enum_member_declaration_list"),
    symbols=kinds(
        "method_declaration constructor_declaration property_declaration local_function_statement "
        "class_declaration struct_declaration interface_declaration record_declaration enum_declaration"
    ),
    imports=kinds("using_directive"),
)
