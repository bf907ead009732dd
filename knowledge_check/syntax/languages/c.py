"""C."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds(
        "translation_unit compound_statement field_declaration_list declaration_list enumerator_list "
        "preproc_if preproc_ifdef preproc_else preproc_elif"
    ),
    symbols=kinds("function_definition"),
    imports=kinds("preproc_include"),
)
