//go:build !nogui && !darwin && !windows

package native

// #cgo LDFLAGS: -lX11
// #include <X11/Xlib.h>
import "C"

import (
	"fmt"
	"os"
)

// CheckDisplay says why no window can open, where Fyne would panic.
func CheckDisplay() error {
	if display := C.XOpenDisplay(nil); display != nil {
		C.XCloseDisplay(display)
		return nil
	}
	cause := "DISPLAY is not set"
	if name := os.Getenv("DISPLAY"); name != "" {
		cause = fmt.Sprintf("%q does not answer", name)
	}
	return fmt.Errorf("there is no display for the window (%s): `faultline check` and `faultline graph` work without one", cause)
}
