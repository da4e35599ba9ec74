// Run by `tiled --evaluate`: paints with the terrain brush's own filler, stamps sprites, and saves.
/* global tiled, TileLayer, WangIndex */

const [file] = tiled.scriptArguments;
const map = tiled.mapFormat("tmx").read(file);

function layerWith(place) {
  const layer = new TileLayer(`layer ${place}`);
  [layer.width, layer.height] = [map.width, map.height];
  map.addLayer(layer);
  return [map.tilesets[place], layer];
}

function stroke(layer, tileset, paint) {
  const brush = layer.wangEdit(tileset.wangSets[0]);
  brush.correctionsEnabled = true;
  paint(brush);
  brush.apply();
}

const [grass, lawn] = layerWith(0);
stroke(lawn, grass, (brush) => brush.setCorner(2, 2, 1));
stroke(lawn, grass, (brush) => brush.setEdge(6, 2, WangIndex.Right, 1));

const [sand, beach] = layerWith(1);
stroke(beach, sand, (brush) => [2, 3, 4].forEach((x) => brush.setCorner(x, 8, 1)));
stroke(beach, sand, (brush) => brush.setCorner(3, 8, 0));

const [sprites, things] = layerWith(2);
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
