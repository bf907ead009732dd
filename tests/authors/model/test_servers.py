"""`openai` and `ollama`, against their recorded replies."""

import json
import os

import pytest

from knowledge_check.authors.model import access, choose_model, connect, destination
from knowledge_check.authors.model.exchange import ModelRequest
from knowledge_check.authors.model.providers import PROVIDERS
from knowledge_check.authors.port import AuthorError, Credit, Material, Unavailable
from knowledge_check.quiz.question import Tokens
from knowledge_check.settings import schema
from knowledge_check.settings.schema import Settings
from tests.authors.model.local_server import LocalServer, cut_short, llama_stream, ollama_stream, recorded
from tests.authors.model.samples import CHOICE, NEW, OLD, OPEN, QUESTIONS, question
from tests.support.claude_server import FAULTS, Raw, error
from tests.support.sandbox import Sandbox

both = pytest.mark.parametrize("provider", ["openai", "ollama"])
STREAMS = {"openai": llama_stream, "ollama": ollama_stream}
WRITTEN = json.dumps(QUESTIONS)
HELLO = ModelRequest("Be brief.", "Hello", {"type": "object"})


def parts(provider, server, env=None, **settings):
    settings = Settings(provider=provider, base_url=server.url, **settings)
    return settings, {"HOME": os.environ["HOME"], **(env or {})}


def model_for(*arguments, **settings):
    model = choose_model(*parts(*arguments, **settings))
    model.warm()
    return model


def size(request):
    return sum(len(message["content"]) for message in request.body["messages"])


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    filler = {
        f"data/t{n}.py": "".join(f"ROW_{n}_{i} = '{'word ' * 40}'\n" for i in range(40)) for n in range(9)
    }
    return Material(Sandbox(tmp_path_factory.mktemp("large")).change(OLD, NEW | filler))


def test_the_table_and_the_setting_name_the_same_providers():
    assert tuple(PROVIDERS) == schema.PROVIDERS
    assert all(callable(row.connect(schema.Settings(), {}).send) for row in PROVIDERS.values())


@pytest.mark.parametrize(
    ("provider", "name"),
    [("openai", "llama-stream.txt"), ("openai", "llama-whole.json"), ("ollama", "ollama-stream.txt")],
)
def test_a_recorded_reply_is_read_and_heard(provider, name):
    heard = []
    with LocalServer(Raw(recorded(name))) as server:
        reply = connect(*parts(provider, server)).send(HELLO, 60, heard.append)
    assert reply.data() == {"ready": "yes"}
    assert "".join(heard) == reply.text
    assert (len(heard) > 1) == ("stream" in name)
    assert reply.tokens.sent and reply.tokens.received


@both
def test_it_writes_grades_reconsiders_and_discusses(provider, material):
    grades = {"grades": [{"id": 1, "form": "explanation", "credits": [{"quote": "both", "concept": 1}]}]}
    ruling, drafts = {"reason": "Inclusive.", "outcome": "stands", "credits": []}, []
    with LocalServer(QUESTIONS, grades, ruling, '{"reply": "Look\u2028here, é."}') as server:
        model = model_for(provider, server)
        written = model.write(material, drafts.append)
        assert model.grade(material, [(question(OPEN), "both")]).credits == ((Credit(0, "both"),),)
        assert model.reconsider(material, question(CHOICE), "D", "No").outcome == "stands"
        assert model.discuss(material, question(CHOICE), "D", "Why?")[0] == "Look\u2028here, é."
    assert [len(draft.questions) for draft in drafts] == [1, 2]
    assert {item.author for item in written.questions} == {provider}
    body = server.requests[0].body
    sent_schema = body.get("format") or body["response_format"]["json_schema"]["schema"]
    assert json.loads(server.requests[0].user.splitlines()[-1]) == sent_schema
    assert body["model"] == {"openai": "model.gguf", "ollama": "smol:latest"}[provider]


@both
@pytest.mark.parametrize(
    ("own", "sent"), [("", None), ("mine", "Bearer mine"), ("claude", None), ("sk-ant-1", None)]
)
def test_a_server_gets_its_own_key_and_never_anthropics(provider, own, sent):
    env = {"ANTHROPIC_API_KEY": "claude", "ANTHROPIC_CUSTOM_HEADERS": "x-key: claude"}
    with LocalServer("{}") as server:
        connect(*parts(provider, server, {**env, f"{provider.upper()}_API_KEY": own})).send(HELLO, 60)
    assert server.requests[0].headers.get("authorization") == sent
    assert "claude" not in str(server.requests[0].headers)


@pytest.mark.parametrize(
    ("field", "refusal"),
    [
        ("response_format", error(400, "invalid_request_error", "json_schema is not supported")),
        ("response_format", Raw("Bad Request", 400)),
        ("response_format", error(500, "server_error", "failed to build the grammar")),
        ("stream_options", Raw('{"detail": [{"loc": ["stream_options"], "msg": "Extra inputs"}]}', 422)),
        ("stream", error(400, "invalid_request_error", "Streaming is not supported")),
    ],
)
def test_a_refused_field_is_left_out(material, field, refusal):
    reply = f"<think>{{hm}}</think>Sure!\n```json\n{WRITTEN}\n```"
    with LocalServer(lambda request: refusal if field in request.body else reply) as server:
        assert len(model_for("openai", server).write(material).questions) == 2
    assert len(server.requests) == 2


def test_a_server_may_ignore_streaming_and_indent_its_reply():
    whole = Raw(json.dumps(json.loads(recorded("llama-whole.json")), indent=2))
    with LocalServer(whole) as server:
        server.pages.clear()
        assert connect(*parts("openai", server)).send(HELLO, 60).tokens == Tokens(87, 8)


def test_ollama_gets_a_context_that_holds_the_request(large):
    with LocalServer(QUESTIONS) as server:
        model_for("ollama", server).write(large)
    (sent,) = server.requests
    assert size(sent) > 60_000
    assert (sent.body["options"]["num_ctx"], sent.body["truncate"]) == (32_768, False)


@both
@pytest.mark.parametrize("context", [4_096, 8_192])
def test_a_small_context_gets_the_best_of_the_change(provider, context, large):
    with LocalServer(QUESTIONS, context=context) as server:
        written = model_for(provider, server).write(large)
    (sent,) = server.requests
    assert size(sent) < 2.4 * context
    assert "+    if order.is_gift and amount <= LIMIT:" in sent.user
    assert {item.path for item in written.left_out} == {f"data/t{n}.py" for n in range(9)}


@both
def test_a_context_that_holds_no_source_is_named(provider, material):
    with LocalServer(QUESTIONS, context=2_048) as server, pytest.raises(AuthorError, match="too small"):
        model_for(provider, server).write(material)
    assert not server.requests


@pytest.mark.parametrize(
    ("provider", "overflow"),
    [
        ("openai", Raw(recorded("llama-too-long.json"), 400)),
        ("openai", error(400, "invalid_request_error", "This model's maximum context length is 4097 tokens")),
        ("openai", Raw("<html>Too large</html>", 413)),
        ("openai", Raw('data: {"error": {"message": "The prompt is too long"}}\n\n')),
        ("openai", llama_stream(WRITTEN, read=4_096)),
        ("openai", llama_stream(WRITTEN[:50], "length", read=3_900)),
        ("ollama", Raw(recorded("ollama-too-long.json"), 400)),
        ("ollama", lambda request: ollama_stream(WRITTEN, read=request.body["options"]["num_ctx"])),
    ],
)
def test_a_request_that_was_refused_or_cut_is_sent_again_smaller(provider, overflow, large):
    with LocalServer(lambda request: overflow if size(request) > 14_000 else QUESTIONS, context=0) as server:
        written = model_for(provider, server).write(large)
    assert size(server.requests[0]) > 60_000 and size(server.requests[-1]) <= 14_000
    assert len(written.questions) == 2 and len(written.left_out) == 9


@both
def test_a_dropped_stream_starts_over(provider):
    heard = []
    with LocalServer(cut_short(STREAMS[provider](WRITTEN)), WRITTEN) as server:
        reply = connect(*parts(provider, server)).send(HELLO, 60, heard.append)
    assert heard.index("") > 0
    assert "".join(heard[heard.index("") :]) == reply.text == WRITTEN


@both
@pytest.mark.parametrize(
    ("fault", "cause", "is_hard"),
    [
        (FAULTS["unauthorized"], r"rejected the credentials \(401\); check \w+_API_KEY", True),
        (FAULTS["rate limited"], "try again in 3600 s", True),
        (FAULTS["html"], "other than a message", False),
        (FAULTS["empty body"], "other than a message", False),
        (FAULTS["broken body"], "broken JSON", False),
        (FAULTS["hang"], "within 1 s", True),
        (FAULTS["trickle"], "within 1 s", True),
        (Raw('{"error": "model \'x\' not found"}', 404), "model 'x' not found.*check `model`", False),
        (Raw("", 307, {"Location": "/elsewhere/api/chat"}), "307.*`base_url`", False),
    ],
)
def test_every_fault_is_one_line(provider, fault, cause, is_hard):
    with LocalServer(fault) as server, pytest.raises(AuthorError, match=cause) as raised:
        connect(*parts(provider, server, timeout=1)).send(HELLO, 1 if fault.pace else 60)
    assert isinstance(raised.value, Unavailable) == is_hard
    assert "\n" not in str(raised.value)


@both
def test_a_reply_that_was_cut_off_says_so(provider):
    with LocalServer(STREAMS[provider]("{", "length")) as server, pytest.raises(AuthorError, match="cut off"):
        connect(*parts(provider, server)).send(HELLO, 60)


def test_ollama_never_picks_a_cloud_model():
    models = [{"name": "big:cloud", "remote_host": "https://ollama.invalid"}, {"name": "nomic-embed-text"}]
    with LocalServer("{}") as server, pytest.raises(AuthorError, match="ollama pull"):
        server.pages["/api/tags"] = json.dumps({"models": models})
        connect(*parts("ollama", server)).send(HELLO, 60)
    assert "Ollama's cloud" in destination(*parts("ollama", server, model="big:cloud"))


@pytest.mark.parametrize(
    ("provider", "given", "url"),
    [
        ("openai", "", "https://api.openai.com/v1"),
        ("openai", "localhost:8080", "http://localhost:8080/v1"),
        ("openai", "gw.invalid/api/v1/", "https://gw.invalid/api/v1"),
        ("openai", "http://gw.invalid/v1/chat/completions", "http://gw.invalid/v1"),
        ("ollama", "", "http://localhost:11434"),
        ("ollama", "0.0.0.0", "http://0.0.0.0:11434"),
        ("ollama", ":9000", "http://localhost:9000"),
        ("ollama", "https://gw.invalid/ollama/v1/", "https://gw.invalid/ollama"),
    ],
)
def test_addresses_as_people_give_them(provider, given, url):
    assert access.base_url(Settings(provider=provider, base_url=given), {}) == url
    assert access.base_url(Settings(provider=provider), {PROVIDERS[provider].url_variable: given}) == url
