@tool
extends "table.gd"
## What the selected agent remembers: targets, and the last thing that was worth a look.


func _init(watch: _Watch) -> void:
	super(watch, "Memory", {"Who": 4, "By": 4, "When": 4, "Where": 5, "Aware": 3})


func _refresh() -> void:
	var rows: Array[PackedStringArray] = []
	for entry: Dictionary in _watch.agent.get("memory", []):
		var who: String = entry.name if entry.name else "something"
		var moment: String = "in view" if entry.is_visible else "%.1f s ago" % entry.age
		var place: String = "%.1f, %.1f" % [entry.position.x, entry.position.y]
		var awareness := str(entry.awareness) if entry.awareness >= 0 else ""
		rows.append(PackedStringArray([who, entry.sense, moment, place, awareness]))
	_show_rows(rows)
