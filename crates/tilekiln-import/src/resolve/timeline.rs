//! Merges the animations of a terrain's *pieces* (the sprites and animations that serve as its
//! tiles) into one timeline, since a tile may be composed from several pieces.

use std::collections::BTreeSet;

/// The most frames in a terrain's timeline, which has one for each time that any piece changes.
pub const MAX_TERRAIN_FRAMES: usize = 64;

/// The times at which any piece changes its frame, until all start again together.
pub struct Timeline {
    /// The times in milliseconds, from 0 up to and including the end of the last frame.
    changes: Vec<u64>,
}

impl Timeline {
    /// Builds the timeline from the frame durations of each animated piece. Returns `None` if it
    /// would have over [`MAX_TERRAIN_FRAMES`] frames.
    pub fn of(pieces: &BTreeSet<Vec<u32>>) -> Option<Self> {
        let mut period = 1;
        for times in pieces {
            let duration = duration(times);
            period = (period / greatest_common_divisor(period, duration)).checked_mul(duration)?;
        }
        let mut changes = BTreeSet::from([0]);
        for times in pieces {
            let mut now = 0;
            for &ms in times.iter().cycle() {
                now += u64::from(ms);
                changes.insert(now);
                if changes.len() > MAX_TERRAIN_FRAMES + 1 {
                    return None;
                }
                if now == period {
                    break;
                }
            }
        }
        Some(Self { changes: changes.into_iter().collect() })
    }

    /// Returns the duration of each frame in milliseconds. Empty if no piece is animated.
    pub fn frame_ms(&self) -> Vec<u32> {
        self.changes.windows(2).map(|frame| (frame[1] - frame[0]) as u32).collect()
    }

    /// Returns, for each frame of the timeline, the index of the frame that a piece with these
    /// durations shows.
    pub fn frames_of(&self, times: &[u32]) -> impl Iterator<Item = usize> {
        self.changes.windows(2).map(|frame| frame_at(times, frame[0] % duration(times)))
    }
}

/// Returns the index of the frame that shows `now` milliseconds into an animation.
fn frame_at(times: &[u32], now: u64) -> usize {
    let mut end = 0;
    for (index, &ms) in times.iter().enumerate() {
        end += u64::from(ms);
        if end > now {
            return index;
        }
    }
    times.len()
}

fn duration(times: &[u32]) -> u64 {
    times.iter().copied().map(u64::from).sum()
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
