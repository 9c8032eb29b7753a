//go:build !nogui

package app

import "errors"

func run(string, []string) error {
	return errors.New("the window is not built yet")
}
