extends RefCounted
## Draws the headline rows of a run as an SVG: for each piece of work, a bar for Wits and one for each baseline.

## Each panel's title and unit, and the ends of the section and figure that it shows.
const PANELS := [
	["One tick of a 20-task tree", "µs", "20 tasks", "tick (µs)"],
	["A frame of 1,000 CharacterBody3D guards", "ms", "1000 CharacterBody3D guards", "mean frame (ms)"],
	["A frame of 1,000 Node3D guards", "ms", "1000 Node3D guards", "mean frame (ms)"],
	["An optimal path on a 512×512 grid", "µs", "geometric mean", "path (µs)"],
]
const WIDTH := 760
const LINE := 22
const BARS_FROM := 210
const LONGEST_BAR := 460.0
const WITS := "#2a7de1"
const BASELINE := "#9aa3ad"
const TEXT := '<text x="%d" y="%d" %s>%s</text>'
const BAR := '<rect x="%d" y="%d" width="%.1f" height="14" fill="%s"/>'
const PAGE := """<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="#fff"/>
%s
</svg>
"""

var _shapes := PackedStringArray()
var _y := 0


func draw(rows: Array[Dictionary]) -> String:
	for panel: Array in PANELS:
		var shown := rows.filter(func(row): return row.section.ends_with(panel[2]) and row.figure == panel[3])
		if shown:
			var bars := shown.map(func(row): return [row.baseline, row.baseline_value]) + [["Wits", shown[0].wits]]
			bars.sort_custom(func(a, b): return a[1] < b[1])
			_draw_panel(panel[0], panel[1], bars)
	return PAGE % [WIDTH, _y + LINE, "\n".join(_shapes)]


func _draw_panel(title: String, unit: String, bars: Array) -> void:
	_y += LINE + 10
	_shapes.append(TEXT % [16, _y, 'font-weight="bold"', title])
	for bar: Array in bars:
		_y += LINE
		var length := maxf(bar[1] / bars[-1][1] * LONGEST_BAR, 1.0)
		var digits := clampi(2 - floori(log(bar[1]) / log(10.0)), 0, 2)
		_shapes.append(TEXT % [BARS_FROM - 8, _y, 'text-anchor="end"', bar[0].xml_escape()])
		_shapes.append(BAR % [BARS_FROM, _y - 12, length, WITS if bar[0] == "Wits" else BASELINE])
		_shapes.append(TEXT % [BARS_FROM + length + 6, _y, "", "%.*f %s" % [digits, bar[1], unit]])
