# Builds the board `yard` from tilekiln's Godot export, as a game would, and saves Godot's rendering
# of it to godot.png, for godot.test.js to check.
extends SceneTree

const FOLDER := "res://out/default/godot/"


func _initialize() -> void:
	var tile_set: TileSet = load(FOLDER + "tileset.tres")
	var manifest: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://out/manifest.json"))
	var view := SubViewport.new()
	view.size = Vector2i(320, 240)
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var layer := TileMapLayer.new()
	layer.tile_set = tile_set
	layer.y_sort_enabled = true
	layer.position = Vector2(160, 80) - layer.map_to_local(Vector2i.ZERO)
	view.add_child(layer)

	var water: Array[Vector2i] = []
	var rows: Array = manifest.boards.yard.cells
	for y in rows.size():
		for x in rows[y].size():
			for name: String in rows[y][x]:
				if name == "terrains/water":
					water.append(Vector2i(x, y))
				elif name == "props/tree":
					var sprite := Sprite2D.new()
					sprite.texture = load(FOLDER + "sprites/props/tree.tres")
					sprite.position = layer.map_to_local(Vector2i(x, y))
					layer.add_child(sprite)
				else:
					layer.set_cell(Vector2i(x, y), tile_set.get_meta("sources")[name], Vector2i.ZERO)
	layer.set_cells_terrain_connect(water, tile_set.get_meta("terrain_sets")["terrains/water#blob"], 0)

	# Stop time, so that the animated water stays on its first frame while the scene is rendered.
	Engine.time_scale = 0
	for frame in 3:
		await RenderingServer.frame_post_draw
	var picture := view.get_texture().get_image()
	# A viewport's colours are multiplied by their alpha, and a PNG's are not.
	for y in picture.get_height():
		for x in picture.get_width():
			var colour := picture.get_pixel(x, y)
			if colour.a > 0:
				picture.set_pixel(x, y, Color(colour / colour.a, colour.a))
	picture.save_png("res://godot.png")
	quit()
