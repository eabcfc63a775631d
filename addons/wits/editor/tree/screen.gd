@tool
extends VBoxContainer
## Lays out the tree editor's panels, and passes the selection and the edits between them.

const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _Banner := preload("../saving/banner.gd")
const _Questions := preload("../saving/questions.gd")
const _BlackboardPanel := preload("blackboard_panel.gd")
const _Diagrams := preload("diagrams.gd")
const _Document := preload("document.gd")
const _FindingsPanel := preload("findings_panel.gd")
const _Palette := preload("palette.gd")
const _SearchBar := preload("search_bar.gd")
const _Slot := preload("slot.gd")
const _Tabs := preload("tabs.gd")
const _TaskMenu := preload("task_menu.gd")
const _TaskTree := preload("task_tree.gd")
const _Structure := preload("edits/structure.gd")

const SIDE_WIDTH := 260
const MODIFIERS: Array[Key] = [KEY_CTRL, KEY_META, KEY_SHIFT, KEY_ALT]
const WELCOME := """Double-click a tree in the FileSystem dock, or make a new one with the first button above.
To start from a preset, right-click a character in the Scene dock and choose Make This an Agent."""
const CUT_OFF := "The scene or tree that this was built into is closed, or no longer has it, so edits are not saved."

var tabs := _Tabs.new()
var banner := _Banner.new(false)
var palette := _Palette.new()
var blackboard := _BlackboardPanel.new()
var tasks := _TaskTree.new()
var menu := _TaskMenu.new(tasks)
var search := _SearchBar.new(tasks)
var diagrams := _Diagrams.new()
var findings := _FindingsPanel.new()

var _welcome := _Look.note(WELCOME)
var _panels := HSplitContainer.new()


func _init() -> void:
	name = "WitsTreeEditor"
	size_flags_vertical = SIZE_EXPAND_FILL
	_lay_out()
	tabs.switched.connect(_on_switched)
	tabs.edited.connect(_show_document)
	tabs.stepped.connect(_on_stepped)
	blackboard.uses_wanted.connect(search.open_uses)
	theme_changed.connect(_show_document, CONNECT_DEFERRED)
	tasks.picked.connect(_on_picked)
	palette.chosen.connect(_add)
	findings.chosen.connect(func(address: String) -> void: tasks.pick([address]))
	diagrams.menu_wanted.connect(menu.open, CONNECT_DEFERRED)
	diagrams.expanded.connect(_on_diagrams_expanded)
	_show_document()


## The scene dock would take any shortcut that is left, and act on a node.
func _input(event: InputEvent) -> void:
	if not tabs.current or not is_visible_in_tree() or not event.is_pressed():
		return
	var focus := get_viewport().gui_get_focus_owner()
	if event is InputEventMouseButton and event.button_index in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
		var clicked := get_viewport().gui_get_hovered_control()
		if clicked and is_ancestor_of(clicked) and clicked.focus_mode != FOCUS_ALL:
			tasks.grab_focus()
	elif event is InputEventKey and (not focus or is_ancestor_of(focus)) and _take_key(event, focus):
		get_viewport().set_input_as_handled()


## Whether the key is dealt with. One that is not goes to the control that has the focus by then.
func _take_key(key: InputEventKey, focus: Control) -> bool:
	var is_command := key.is_command_or_control_pressed()
	if focus == blackboard.list and blackboard.take_key(key):
		return true
	match key.keycode:
		KEY_F when is_command and not key.shift_pressed:
			search.open()
		KEY_F3 when not is_command:
			search.step(-1 if key.shift_pressed else 1)
		KEY_F1 when focus in [palette.search, palette.list] and palette.list.get_selected():
			palette.open_help()
		KEY_ESCAPE when focus == palette.search:
			palette.search.clear()
			tasks.grab_focus()
		KEY_ESCAPE when search.visible and focus in [tasks, search.line]:
			search.close()
		_:
			return _pass_key(key, focus)
	return true


## Moves the focus between the tree and the palette, and gives the key to the tasks' shortcuts if it is theirs.
func _pass_key(key: InputEventKey, focus: Control) -> bool:
	var is_command := key.is_command_or_control_pressed()
	if (
		focus == tasks
		and not is_command
		and not key.alt_pressed
		and char(maxi(key.unicode, 1)).is_valid_unicode_identifier()
	):
		palette.search.clear()
		palette.search.grab_focus()
		palette.search.edit()
		return false
	# An empty line has no use for a shortcut such as undo, so that is meant for the task that was just added.
	if focus == palette.search and palette.search.text.is_empty() and key.keycode not in MODIFIERS:
		if is_command and not key.alt_pressed or key.keycode in [KEY_F1, KEY_F2, KEY_DELETE]:
			focus = tasks
			tasks.grab_focus()
	return focus is not LineEdit and menu.take_key(key, focus != blackboard.list)


func _lay_out() -> void:
	var side := VSplitContainer.new()
	side.custom_minimum_size.x = _Look.px(SIDE_WIDTH)
	palette.size_flags_stretch_ratio = 1.6
	_fill(side, [palette, blackboard])
	var views := VSplitContainer.new()
	views.size_flags_vertical = SIZE_EXPAND_FILL
	var rows := VBoxContainer.new()
	rows.size_flags_vertical = SIZE_EXPAND_FILL
	_fill(views, [_fill(rows, [search, tasks]), diagrams])
	var middle := VSplitContainer.new()
	middle.size_flags_horizontal = SIZE_EXPAND_FILL
	_fill(_panels, [side, _fill(middle, [views, findings])])
	_panels.size_flags_vertical = SIZE_EXPAND_FILL

	_welcome.size_flags_vertical = SIZE_EXPAND | SIZE_SHRINK_CENTER
	_welcome.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_fill(self, [tabs, banner, _welcome, _panels, menu])


func _fill(container: Container, children: Array[Node]) -> Container:
	for child in children:
		container.add_child(child)
	return container


func _on_switched() -> void:
	if tasks.document:
		tasks.document.pointed_at.disconnect(_point_at)
	tasks.document = tabs.current
	_show_document()
	if tabs.current:
		tabs.current.pointed_at.connect(_point_at)
		tasks.pick(tabs.current.selection)


func _on_stepped() -> void:
	if not is_visible_in_tree():
		EditorInterface.set_main_screen_editor("Wits")
	var is_on_a_key := EditorInterface.get_inspector().get_edited_object() == blackboard.inspected
	var picked := tasks.get_picked().map(func(slot: _Slot) -> String: return slot.address)
	if tabs.current.selection != PackedStringArray(picked) or not is_on_a_key:
		tasks.pick(tabs.current.selection)


func _show_document() -> void:
	var document := tabs.current
	_welcome.visible = not document
	_panels.visible = document != null
	banner.show_notices(_get_notices(document))
	if not document:
		tasks.show_slots([], [])
		blackboard.forget()
		return
	tasks.show_slots(document.slots, document.findings, document.get_stamps())
	search.refresh()
	blackboard.show_document(document)
	findings.show_findings([] if document.slots.is_empty() else document.findings)
	diagrams.show_around(document, _last_picked(), true)
	var inspected := EditorInterface.get_inspector().get_edited_object() as WitsTask
	if inspected and is_visible_in_tree() and inspected.is_built_in() and not tabs.document_of(inspected):
		EditorInterface.inspect_object(document.tree, "", true)


func _get_notices(document: _Document) -> Array[_Questions._Notice]:
	if not document:
		return []
	var notices := tabs.questions.get_notices(document.tree, document.get_links())
	if document.is_cut_off():
		notices.append(_Questions._Notice.new(CUT_OFF, {"Save a Copy...": tabs.ask_for_copy}))
	return notices


func _last_picked() -> _Slot:
	return tasks.get_picked().pop_back()


func _on_picked() -> void:
	var document := tabs.current
	if not document:
		return
	document.selection = PackedStringArray(tasks.get_picked().map(func(slot: _Slot) -> String: return slot.address))
	diagrams.show_around(document, _last_picked(), false)
	var slot := _last_picked()
	if is_visible_in_tree():
		EditorInterface.inspect_object(slot.task as Resource if slot and slot.task else document.tree, "", true)


func _point_at(wanted: Array) -> void:
	var slots := wanted.map(tabs.current.slot_of).filter(is_instance_valid)
	tasks.pick(slots.map(func(slot: _Slot) -> String: return slot.address))


func _add(source: Variant) -> void:
	_Structure.add(tabs.current, [_Kinds.create(source)], _last_picked())


func _on_diagrams_expanded(is_on: bool) -> void:
	tasks.visible = not is_on
	tasks.get_parent().size_flags_vertical = SIZE_FILL if is_on else SIZE_EXPAND_FILL
	palette.get_parent().visible = not is_on
