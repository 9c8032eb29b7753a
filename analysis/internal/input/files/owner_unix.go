//go:build unix

package files

import (
	"os"
	"syscall"
)

// keepOwner gives a new file another's owner and group, as far as we may: a fix
// run by root in a container must not take the user's files away.
func keepOwner(file *os.File, like os.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
