@tool
extends RefCounted
## Renaming a key, and all that follows it: its uses in the tree and its queries, the [code]map[/code] of each tree that
## calls this one, and brains' overrides and bindings in every scene.

const _Dialogs := preload("../../dialogs.gd")
const _Files := preload("../../files.gd")
const _Kinds := preload("../../kinds.gd")
const _Parts := preload("../../parts.gd")
const _Rules := preload("../../rules.gd")
const _Document := preload("../document.gd")
const _KeyRename := preload("key_rename.gd")
const _Keys := preload("keys.gd")
const _KeyInScenes := preload("key_in_scenes.gd")

var _document: _Document
var _key: String
var _new_name: String
## The other tree files that tie the key, and the query files that read it.
var _callers: Array[Resource] = []
var _query_files: Array[Resource] = []
var _scenes: _KeyInScenes
## What names the key and cannot follow it, each with the reason.
var _left := PackedStringArray()


## Lists what would change first, if that is more than trees, which open in tabs.
static func start(document: _Document, key: String, new_name: String) -> void:
	var problem := _Keys.get_name_problem(document.tree, new_name)
	if new_name == key:
		return
	if problem:
		_Dialogs.tell(problem)
		return
	_KeyRename.new(document, key, new_name).ask()


func _init(document: _Document, key: String, new_name: String) -> void:
	_document = document
	_key = key
	_new_name = new_name
	_scenes = _KeyInScenes.new(document.tree, document.guard.unsaved_scenes)
	if _Files.is_preset(document.tree.resource_path):
		_left.append("Brains and other trees: this is a preset. Save a copy first, and rename the key there.")
	else:
		_scenes.find(key)
		_left.append_array(_scenes.left)
		_callers.assign(_trees_using(document.tree).filter(_Keys.is_tied_in.bind(document.tree, key)))
	_find_query_files()


func ask() -> void:
	var changes := _scenes.changes.duplicate()
	for query in _query_files:
		changes.append("%s: its expressions" % query.resource_path)
	if changes.is_empty() and _left.is_empty():
		_apply()
		return
	for caller in _callers:
		changes.append("%s: the map of its subtree" % caller.resource_path)
	var text := 'Rename "%s" to "%s"?' % [_key, _new_name]
	if _scenes.closed:
		text += " Scenes that are not open are saved at once, and the trees with them."
	var lists: Dictionary[String, PackedStringArray] = {"These change too": changes, "These keep the old name": _left}
	# Only the lambda keeps this object alive while the dialog is up.
	_Dialogs.ask_with_lists("Rename Key", text, "Rename", lists, func() -> void: _apply())


func _apply() -> void:
	var tree := _document.tree
	var others := _callers + _query_files
	var steps := func(history: EditorUndoRedoManager) -> void:
		history.add_do_method(self, &"_follow", _key, _new_name)
		history.add_undo_method(self, &"_follow", _new_name, _key)
	_document.edit("Rename Key", _rename_in_resources, [], others, steps)
	if _callers:
		var titles := ", ".join(_callers.map(_Kinds.file_title))
		_Dialogs.tell(
			'Also renamed "%s" where %s calls %s.' % [_key, titles, _Kinds.file_title(tree)],
			EditorToaster.SEVERITY_INFO
		)


func _rename_in_resources() -> void:
	var tree := _document.tree
	for caller in _callers:
		_Keys.rename_in_maps(caller, tree, _key, _new_name)
	for task in _document.get_tasks():
		_Rules.rename_key(task, tree.blackboard, _key, _new_name)
	for query in _get_queries():
		if query.is_built_in() or query in _query_files:
			_Keys.rename_in_query(query, tree.blackboard, _key, _new_name)
	_Keys.rename(tree, _key, _new_name)


## The files on disk must agree with each other, so once a scene is written, the trees are too.
func _follow(from: String, to: String) -> void:
	_scenes.rename(from, to)
	if _scenes.closed:
		for resource: Resource in [_document.tree] + _callers + _query_files:
			var file := _document.guard.watch(resource)
			if file:
				_document.guard.save(file)


func _get_queries() -> Array[WitsQuery]:
	var queries: Dictionary[WitsQuery, bool] = {}
	for task in _document.get_tasks():
		for query in _Keys.queries_of(task):
			queries[query] = true
	return queries.keys()


## A query that another tree uses reads that tree's key too.
func _find_query_files() -> void:
	for query in _get_queries():
		if query.is_built_in() or _key not in _Keys.used_by_query(query, _document.tree.blackboard):
			continue
		var uses_it := func(part: Resource) -> bool: return part is WitsTask and query in _Keys.queries_of(part)
		var is_user := func(other: Resource) -> bool: return _Parts.list(other).any(uses_it)
		if _Files.is_preset(query.resource_path):
			_left.append("%s: it is a preset." % query.resource_path)
		elif _Files.is_preset(_document.tree.resource_path) or _trees_using(query).any(is_user):
			_left.append("%s: other trees use it." % query.resource_path)
		else:
			_query_files.append(query)


## The other tree files that may use [param used]. It spares loading those that have nothing to do with it.
func _trees_using(used: Resource) -> Array[Resource]:
	var trees: Array[Resource] = []
	for path in _Files.get_trees():
		if not FileAccess.file_exists(path) or _Files.is_preset(path):
			continue
		# One that is loaded may have changed since it was saved.
		if not ResourceLoader.has_cached(path):
			if not _Files.may_name(path, used.resource_path):
				continue
			if _Files.has_conflict_markers(path):
				_left.append("%s: it has merge conflict markers." % path)
				continue
		var tree := load(path)
		if tree is BehaviorTreeResource and tree != _document.tree:
			trees.append(tree)
	return trees
