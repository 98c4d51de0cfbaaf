"""Record the README's animation from the real program, running in a pseudo-terminal.

    cargo build --release && pip install pyte pillow && python docs/record.py

Needs the DejaVu Sans Mono font.
"""

import os
import pty
import select
import subprocess
import termios
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
COLUMNS, ROWS = 100, 30
CELL_WIDTH, CELL_HEIGHT = 9, 18
INK, PAPER = "dcdfe4", "12141a"
# Keys, and how many milliseconds to dwell on what they do.
SCRIPT = [
    ("", 1200),
    *[(" ", 600)] * 3,
    ("r", 500),
    *[("+", 250)] * 6,
    *[(" ", 500)] * 4,
    ("e", 2500),
    ("e:example=ravine optimizer=momentum momentum=0.6 lr=0.3\r", 900),
    *[(" ", 250)] * 12,
    ("\t", 2000),
    (":example=svm\r", 900),
    *[("  ", 200)] * 12,
    ("", 1500),
]


def picture(screen: pyte.Screen) -> Image.Image:
    fonts = {bold: ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", 15) for bold in (False, True)}
    image = Image.new("RGB", (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT))
    pen = ImageDraw.Draw(image)
    for row in range(ROWS):
        for column in range(COLUMNS):
            cell, left, top = screen.buffer[row][column], column * CELL_WIDTH, row * CELL_HEIGHT
            ink, paper = "#" + cell.fg.replace("default", INK), "#" + cell.bg.replace("default", PAPER)
            right, middle, bottom = left + CELL_WIDTH, top + CELL_HEIGHT // 2, top + CELL_HEIGHT
            pen.rectangle((left, top, right, bottom), paper)
            pattern = ord(cell.data[:1] or " ") - 0x2800
            # The font has no braille, and its half blocks leave gaps.
            if 0 <= pattern < 256:
                for bit in (bit for bit in range(8) if pattern >> bit & 1):
                    across, down = (bit // 3, bit % 3) if bit < 6 else (bit - 6, 3)
                    x, y = left + 1 + 4.5 * across, top + 1 + 4.5 * down
                    pen.ellipse((x, y, x + 2, y + 2), ink)
            elif cell.data in ("▀", "▄"):
                pen.rectangle((left, top, right, middle) if cell.data == "▀" else (left, middle, right, bottom), ink)
            else:
                pen.text((left, top), cell.data, ink, fonts[cell.bold])
    return image


def main() -> None:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (ROWS, COLUMNS))
    variables = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
    program = HERE.parent / "target/release/gradus"
    gradus = subprocess.Popen([program], stdin=theirs, stdout=theirs, env=variables, start_new_session=True)
    screen = pyte.Screen(COLUMNS, ROWS)
    stream, frames = pyte.ByteStream(screen), []
    for keys, _ in SCRIPT:
        os.write(ours, keys.encode())
        while select.select([ours], [], [], 0.25)[0]:
            stream.feed(os.read(ours, 1 << 16))
        frames.append(picture(screen))
    gradus.terminate()
    dwells = [dwell for _, dwell in SCRIPT]
    frames[0].save(HERE / "screen.gif", save_all=True, append_images=frames[1:], duration=dwells, loop=0)


if __name__ == "__main__":
    main()
