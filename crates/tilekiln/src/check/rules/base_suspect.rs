#![doc = include_str!("base_suspect.md")]

use super::base_missing::describe;
use super::{Evidence, Violation};
use crate::base::{BaseDetection, BaseMode, Edges};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_bases(|analysis| {
        let looks_like_a_tile = matches!(
            analysis.detection,
            BaseDetection::Cropped(_) | BaseDetection::Other(Edges { are_firm: true, .. })
        );
        if analysis.settings.mode != BaseMode::Auto || !looks_like_a_tile {
            return None;
        }
        describe(analysis)
    })
}
