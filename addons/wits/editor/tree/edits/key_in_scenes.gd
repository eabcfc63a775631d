@tool
extends RefCounted
## Where the project's scenes name one tree's key: in brains' overrides and bindings, and in built-in trees that call
## it. Open scenes are changed in the editor, and the others in their files.

const _Dialogs := preload("../../dialogs.gd")
const _Files := preload("../../files.gd")
const _Scenes := preload("../../scenes.gd")
const _UnsavedScenes := preload("../../saving/unsaved_scenes.gd")
const _Keys := preload("keys.gd")
const _PackedBrains := preload("packed_brains.gd")

## For the user: what would change, and what cannot.
var changes := PackedStringArray()
var left := PackedStringArray()
## The scenes that would change, of those that are not open.
var closed := PackedStringArray()

var _tree: BehaviorTreeResource
var _unsaved_scenes: _UnsavedScenes
var _paths := PackedStringArray()


func _init(tree: BehaviorTreeResource, unsaved_scenes: _UnsavedScenes) -> void:
	_unsaved_scenes = unsaved_scenes
	_tree = tree


func find(key: String) -> void:
	for root in EditorInterface.get_open_scene_roots():
		_note(root.scene_file_path, _find_in_open(root, key))
	for path in _Files.get_of_type(&"PackedScene"):
		if path in EditorInterface.get_open_scenes() or not _may_name(path, key):
			continue
		if _Files.has_conflict_markers(path):
			left.append("%s: it has merge conflict markers." % path)
		elif _Files.get_missing_dependencies(path):
			left.append("%s: it uses files that are missing." % path)
		elif _note(path, _find_in_packed(_read(path), key)):
			closed.append(path)


## The tree has the key as [param to] already. A scene may have been opened or closed since [method find].
func rename(from: String, to: String) -> void:
	for root in EditorInterface.get_open_scene_roots():
		if _find_in_open(root, from):
			_rename_in_open(root, from, to)
			_unsaved_scenes.add(root)
	for path in _paths:
		if path not in EditorInterface.get_open_scenes() and FileAccess.file_exists(path):
			_rename_in_file(path, from, to)


func _note(path: String, places: PackedStringArray) -> bool:
	for place in places:
		changes.append("%s: %s" % [path if path else "The unsaved scene", place])
	if places:
		_paths.append(path)
	return not places.is_empty()


func _may_name(path: String, key: String) -> bool:
	if not FileAccess.file_exists(path) or not _Files.is_text(path):
		return FileAccess.file_exists(path) and path.get_extension() == "scn"
	var text := FileAccess.get_file_as_string(path)
	return _PackedBrains.OVERRIDE + key in text or '"%s":' % key in text


func _find_in_open(root: Node, key: String) -> PackedStringArray:
	var places := PackedStringArray()
	for brain: AIBrain in _Scenes.get_brains(root):
		if brain.behavior == _tree and _has_override(brain, key):
			places.append("the override on %s" % root.get_path_to(brain))
		if brain.behavior == _tree and brain.bindings.has(key):
			places.append("the binding on %s" % root.get_path_to(brain))
	if _built_in_trees(root).any(_Keys.is_tied_in.bind(_tree, key)):
		places.append("the map of a built-in tree")
	return places


func _rename_in_open(root: Node, from: String, to: String) -> void:
	for brain: AIBrain in _Scenes.get_brains(root):
		if brain.behavior == _tree and _has_override(brain, from):
			brain.set(_PackedBrains.OVERRIDE + to, brain.get(_PackedBrains.OVERRIDE + from))
			brain.set(_PackedBrains.OVERRIDE + from, null)
			brain.notify_property_list_changed()
		if brain.behavior == _tree and brain.bindings.has(from):
			brain.bindings = _Keys.with_renamed(brain.bindings, from, to)
	for tree: Resource in _built_in_trees(root):
		_Keys.rename_in_maps(tree, _tree, from, to)


func _find_in_packed(scene: PackedScene, key: String) -> PackedStringArray:
	var places := _PackedBrains.new(scene, _tree).describe(key) if scene else PackedStringArray()
	if scene and _Keys.is_tied_in(scene, _tree, key):
		places.append("the map of a built-in tree")
	return places


## The scene that is loaded may be older than its file. It changes too, since open scenes are compared with it.
func _rename_in_file(path: String, from: String, to: String) -> void:
	var is_whole := not (_Files.has_conflict_markers(path) or _Files.get_missing_dependencies(path))
	var fresh := _read(path) if is_whole else null
	for scene: PackedScene in [fresh, ResourceLoader.get_cached_ref(path)]:
		if scene:
			_PackedBrains.new(scene, _tree).rename(from, to)
			_Keys.rename_in_maps(scene, _tree, from, to)
	if not fresh or ResourceSaver.save(fresh, path) != OK:
		_Dialogs.tell('%s could not be changed, and still has "%s".' % [path, from], EditorToaster.SEVERITY_ERROR)


func _read(path: String) -> PackedScene:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func _built_in_trees(root: Node) -> Array:
	return _Scenes.get_brains_resources([root]).filter(func(held: Resource) -> bool: return held.is_built_in())


func _has_override(brain: AIBrain, key: String) -> bool:
	var is_override := func(property: Dictionary) -> bool:
		return property.name == _PackedBrains.OVERRIDE + key and property.usage & PROPERTY_USAGE_STORAGE != 0
	return brain.get_property_list().any(is_override)
