@tool
extends "table.gd"
## The selected agent's plan, and the scores behind its last choices as bars.

const BAR := 1
const BAR_OPACITY := 0.55


func _init(watch: _Watch) -> void:
	super(watch, "Choices", {"": 1, " ": 1})
	column_titles_visible = false


func _refresh() -> void:
	var rows: Array[PackedStringArray] = []
	# For each row, the share of its cell that its bar fills. Headings have NaN.
	var shares := PackedFloat32Array()
	var plan: PackedStringArray = _watch.agent.get("plan", [])
	for index in plan.size():
		if index == 0:
			rows.append(PackedStringArray(["Plan", ""]))
			shares.append(NAN)
		rows.append(PackedStringArray(["%d. %s" % [index + 1, plan[index]], "now" if index == 0 else ""]))
		shares.append(0.0)
	for choice: Dictionary in _watch.agent.get("choices", []):
		rows.append(PackedStringArray([choice.path.get_file(), choice.text]))
		shares.append(NAN)
		var sizes: Array = choice.scores.map(func(entry: Dictionary) -> float: return absf(entry.score))
		var full: float = (sizes.filter(is_finite) + [1.0]).max()
		for entry: Dictionary in choice.scores:
			rows.append(PackedStringArray([entry.name, "%.2f" % entry.score]))
			shares.append(0.0 if is_nan(entry.score) else clampf(entry.score / full, -1.0, 1.0))
	if rows.is_empty():
		rows.append(PackedStringArray(["No plan or scores yet.", ""]))
		shares.append(0.0)
	var items := _show_rows(rows)
	for index in items.size():
		_dress(items[index], rows[index][BAR], shares[index])


func _dress(item: TreeItem, text: String, share: float) -> void:
	if item.get_cell_mode(BAR) != TreeItem.CELL_MODE_CUSTOM:
		item.set_cell_mode(BAR, TreeItem.CELL_MODE_CUSTOM)
		item.set_text(BAR, text)
		item.set_custom_draw_callback(BAR, _draw_bar)
	item.set_metadata(BAR, share)
	item.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts") if is_nan(share) else null)
	for column in columns:
		item.set_custom_bg_color(column, Color(_Look.text_color(), 0.08 if is_nan(share) else 0.0))
	queue_redraw()


## To the right of the number.
func _draw_bar(item: TreeItem, cell: Rect2) -> void:
	var share: float = item.get_metadata(BAR)
	if absf(share) > 0.0:
		var bar := cell.grow_individual(-_Look.px(48), -_Look.px(6), -_Look.px(6), -_Look.px(6))
		bar.size.x = maxf(bar.size.x, 0.0) * absf(share)
		draw_rect(bar, Color(_Look.color(&"accent_color" if share > 0.0 else &"error_color"), BAR_OPACITY))
