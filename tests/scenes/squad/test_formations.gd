extends "res://scenes/squad/squad_case.gd"

const GOAL := Vector3(0, 0, -15)


## Where the followers stand to the leader, once the squad has marched north to the goal.
func shape_of(formation: int) -> Array:
	var squad := squad_of(5, Vector3(0, 0, 5))
	squad.formation = formation
	squad.move_to(GOAL)
	await seconds(14)
	return offsets(squad)


func offsets(squad: WitsSquad) -> Array:
	var leader: Node3D = squad.get_leader()
	return squad.get_members().slice(1).map(func(member): return (member.position - leader.position).slide(Vector3.UP))


func assert_shape(found: Array, wanted: Array) -> void:
	for index in wanted.size():
		assert_near(found[index], Vector3(wanted[index].x, 0, wanted[index].y), 0.9)


func test_a_line_is_abreast():
	var found := await shape_of(WitsSquad.FORMATION_LINE)
	assert_shape(found, [Vector2(2, 0), Vector2(-2, 0), Vector2(4, 0), Vector2(-4, 0)])


func test_a_column_is_in_file():
	var found := await shape_of(WitsSquad.FORMATION_COLUMN)
	assert_shape(found, [Vector2(0, 2), Vector2(0, 4), Vector2(0, 6), Vector2(0, 8)])


func test_a_circle_is_round_the_leader_and_faces_outwards():
	var found := await shape_of(WitsSquad.FORMATION_CIRCLE)
	assert_shape(found, [Vector2(1.4, -1.4), Vector2(1.4, 1.4), Vector2(-1.4, 1.4), Vector2(-1.4, -1.4)])
	for index in found.size():
		var member: Node3D = get_child(-1).get_child(index + 1)
		assert_between(rad_to_deg(found[index].angle_to(-member.basis.z)), 0, 30)


func test_a_wedge_narrows_for_a_door_and_opens_again():
	for side in [-1, 1]:
		wall(Vector3(side * 16, 1.5, 0), Vector3(30, 3, 0.5))
	var squad := squad_of(5, Vector3(0, 0, 15))
	squad.move_to(GOAL)
	var width := func(): return offsets(squad).map(func(offset): return absf(offset.x)).max()
	await until(func(): return squad.get_child(0).position.z < 6.0)
	assert_between(width.call(), 2.5, 3.5, "before the door")
	await until(func(): return squad.get_child(0).position.z < -3.0)
	assert_between(width.call(), 0.0, 0.8, "in the door")
	await seconds(9)
	assert_shape(offsets(squad), [Vector2(1.5, 1.5), Vector2(-1.5, 1.5), Vector2(3, 3), Vector2(-3, 3)])
