//go:build !unix

package files

import "os"

// keepOwner has nothing to do where a new file takes its folder's permissions.
func keepOwner(*os.File, os.FileInfo) {}
