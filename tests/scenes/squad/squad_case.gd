extends "res://scenes/guard/yard.gd"
## The guards' yard, with soldiers. They look along −Z. The player takes no damage.

const Trooper := preload("res://bench/soldiers/trooper.gd")

## Every line that anybody said, and every tactic of any squad, each as `[text, seconds]`.
var lines := []
var tactics := []
## Every attack that landed, as `[name, seconds, trooper, aim point]`.
var blows := []


func soldier(at: Vector3, parent: Node = self) -> Trooper:
	var trooper := Trooper.new(&"enemy", at, states.size() + 1)
	_listen_to(trooper.brain)
	trooper.brain.barked.connect(func(line): lines.append([line, now()]))
	trooper.brain.attacked.connect(func(_target, attack, aim): blows.append([attack, now(), trooper, aim]))
	trooper.name = "Trooper%d" % states.size()
	trooper.brain.id = trooper.name
	parent.add_child(trooper)
	return trooper


## Side by side, with the leader at `at`.
func squad_of(count: int, at := Vector3.ZERO) -> WitsSquad:
	var squad := WitsSquad.new()
	squad.tactic_changed.connect(func(_from, to): tactics.append([to, now()]))
	add_child(squad, true)
	for index in count:
		soldier(at + Vector3.RIGHT * 1.5 * ((index + 1) >> 1) * (1 if index % 2 else -1), squad)
	return squad


## Low walls that face north and south.
func barricades(places: Array) -> void:
	for place in places:
		wall(place + Vector3.UP * 0.55, Vector3(3, 1.1, 0.6))


func roles(squad: WitsSquad) -> Array:
	return squad.get_members().map(func(member): return String(squad.get_role(member)))


func said(line: String) -> bool:
	return lines.any(func(entry): return entry[0] == line)


func takes_up(squad: WitsSquad, tactic: StringName, limit := 15.0) -> bool:
	var came := await until(func(): return squad.get_tactic() == tactic, limit)
	return assert_true(came, "no %s: %s; %s" % [tactic, names(tactics), names(lines)])


func with_order(squad: WitsSquad, order: StringName) -> Array:
	return squad.get_members().filter(func(member): return squad.get_order(member) == order)
