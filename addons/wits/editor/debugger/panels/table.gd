@tool
extends Tree
## Rows of plain text that change often. Rows are kept, and with them the scroll position and an edit in progress.

const _Look := preload("../../look.gd")
const _Palette := preload("palette.gd")
const _Watch := preload("../watch.gd")

const NUMBER_WIDTH := 36

var _watch: _Watch
var _rows: Array[PackedStringArray] = []


## [param ratios] maps each column's title to its share of the width. With 0 it has room for a short number.
func _init(watch: _Watch, title: String, ratios: Dictionary[String, int]) -> void:
	_watch = watch
	name = title
	accessibility_name = title
	hide_root = true
	hide_folding = true
	select_mode = SELECT_ROW
	scroll_horizontal_enabled = false
	size_flags_vertical = SIZE_EXPAND_FILL
	column_titles_visible = true
	_Palette.tighten(self)
	_set_titles(ratios)
	create_item()
	watch.changed.connect(_on_changed)


## The text of each cell.
func get_rows() -> Array[PackedStringArray]:
	return _rows


## Called when there is something new to show, and the table is visible.
func _refresh() -> void:
	pass


func _set_titles(ratios: Dictionary[String, int]) -> void:
	columns = ratios.size()
	for column in columns:
		set_column_title(column, ratios.keys()[column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_expand(column, ratios.values()[column] > 0)
		set_column_expand_ratio(column, maxi(ratios.values()[column], 1))
		set_column_custom_minimum_width(column, int(_Look.px(NUMBER_WIDTH)))
		set_column_clip_content(column, true)


func _show_rows(rows: Array[PackedStringArray]) -> Array[TreeItem]:
	var items := get_root().get_children()
	while items.size() > rows.size():
		items.pop_back().free()
	while items.size() < rows.size():
		items.append(get_root().create_child())
		for column in columns:
			# Or in a narrow column "Guard12" would pass for "Guard1".
			items[-1].set_text_overrun_behavior(column, TextServer.OVERRUN_TRIM_ELLIPSIS_FORCE)
	for index in rows.size():
		if index >= _rows.size() or rows[index] != _rows[index]:
			for column in rows[index].size():
				items[index].set_text(column, rows[index][column])
	_rows = rows
	return items


func _on_changed() -> void:
	if is_visible_in_tree():
		_refresh()
