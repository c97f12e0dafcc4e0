"""Made-up sites whose editors want the opposite of the default model: the notes, not the story."""

import json
import random

from tests.transforms.content.pages import PROSE, framed, paragraphs

_WORDS = "anchor buoy cable davit ensign fender galley hatch jetty keel lantern mast".split()


def notes(number):
    words = random.Random(number)
    return [" ".join(words.sample(_WORDS, 6)).capitalize() for _ in range(3)]


def page(number):
    story = paragraphs(random.Random(number).sample(PROSE, 4))
    items = "".join(f'<li><a href="/n">{note}</a></li>' for note in notes(number))
    return framed(f'<div class="story">{story}</div><ul class="related-notes">{items}</ul>')


def row(number, **labels):
    return {"url": f"https://site{number % 6}.example/{number}", "html": page(number), **labels}


def text_rows(count=12):
    return [row(number, main_text="\n".join(notes(number))) for number in range(count)]


def save(path, rows):
    path.write_text("".join(json.dumps(each) + "\n" for each in rows))
    return path
