//! Compares two pictures as an eye would.

use serde::Deserialize;

type Pixel = [u8; 4];

const DIFFERING: Pixel = [255, 0, 64, 255];
const MASKED: Pixel = [110, 160, 230, 255];

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Red, green, blue and alpha, row by row.
    pub bytes: Vec<u8>,
}

/// In pixels. It may reach beyond the picture.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Area {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

/// How much two pictures may differ and still match.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct Leeway {
    /// The distance of two colours that still count as the same. Black and white are 1 apart.
    pub tolerance: f32,
    /// How many pixels may be further apart than that.
    pub max_pixels: u64,
    pub masks: Vec<Area>,
}

impl Default for Leeway {
    /// Allows for rounding, by up to five of a grey's 255 steps.
    fn default() -> Self {
        Leeway { tolerance: 0.02, max_pixels: 0, masks: Vec::new() }
    }
}

#[derive(Debug)]
pub struct Mismatch {
    /// Completes "the screenshot differs from FILE".
    pub summary: String,
    /// The actual picture, pale, with the differing pixels in red and the masks in blue.
    pub difference: Picture,
}

impl Picture {
    fn pixel(&self, x: u32, y: u32) -> Option<Pixel> {
        if x >= self.width || y >= self.height {
            return None;
        }
        Some(self.bytes.as_chunks().0[y as usize * self.width as usize + x as usize])
    }
}

impl Leeway {
    fn is_masked(&self, x: u32, y: u32) -> bool {
        let (x, y) = (i64::from(x), i64::from(y));
        self.masks.iter().any(|mask| x >= mask.x && y >= mask.y && x - mask.x < mask.width && y - mask.y < mask.height)
    }

    /// Whether any picture of this size would match.
    pub fn accepts_anything(&self, picture: &Picture) -> bool {
        let mut compared = places(picture.width, picture.height).filter(|&(x, y)| !self.is_masked(x, y));
        self.tolerance >= 1.0 || compared.nth(self.max_pixels as usize).is_none()
    }

    /// None if the pictures match.
    pub fn compare(&self, expected: &Picture, actual: &Picture) -> Option<Mismatch> {
        if expected == actual {
            return None;
        }
        let (width, height) = (expected.width.max(actual.width), expected.height.max(actual.height));
        let mut difference = Picture { width, height, bytes: Vec::with_capacity(actual.bytes.len()) };
        let (mut count, mut first, mut last) = (0, (u32::MAX, u32::MAX), (0, 0));
        for (x, y) in places(width, height) {
            difference.bytes.extend(match (expected.pixel(x, y), actual.pixel(x, y)) {
                (Some(_), Some(_)) if self.is_masked(x, y) => MASKED,
                (Some(old), Some(new)) if old == new || distance(old, new) <= self.tolerance => pale(new),
                _ => {
                    count += 1;
                    (first, last) = ((first.0.min(x), first.1.min(y)), (last.0.max(x), last.1.max(y)));
                    DIFFERING
                }
            });
        }
        let summary = if (expected.width, expected.height) != (actual.width, actual.height) {
            format!("in size: it is {}×{}, not {}×{}", actual.width, actual.height, expected.width, expected.height)
        } else if count > self.max_pixels {
            format!("in {count} of {width}×{height} pixels, from {first:?} to {last:?}")
        } else {
            return None;
        };
        Some(Mismatch { summary, difference })
    }
}

fn places(width: u32, height: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

/// Measured in the YIQ colour space, where a change of brightness weighs more than one of hue.
fn distance(left: Pixel, right: Pixel) -> f32 {
    let over = |background: f32| {
        let (left, right) = (blended(left, background), blended(right, background));
        let (red, green, blue) = (left[0] - right[0], left[1] - right[1], left[2] - right[2]);
        let y = 0.299 * red + 0.587 * green + 0.114 * blue;
        let i = 0.596 * red - 0.274 * green - 0.322 * blue;
        let q = 0.211 * red - 0.523 * green + 0.312 * blue;
        (y * y + 0.59 * i * i + 0.39 * q * q).sqrt()
    };
    // A change of alpha that is hidden on black shows on white.
    over(0.0).max(over(1.0))
}

fn blended([red, green, blue, alpha]: Pixel, background: f32) -> [f32; 3] {
    let opacity = f32::from(alpha) / 255.0;
    [red, green, blue].map(|channel| f32::from(channel) / 255.0 * opacity + background * (1.0 - opacity))
}

fn pale([red, green, blue, alpha]: Pixel) -> Pixel {
    let darkness = 255 - (u32::from(red) + 2 * u32::from(green) + u32::from(blue)) / 4;
    let grey = (255 - darkness * u32::from(alpha) / 255 / 4) as u8;
    [grey, grey, grey, 255]
}

#[cfg(test)]
mod tests {
    use super::*;

    const GREY: Pixel = [40, 40, 40, 255];

    fn row(pixels: &[Pixel]) -> Picture {
        Picture { width: pixels.len() as u32, height: 1, bytes: pixels.concat() }
    }

    #[test]
    fn by_default_only_what_no_eye_sees_is_forgiven() {
        for (expected, actual, matches) in [
            (GREY, [43, 38, 41, 255], true),
            (GREY, [48, 48, 48, 255], false),
            (GREY, [40, 40, 70, 255], false),
            ([255, 0, 0, 0], [0, 255, 0, 0], true),
            ([0, 0, 0, 255], [0, 0, 0, 0], false),
            ([255, 255, 255, 255], [255, 255, 255, 0], false),
        ] {
            let mismatch = Leeway::default().compare(&row(&[expected]), &row(&[actual]));
            assert_eq!(mismatch.is_none(), matches, "{expected:?} {actual:?}");
        }
    }

    #[test]
    fn masks_and_a_pixel_budget_excuse_pixels_but_not_a_size() {
        let (expected, actual) = (row(&[GREY; 4]), row(&[[255; 4], GREY, [255; 4], [255; 4]]));
        let masks = vec![Area { x: -5, y: 0, width: 6, height: 9 }];
        let mismatch = Leeway { masks: masks.clone(), max_pixels: 1, ..Leeway::default() }.compare(&expected, &actual);
        let mismatch = mismatch.unwrap();
        assert_eq!(mismatch.summary, "in 2 of 4×1 pixels, from (2, 0) to (3, 0)");
        assert_eq!(mismatch.difference, row(&[MASKED, pale(GREY), DIFFERING, DIFFERING]));

        let leeway = Leeway { masks, max_pixels: 2, ..Leeway::default() };
        assert!(leeway.compare(&expected, &actual).is_none() && !leeway.accepts_anything(&actual));
        assert_eq!(leeway.compare(&expected, &row(&[GREY; 3])).unwrap().summary, "in size: it is 3×1, not 4×1");
        assert!(leeway.accepts_anything(&row(&[GREY; 3])));
    }
}
