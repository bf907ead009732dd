import html
import re

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from knowledge_check.text.escaping import code_span, fenced, markdown, one_line

HOSTILE = st.lists(
    st.sampled_from([*"`*_[]()<>!#@\\&|~-+=\n\t\x1b a", "```", "1.", "<b>", "http://x", "&amp;"])
).map("".join)


@given(HOSTILE)
def test_markdown_stays_text(text):
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    assert set(re.findall(r"<(\w+)", render(markdown(text)))) <= {"p", "code"}
    assert html.unescape(re.sub("<.*?>", "", render(code_span(text)))).strip() == one_line(text)
    assert re.findall(r"<(\w+)", render(fenced(text))) == ["pre", "code"]
