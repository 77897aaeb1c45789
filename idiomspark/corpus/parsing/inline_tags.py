"""Tags inside running text, and what a reader sees in their place."""

import re

_INLINE = (
    b"a abbr b big cite code del em font i ins mark q s small span strike strong sub sup tt u wbr"
)
_BLOCK = (
    b"article aside blockquote body center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6"
    b" head header hr html li nav ol p pre section table tbody td th thead title tr ul"
)
_HTML = {
    **dict.fromkeys(_INLINE.split(), b""),
    **dict.fromkeys(_BLOCK.split(), b"\n\n"),
    b"img": b" ",
    b"br": b"\n",
}
_NAME = rb"(?P<slash>/?)(?P<name>[A-Za-z][\w:-]{0,30}+)"
_REACH = 4000  # bytes, within which an element is looked for to end

TAG = rb"""<%b(?P<rest>(?:[\s/](?:="[^"<]*+"|='[^'<]*+'|[^<>]){0,2000}+)?)>""" % _NAME
ESCAPED = (
    rb"&(?:amp;)?lt;%b(?P<rest>(?:[ /](?:[^&<>\n]|&(?!(?:amp;)?[lg]t;)){0,2000}+)?)&(?:amp;)?gt;"
    % _NAME
)
UNSEEN = rb"<(?:!--.{0,4000}?-->|(?i:(script|style)\b[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1>))"
# "[i]" alone may be an index or an editor's letter, so a short tag needs its end.
BBCODE = (
    rb"\[(?i:/[biu]\]|([biu])\](?=[^\n]{0,500}?\[/\1\])"
    rb"|/?(?:url|color|size|font|quote|spoiler)(?:=[^\[\]\n]{1,500}+)?\])"
)
_ATTRIBUTES = re.compile(rb"(?:\s++[\w:-]++)+=\S|\s*+/\Z")


def replacement(tag: re.Match[bytes]) -> bytes | None:
    """None for what is text: "a <b and c> d", "<nick>", "<laughs>"."""
    name, rest, text = tag["name"].lower(), tag["rest"], tag.string
    is_html = name in _HTML
    is_tag = (
        _ATTRIBUTES.match(rest)
        or (not rest.strip() and (is_html or tag["slash"]))
        or text.find(b"</%b>" % tag["name"], tag.end(), tag.end() + _REACH) >= 0
    )
    if not is_tag:
        return None
    following = text[tag.end() : tag.end() + 4]
    if name == b"br" and following.lstrip()[:1].islower():
        return b" "  # a line break inside a sentence
    if is_html:
        return _HTML[name]
    # Another element may be a field, whose words must not run into the next one's.
    is_tight = text[tag.start() - 1 : tag.start()].strip() and following[:1].isalnum()
    return b" " if is_tight else b""
