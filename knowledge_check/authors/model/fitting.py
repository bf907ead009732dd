"""Whether a request fits a model's context, judged without its tokenizer."""

from __future__ import annotations

import re

from knowledge_check.authors.model.exchange import ModelRequest
from knowledge_check.authors.port import AuthorError

BYTES_PER_TOKEN = 3.5  # few, to be safe: prose has about 4.5
REPLY_TOKENS = 4_000  # kept free for the reply, or a third of a small context
SMALLEST_CONTEXT = 2_048

_TOO_LONG = (
    r"(?i)context[ _](size|length|window)|(prompt|input|request|messages?)( is| was)? too (long|large)"
    r"|too many (input )?tokens|max_model_len|maximum model length"
)
_LIMIT = r"(?i)(?:context (?:size|length|window)|model length)\D{0,12}(\d{3,9})|(\d{3,9}) maximum"


class TooLong(AuthorError):
    """The same call may succeed with a request of at most `room` characters."""

    def __init__(self, room: int) -> None:
        super().__init__(room)  # as it is, so that it pickles
        self.room = room

    def __str__(self) -> str:
        return "the request is too long for the model's context (give it 8,000 tokens or more)"


def tokens_in(request: ModelRequest) -> int:
    return int(len(request.text.encode()) / BYTES_PER_TOKEN)


def require_fit(request: ModelRequest, context: int) -> None:
    """A context of 0 is an unknown one."""
    allowed = context - min(REPLY_TOKENS, context // 3, request.max_tokens)
    if context and tokens_in(request) > allowed:
        raise TooLong(int(0.98 * len(request.text) * allowed / tokens_in(request)))


def overflowed(request: ModelRequest, context: int = 0) -> TooLong:
    """For a request that is known not to have fitted, whatever the estimate says."""
    try:
        require_fit(request, context)
    except TooLong as estimated:
        return estimated
    return TooLong(len(request.text) - len(request.user) // 2)


def require_no_complaint(request: ModelRequest, status: int, complaint: str) -> None:
    if status == 413 or (status != 429 and re.search(_TOO_LONG, complaint)):
        limit = re.search(_LIMIT, complaint)
        raise overflowed(request, int(limit[1] or limit[2]) if limit else 0)


def require_whole(request: ModelRequest, tokens_read: int) -> None:
    """Some servers cut a prompt and say nothing. They then count a power of two of tokens, or far too few."""
    is_round = 2 ** (tokens_read - 1).bit_length() - tokens_read <= 4 and tokens_read < 1.5 * tokens_in(
        request
    )
    is_few = tokens_read < len(" ".join(request.text.split())) / 6
    if tokens_read >= SMALLEST_CONTEXT - 4 and (is_round or is_few):
        raise overflowed(request, tokens_read)
