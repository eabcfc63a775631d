@tool
extends Tree
## What is wrong with the tree. It is hidden while nothing is.

signal chosen(address: String)

const _Look := preload("../look.gd")

const HEIGHT := 96


func _init() -> void:
	hide_root = true
	hide_folding = true
	scroll_horizontal_enabled = false
	theme_type_variation = &"TreeSecondary"
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	accessibility_name = "Findings"
	custom_minimum_size.y = _Look.px(HEIGHT)
	item_selected.connect(_on_item_selected)


func show_findings(findings: Array) -> void:
	visible = not findings.is_empty()
	clear()
	create_item()
	for is_error: bool in [true, false]:
		for finding: Dictionary in findings:
			if finding.is_error == is_error:
				var row := create_item()
				row.set_text(0, "%s: %s" % [finding.path, finding.message])
				row.set_icon(0, _Look.icon(&"StatusError" if is_error else &"NodeWarning"))
				row.set_autowrap_mode(0, TextServer.AUTOWRAP_WORD_SMART)
				row.set_tooltip_text(0, "Selects the task." if finding.address != null else "")
				row.set_metadata(0, finding.address)


func _on_item_selected() -> void:
	var address: Variant = get_selected().get_metadata(0)
	if address != null:
		chosen.emit(address)
