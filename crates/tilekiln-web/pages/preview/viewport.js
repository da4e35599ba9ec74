// A canvas that pans and zooms over art of any size. It is only as large as its element, and draws
// only what is in view.

import { button, div, html } from "../shared/elements.js";
import { clamp } from "../shared/geometry.js";
import { withKey } from "../shared/ui-state.js";
import { formatZoom } from "./controls.js";
import { context2d } from "./drawing.js";
import { centreOf, minus, plus, rounded, times } from "./geometry.js";
import { addKeyHandler, addPointerHandlers } from "./gestures.js";
import { painters, requestRepaint } from "./updates.js";

/** @import { Pair, Pixel, Rect } from "../shared/types.js" */
/** @import { Camera, ViewportContent } from "./types.js" */

const MIN_ZOOM = 1 / 512;
const MAX_ZOOM = 64;
/** Small art is not enlarged beyond this zoom to fill the viewport. */
const MAX_FIT_ZOOM = 8;
/** The space left around the art when it is fitted in the viewport, in CSS pixels. */
const FIT_MARGIN = 12;

/**
 * The camera for each content key. Cameras are stored here so that the pan and zoom survive a
 * re-render, which replaces the viewports.
 * @type {Map<string, Camera>}
 */
const cameras = new Map();
/**
 * The viewports of the view that is on screen.
 * @type {Viewport[]}
 */
let activeViewports = [];

/** Forgets the viewports of the current view. Call it before rendering another view. */
export function forgetViewports() {
  activeViewports = [];
}

function repaintAllGuides() {
  for (const viewport of activeViewports) viewport.paintGuides();
}

/**
 * Centres a camera on a point, and turns off its automatic fitting.
 * @param {string} key The key of the viewport content that the camera looks at.
 * @param {Pixel} centre
 * @param {number} [zoom] If it is omitted, the zoom does not change.
 */
export function moveCamera(key, centre, zoom) {
  const camera = cameras.get(key) ?? { centre, zoom: 1, autoFit: false };
  camera.centre = centre;
  camera.zoom = zoom ?? camera.zoom;
  camera.autoFit = false;
  cameras.set(key, camera);
  requestRepaint();
}

/**
 * A pannable, zoomable element with two stacked canvases: one for the art and one for outlines (the
 * "guides"). Hovering then only needs to redraw the guides.
 */
export class Viewport {
  /**
   * @param {ViewportContent} content
   * @param {string} title A caption for the viewport's corner.
   */
  constructor(content, title = "") {
    this.content = content;
    /** @type {Camera} */
    this.camera = cameras.get(content.key) ?? {
      centre: centreOf(content.bounds),
      zoom: 1,
      autoFit: undefined,
    };
    cameras.set(content.key, this.camera);
    /**
     * The latest window position of each pointer that is down, by pointer id.
     * @type {Map<number, Pair>}
     */
    this.pointers = new Map();
    this.artCanvas = html("canvas", { className: "art" });
    this.guideCanvas = html("canvas", { className: "guides" });
    this.zoomLabel = html("output", { className: "dim" });
    const className = content.startDrag ? "viewport has-tool" : "viewport";
    const properties = { className, tabIndex: 0, role: "application", ariaLabel: content.label };
    this.element = withKey(
      `viewport:${title}`,
      html("div", properties, this.artCanvas, this.guideCanvas, html("span", {}, title)),
    );

    addPointerHandlers(this, repaintAllGuides);
    addKeyHandler(this);
    activeViewports.push(this);
    painters.set(this.element, () => this.paint());
    const observer = new ResizeObserver(() => {
      if (this.element.isConnected) this.paint();
    });
    observer.observe(this.element);
  }

  /**
   * Device pixels per art pixel. From 2 up it is an integer, so that every art pixel has the same
   * size.
   */
  get scale() {
    const scale = this.camera.zoom * devicePixelRatio;
    return scale >= 2 ? Math.round(scale) : scale;
  }

  /**
   * The area of the art that is in view. Its corner is on a whole device pixel, which keeps the art
   * sharp.
   * @returns {Rect}
   */
  get visibleArea() {
    const { scale } = this;
    /** @type {Pair} */
    const size = [this.artCanvas.width, this.artCanvas.height];
    const corner = rounded(minus(times(this.camera.centre, scale), times(size, 0.5)));
    return [...times(corner, 1 / scale), ...times(size, 1 / scale)];
  }

  /**
   * Converts a position in the window to a position in the art.
   * @param {Pair} point In CSS pixels, as in a mouse event's `clientX` and `clientY`.
   */
  pixelAt(point) {
    const { left, top } = this.element.getBoundingClientRect();
    const [x, y] = this.visibleArea;
    return plus([x, y], times(minus(point, [left, top]), devicePixelRatio / this.scale));
  }

  /**
   * Moves the camera. Its centre stays within the art's bounds, so the art never leaves the view.
   * @param {Pair} distance In CSS pixels.
   */
  pan(distance) {
    const [x, y] = plus(this.camera.centre, times(distance, devicePixelRatio / this.scale));
    const [left, top, width, height] = this.content.bounds;
    moveCamera(this.content.key, [clamp(x, left, left + width), clamp(y, top, top + height)]);
  }

  /**
   * Multiplies the zoom by a factor, within the zoom limits.
   * @param {number} factor
   * @param {Pair} [pivot] The window position to zoom around: the art under it stays there. The
   *   default is the viewport's centre.
   */
  zoomBy(factor, pivot) {
    const { camera } = this;
    const pixelBefore = pivot && this.pixelAt(pivot);
    camera.zoom = clamp(camera.zoom * factor, MIN_ZOOM, MAX_ZOOM);
    let { centre } = camera;
    if (pixelBefore) centre = plus(centre, minus(pixelBefore, this.pixelAt(pivot)));
    moveCamera(this.content.key, centre);
  }

  /** Fits all the art in the viewport, and keeps it fitted until the user pans or zooms. */
  fit() {
    this.camera.autoFit = true;
    requestRepaint();
  }

  /** Creates the toolbar's zoom buttons, and the label that shows the current zoom. */
  zoomControls() {
    const zoomOut = button("Zoom out", () => this.zoomBy(1 / 2), "−");
    zoomOut.ariaLabel = "Zoom out";
    const zoomIn = button("Zoom in", () => this.zoomBy(2), "+");
    zoomIn.ariaLabel = "Zoom in";
    const fit = button("Fit", () => this.fit(), "Fit");
    return div("bar", div("group", zoomOut, zoomIn, fit), this.zoomLabel);
  }

  /** Resizes both canvases to match the element, and redraws them. */
  paint() {
    const { clientWidth, clientHeight } = this.element;
    const [width, height] = rounded(times([clientWidth, clientHeight], devicePixelRatio));
    if (width === 0 || height === 0) return;
    for (const canvas of [this.artCanvas, this.guideCanvas]) {
      if (canvas.width !== width || canvas.height !== height) {
        canvas.width = width;
        canvas.height = height;
      }
    }
    if (this.camera.autoFit !== false) this.fitCamera(clientWidth, clientHeight);
    this.zoomLabel.value = formatZoom(this.scale / devicePixelRatio);
    this.content.paint(this.prepareCanvas(this.artCanvas), this.visibleArea);
    this.paintGuides();
  }

  paintGuides() {
    this.content.paintGuides?.(this.prepareCanvas(this.guideCanvas), this.visibleArea);
  }

  /**
   * Centres the camera on the art, and zooms so that all of it fits. On a camera's first paint, art
   * that would be too small that way gets its `minInitialZoom` instead.
   * @param {number} width The viewport's width, in CSS pixels.
   * @param {number} height The viewport's height, in CSS pixels.
   */
  fitCamera(width, height) {
    const { camera } = this;
    const { bounds, minInitialZoom = 0 } = this.content;
    const zoomForWidth = Math.max(width - 2 * FIT_MARGIN, 1) / bounds[2];
    const zoomForHeight = Math.max(height - 2 * FIT_MARGIN, 1) / bounds[3];
    const scale = Math.min(zoomForWidth, zoomForHeight, MAX_FIT_ZOOM) * devicePixelRatio;
    // A scale from 2 up must be an integer. Round it down, so that the art still fits.
    const zoom = (scale >= 2 ? Math.floor(scale) : scale) / devicePixelRatio;
    camera.autoFit ??= zoom >= minInitialZoom;
    camera.centre = centreOf(bounds);
    camera.zoom = camera.autoFit ? zoom : minInitialZoom;
  }

  /**
   * Clears a canvas, and returns its context, transformed so that drawing uses the art's
   * coordinates.
   * @param {HTMLCanvasElement} canvas
   */
  prepareCanvas(canvas) {
    const context = context2d(canvas);
    const { scale } = this;
    const [x, y] = this.visibleArea;
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.setTransform(scale, 0, 0, scale, ...rounded(times([x, y], -scale)));
    // Smooth the art only when it is shrunk. Enlarged pixel art should have hard edges.
    context.imageSmoothingEnabled = scale < 1;
    return context;
  }
}
