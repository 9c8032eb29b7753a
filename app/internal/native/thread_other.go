//go:build !nogui && !windows

package native

func prepareThread() {}
