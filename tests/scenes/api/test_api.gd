extends "res://runner/case.gd"

const Listing := preload("res://scenes/api/listing.gd")


func test_nothing_that_was_promised_has_gone_or_changed():
	var broken := Listing.missing(Listing.promised(), Listing.present())
	assert_eq(broken, [], "games may rely on these lines of %s, so bring them back" % Listing.FILE)


func test_all_that_is_public_is_promised():
	var added := Listing.missing(Listing.present(), Listing.promised())
	assert_eq(added, [], "make these private, or promise them with `%s`" % Listing.RENEW)
