extends "res://bench/suite.gd"
## What a script pays to use a key, beside a dictionary.

const ROUNDS := 3


func run() -> void:
	if not section("A key, from a custom task"):
		return
	var result := median(ROUNDS, "scripts/keys.gd", [])
	at_most(2.0, "get_value (ns)", result.get_value, "Dictionary.get", result.dictionary_get)
	report("get_value (ns)", result.get_value, "dictionary[key]", result.dictionary_index)
	report(
		"brain.get_value, with the look-up of `brain` (ns)", result.with_brain, "Dictionary.get", result.dictionary_get
	)
	report("set_value of a new value (ns)", result.set_value, "Dictionary.set", result.dictionary_set)
	require(result.agrees, "the brain and the dictionary gave different values")
