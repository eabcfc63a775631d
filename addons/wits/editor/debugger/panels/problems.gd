@tool
extends "table.gd"
## What is wrong with the set-up of the open scene's agents. A click selects the agent.

var _ids: Array[int] = []


func _init(watch: _Watch) -> void:
	super(watch, "Problems", {"Agent": 1, "Problem": 3})
	item_selected.connect(func() -> void: _watch.select(_ids[get_selected().get_index()]))


func _refresh() -> void:
	var rows: Array[PackedStringArray] = []
	_ids.clear()
	for agent in _watch.agents:
		for problem: String in agent.get("problems", []):
			rows.append(PackedStringArray([agent.name, problem]))
			_ids.append(agent.id)
	for item in _show_rows(rows):
		item.set_autowrap_mode(1, TextServer.AUTOWRAP_WORD_SMART)
