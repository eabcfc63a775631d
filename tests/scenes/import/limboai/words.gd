const DONE := "done"
