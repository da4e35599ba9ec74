# Loads tilekiln's Godot export as a game would, and writes a description of its tiles, sprites and
# animations to seen.json, for godot.test.js to check.
extends SceneTree

const FOLDER := "res://out/default/godot/"
const NEIGHBOUR_OFFSETS: Array[Vector2i] = [
	Vector2i(0, -1), Vector2i(1, -1), Vector2i(1, 0), Vector2i(1, 1),
	Vector2i(0, 1), Vector2i(-1, 1), Vector2i(-1, 0), Vector2i(-1, -1),
]


func _init() -> void:
	var tile_set: TileSet = load(FOLDER + "tileset.tres")
	var seen := {"sets": {}, "animations": animations(), "sprites": sprites(FOLDER + "sprites/")}
	for index in tile_set.get_terrain_sets_count():
		seen.sets[tile_set.get_terrain_name(index, 0)] = paint(tile_set, index)
	seen.outlines = outlines(tile_set)
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	quit()


# Paints a cell with each of the 256 combinations of its eight neighbours, using Godot's terrain
# brush. Returns a description of the tile that the middle cell gets each time.
func paint(tile_set: TileSet, terrain_set: int) -> Array:
	var layer := TileMapLayer.new()
	layer.tile_set = tile_set
	var tiles := []
	for neighbours in 256:
		var cells: Array[Vector2i] = [Vector2i.ZERO]
		for bit in 8:
			if neighbours >> bit & 1:
				cells.append(NEIGHBOUR_OFFSETS[bit])
		layer.clear()
		layer.set_cells_terrain_connect(cells, terrain_set, 0)
		tiles.append(middle_tile(layer))
	layer.free()
	return tiles


# Describes the tile on cell (0, 0), or returns null if that cell is empty.
func middle_tile(layer: TileMapLayer) -> Variant:
	var data := layer.get_cell_tile_data(Vector2i.ZERO)
	if data == null:
		return null
	var source: TileSetAtlasSource = layer.tile_set.get_source(layer.get_cell_source_id(Vector2i.ZERO))
	var coords := layer.get_cell_atlas_coords(Vector2i.ZERO)
	var anchor := source.texture_region_size / 2 + data.texture_origin
	var east := layer.map_to_local(Vector2i(1, 0)) - layer.map_to_local(Vector2i.ZERO)
	var custom := {}
	for index in layer.tile_set.get_custom_data_layers_count():
		var key := layer.tile_set.get_custom_data_layer_name(index)
		custom[key] = data.get_custom_data(key)
	var frames := []
	for frame in source.get_tile_animation_frames_count(coords):
		var seconds := source.get_tile_animation_frame_duration(coords, frame) / source.get_tile_animation_speed(coords)
		var pixels := source.texture.get_image().get_region(source.get_tile_texture_region(coords, frame))
		frames.append({"ms": round(1000 * seconds), "png": png(pixels)})
	return {
		"frames": frames,
		"weight": data.probability,
		"data": custom,
		"place": [coords.x, coords.y],
		"anchor": [anchor.x, anchor.y],
		"east": [east.x, east.y],
		"y_sort": data.y_sort_origin,
	}


# The collision polygon of the first tile of each source that has one, by the source's name.
func outlines(tile_set: TileSet) -> Dictionary:
	var found := {}
	for index in tile_set.get_source_count():
		var source: TileSetAtlasSource = tile_set.get_source(tile_set.get_source_id(index))
		var data := source.get_tile_data(source.get_tile_id(0), 0)
		if data.get_collision_polygons_count(0) > 0:
			var points := Array(data.get_collision_polygon_points(0, 0))
			found[source.resource_name] = points.map(func(point): return [point.x, point.y])
	return found


# Describes every sprite texture in a folder and its subfolders, by resource path.
func sprites(folder: String) -> Dictionary:
	var found := {}
	for inner in DirAccess.get_directories_at(folder):
		found.merge(sprites(folder + inner + "/"))
	for file in DirAccess.get_files_at(folder):
		var texture: AtlasTexture = load(folder + file)
		var anchor: Vector2 = texture.get_meta("anchor")
		found[texture.resource_path] = {
			"size": [texture.get_width(), texture.get_height()],
			"offset": [texture.margin.position.x, texture.margin.position.y],
			"anchor": [anchor.x, anchor.y],
			"data": texture.get_meta("data", {}),
			"png": png(texture.get_image()),
		}
	return found


func animations() -> Dictionary:
	var frames: SpriteFrames = load(FOLDER + "animations.tres")
	var found := {}
	for name in frames.get_animation_names():
		var clip := {"frames": [], "ms": [], "loop": frames.get_animation_loop(name)}
		for index in frames.get_frame_count(name):
			clip.frames.append(frames.get_frame_texture(name, index).resource_path)
			clip.ms.append(round(1000 * frames.get_frame_duration(name, index) / frames.get_animation_speed(name)))
		found[name] = clip
	return found


# Encodes an image as the end of a data URL, from the comma on, which is what the test decodes.
func png(image: Image) -> String:
	return "," + Marshalls.raw_to_base64(image.save_png_to_buffer())
