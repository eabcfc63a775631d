@tool
extends "field.gd"
## An expression, in colors and on as many lines as it needs, with completion of keys, facts and functions.
##
## It is taken on Enter or when the focus leaves, and an empty one is the default. Shift+Enter starts a new line.

const _Rules := preload("../../rules.gd")
const _Context := preload("../context.gd")
const _Highlighter := preload("expression_highlighter.gd")
const _SuggestionList := preload("suggestion_list.gd")

const MOST_NEW_KEYS := 3
const MISTAKE_OPACITY := 0.25

var code := _Code.new()
var suggestions := _SuggestionList.new()
## A link for each name that is no key yet.
var new_keys := VBoxContainer.new()

var _context: _Context
var _default: Variant
var _shown := ""
## Whether the next change of the text is a letter that the user typed or erased.
var _is_typing := false


class _Code:
	extends CodeEdit

	var get_help: Callable

	func _get_tooltip(at: Vector2) -> String:
		var place := get_line_column_at_pos(Vector2i(at), false, false)
		var help: String = get_help.call(get_line(place.y), place.x) if place.y >= 0 else ""
		return help if help else tooltip_text


func _init(default: Variant, context: _Context) -> void:
	super()
	vertical = true
	_default = default
	_context = context
	code.placeholder_text = _format(default)
	code.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	code.scroll_fit_content_height = true
	code.auto_brace_completion_highlight_matching = true
	code.syntax_highlighter = _Highlighter.new(context)
	code.get_help = _help_at
	code.text_changed.connect(_on_text_changed)
	code.focus_exited.connect(suggestions.hide)
	code.focus_exited.connect(submit)
	code.gui_input.connect(_on_code_input)
	code.draw.connect(_mark_mistakes)
	code.resized.connect(_stay_in_view, CONNECT_DEFERRED)
	_dress_as_a_line()
	theme_changed.connect(_dress_as_a_line)
	add_child(code)
	add_child(new_keys)
	new_keys.hide()
	suggestions.accepted.connect(_accept)
	add_child(suggestions)
	context.keys_changed.connect(_show_keys)


func show_value(value: Variant) -> void:
	var text := _format(value)
	var is_being_typed := code.has_focus() and text == _shown
	_shown = text
	if code.text != text and not is_being_typed:
		code.text = text
		code.clear_undo_history()
	_show_keys()


## Offers what has been typed, if that is new.
func submit() -> void:
	if code.text != _shown:
		_shown = code.text
		edited.emit(code.text if code.text.strip_edges() else _default)


func _format(value: Variant) -> String:
	if value is String or value is StringName or value is Object:
		return str(value)
	return "" if value == null else var_to_str(value).replace("\n", " ")


func _dress_as_a_line() -> void:
	var editor := EditorInterface.get_editor_theme()
	for style: StringName in [&"normal", &"focus"]:
		code.add_theme_stylebox_override(style, editor.get_stylebox(style, &"LineEdit"))
	code.add_theme_color_override(&"background_color", Color.TRANSPARENT)
	code.add_theme_color_override(&"font_color", _Look.text_color())
	code.add_theme_font_size_override(&"font_size", editor.default_font_size - int(_Look.px(1)))
	code.add_theme_constant_override(&"line_spacing", int(_Look.px(2)))


## The color of a mistake is close to that of a keyword in most themes.
func _mark_mistakes() -> void:
	for line in code.get_line_count():
		for span: Dictionary in _Rules.highlight(code.get_line(line), _context.get_blackboard()):
			var rows: Dictionary[int, Rect2i] = {}
			for column: int in range(span.start, span.end) if code.syntax_highlighter.is_mistake(span) else []:
				var letter := code.get_rect_at_line_column(line, column + 1)
				if letter.position.x >= 0:
					rows[letter.position.y] = letter.merge(rows.get(letter.position.y, letter))
			for box: Rect2i in rows.values():
				code.draw_rect(box, Color(_Look.color(&"error_color"), MISTAKE_OPACITY))


## It grows as it is typed in.
func _stay_in_view() -> void:
	if code.has_focus() and EditorInterface.get_inspector().is_ancestor_of(code):
		EditorInterface.get_inspector().ensure_control_visible(code)


func _help_at(line: String, column: int) -> String:
	for span: Dictionary in _Rules.highlight(line, _context.get_blackboard()):
		if column >= span.start and column <= span.end:
			var word := line.substr(span.start, span.end - span.start)
			return _Look.wrapped(_context.describe_key(word) if span["class"] == "Key" else span.help.replace("`", ""))
	return ""


func _show_keys() -> void:
	# TextEdit keeps a copy of the colors, which clearing the highlighter's cache does not reach.
	code.syntax_highlighter = _Highlighter.new(_context)
	code.queue_redraw()
	var unknown: Dictionary[String, bool] = {}
	for span: Dictionary in _Rules.highlight(_shown, _context.get_blackboard()) if _context.is_known() else []:
		if span["class"] == "UnknownKey" and unknown.size() < MOST_NEW_KEYS:
			unknown[_shown.substr(span.start, span.end - span.start)] = true
	_drop_children(new_keys)
	new_keys.visible = not unknown.is_empty()
	for key in unknown:
		var link := Button.new()
		link.text = 'New Key "%s"...' % key
		link.clip_text = true
		link.alignment = HORIZONTAL_ALIGNMENT_LEFT
		link.pressed.connect(_context.ask_for_key.bind(Callable(), "any", key))
		new_keys.add_child(_Look.dress(link, &"Add", "Add this key to the blackboard."))


func _suggest(is_asked: bool) -> void:
	var found := _context.complete(code.get_line(code.get_caret_line()).left(code.get_caret_column()))
	if not found.is_empty() and (is_asked or found[0].word not in ["", found[0].text]):
		var row := code.get_scroll_pos_for_line(code.get_caret_line(), code.get_caret_wrap_index())
		var top := code.global_position.y + code.get_theme_stylebox(&"normal").get_margin(SIDE_TOP)
		var line := Rect2(
			code.global_position.x, top + row * code.get_line_height(), code.size.x, code.get_line_height()
		)
		suggestions.offer(found, line.grow_individual(0, _Look.px(4), 0, _Look.px(6)))
	else:
		suggestions.hide()


func _accept(suggestion: Dictionary) -> void:
	var line := code.get_caret_line()
	var column := code.get_caret_column()
	code.select(line, maxi(column - suggestion.word.length(), 0), line, column)
	code.insert_text_at_caret(suggestion.text)


func _on_text_changed() -> void:
	if _is_typing and code.has_focus():
		_suggest(false)
	_is_typing = false


func _on_code_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key or not key.pressed:
		if event.is_pressed():
			suggestions.hide()
		return
	_is_typing = false
	if key.is_action(&"ui_text_completion_query", true):
		_suggest(true)
	elif not suggestions.take_key(key) and not _take_key(key):
		_is_typing = key.unicode != 0 or key.keycode == KEY_BACKSPACE
		return
	code.accept_event()


func _take_key(key: InputEventKey) -> bool:
	match key.keycode:
		KEY_ENTER, KEY_KP_ENTER when key.shift_pressed:
			code.insert_text_at_caret("\n")
		KEY_ENTER, KEY_KP_ENTER:
			submit()
		KEY_TAB:
			(code.find_prev_valid_focus() if key.shift_pressed else code.find_next_valid_focus()).grab_focus()
		KEY_ESCAPE when code.text != _shown:
			code.text = _shown
		_:
			return false
	return true
