//go:build !unix

package atomicfile

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do where a new file inherits its folder's access rules.
func copyOwner(*os.File, fs.FileInfo) {}
