@tool
extends RefCounted
## Colors, icons and sizes that follow the editor's theme and scale.

const _Statics := preload("statics.gd")

## The color that the glyphs' files are drawn in.
const INK := "#e0e0e0"
## A family that is not listed gets a hue from its name.
const HUES: Dictionary[String, float] = {
	"Composites": 0.08,
	"Decorators": 0.76,
	"Basics": 0.57,
	"State machines": 0.38,
	"Utility and fuzzy rules": 0.14,
	"Planners": 0.9,
	"Movement": 0.49,
	"Steering": 0.52,
	"Senses": 0.22,
	"Combat": 0.0,
	"Scripts and nodes": 0.63,
}
const TOOLTIP_WIDTH := 80


## A path inside the addon, wherever the user has put it.
static func addon_path(path: String) -> String:
	return (_Statics as Script).resource_path.get_base_dir().get_base_dir().path_join(path)


static func px(size: float) -> float:
	return roundf(size * EditorInterface.get_editor_scale())


## One of the editor's own colors, such as [code]accent_color[/code].
static func color(name: StringName) -> Color:
	return EditorInterface.get_editor_theme().get_color(name, &"Editor")


static func text_color(opacity := 1.0) -> Color:
	return color(&"base_color").lerp(color(&"mono_color"), 0.85 * opacity)


## One of the editor's own icons.
static func icon(name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(name, &"EditorIcons")


## The icon of an engine class, or of the nearest class above it that has one.
static func class_icon(type: StringName) -> Texture2D:
	while type and not EditorInterface.get_editor_theme().has_icon(type, &"EditorIcons"):
		type = ClassDB.get_parent_class(type)
	return icon(type)


static func family_color(family: String) -> Color:
	var hue: float = HUES.get(family, family.hash() % 360 / 360.0)
	var is_dark := color(&"base_color").get_luminance() < 0.5
	return Color.from_hsv(hue, 0.5, 0.97) if is_dark else Color.from_hsv(hue, 0.9, 0.6)


## A kind's own icon, or else its family's, in the family's color.
static func task_icon(kind: String, family: String) -> Texture2D:
	for name: String in [kind, family.to_snake_case(), "basics"]:
		var texture := glyph(name, family_color(family)) if name.is_valid_ascii_identifier() else null
		if texture:
			return texture
	return null


## Drawn from the file's text, so that it is there before the first import. Null if there is no such glyph.
static func glyph(name: String, ink: Color) -> Texture2D:
	var key := name + ink.to_html()
	if not _Statics.glyphs.has(key):
		var path := addon_path("icons/tasks/%s.svg" % name)
		_Statics.glyphs[key] = null
		if FileAccess.file_exists(path):
			var svg := FileAccess.get_file_as_string(path).replace(INK, "#" + ink.to_html(false))
			_Statics.glyphs[key] = DPITexture.create_from_string(svg, EditorInterface.get_editor_scale())
	return _Statics.glyphs[key]


## Breaks a tooltip into lines, which the editor does not do.
static func wrapped(text: String) -> String:
	if text.length() <= TOOLTIP_WIDTH:
		return text
	var server := TextServerManager.get_primary_interface()
	var breaks := server.string_get_word_breaks(text, "", TOOLTIP_WIDTH)
	var lines := PackedStringArray()
	for index in range(0, breaks.size(), 2):
		lines.append(text.substr(breaks[index], breaks[index + 1] - breaks[index]).strip_edges())
	return "\n".join(lines)


## Makes [param button] a flat one with one of the editor's icons, which it keeps up with the theme.
static func dress(button: Button, icon_name: StringName, tooltip: String) -> Button:
	button.flat = false
	button.theme_type_variation = &"FlatMenuButton" if button is MenuButton else &"FlatButton"
	button.tooltip_text = tooltip
	button.accessibility_name = tooltip
	button.theme_changed.connect(func() -> void: button.icon = icon(icon_name))
	return button


## A paragraph that steps back from what is around it.
static func note(text: String) -> Label:
	var label := Label.new()
	label.text = text
	label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	label.custom_minimum_size.x = px(100)
	label.modulate.a = 0.75
	return label
