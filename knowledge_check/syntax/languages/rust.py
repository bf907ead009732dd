"""Rust."""

from knowledge_check.syntax.language import Outline, kinds

OUTLINE = Outline(
    blocks=kinds("source_file block declaration_list match_block field_declaration_list enum_variant_list"),
    symbols=kinds("function_item impl_item trait_item mod_item struct_item enum_item"),
    imports=kinds("use_declaration"),
)
