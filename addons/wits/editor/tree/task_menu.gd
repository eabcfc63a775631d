@tool
extends PopupMenu
## What can be done with the selected tasks, as a context menu and as shortcuts.

const _Dialogs := preload("../dialogs.gd")
const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _CustomTasks := preload("custom_tasks.gd")
const _Document := preload("document.gd")
const _Help := preload("help.gd")
const _Slot := preload("slot.gd")
const _TaskTree := preload("task_tree.gd")
const _Clipboard := preload("edits/clipboard.gd")
const _Extract := preload("edits/extract.gd")
const _States := preload("edits/states.gd")
const _Structure := preload("edits/structure.gd")

const COMMAND := KEY_MASK_CMD_OR_CTRL

var _view: _TaskTree


class _Command:
	var title: String
	var icon: StringName
	var keys: int
	var is_enabled: bool
	var run: Callable

	func _init(text: String, icon_name: StringName, shortcut: int, enabled: bool, action: Callable) -> void:
		title = text
		icon = icon_name
		keys = shortcut
		is_enabled = enabled
		run = action


func _init(view: _TaskTree) -> void:
	_view = view
	view.gui_input.connect(_on_view_input)
	view.item_activated.connect(_activate, CONNECT_DEFERRED)
	index_pressed.connect(func(index: int) -> void: get_item_metadata(index).call())


## Shows the menu at a place on the screen.
func open(at: Vector2) -> void:
	clear(true)
	var document := _view.document
	var slots := _view.get_picked()
	if slots and _Structure.tasks_in(slots).size() == slots.size():
		var wraps := func(source: Variant) -> bool: return _Structure.can_wrap(slots, _Kinds.create(source))
		var wrap := func(source: Variant) -> void: _Structure.wrap_in(document, slots, _Kinds.create(source))
		_add_kinds("Wrap In", _CustomTasks.find().filter(_Kinds.runs_children), wraps, wrap)
	if slots.size() == 1 and slots[0].task and not _Kinds.has_script(slots[0].task):
		var fits := func(kind: String) -> bool: return _Structure.can_change_kind(slots[0], kind)
		var change := func(kind: String) -> void: _Structure.change_kind(document, slots[0].task, kind)
		_add_kinds("Change Kind", [], fits, change)
	for group: Array in _commands(document, slots):
		if item_count > 0:
			add_separator()
		for command: _Command in group:
			add_icon_item(_Look.icon(command.icon), command.title, -1, command.keys as Key)
			set_item_metadata(-1, command.run)
			set_item_disabled(-1, not command.is_enabled)
	reset_size()
	position = Vector2i(at)
	popup()


## Whether [param key] is one of the shortcuts. With [param runs], its command is run if it is enabled.
func take_key(key: InputEventKey, runs: bool) -> bool:
	var keys: int = key.keycode | (COMMAND if key.is_command_or_control_pressed() else 0)
	if keys == KEY_NONE or key.shift_pressed or key.alt_pressed:
		return false
	for group: Array in _commands(_view.document, _view.get_picked()):
		for command: _Command in group:
			if command.keys == keys:
				if runs and command.is_enabled:
					command.run.call()
				return true
	return false


func _commands(document: _Document, slots: Array[_Slot]) -> Array[Array]:
	var tasks := _Structure.tasks_in(slots)
	var any := not tasks.is_empty()
	var one := any and slots.size() == 1
	var last: _Slot = null if slots.is_empty() else slots[-1]
	var has_room := any and _Structure.fits(last.holder, tasks.map(_Kinds.kind_of))
	var unwraps := one and _Structure.can_unwrap(last)
	var extracts := any and _Extract.can_extract(slots)
	var moves_out := any and _Structure.can_move_out(slots)
	var moves_in := any and _Structure.can_move_in(document, slots)
	var clipboard := [
		_Command.new("Cut", &"ActionCut", COMMAND | KEY_X, any, _Clipboard.cut.bind(document, slots)),
		_Command.new("Copy", &"ActionCopy", COMMAND | KEY_C, any, _Clipboard.copy.bind(document, slots)),
		_Command.new(
			"Paste", &"ActionPaste", COMMAND | KEY_V, not _Clipboard.is_empty(), _Clipboard.paste.bind(document, last)
		),
		_Command.new("Duplicate", &"Duplicate", COMMAND | KEY_D, has_room, _Clipboard.repeat.bind(document, slots)),
	]
	var arranging := [
		_Command.new("Rename...", &"Rename", KEY_F2, one, _rename.bind(document, last)),
		_Command.new("Move Up", &"MoveUp", COMMAND | KEY_UP, any, _Structure.shift.bind(document, slots, -1)),
		_Command.new("Move Down", &"MoveDown", COMMAND | KEY_DOWN, any, _Structure.shift.bind(document, slots, 1)),
		_Command.new("Move Out", &"MoveLeft", COMMAND | KEY_LEFT, moves_out, _Structure.move_out.bind(document, slots)),
		_Command.new("Move In", &"MoveRight", COMMAND | KEY_RIGHT, moves_in, _Structure.move_in.bind(document, slots)),
		_Command.new("Unwrap", &"Reparent", KEY_NONE, unwraps, _Structure.unwrap.bind(document, last)),
		_Command.new(
			"Extract to Subtree...", &"CreateNewSceneFrom", KEY_NONE, extracts, _extract.bind(document, slots)
		),
	]
	var toggle := _Command.new(
		"Disable", &"GuiVisibilityHidden", COMMAND | KEY_K, any, _Structure.toggle.bind(document, tasks)
	)
	if any and not tasks.any(_Structure.is_enabled):
		toggle.title = "Enable"
		toggle.icon = &"GuiVisibilityVisible"
	var others := [
		_Command.new("Select Siblings", &"ListSelect", COMMAND | KEY_A, true, _view.pick_all),
		_Command.new("Help", &"Help", KEY_F1, one, _open_help.bind(last)),
	]
	var delete := _Command.new("Delete", &"Remove", KEY_DELETE, last != null, _States.delete.bind(document, slots))
	return [clipboard, arranging, others, [toggle, delete]]


## A submenu of the kinds and [param scripts] that [param fits] accepts, with one more level for their families.
func _add_kinds(title: String, scripts: Array[Script], fits: Callable, choose: Callable) -> void:
	var families: Dictionary[String, PopupMenu] = {}
	var menu := PopupMenu.new()
	for entry in _CustomTasks.list_with_kinds(scripts):
		if fits.call(entry.source):
			if not families.has(entry.family):
				var family := PopupMenu.new()
				family.index_pressed.connect(func(index: int) -> void: choose.call(family.get_item_metadata(index)))
				menu.add_submenu_node_item(entry.family, family)
				families[entry.family] = family
			families[entry.family].add_icon_item(entry.icon, entry.name)
			families[entry.family].set_item_metadata(-1, entry.source)
	add_submenu_node_item(title, menu)
	set_item_disabled(-1, families.is_empty())


func _on_view_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		# The view selects the row only after this signal.
		open.call_deferred(_view.get_screen_position() + click.position)


## A double click opens a task's script or subtree, and renames any other.
func _activate() -> void:
	var slot := _view.slot_in(_view.get_selected())
	if not slot or not slot.task:
		return
	if _Kinds.script_of(slot.task):
		EditorInterface.edit_resource(_Kinds.script_of(slot.task))
	elif _Kinds.subtree_of(slot.task):
		EditorInterface.edit_resource(_Kinds.subtree_of(slot.task))
	else:
		_rename(_view.document, slot)


func _rename(document: _Document, slot: _Slot) -> void:
	_Dialogs.ask_for_text(
		"Rename Task", slot.task.name, func(text: String) -> void: _States.rename(document, slot, text)
	)


func _extract(document: _Document, slots: Array[_Slot]) -> void:
	var folder := document.tree.resource_path.get_base_dir() if document.tree.resource_path else "res://"
	var title := _Kinds.first_name_in(slots[0].task)
	var outer := slots[0].above
	while outer and not title:
		title = outer.task.name
		outer = outer.above
	var path := folder.path_join((title if title else _Kinds.title_of(slots[0].task)).validate_filename() + ".tres")
	_Dialogs.ask_where_to_save("Extract to Subtree", path, _Extract.extract.bind(document, slots))


func _open_help(slot: _Slot) -> void:
	var script := _Kinds.script_of(slot.task)
	_Help.open(script if script else _Kinds.kind_of(slot.task) as Variant)
