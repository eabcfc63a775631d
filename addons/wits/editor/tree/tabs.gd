@tool
extends HBoxContainer
## The open trees, and the buttons that make, open and save them.

## Another tree is in front, or none.
signal switched
## The tree in front has changed.
signal edited
## An undo or a redo has changed the tree in front, whose selection is now what changed.
signal stepped

const _Dialogs := preload("../dialogs.gd")
const _Files := preload("../files.gd")
const _Pixels := preload("../pixels.gd")
const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Picker := preload("../picker.gd")
const _Questions := preload("../saving/questions.gd")
const _WatchedFile := preload("../saving/watched_file.gd")
const _Document := preload("document.gd")

var questions: _Questions
var documents: Array[_Document] = []
var current: _Document
var bar := TabBar.new()
var open_button := Button.new()
var save_button := Button.new()

var _copy_button := Button.new()
## The trees without a tab that have changed in this frame.
var _changed_while_closed: Array[BehaviorTreeResource] = []
## The frame in which the last tree was opened.
var _opened_in := 0


func _init() -> void:
	_add_button(Button.new(), &"New", "Make a new tree.", ask_for_new)
	_add_button(open_button, &"Load", "Open a tree or a preset.", ask_to_open)
	_add_button(save_button, &"Save", "Save this tree. Saving the scene saves all trees.", _save_current)
	_add_button(_copy_button, &"Duplicate", "Save a copy of this tree, and open it.", ask_for_copy)
	add_child(VSeparator.new())
	bar.size_flags_horizontal = SIZE_EXPAND_FILL
	bar.tab_close_display_policy = TabBar.CLOSE_BUTTON_SHOW_ACTIVE_ONLY
	bar.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	bar.tab_selected.connect(_on_tab_selected)
	bar.tab_close_pressed.connect(func(index: int) -> void: ask_to_close(documents[index]))
	bar.item_rect_changed.connect(queue_redraw)
	add_child(bar)
	theme_changed.connect(_update_bar)
	visibility_changed.connect(_refresh_all)
	# A custom task's exports change with no signal, and so may a subtree or a script.
	EditorInterface.get_editor_undo_redo().version_changed.connect(_follow_history)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_refresh_all)


func _process(_delta: float) -> void:
	# The frame that opens a tree has enough to do.
	if Engine.get_process_frames() > _opened_in + 1:
		set_process(documents.any(func(document: _Document) -> bool: return document.work_ahead()))


## Without the strip that the editor has behind its own tabs, those at the back would stand out.
func _draw() -> void:
	if documents:
		draw_style_box(get_theme_stylebox(&"tabbar_background", &"TabContainer"), bar.get_rect())


func set_up(asker: _Questions) -> void:
	questions = asker
	questions.guard.changed.connect(_refresh_all)
	questions.copied.connect(_on_copied)


func open(tree: BehaviorTreeResource) -> void:
	questions.guard.note_opened(tree)
	_add(tree)
	_switch_to(document_of(tree))


## The open document of a tree or of one of its tasks, or null.
func document_of(resource: Resource) -> _Document:
	for document in documents:
		if document.tree == resource or (resource is WitsTask and document.slot_of(resource)):
			return document
	return null


func get_files() -> Array:
	var files := documents.filter(func(document: _Document) -> bool: return not document.tree.is_built_in())
	return files.map(func(document: _Document) -> String: return document.tree.resource_path)


func create(path: String) -> void:
	var tree := BehaviorTreeResource.new()
	tree.is_2d = _Pixels.are_shown()
	tree = _Files.save(tree, path)
	if tree:
		questions.guard.check_all()
		EditorInterface.edit_resource(tree)


func ask_for_new() -> void:
	_Dialogs.ask_where_to_save("New Tree", "res://new_tree.tres", create)


func ask_to_open() -> void:
	var own: Array[Dictionary] = []
	var presets: Array[Dictionary] = []
	for path in _Files.get_trees():
		var is_preset := _Files.is_preset(path)
		var text := path.trim_prefix(_Look.addon_path("presets/") if is_preset else "res://")
		var entry := {"text": text, "value": path, "icon": _Look.glyph("tree", _Look.text_color())}
		entry.group = "Presets" if is_preset else "This project"
		(presets if is_preset else own).append(entry)
	var then := func(path: String) -> void: EditorInterface.edit_resource(load(path))
	_Dialogs.pop_up(_Picker.new("Open a Tree", own + presets, then), _Picker.SIZE)


func ask_for_copy() -> void:
	current.prepare_to_save()
	questions.ask_for_copy(current.tree)


func ask_to_close(document: _Document) -> void:
	var shares_its_file := func(other: _Document) -> bool: return other != document and other.file == document.file
	if not document.is_unsaved or documents.any(shares_its_file):
		close(document)
		return
	var dialog := ConfirmationDialog.new()
	dialog.dialog_text = "Save the changes to %s?" % document.file.get_path()
	dialog.ok_button_text = "Save"
	var save := func() -> void:
		if document.save():
			close(document)
	var discard := func() -> void:
		document.file.discard_edits()
		close(document)
		dialog.hide()
	dialog.confirmed.connect(save)
	dialog.add_button("Discard").pressed.connect(discard)
	_Dialogs.pop_up(dialog)


func close(document: _Document) -> void:
	var index := documents.find(document)
	documents.remove_at(index)
	document.changed.disconnect(_on_document_changed)
	if not document.tree.changed.is_connected(_on_closed_tree_changed):
		document.tree.changed.connect(_on_closed_tree_changed.bind(document.tree.get_instance_id()))
	if document == current:
		_switch_to(null if documents.is_empty() else documents[maxi(index - 1, 0)])
	_update_bar()


func prepare_to_save() -> void:
	for document in documents:
		document.prepare_to_save()


## Also tries again with the files that an earlier save had to leave out.
func save_all() -> void:
	prepare_to_save()
	for file in _get_unsaved():
		questions.guard.save(file)
	for document in documents:
		document.refresh()


## The editor's question on quitting, or an empty string.
func describe_unsaved() -> String:
	var lines := PackedStringArray()
	for file in _get_unsaved():
		lines.append(file.get_path() + (" (as a copy, since it cannot be written)" if file.get_trouble() else ""))
	return "Save the changes to these files?\n" + "\n".join(lines) if lines else ""


func _get_unsaved() -> Array[_WatchedFile]:
	var files := questions.guard.get_held_back()
	for document in documents:
		if document.file and document.file not in files and document.file.is_unsaved():
			files.append(document.file)
	return files


func _add(tree: BehaviorTreeResource) -> void:
	if not document_of(tree):
		documents.append(_Document.new(tree, questions.guard))
		documents[-1].changed.connect(_on_document_changed.bind(tree))
		documents[-1].reaching.connect(_add)
		_opened_in = Engine.get_process_frames()
		set_process(true)


func _add_button(button: Button, icon: StringName, tooltip: String, action: Callable) -> void:
	_Look.dress(button, icon, tooltip).pressed.connect(action)
	add_child(button)


func _save_current() -> void:
	current.save()


func _switch_to(document: _Document) -> void:
	if document != current:
		current = document
		_update_bar()
		switched.emit()


func _update_bar() -> void:
	bar.set_block_signals(true)
	bar.tab_count = documents.size()
	for index in documents.size():
		var document := documents[index]
		bar.set_tab_title(index, _Kinds.tree_title(document.tree) + ("(*)" if document.is_unsaved else ""))
		bar.set_tab_tooltip(index, document.tree.resource_path)
		bar.set_tab_icon(index, _Look.glyph("tree", _Look.text_color()))
		if document == current:
			bar.current_tab = index
	bar.set_block_signals(false)
	queue_redraw()
	save_button.disabled = not current
	_copy_button.disabled = not current


func _refresh_all() -> void:
	for document in documents:
		document.refresh_soon()


## Brings the tree that an undo or a redo has changed to the front, even if its tab was closed.
func _follow_history() -> void:
	var changed := documents.filter(func(document: _Document) -> bool: return document.follow_history())
	for tree in _changed_while_closed:
		_add(tree)
		changed.append(document_of(tree))
	if changed:
		_switch_to(current if current in changed else changed[0])
		stepped.emit()


func _on_closed_tree_changed(id: int) -> void:
	if not document_of(instance_from_id(id)):
		_changed_while_closed.append(instance_from_id(id))
		_forget_closed_trees.call_deferred()


func _forget_closed_trees() -> void:
	_changed_while_closed.clear()


func _on_tab_selected(index: int) -> void:
	_switch_to(documents[index])


func _on_document_changed(tree: BehaviorTreeResource) -> void:
	_update_bar()
	if current and current.tree == tree:
		edited.emit()


func _on_copied(original: Resource, copy: Resource, replaces: bool) -> void:
	if replaces and document_of(original):
		close(document_of(original))
	if copy is BehaviorTreeResource:
		EditorInterface.edit_resource(copy)
	elif EditorInterface.get_inspector().get_edited_object() == original:
		EditorInterface.inspect_object(copy)
