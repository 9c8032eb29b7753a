//go:build !nogui && (darwin || windows)

package native

// CheckDisplay has nothing to check: these systems always have a display.
func CheckDisplay() error { return nil }
