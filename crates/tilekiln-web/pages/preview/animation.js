// Works out which frame of an animation (a "clip") to show, and schedules a repaint for the next
// one.

import { pluralize } from "../shared/text.js";
import { requestRepaint } from "./updates.js";

/** @import { Art } from "./art.js" */
/** @import { Clip } from "./types.js" */

/** The compass directions that a facing set can have, in display order. */
export const DIRECTIONS = ["n", "ne", "e", "se", "s", "sw", "w", "nw"];

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** All animations share one timer, which is set for the earliest upcoming change of frame. */
const nextRepaint = { time: Infinity, timer: 0 };

/**
 * Returns the start time of each frame in milliseconds, followed by the clip's total duration.
 * @param {Clip} clip
 */
export function frameStartTimes(clip) {
  const starts = [0];
  let time = 0;
  for (const duration of clip.ms) {
    time += duration;
    starts.push(time);
  }
  return starts;
}

/**
 * Returns the index of the frame that shows at a time, and the milliseconds until it changes. A
 * clip that does not loop stays on its last frame.
 * @param {Clip} clip
 * @param {number} time Milliseconds since the clip started.
 */
export function frameAt(clip, time) {
  const starts = frameStartTimes(clip);
  const duration = starts[clip.ms.length];
  const timeInClip = clip.loop ? time % duration : time;
  const next = starts.findIndex((start) => start > timeInClip);
  if (next < 0) return { index: clip.ms.length - 1, remainingMs: Infinity };
  return { index: next - 1, remainingMs: starts[next] - timeInClip };
}

/**
 * Returns the name of the sprite that a clip shows at a time, and schedules a repaint for when the
 * next frame is due.
 * @param {Clip} clip
 * @param {number} time Milliseconds since the clip started.
 */
export function playClip(clip, time) {
  const { index, remainingMs } = frameAt(clip, time);
  if (performance.now() + remainingMs < nextRepaint.time) {
    clearTimeout(nextRepaint.timer);
    nextRepaint.time = performance.now() + remainingMs;
    nextRepaint.timer = setTimeout(() => {
      nextRepaint.time = Infinity;
      requestRepaint();
    }, remainingMs);
  }
  return clip.frames[index];
}

/**
 * Returns the sprite to draw for a tile. That is the current frame if the tile is animated, unless
 * the user prefers reduced motion.
 * @param {Art} art
 * @param {string} name
 * @param {number} time In milliseconds.
 * @param {Clip | null} mapClip An animation from the map, which overrides the tile's own.
 */
export function tileFrame(art, name, time, mapClip = null) {
  const clip = mapClip ?? art.sprites.named(name)?.clip;
  if (!clip || reducedMotion.matches) return art.sprites.named(name);
  return art.sprites.named(playClip(clip, time));
}

/**
 * Returns the clips of an animation or a facing set, each with a title. An animation has one clip,
 * and a facing set has one for each direction. The result is empty if the name is unknown.
 * @param {Art} art
 * @param {"set" | "animation"} kind
 * @param {string} name
 * @returns {{ title: string, clip: Clip }[]}
 */
export function titledClips({ facings, animations }, kind, name) {
  if (kind === "animation") {
    const clip = animations.get(name);
    return clip ? [{ title: name, clip }] : [];
  }
  const set = facings.get(name) ?? {};
  return DIRECTIONS.filter((direction) => direction in set).map((direction) => {
    // A direction that is a still sprite becomes a clip of one frame.
    const clip = animations.get(set[direction]) ?? {
      frames: [set[direction]],
      ms: [1],
      loop: false,
    };
    return { title: direction, clip };
  });
}

/**
 * Returns every sprite that these clips use, without duplicates.
 * @param {Art} art
 * @param {Clip[]} clips
 */
export function clipSprites(art, clips) {
  const names = new Set(clips.flatMap(({ frames }) => frames));
  return [...names].flatMap((name) => art.sprites.named(name) ?? []);
}

/**
 * Summarises a clip, such as "4 frames, 400 ms, once".
 * @param {Clip} clip
 */
export function describeClip(clip) {
  const duration = frameStartTimes(clip).at(-1);
  return `${pluralize(clip.frames.length, "frame")}, ${duration} ms${clip.loop ? "" : ", once"}`;
}
