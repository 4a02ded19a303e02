package output

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// create writes a file that must not exist yet.
//
// Package os makes five more system calls for each file that it opens, to offer
// it to the poller. For a site of 90,000 files that is 0.26 s of CPU, so Linux,
// where large archives are built, does without. BenchmarkCreate compares the two.
func create(name string, data []byte) (modTime int64, err error) {
	var fd int
	var info unix.Stat_t
	err = retry(func() (err error) {
		fd, err = unix.Open(name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o666)
		return err
	})
	if err == nil {
		for len(data) > 0 && err == nil {
			err = retry(func() error {
				n, err := unix.Write(fd, data)
				data = data[max(n, 0):]
				return err
			})
		}
		if err == nil {
			err = unix.Fstat(fd, &info)
		}
		err = errors.Join(err, unix.Close(fd))
	}
	if err != nil {
		return 0, &fs.PathError{Op: "write", Path: name, Err: err}
	}
	return info.Mtim.Nano(), nil
}

// retry repeats a call that a signal interrupted, as happens on network file systems.
func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
