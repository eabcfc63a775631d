@tool
extends Node
## Draws over the editor's viewports for one scene, the same way in 3D and 2D, and adds nothing to that scene.
## Override [method _paint], and to take the mouse [method _grabs] and [method _on_mouse].

const _Layer := preload("marks_layer.gd")

const VIEWPORTS_3D := 4

var layers: Array[_Layer] = []

## The root of the scene that it draws for.
var _scene := 0
var _is_flat := false


func _enter_tree() -> void:
	for index in VIEWPORTS_3D + 1:
		var is_3d := index < VIEWPORTS_3D
		var viewport := (
			EditorInterface.get_editor_viewport_3d(index) if is_3d else EditorInterface.get_editor_viewport_2d()
		)
		var layer := _Layer.new(viewport, not is_3d, _grabs)
		layer.draw.connect(_paint.bind(layer))
		layer.gui_input.connect(_on_mouse.bind(layer))
		# Beside the viewport's container, and over the control that takes its input.
		viewport.get_parent().get_parent().add_child(layer)
		layers.append(layer)


func _exit_tree() -> void:
	for layer: Variant in layers:
		if is_instance_valid(layer):
			layer.queue_free()
	layers.clear()


## Draws for the scene of [param root] from now on, or with null for none.
func attach(root: Node, is_flat := false) -> void:
	_scene = root.get_instance_id() if root else 0
	_is_flat = is_flat
	refresh()


## Whether its scene is the one in front.
func is_shown() -> bool:
	var root := EditorInterface.get_edited_scene_root()
	return root != null and root.get_instance_id() == _scene


## Call it when there is something new to draw, or another scene is in front.
func refresh() -> void:
	for layer in layers:
		layer.visible = is_shown() and layer.is_flat == _is_flat
		layer.queue_redraw()


## The layer over the 2D viewport, or over the first 3D one.
func get_main_layer() -> _Layer:
	return layers[-1 if _is_flat else 0]


func _paint(_layer: _Layer) -> void:
	pass


## Whether the mouse is its own at [param _point].
func _grabs(_point: Vector2, _layer: _Layer) -> bool:
	return false


func _on_mouse(_event: InputEvent, _layer: _Layer) -> void:
	pass
