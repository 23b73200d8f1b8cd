"""The column beside a picture that explains its colours and sizes."""

import numpy as np
from PIL import ImageFont

from graphfield.arrays import Array
from graphfield.render.colouring import Colouring
from graphfield.render.lettering import Mark, Text, one_line
from graphfield.render.sizing import Sizing

_LINE = 1.55  # of the font's size
_RAMP_LINES = 7


class Legend:
    """Its top left corner is at the origin."""

    def __init__(self, font: ImageFont.FreeTypeFont, most_width: float) -> None:
        self.font, self.most_width = font, most_width
        self.texts: list[Text] = []
        self.marks: list[Mark] = []
        self.width = self.height = 0.0

    def add_colours(self, colouring: Colouring) -> None:
        if not colouring.entries:
            return
        size = self.font.size
        self._title(colouring.title)
        if colouring.is_ramp:
            top, last = self.height + size, colouring.entries[-1][1]
            ys = top + np.linspace(_RAMP_LINES * _LINE * size, 0, last + 1)
            for y, colour in zip(ys, colouring.palette, strict=False):
                self.marks.append(Mark(size / 2, y, size / 2, colour, "square"))
            for words, code in colouring.entries:
                self._text(1.5 * size, ys[code], words)
            self.height = ys[0] + size
            return
        for words, code in colouring.entries:
            self._entry(words, 0.42 * size, 0.5 * size, colouring.palette[code])

    def add_sizes(self, sizing: Sizing, radius: float, colour: Array) -> None:
        if len(sizing.entries) > 1:
            self._title(sizing.title)
            indent = max(radius * sizing.entries[-1][1], self.font.size / 2)
            for words, factor in sizing.entries:
                self._entry(words, radius * factor, indent, colour)

    def _title(self, words: str) -> None:
        self.height += self.font.size * bool(self.height)
        self._text(0, self.height + self.font.size / 2, words)
        self.height += _LINE * self.font.size

    def _entry(self, words: str, radius: float, indent: float, colour: Array) -> None:
        line = max(_LINE * self.font.size, 2 * radius + self.font.size / 3)
        self.marks.append(Mark(indent, self.height + line / 2, radius, colour))
        self._text(2 * indent + self.font.size / 2, self.height + line / 2, words)
        self.height += line

    def _text(self, x: float, middle: float, words: str) -> None:
        words = one_line(words)
        while len(words) > 2 and x + self.font.getlength(words) > self.most_width:
            words = words[:-2] + "…"
        self.texts.append(Text(x, middle + 0.35 * self.font.size, words, self.font.size))
        self.width = max(self.width, x + self.font.getlength(words))

    def moved(self, x: float, y: float) -> tuple[list[Text], list[Mark]]:
        texts = [text._replace(x=text.x + x, y=text.y + y) for text in self.texts]
        return texts, [mark._replace(x=mark.x + x, y=mark.y + y) for mark in self.marks]
