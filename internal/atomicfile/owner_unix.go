//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

func copyOwner(file *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		// Only root may give a file away, and only root's writes would otherwise lock its owner out.
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
