@tool
extends RefCounted
## The colors and spacing that the panels share.

const _Look := preload("../../look.gd")
const _Statics := preload("../../statics.gd")

const DOT := '<svg width="12" height="12"><circle cx="6" cy="6" r="4" fill="#fff"/></svg>'
## Steps of this around the color wheel keep any few hues well apart.
const GOLDEN_TURN := 0.382


## By level of awareness, from unaware to hostile.
static func levels() -> Array[Color]:
	var warning := _Look.color(&"warning_color")
	var error := _Look.color(&"error_color")
	return [_Look.color(&"success_color"), warning, warning.lerp(error, 0.5), error]


## For the state with this place in a tree, behind text.
static func state(number: int) -> Color:
	return _Look.color(&"base_color").lerp(Color.from_hsv(fposmod(0.55 + number * GOLDEN_TURN, 1.0), 0.65, 0.85), 0.45)


static func backdrop() -> Color:
	var base := _Look.color(&"base_color")
	return base.darkened(0.35) if base.get_luminance() < 0.5 else base.lightened(0.6)


## White, to be tinted.
static func dot() -> Texture2D:
	if not _Statics.glyphs.has(DOT):
		_Statics.glyphs[DOT] = DPITexture.create_from_string(DOT, EditorInterface.get_editor_scale())
	return _Statics.glyphs[DOT]


## Sets the rows close together, since the panel is low.
static func tighten(tree: Tree) -> void:
	for gap: StringName in [&"v_separation", &"inner_item_margin_top", &"inner_item_margin_bottom"]:
		tree.add_theme_constant_override(gap, 0)
	var panel := StyleBoxEmpty.new()
	panel.set_content_margin_all(_Look.px(2))
	tree.add_theme_stylebox_override(&"panel", panel)
