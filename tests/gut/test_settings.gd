extends GutTest


func after_each():
	Wits.budget_usec = ProjectSettings.get_setting("wits/budget_usec")


func test_the_budget_starts_at_its_project_setting():
	assert_eq(Wits.budget_usec, 2000)


func test_a_negative_budget_is_refused():
	Wits.budget_usec = -1
	assert_push_error("budget_usec cannot be -1")
	assert_eq(Wits.budget_usec, 2000)
