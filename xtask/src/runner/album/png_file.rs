//! Pictures as PNG files.

use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Transformations};

use crate::host::disk::fill_atomically;
use crate::model::picture::Picture;

/// Takes any kind of PNG, since a tool that shrinks images may have changed the kind.
pub fn decode(file: &[u8]) -> Result<Picture> {
    if file.starts_with(b"version https://git-lfs") {
        bail!("it is a Git LFS pointer, so run `git lfs pull`");
    }
    let mut decoder = Decoder::new(std::io::Cursor::new(file));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
    let frame = reader.next_frame(&mut bytes)?;
    if frame.color_type == ColorType::GrayscaleAlpha {
        bytes = bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok(Picture { width: frame.width, height: frame.height, bytes })
}

pub fn write(path: &Utf8Path, picture: &Picture, compression: Compression) -> Result<()> {
    fill_atomically(path, |file| {
        let mut encoder = Encoder::new(file, picture.width, picture.height);
        encoder.set_color(ColorType::Rgba);
        encoder.set_depth(BitDepth::Eight);
        encoder.set_compression(compression);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&picture.bytes)?;
        Ok(writer.finish()?)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_png_gives_the_same_pixel() {
        for (color, depth, data) in [
            (ColorType::Grayscale, BitDepth::Eight, &[7][..]),
            (ColorType::GrayscaleAlpha, BitDepth::Sixteen, &[7, 7, 255, 255]),
            (ColorType::Indexed, BitDepth::One, &[0]),
            (ColorType::Rgb, BitDepth::Eight, &[7, 7, 7]),
        ] {
            let mut file = Vec::new();
            let mut encoder = Encoder::new(&mut file, 1, 1);
            encoder.set_color(color);
            encoder.set_depth(depth);
            if color == ColorType::Indexed {
                encoder.set_palette(&[7, 7, 7]);
            }
            encoder.write_header().unwrap().write_image_data(data).unwrap();
            assert_eq!(decode(&file).unwrap().bytes, [7, 7, 7, 255], "{color:?}");
        }
    }
}
