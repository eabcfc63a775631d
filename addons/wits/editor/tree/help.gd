@tool
extends AcceptDialog
## The help of a kind, made from its table, or of a custom task, made from its script's doc comments.

const _Dialogs := preload("../dialogs.gd")
const _Help := preload("help.gd")
const _Kinds := preload("../kinds.gd")
const _Look := preload("../look.gd")
const _CustomTasks := preload("custom_tasks.gd")

const SIZE := Vector2(720, 480)

var page := RichTextLabel.new()


## [param source] is the name of a kind, or a custom task's script.
static func open(source: Variant) -> void:
	if source is Script or _Kinds.named(source).name:
		_Dialogs.pop_up(_Help.new(source), SIZE)


func _init(source: Variant) -> void:
	ok_button_text = "Close"
	page.selection_enabled = true
	page.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(page)
	if source is Script:
		_write_script(source)
	else:
		_write_kind(_Kinds.named(source))


func _write_kind(kind: Dictionary) -> void:
	_write_heading(kind.name, kind.family, _Kinds.icon_of(kind.name))
	_write("%s\n\nIt takes %s." % [kind.help, kind.children])
	if kind.parents:
		_write(" It goes only under `%s`." % "` or `".join(kind.parents))
	if kind.instant:
		_write(" It ends at once, so it can be a state's enter or exit action.")
	for param: Dictionary in kind.params:
		_write_param(param.name, _Kinds.terms_of(param), param.help, 0)
		for field: Dictionary in param.get("fields", []):
			_write_param(field.name, _Kinds.terms_of(field), field.help, 1)


func _write_script(script: Script) -> void:
	var docs := _CustomTasks.read_docs(script)
	_write_heading(_Kinds.script_title(script), script.resource_path, _Kinds.icon_of(_Kinds.SCRIPT))
	_write(docs.get("", "Its script has no doc comment. Write one with `##` below its `extends` line."))
	for property in _Kinds.get_exports(script):
		var type: String = property.class_name if property.class_name else type_string(property.type)
		_write_param(property.name, type, docs.get(property.name, ""), 0)
	var button := add_button("Open Script")
	button.pressed.connect(hide)
	button.pressed.connect(EditorInterface.edit_resource.bind(script), CONNECT_DEFERRED)


func _write_heading(heading: String, aside: String, icon: Texture2D) -> void:
	var editor := EditorInterface.get_editor_theme()
	title = "Help: " + heading
	page.add_image(icon)
	page.push_font(editor.get_font(&"bold", &"EditorFonts"), editor.get_font_size(&"doc_title_size", &"EditorFonts"))
	page.add_text(" " + heading)
	page.pop()
	page.push_color(_Look.text_color(0.7))
	page.add_text("   %s\n\n" % aside)
	page.pop()


func _write_param(param: String, terms: String, help: String, depth: int) -> void:
	page.add_text("\n")
	page.push_indent(depth)
	page.add_text("\n" if depth == 0 else "")
	_write("`%s`   " % param)
	page.push_color(_Look.text_color(0.7))
	_write(terms)
	page.pop()
	page.push_indent(1)
	_write(help)
	page.pop_all()


## What is between backticks is code. Nothing else is markup.
func _write(text: String) -> void:
	var pieces := text.split("`")
	for index in pieces.size():
		page.push_context()
		if index % 2 == 1:
			page.push_font(EditorInterface.get_editor_theme().get_font(&"source", &"EditorFonts"))
			page.push_color(_Look.color(&"accent_color").lerp(_Look.text_color(), 0.3))
		page.add_text(pieces[index])
		page.pop_context()
