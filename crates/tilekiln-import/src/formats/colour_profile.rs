//! Converts colours to sRGB from the colour space that an image file declares, as a browser does.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use image::{DynamicImage, RgbaImage};
use moxcms::{
    Chromaticity, CicpProfile, CmsError, ColorPrimaries, ColorProfile, DataColorSpace, Layout,
    MatrixCoefficients, Transform16BitExecutor, TransformOptions, curve_from_gamma,
};

/// The gamma values that count as sRGB, in 100,000ths: 1/2.2, allowing for how programs round it.
const SRGB_GAMMAS: std::ops::Range<u32> = 44_000..47_000;
/// A profile that changes no test colour by more than this, out of 255, is a copy of sRGB. Editors
/// embed such copies, and converting through one would spoil the exact colours of pixel art.
const SRGB_TOLERANCE: u8 = 2;

/// How an image file says what its colour values mean.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Profile {
    Icc(Vec<u8>),
    /// The code points of ITU-T H.273, from a PNG's `cICP` chunk.
    Cicp {
        primaries: u8,
        transfer: u8,
    },
    /// A PNG's `gAMA` and `cHRM` chunks, in 100,000ths. The chromaticities are those of white, red,
    /// green and blue.
    Gamma {
        gamma: u32,
        chromaticities: Option<[[u32; 2]; 4]>,
    },
}

#[derive(Clone)]
pub struct Conversion(Arc<Transform16BitExecutor>);

impl Profile {
    /// Returns the conversion to sRGB, or `None` if the profile is sRGB. The error says why the
    /// profile can't be used.
    pub fn conversion(&self) -> Result<Option<Conversion>, String> {
        type Known = BTreeMap<Profile, Result<Option<Conversion>, String>>;
        // Thousands of files may have one profile, and a conversion takes milliseconds to build.
        static KNOWN: Mutex<Known> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().expect("no holder panics");
        if !known.contains_key(self) {
            known.insert(self.clone(), self.build().map_err(|cause| cause.to_string()));
        }
        known[self].clone()
    }

    fn build(&self) -> Result<Option<Conversion>, CmsError> {
        let (source, srgb) = (self.parse()?, ColorProfile::new_srgb());
        // Floating point keeps the dark tones of a linear picture apart.
        let options = TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() };
        let conversion = Conversion(source.create_transform_16bit(
            Layout::Rgba,
            &srgb,
            Layout::Rgba,
            options,
        )?);

        // Six levels of each of red, green and blue.
        let test_colours = RgbaImage::from_fn(36, 6, |x, y| {
            [x / 6, x % 6, y, 5].map(|level| 51 * level as u8).into()
        });
        let converted = conversion.apply(test_colours.clone().into())?;
        let is_srgb =
            test_colours.iter().zip(&*converted).all(|(a, b)| a.abs_diff(*b) <= SRGB_TOLERANCE);
        Ok((!is_srgb).then_some(conversion))
    }

    fn parse(&self) -> Result<ColorProfile, CmsError> {
        let mut profile = ColorProfile::new_srgb();
        profile.cicp = None;
        let curve = match self {
            Self::Icc(bytes) => {
                let stored = ColorProfile::new_from_slice(bytes)?;
                match stored.color_space {
                    DataColorSpace::Rgb => return Ok(stored),
                    // Grey pixels are converted as RGB ones, with the grey curve for all three.
                    DataColorSpace::Gray => stored.gray_trc,
                    _ => return Err(CmsError::UnsupportedProfileConnection),
                }
            }
            &Self::Cicp { primaries, transfer } => {
                return Ok(ColorProfile::new_from_cicp(CicpProfile {
                    color_primaries: primaries.try_into()?,
                    transfer_characteristics: transfer.try_into()?,
                    matrix_coefficients: MatrixCoefficients::Identity,
                    full_range: true,
                }));
            }
            Self::Gamma { gamma, chromaticities } => {
                let number = |scaled: u32| scaled as f32 / 100_000.0;
                if let Some(points) = chromaticities {
                    let [white, red, green, blue] =
                        points.map(|[x, y]| Chromaticity::new(number(x), number(y)));
                    profile.update_rgb_colorimetry(
                        white.to_xyyb(),
                        ColorPrimaries { red, green, blue },
                    );
                }
                let is_other = *gamma != 0 && !SRGB_GAMMAS.contains(gamma);
                is_other.then(|| curve_from_gamma(1.0 / number(*gamma)))
            }
        };
        if curve.is_some() {
            (profile.red_trc, profile.green_trc) = (curve.clone(), curve.clone());
            profile.blue_trc = curve;
        }
        Ok(profile)
    }
}

impl Conversion {
    /// Converts a picture to 8-bit sRGB. Its alpha is unchanged.
    pub fn apply(&self, picture: DynamicImage) -> Result<RgbaImage, CmsError> {
        let mut pixels = picture.into_rgba16();
        let row_length = 4 * pixels.width().max(1) as usize;
        let mut converted = vec![0; row_length];
        for row in pixels.chunks_exact_mut(row_length) {
            self.0.transform(row, &mut converted)?;
            row.copy_from_slice(&converted);
        }
        Ok(DynamicImage::from(pixels).into_rgba8())
    }
}
