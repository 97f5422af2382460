// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged says that a file no longer holds what was read from it.
var ErrChanged = errors.New("the file changed since it was read, and was left as it is")

// Write puts data at path, through any symbolic link. An existing file keeps its mode and owner;
// a new one gets mode.
func Write(path string, data []byte, mode fs.FileMode) error {
	return write(path, data, mode, func(string) error { return nil })
}

// Replace is [Write] for a file that must still hold old.
func Replace(path string, old, data []byte) error {
	return write(path, data, 0o600, func(target string) error {
		current, err := os.ReadFile(target)
		if err == nil && !bytes.Equal(current, old) {
			return ErrChanged
		}
		return err
	})
}

func write(path string, data []byte, mode fs.FileMode, precondition func(target string) error) (err error) {
	defer func() {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err // It names the temporary file, which the user never sees.
		}
		if err != nil {
			err = &fs.PathError{Op: "write", Path: path, Err: err}
		}
	}()
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	existing, err := os.Stat(target)
	if err == nil {
		if !existing.Mode().IsRegular() || existing.Mode().Perm()&0o222 == 0 {
			return fmt.Errorf("not a writable file (mode %v)", existing.Mode())
		}
		mode = existing.Mode()
	}
	temp, err := os.CreateTemp(filepath.Dir(target), ".mcpvet-*.tmp")
	if err != nil {
		return err
	}
	// After the rename there is nothing left to remove.
	defer func() { _ = os.Remove(temp.Name()) }()
	if existing != nil {
		copyOwner(temp, existing)
	}
	if err := fill(temp, data, mode); err != nil {
		return err
	}
	if err := precondition(target); err != nil {
		return err
	}
	return os.Rename(temp.Name(), target)
}

func fill(file *os.File, data []byte, mode fs.FileMode) error {
	_, err := file.Write(data)
	if err == nil {
		err = errors.Join(file.Chmod(mode), file.Sync())
	}
	return errors.Join(err, file.Close())
}
