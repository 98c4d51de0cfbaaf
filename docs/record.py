"""Record the README's animation from the real program, running in a pseudo-terminal with kitty graphics.

    cargo build --release && pip install pyte pillow && python docs/record.py

Needs the DejaVu Sans Mono font.
"""

import base64
import io
import os
import pty
import re
import select
import subprocess
import termios
from dataclasses import dataclass
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
COLUMNS, ROWS = 104, 34
CELL_WIDTH, CELL_HEIGHT = 9, 18
INK, PAPER = "dcdfe4", "12141a"
# kitty graphics, the background, the size of a cell, and the attributes that end the answers.
ANSWERS = f"\x1b_Gi=31;OK\x1b\\\x1b]11;rgb:12/14/1a\x07\x1b[6;{CELL_HEIGHT};{CELL_WIDTH}t\x1b[?62c"
ATTRIBUTES_QUESTION = b"\x1b[c"
# A kitty command, or a question that pyte would print.
NOT_TEXT = re.compile(rb"\x1b_G([^;\x1b]*);?([^\x1b]*)\x1b\\|\x1b[P\]][^\x1b]*\x1b\\")
# Keys, and how many milliseconds to dwell on what they do.
SCRIPT = [
    ("", 1400),
    *[("+", 550)] * 6,
    *[(" ", 450)] * 4,
    ("e", 2200),
    ("e:example=race\r", 1200),
    *[("  ", 110)] * 28,
    (":example=saddle view=surface\r", 700),
    *[("  ", 140)] * 13,
    *[("m\x1b[Dm", 250)] * 3,
    (":example=svm\r", 900),
    *[("  ", 200)] * 10,
    ("", 1500),
]


@dataclass
class Patch:
    """An image at a cell, as PNG in Base64."""

    column: int
    row: int
    data: bytes


class Terminal:
    """pyte's cells, with kitty's images over them in the order in which they came."""

    def __init__(self) -> None:
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.stream = pyte.ByteStream(self.screen)
        self.patches: dict[str, Patch] = {}

    def feed(self, output: bytes) -> None:
        end = 0
        for match in NOT_TEXT.finditer(output):
            self.stream.feed(output[end : match.start()])
            end = match.end()
            if match[1]:
                self.obey(dict(pair.split("=") for pair in match[1].decode().split(",")), match[2])
        self.stream.feed(output[end:])

    def obey(self, keys: dict[str, str], data: bytes) -> None:
        if "a" not in keys:
            next(reversed(self.patches.values())).data += data
        elif keys["a"] == "T":
            self.patches[keys["i"]] = Patch(self.screen.cursor.x, self.screen.cursor.y, data)
        elif keys.get("d") == "A":
            self.patches.clear()
        elif keys.get("d") == "I":
            del self.patches[keys["i"]]

    def picture(self) -> Image.Image:
        regular = ImageFont.truetype("DejaVuSansMono.ttf", 15)
        bold = ImageFont.truetype("DejaVuSansMono-Bold.ttf", 15)
        image = Image.new("RGB", (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT))
        pen = ImageDraw.Draw(image)
        for row in range(ROWS):
            for column in range(COLUMNS):
                cell = self.screen.buffer[row][column]
                left = column * CELL_WIDTH
                top = row * CELL_HEIGHT
                paper = "#" + cell.bg.replace("default", PAPER)
                pen.rectangle((left, top, left + CELL_WIDTH, top + CELL_HEIGHT), paper)
                ink = "#" + cell.fg.replace("default", INK)
                pen.text((left, top), cell.data, ink, bold if cell.bold else regular)
        for patch in self.patches.values():
            pixels = Image.open(io.BytesIO(base64.b64decode(patch.data))).convert("RGB")
            image.paste(pixels, (patch.column * CELL_WIDTH, patch.row * CELL_HEIGHT))
        return image


def read_until_quiet(descriptor: int) -> bytes:
    output = b""
    while select.select([descriptor], [], [], 0.25)[0]:
        chunk = os.read(descriptor, 1 << 16)
        if ATTRIBUTES_QUESTION in chunk:
            os.write(descriptor, ANSWERS.encode())
        output += chunk
    return output


def with_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """Frames that share their colours are stored as differences."""
    samples = frames[::6]
    width, height = frames[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, frame in enumerate(samples):
        sheet.paste(frame, (0, index * height))
    # The default, a median cut, would spend its colours on the map and lose the thin lines'.
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def main() -> None:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
    variables = {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
    program = HERE.parent / "target/release/gradus"
    gradus = subprocess.Popen([program], stdin=theirs, stdout=theirs, env=variables, start_new_session=True)
    terminal = Terminal()
    frames = []
    for keys, _ in SCRIPT:
        os.write(ours, keys.encode())
        terminal.feed(read_until_quiet(ours))
        frames.append(terminal.picture())
    gradus.terminate()
    frames = with_one_palette(frames)
    dwells = [dwell for _, dwell in SCRIPT]
    frames[0].save(HERE / "screen.gif", save_all=True, append_images=frames[1:], duration=dwells, loop=0)


if __name__ == "__main__":
    main()
