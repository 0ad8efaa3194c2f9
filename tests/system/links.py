"""Finds the dead links and images of Markdown pages. The wheel's check uses this too, without pytest."""

import collections
import functools
import re
from urllib.parse import unquote, urlsplit

LINK = re.compile(r"\]\(<?([^)\s>]*)|^\[[^\]]+\]:\s+(\S+)|<\w+ [^>]*?(?:src|href)=\"([^\"]*)", re.M)


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.S | re.M)


@functools.cache
def anchors(page):
    """As GitHub makes them: a repeated heading gets a number."""
    headings = (re.sub(r"\]\([^)]*\)", "", text) for text in re.findall(r"^#+ (.*)", prose(page), re.M))
    counts = collections.Counter(re.sub(r"[^\w -]", "", text.strip()).lower().replace(" ", "-") for text in headings)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def dead_links(root, pages, is_excused=lambda target: False):
    """Each as "PAGE: LINK". A link that leaves `root` is dead too. `is_excused` gets the path from `root`."""
    root, dead = root.resolve(), []
    for page in pages:
        for link in map("".join, LINK.findall(re.sub(r"`[^`\n]*`", "", prose(page)))):
            parts = urlsplit(link)
            if parts.scheme in ("http", "https", "mailto"):
                continue
            target = (page.parent / unquote(parts.path) if parts.path else page).resolve()
            is_inside = target.is_relative_to(root)
            if is_inside and is_excused(target.relative_to(root)):
                continue
            is_there = is_inside and target.exists()
            if not is_there or (parts.fragment and (target.suffix != ".md" or parts.fragment not in anchors(target))):
                dead.append(f"{page.resolve().relative_to(root)}: {link}")
    return dead
