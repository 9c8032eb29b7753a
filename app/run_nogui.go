//go:build nogui

package app

import "errors"

func run(string, []string) error {
	return errors.New("this build has no window: use `faultline check` or `faultline graph`, or build without the tag nogui")
}
