//! One clock for all the pieces of a terrain, since a tile may be cut from several.

use std::collections::BTreeSet;

/// The most frames that a terrain's pieces may have together.
pub const MAX_TERRAIN_FRAMES: usize = 64;

/// The times at which any piece changes its frame, until all start again together.
pub struct Timeline {
    /// From 0, with the end of the last frame.
    changes: Vec<u64>,
}

impl Timeline {
    /// Each piece that moves is given as the times of its frames. `None` past [`MAX_TERRAIN_FRAMES`].
    pub fn of(pieces: &BTreeSet<Vec<u32>>) -> Option<Self> {
        let mut whole = 1;
        for times in pieces {
            let length = length(times);
            whole = (whole / greatest_common_divisor(whole, length)).checked_mul(length)?;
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
                if now == whole {
                    break;
                }
            }
        }
        Some(Self { changes: changes.into_iter().collect() })
    }

    /// Empty if nothing moves.
    pub fn frame_ms(&self) -> Vec<u32> {
        self.changes.windows(2).map(|frame| (frame[1] - frame[0]) as u32).collect()
    }

    /// For each of its frames, the one that a piece with these times shows.
    pub fn frames_of(&self, times: &[u32]) -> impl Iterator<Item = usize> {
        self.changes.windows(2).map(|frame| {
            let (now, mut end) = (frame[0] % length(times), 0);
            times
                .iter()
                .take_while(|&&ms| {
                    end += u64::from(ms);
                    end <= now
                })
                .count()
        })
    }
}

fn length(times: &[u32]) -> u64 {
    times.iter().copied().map(u64::from).sum()
}

fn greatest_common_divisor(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { greatest_common_divisor(other, one % other) }
}
