package testenv

// Must returns the value of a step that a test does not expect to fail, and
// panics if it did. Unlike Fatal, that works on any goroutine.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
