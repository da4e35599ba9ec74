// Run by `tiled --evaluate`: paints with the terrain brush's own filler, stamps sprites, and saves.
/* global tiled, TileMap, TileLayer, WangIndex */

const [folder, file] = tiled.scriptArguments;
const map = new TileMap();
map.orientation = TileMap.Isometric;
map.setSize(10, 10);
map.setTileSize(32, 16);

function layerWith(path) {
  const tileset = tiled.tilesetFormat("tsx").read(`${folder}/${path}`);
  const layer = new TileLayer(path);
  [layer.width, layer.height] = [10, 10];
  map.addTileset(tileset);
  map.addLayer(layer);
  return [tileset, layer];
}

function stroke(layer, tileset, paint) {
  const brush = layer.wangEdit(tileset.wangSets[0]);
  brush.correctionsEnabled = true;
  paint(brush);
  brush.apply();
}

const [grass, lawn] = layerWith("tiles/terrains/grass.blob.tsx");
stroke(lawn, grass, (brush) => brush.setCorner(2, 2, 1));
stroke(lawn, grass, (brush) => brush.setEdge(6, 2, WangIndex.Right, 1));

const [sand, beach] = layerWith("tiles/terrains/sand.dual.tsx");
stroke(beach, sand, (brush) => [2, 3, 4].forEach((x) => brush.setCorner(x, 8, 1)));
stroke(beach, sand, (brush) => brush.setCorner(3, 8, 0));

const [sprites, things] = layerWith("sprites.tsx");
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
