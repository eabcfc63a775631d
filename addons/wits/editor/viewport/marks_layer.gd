@tool
extends Control
## A clear sheet over one of the editor's viewports. Places are global: Vector3s, or Vector2s over the 2D viewport.

const _Look := preload("../look.gd")

## Marks lie over the level and not over the editor's theme, so they bring their own contrast.
const INK := Color.WHITE
const SHADE := Color(0.05, 0.05, 0.08, 0.85)
const FONT_SIZE := 12
## Meters.
const FARTHEST := 4000.0
const MOST_BODIES_PASSED := 8

var is_flat: bool

var _viewport: SubViewport
var _grabs: Callable
var _view := []


## [param grabs] takes a point and the layer, and says whether the layer takes the mouse there.
func _init(viewport: SubViewport, flat: bool, grabs: Callable) -> void:
	_viewport = viewport
	is_flat = flat
	_grabs = grabs
	visible = false
	clip_contents = true
	mouse_default_cursor_shape = CURSOR_POINTING_HAND
	set_anchors_preset(PRESET_FULL_RECT)
	visibility_changed.connect(func() -> void: set_process(is_visible_in_tree()))


func _process(_delta: float) -> void:
	var camera := null if is_flat else _viewport.get_camera_3d()
	var view := [camera.global_transform, camera.get_camera_projection()] if camera else [get_view_2d()]
	if view != _view:
		_view = view
		queue_redraw()


func _has_point(point: Vector2) -> bool:
	return _grabs.call(point, self)


func get_view_2d() -> Transform2D:
	return _viewport.global_canvas_transform


## Where a place is on the layer. It is not finite behind the camera.
func project(place: Variant) -> Vector2:
	if is_flat:
		return get_view_2d() * place
	var camera := _viewport.get_camera_3d()
	if camera.is_position_behind(place):
		return Vector2.INF
	return camera.unproject_position(place) * size / Vector2(_viewport.size)


## The place under [param point] that is as high as [param near], or with [param on_floor] the floor there if there is
## one. Null if the point is in the sky.
func unproject(point: Vector2, near: Variant, on_floor: bool) -> Variant:
	if is_flat:
		return get_view_2d().affine_inverse() * point
	var camera := _viewport.get_camera_3d()
	var pixel := point * Vector2(_viewport.size) / size
	var eye := camera.project_ray_origin(pixel)
	var sight := camera.project_ray_normal(pixel)
	var found: Variant = find_floor(eye, eye + sight * FARTHEST) if on_floor else null
	return found if found != null else Plane(Vector3.UP, near).intersects_ray(eye, sight)


## The first floor between two places in 3D, past any walls and characters. Null if there is none.
func find_floor(from: Vector3, to: Vector3) -> Variant:
	var ray := PhysicsRayQueryParameters3D.create(from, to)
	for _passed in MOST_BODIES_PASSED:
		var hit := _viewport.find_world_3d().direct_space_state.intersect_ray(ray)
		if not hit:
			break
		if hit.normal.y > 0.6 and hit.collider is not CharacterBody3D and hit.collider is not RigidBody3D:
			return hit.position
		ray.from = hit.position.move_toward(to, 0.05)
	return null


## Turns the viewport to a place. The engine has no call for that in 3D, so there it is done as a user would do it.
func look_at_place(place: Variant) -> void:
	var editor := _viewport.get_parent()
	if is_flat:
		while editor and not editor.has_method(&"center_at"):
			editor = editor.get_parent()
		if editor:
			editor.call(&"center_at", place)
		return
	var selection := EditorInterface.get_selection()
	var selected := selection.get_selected_nodes()
	var marker := Node3D.new()
	marker.top_level = true
	marker.position = place
	EditorInterface.get_edited_scene_root().add_child(marker, false, INTERNAL_MODE_BACK)
	selection.clear()
	selection.add_node(marker)
	for button: MenuButton in editor.get_parent().find_children("*", "MenuButton", true, false):
		var menu := button.get_popup()
		for index in menu.item_count:
			if menu.get_item_shortcut(index) and menu.get_item_shortcut(index).resource_name == "Focus Selection":
				menu.id_pressed.emit(menu.get_item_id(index))
	selection.clear()
	marker.free()
	selected.map(selection.add_node)


## The room that [method draw_label] takes.
func measure_label(text: String) -> Vector2:
	var inner := _font().get_multiline_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, int(_Look.px(FONT_SIZE)))
	return inner + Vector2(_Look.px(6), 0)


## Text on a dark plate, whose top left corner is at [param corner].
func draw_label(corner: Vector2, text: String, color := INK, has_plate := true) -> void:
	var font_size := int(_Look.px(FONT_SIZE))
	if has_plate:
		draw_rect(Rect2(corner, measure_label(text)), SHADE)
	var start := corner + Vector2(_Look.px(3), _font().get_ascent(font_size))
	draw_multiline_string(_font(), start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, -1, color)


## A label [param gap] from [param at], on the first side that is clear of [param taken], to which it adds its room.
## If every side is taken it goes further out, and then is left out.
func draw_label_beside(at: Vector2, gap: float, text: String, taken: Array[Rect2], color := INK) -> void:
	var half := measure_label(text) / 2.0
	for reach: float in [gap, gap + half.y * 2.0, gap + half.y * 4.0]:
		for side: Vector2 in [Vector2.RIGHT, Vector2.LEFT, Vector2.DOWN, Vector2.UP]:
			var room := Rect2(at + side * (half + Vector2.ONE * reach) - half, half * 2.0)
			if not taken.any(room.intersects):
				taken.append(room)
				draw_label(room.position, text, color)
				return


## A disc with a rim.
func draw_dot(at: Vector2, radius: float, color: Color, rim := SHADE) -> void:
	draw_circle(at, radius + _Look.px(1.5), rim, true, -1, true)
	draw_circle(at, radius, color, true, -1, true)


func _font() -> Font:
	return EditorInterface.get_editor_theme().get_font(&"main", &"EditorFonts")
