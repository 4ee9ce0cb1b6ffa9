"""A post's Markdown as safe HTML."""

from markdown_it import MarkdownIt

# This preset escapes typed HTML and refuses script links. Images are off, since a remote one tracks its readers.
_markdown = MarkdownIt("js-default", {"breaks": True, "xhtmlOut": True, "maxNesting": 20}).disable(["image", "table"])


def to_html(markdown: str) -> str:
    html: str = _markdown.render(markdown)
    return html
