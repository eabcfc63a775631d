extends "res://scenes/flat/flat_case.gd"

const DETERMINISTIC := true


## A body's size is measured now and then, and the engine's rounding of its scale depends on how it is turned.
func test_a_body_that_has_turned_since_the_save_goes_on_exactly():
	build()
	var brain := walker(Vector3.ZERO)
	var body: Node2D = brain.get_parent()
	brain.behavior = tree_of({kind = "wander"})
	for turn in 12:
		await frames(37)
		var place := body.transform
		var snapshot := Wits.take_snapshot()
		await frames(12)
		var first := brain.save_state()
		await frames(90)
		body.transform = place
		assert_eq(Wits.restore_snapshot(snapshot), OK)
		await frames(12)
		assert_eq(brain.save_state().checksum, first.checksum, turn)
