//! PNG files. Levels are taken as they are stored: no colour space is applied.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use super::numbers::{Array, Number, count};

/// With the axes height, width and RGBA.
pub fn read(file: &[u8]) -> Result<Array> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
    let mut reader = decoder.read_info()?;
    let axes = vec![reader.info().height as usize, reader.info().width as usize, 4];
    count(&axes)?;
    let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    ensure!(frame.buffer_size() == bytes.len(), "the first frame does not fill the picture");
    let level = |channel: &[u8]| match *channel {
        [high, low] => Number::Level { level: u16::from_be_bytes([high, low]), most: u16::MAX },
        _ => Number::Level { level: channel[0].into(), most: u8::MAX.into() },
    };
    let width = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let channels = if frame.color_type == ColorType::GrayscaleAlpha { [0, 0, 0, 1] } else { [0, 1, 2, 3] };
    let pixels = bytes.chunks(width * frame.color_type.samples());
    Ok(Array {
        axes,
        numbers: pixels.flat_map(|pixel| channels.map(|at| level(&pixel[at * width..][..width]))).collect(),
    })
}

/// One channel is grey, and two are red and green. Floats span 0 to 1, and integers 0 to 255.
pub fn write([width, height]: [usize; 2], channels: usize, numbers: &[Number]) -> Result<Vec<u8>> {
    ensure!(channels <= 4, "a pixel cannot hold {channels} numbers; use a .npy file");
    let level = |number: &Number| match number {
        Number::Signed(_) | Number::Unsigned(_) => number.to_float() as u8,
        _ => (number.to_float() * 255.0).round() as u8,
    };
    let blue = (channels == 2).then_some(0);
    let pixels: Vec<u8> = numbers.chunks(channels).flat_map(|pixel| pixel.iter().map(level).chain(blue)).collect();
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color([ColorType::Grayscale, ColorType::Rgb, ColorType::Rgb, ColorType::Rgba][channels - 1]);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(file)
}
