extends RefCounted
## A suite's rows as text.

const LINE := "  %-36s %9s %9s  %-28s %7s  %s"


static func text(suite_name: String, rows: Array[Dictionary]) -> String:
	var lines := PackedStringArray()
	var section = null
	for row in rows:
		if row.section != section:
			section = row.section
			lines.append("\n%s: %s" % [suite_name, section])
			lines.append(LINE % ["", "Wits", "baseline", "", "ratio", "target"])
		var theirs := [_number(row.get("baseline_value")), row.get("baseline", ""), _number(row.get("ratio"))]
		lines.append(LINE % ([row.figure, _number(row.wits)] + theirs + [_target(row)]))
	return "\n".join(lines) + "\n"


static func summary(rows: Array[Dictionary], failures: Array[String]) -> String:
	var verdicts := rows.map(func(row): return row.get("holds"))
	var lines := failures.map(func(failure): return "FAILED " + failure)
	lines.append("%d targets hold, %d missed" % [verdicts.count(true), verdicts.count(false)])
	return "\n".join(lines)


static func _target(row: Dictionary) -> String:
	if "holds" not in row:
		return ""
	var bound := "<= " + _number(row.at_most) if "at_most" in row else ">= " + _number(row.at_least)
	return "%-9s %s" % [bound, "holds" if row.holds else "MISSED"]


static func _number(value) -> String:
	if value == null:
		return ""
	return String.num(value, 0 if absf(value) >= 100.0 else 2 if absf(value) >= 1.0 else 3).trim_suffix(".0")
