package atomicfile

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestFullDiskLosesNothing(t *testing.T) {
	path := fileWith(t, "old", 0o644)
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	err := Replace(path, []byte("old"), make([]byte, 2<<20))
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "old")
}

// The child is killed at the last moment before its file would take the old one's place.
func TestKillLosesNothing(t *testing.T) {
	if path := os.Getenv("KILLED_WHILE_WRITING"); path != "" {
		t.Fatal(write(path, []byte("new"), 0o644, func(string) error { return syscall.Kill(os.Getpid(), syscall.SIGKILL) }))
	}
	path := fileWith(t, "old", 0o644)
	child := exec.Command(os.Args[0], "-test.run=^TestKillLosesNothing$")
	child.Env = append(os.Environ(), "KILLED_WHILE_WRITING="+path)
	if err := child.Run(); err == nil || err.Error() != "signal: killed" {
		t.Fatalf("the child ended with %v", err)
	}
	if got, _ := os.ReadFile(path); !bytes.Equal(got, []byte("old")) {
		t.Errorf("the file holds %q", got)
	}
}
