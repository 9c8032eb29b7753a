//go:build !nogui

package native

import "golang.org/x/sys/windows"

// prepareThread initialises COM, without which SHBrowseForFolder does not show the dialog that the library asks for.
func prepareThread() {
	_ = windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE) // If it fails, the dialog acts as if cancelled.
}
