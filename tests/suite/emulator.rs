//! A terminal with images: vt100 for the text, and decoders that share no code with gradus for the pictures.

use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::{BTreeMap, HashMap};

pub const CELL: [usize; 2] = [9, 19];
const ESC: u8 = 0x1b;

/// What the terminal says of itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    /// It answers no question.
    Mute,
    /// It answers, and has no images.
    Plain,
    Kitty,
    Sixel,
}

/// The pixels of each cell that shows an image, by row and column.
pub type Pictures = BTreeMap<[usize; 2], Vec<[u8; 3]>>;

/// Images are kept as they came, and decoded only when they are looked at.
#[derive(Default)]
struct KittyImage {
    at: [usize; 2],
    keys: HashMap<String, String>,
    base64: String,
}

enum SixelChange {
    Image {
        at: [usize; 2],
        sequence: Vec<u8>,
    },
    /// Text erases the pixels of its cell.
    Text {
        at: [usize; 2],
    },
}

pub struct Emulator {
    model: Model,
    text: vt100::Parser,
    unfinished: Vec<u8>,
    kitty_images: Vec<KittyImage>,
    sixel_changes: Vec<SixelChange>,
    /// Whether it has been told to show nothing until the rest of a frame has come.
    pub is_mid_frame: bool,
    /// How many frames with pictures have come whole.
    pub picture_frames: usize,
}

impl Emulator {
    pub fn new(model: Model, [columns, rows]: [u16; 2]) -> Self {
        Self {
            model,
            text: vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0),
            unfinished: Vec::new(),
            kitty_images: Vec::new(),
            sixel_changes: Vec::new(),
            is_mid_frame: false,
            picture_frames: 0,
        }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.text.screen()
    }

    pub fn has_pictures(&self) -> bool {
        !self.pictures().is_empty()
    }

    pub fn kitty_image_count(&self) -> usize {
        self.kitty_images.len()
    }

    /// Returns the terminal's replies.
    pub fn process(&mut self, bytes: &[u8]) -> String {
        let mut input = std::mem::take(&mut self.unfinished);
        input.extend(bytes);
        let mut replies = String::new();
        let mut rest = input.as_slice();
        while let Some(length) = token_length(rest) {
            let (token, after) = rest.split_at(length);
            replies += self.reply_to(token);
            self.take(token);
            rest = after;
        }
        self.unfinished = rest.to_vec();
        replies
    }

    fn reply_to(&self, token: &[u8]) -> &'static str {
        match (self.model, token) {
            (Model::Mute, _) => "",
            (Model::Kitty, _) if token.starts_with(b"\x1b_Gi=31,") => "\x1b_Gi=31;OK\x1b\\",
            (_, b"\x1b]11;?\x1b\\") => "\x1b]11;rgb:1414/1616/1b1b\x1b\\",
            (_, b"\x1bP$qm\x1b\\") => "\x1bP1$r0;48:2::1:2:3m\x1b\\",
            (_, b"\x1b[16t") => "\x1b[6;19;9t",
            (_, b"\x1b[5n") => "\x1b[0n",
            (Model::Sixel, b"\x1b[c") => "\x1b[?62;4c",
            (_, b"\x1b[c") => "\x1b[?62c",
            _ => "",
        }
    }

    fn cursor(&self) -> [usize; 2] {
        let (row, column) = self.screen().cursor_position();
        [row.into(), column.into()]
    }

    fn take(&mut self, token: &[u8]) {
        match token {
            [ESC, b'_', b'G', command @ .., ESC, b'\\'] => self.take_kitty(str::from_utf8(command).unwrap()),
            [ESC, b'P', b'0'..=b'9', ..] => {
                self.sixel_changes.push(SixelChange::Image { at: self.cursor(), sequence: token.to_vec() });
            }
            b"\x1b[?2026h" => self.is_mid_frame = true,
            b"\x1b[?2026l" => {
                self.is_mid_frame = false;
                self.picture_frames += 1;
            }
            // kitty's images outlast these here, so that a test sees whether they were deleted.
            b"\x1b[2J" | b"\x1b[?1049l" => {
                self.sixel_changes.clear();
                self.text.process(token);
            }
            [first, ..] if *first != ESC && !self.sixel_changes.is_empty() => {
                for byte in token {
                    let is_continuation = byte & 0xc0 == 0x80;
                    if !is_continuation {
                        self.sixel_changes.push(SixelChange::Text { at: self.cursor() });
                    }
                    self.text.process(&[*byte]);
                }
            }
            _ => self.text.process(token),
        }
    }

    fn take_kitty(&mut self, command: &str) {
        let (keys, base64) = command.split_once(';').unwrap_or((command, ""));
        assert!(base64.len() <= 4096, "a chunk is too long");
        let pairs = keys.split(',').map(|pair| pair.split_once('=').unwrap());
        let keys: HashMap<String, String> =
            pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        match (keys.get("a").map(String::as_str), keys.get("d").map(String::as_str)) {
            (Some("q"), _) => {}
            (Some("T"), _) => {
                self.kitty_images.push(KittyImage { at: self.cursor(), keys, base64: base64.to_owned() });
            }
            (None, _) => self.kitty_images.last_mut().unwrap().base64 += base64,
            (Some("d"), Some("A")) => self.kitty_images.clear(),
            (Some("d"), Some("I")) => self.kitty_images.retain(|image| image.keys["i"] != keys["i"]),
            _ => panic!("an unknown command: {command}"),
        }
    }

    pub fn pictures(&self) -> Pictures {
        let mut pictures = Pictures::new();
        let mut pile: Vec<&KittyImage> = self.kitty_images.iter().collect();
        pile.sort_by_key(|image| image.keys["z"].parse::<i32>().unwrap());
        for image in pile {
            let (pixels, width) = decode_png(&BASE64_STANDARD.decode(&image.base64).unwrap());
            assert_eq!(image.keys["c"], (width / CELL[0]).to_string());
            assert_eq!(image.keys["r"], (pixels.len() / width / CELL[1]).to_string());
            self.paste(&mut pictures, image.at, &pixels, width);
        }
        for change in &self.sixel_changes {
            match change {
                SixelChange::Image { at, sequence } => {
                    let (pixels, width) = decode_sixel(sequence);
                    self.paste(&mut pictures, *at, &pixels, width);
                }
                SixelChange::Text { at } => drop(pictures.remove(at)),
            }
        }
        pictures
    }

    fn paste(&self, pictures: &mut Pictures, [top, left]: [usize; 2], pixels: &[[u8; 3]], width: usize) {
        let [cell_width, cell_height] = CELL;
        assert!(
            width.is_multiple_of(cell_width) && pixels.len().is_multiple_of(width * cell_height),
            "not whole cells"
        );
        let rows = pixels.chunks(width * cell_height);
        assert!(
            top + rows.len() < self.screen().size().0.get().into(),
            "an image on the last row scrolls the screen"
        );
        for (row, band) in rows.enumerate() {
            for column in 0..width / cell_width {
                let lines = band.chunks(width).flat_map(|line| &line[column * cell_width..][..cell_width]);
                pictures.insert([top + row, left + column], lines.copied().collect());
            }
        }
    }
}

/// Of the escape sequence or the text that `bytes` begin with. None if it is unfinished.
fn token_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [] | [ESC] => None,
        [ESC, b'[', rest @ ..] => Some(3 + rest.iter().position(|byte| (b'@'..=b'~').contains(byte))?),
        [ESC, b'_' | b'P' | b']', ..] => Some(2 + memchr::memmem::find(bytes, b"\x1b\\")?),
        [ESC, ..] => Some(2),
        _ => Some(memchr::memchr(ESC, bytes).unwrap_or(bytes.len())),
    }
}

/// The pixels, and how many are in a row.
pub fn decode_png(bytes: &[u8]) -> (Vec<[u8; 3]>, usize) {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut samples).unwrap();
    let pixels = samples.chunks(info.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]);
    (pixels.collect(), info.width as usize)
}

/// The decoder fills up the last band of six rows, so the image is cut to whole cells.
fn decode_sixel(sequence: &[u8]) -> (Vec<[u8; 3]>, usize) {
    let image = icy_sixel::SixelImage::decode(sequence).unwrap();
    let (pixels, _) = image.pixels.as_chunks::<4>();
    let (drawn, spare) = pixels.split_at(image.width * (image.height - image.height % CELL[1]));
    assert!(drawn.iter().all(|[.., alpha]| *alpha == 255), "a patch has a hole");
    assert!(spare.iter().all(|[.., alpha]| *alpha == 0), "a patch spills over the row below");
    (drawn.iter().map(|[red, green, blue, _]| [*red, *green, *blue]).collect(), image.width)
}
