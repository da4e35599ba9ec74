// A script for `tiled --evaluate`, which maps.test.js runs. It edits the given map as an artist
// would: it paints two terrains with Tiled's terrain brush, places three sprites, and saves the
// map.
/* global tiled, TileLayer, WangIndex */

const [file] = tiled.scriptArguments;
const map = tiled.mapFormat("tmx").read(file);

/**
 * Adds an empty tile layer to the map. Returns the map's tileset at this index, and the new layer.
 */
function addLayerFor(tilesetIndex) {
  const layer = new TileLayer(`layer ${tilesetIndex}`);
  [layer.width, layer.height] = [map.width, map.height];
  map.addLayer(layer);
  return [map.tilesets[tilesetIndex], layer];
}

/** Applies one stroke of the terrain brush. `paint` sets the corners or edges that it covers. */
function stroke(layer, tileset, paint) {
  const brush = layer.wangEdit(tileset.wangSets[0]);
  brush.correctionsEnabled = true;
  paint(brush);
  brush.apply();
}

const [grass, lawn] = addLayerFor(0);
stroke(lawn, grass, (brush) => brush.setCorner(2, 2, 1));
stroke(lawn, grass, (brush) => brush.setEdge(6, 2, WangIndex.Right, 1));

const [sand, beach] = addLayerFor(1);
stroke(beach, sand, (brush) => [2, 3, 4].forEach((x) => brush.setCorner(x, 8, 1)));
stroke(beach, sand, (brush) => brush.setCorner(3, 8, 0));

const [sprites, things] = addLayerFor(2);
const stamps = things.edit();
["props/tree", "blocks/platform", "props/table"].forEach((name, at) =>
  stamps.setTile(
    4 + at,
    5 + at,
    sprites.tiles.find((tile) => tile.property("sprite") === name),
  ),
);
stamps.apply();
tiled.mapFormat("tmx").write(map, file);
