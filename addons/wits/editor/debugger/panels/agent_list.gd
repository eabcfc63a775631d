@tool
extends "table.gd"
## The agents, one to a row. A click on a title sorts them.

const GAME_TITLES: Dictionary[String, int] = {"Agent": 10, "State": 7, "Target": 5, "Aware": 0, "µs": 0}
const SCENE_TITLES: Dictionary[String, int] = {"Agent": 1, "Set-up": 1}
## What each column sorts by. Numbers go from the highest down.
const FIELDS: PackedStringArray = ["name", "state", "target", "awareness", "cost"]
## Names keep this much room, and a narrow list scrolls sideways for the rest.
const NAME_WIDTH := 84

var _sorted_by := -1
var _ids: Array = []
var _highlighted := 0


func _init(watch: _Watch) -> void:
	super(watch, "Agents", SCENE_TITLES)
	for margin: StringName in [&"inner_item_margin_left", &"inner_item_margin_right", &"item_margin"]:
		add_theme_constant_override(margin, 0)
	scroll_horizontal_enabled = true
	custom_minimum_size.x = _Look.px(2 * NAME_WIDTH)
	item_selected.connect(_on_item_selected)
	item_activated.connect(_on_item_activated)
	column_title_clicked.connect(_on_title_clicked.unbind(1))


func _refresh() -> void:
	var is_scene := _watch.source == _watch.open_scene
	var titles := SCENE_TITLES if is_scene else GAME_TITLES
	if columns != titles.size():
		_show_rows([])
		_set_titles(titles)
		_sorted_by = -1
		for column in 2:
			set_column_custom_minimum_width(column, int(_Look.px(NAME_WIDTH)))
	var agents := _watch.agents.duplicate()
	if _sorted_by >= 0:
		agents.sort_custom(_comes_before.bind(FIELDS[_sorted_by]))
	var rows: Array[PackedStringArray] = []
	rows.assign(agents.map(_scene_row if is_scene else _game_row))
	var items := _show_rows(rows)
	var colors := _Palette.levels()
	var dot := _Palette.dot()
	for index in items.size():
		var agent: Dictionary = agents[index]
		items[index].set_icon(0, _Look.icon(&"NodeWarning") if agent.get("problems") else dot)
		items[index].set_icon_modulate(0, Color.WHITE if agent.get("problems") else colors[agent.level])
		items[index].set_tooltip_text(0, agent.path)
	_ids = agents.map(func(agent: Dictionary) -> int: return agent.id)
	_highlight(items)


func _highlight(items: Array[TreeItem]) -> void:
	var index := _ids.find(_watch.selected)
	if index < 0:
		deselect_all()
	elif get_selected() != items[index]:
		items[index].select(0)
		if _highlighted != _watch.selected:
			scroll_to_item(items[index])
	_highlighted = _watch.selected


func _game_row(agent: Dictionary) -> PackedStringArray:
	var cost: String = ("%.1f" if agent.cost < 10.0 else "%.0f") % agent.cost
	return [agent.name, agent.state, agent.target, str(agent.awareness), cost]


func _scene_row(agent: Dictionary) -> PackedStringArray:
	var count: int = agent.problems.size()
	return [agent.name, "No problems" if count == 0 else "1 problem" if count == 1 else "%d problems" % count]


func _comes_before(one: Dictionary, other: Dictionary, field: String) -> bool:
	if one[field] == other[field]:
		return one.id < other.id
	return one[field].naturalnocasecmp_to(other[field]) < 0 if one[field] is String else one[field] > other[field]


func _on_title_clicked(column: int) -> void:
	_sorted_by = column
	_watch.mark_stale()


func _on_item_selected() -> void:
	var id: int = _ids[get_selected().get_index()]
	if id != _watch.selected:
		_watch.select(id)


func _on_item_activated() -> void:
	if _watch.source == _watch.open_scene and is_instance_id_valid(_watch.selected):
		EditorInterface.edit_node(instance_from_id(_watch.selected))
