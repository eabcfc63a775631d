@tool
extends "field.gd"
## One of some names. A value that is none of them is shown all the same, and kept.

var button := OptionButton.new()

var _get_choices: Callable
var _ask_for_key: Callable
var _value := ""


## [param get_choices] is asked again whenever the list opens. With [param ask_for_key] the list ends in an entry that
## makes a new key: it is given the function to call with that key's name.
func _init(get_choices: Callable, ask_for_key := Callable()) -> void:
	super()
	_ask_for_key = ask_for_key
	_get_choices = get_choices
	button.fit_to_longest_item = false
	button.clip_text = true
	button.item_selected.connect(_on_item_selected)
	button.get_popup().about_to_popup.connect(_fill)
	_add_filling(button)


func show_value(value: Variant) -> void:
	_value = "" if value == null else str(value)
	_fill()


func _fill() -> void:
	var choices: Array = _get_choices.call()
	button.clear()
	for choice: String in choices if _value in choices else [_value] + choices:
		button.add_item(choice if choice else "(none)")
		button.set_item_metadata(-1, choice)
		if choice == _value:
			button.select(button.item_count - 1)
	if _ask_for_key:
		button.add_separator()
		button.add_icon_item(_Look.icon(&"Add"), NEW_KEY)


func _on_item_selected(index: int) -> void:
	if button.get_item_metadata(index) == null:
		_fill()
		_ask_for_key.call_deferred(_choose)
	else:
		_choose(button.get_item_metadata(index))


func _choose(choice: String) -> void:
	edited.emit(choice)
