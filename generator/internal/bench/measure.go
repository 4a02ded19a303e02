package main

import (
	"context"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"time"
)

// A result is one timed run.
type result struct {
	name         string
	wall, cpu    time.Duration
	memory       int64 // 0 where the system does not say
	bytes, files int64
}

// execute runs a command. If it fails, the error has the end of its output.
func execute(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, output[max(len(output)-2000, 0):])
	}
	return nil
}

// measure times a command, sizes the folder that it writes, and keeps the result.
func (b *bench) measure(ctx context.Context, name string, cmd *exec.Cmd, out string) error {
	b.say("timing " + name)
	syncDisks()
	select {
	case <-time.After(b.settle):
	case <-ctx.Done():
		return ctx.Err()
	}
	start := time.Now()
	if err := execute(cmd); err != nil {
		return err
	}
	state := cmd.ProcessState
	r := result{name: name, wall: time.Since(start), cpu: state.UserTime() + state.SystemTime(), memory: peakMemory(state)}
	err := filepath.WalkDir(out, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			r.bytes, r.files = r.bytes+info.Size(), r.files+1
		}
		return err
	})
	if err == nil {
		b.results = append(b.results, r)
		b.say(r.row())
	}
	return err
}
