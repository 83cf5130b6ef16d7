"""What analyze and suggestscore both ask of a request."""

from affront.serve.perspective.messages import MOST_BYTES, CommentRequest
from affront.serve.refusals import Refusal


def empty_comment() -> Refusal:
    return Refusal(400, "Comment must be non-empty.", "COMMENT_EMPTY")


def text_of(request: CommentRequest) -> str:
    comment, context = request.comment, request.context
    if not (comment and comment.text):
        raise empty_comment()
    if comment.type == "HTML":
        raise Refusal(400, "Currently, only 'PLAIN_TEXT' comments are supported")
    if (size := len(comment.text.encode())) > MOST_BYTES:
        message = f"Comment text was too many bytes. Value ({size}) exceeded limit ({MOST_BYTES})."
        raise Refusal(400, message, "COMMENT_TOO_LONG")
    if context and context.entries and context.article_and_parent_comment:
        raise Refusal(400, "Context can have either entries or article_and_parent_comment.")
    return comment.text


def languages_of(request: CommentRequest) -> list[str]:
    listed = [request.languages] if isinstance(request.languages, str) else request.languages
    return list(filter(None, listed or ()))
