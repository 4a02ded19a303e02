package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// A mirror is a bare clone of a project's repository, with its branches and tags.
// Unlike a [clone] it is made with the owner's own git settings, which have the
// keys and credentials that its URL may need.
type mirror struct {
	url, dir string
	stall    time.Duration
}

// Mirror makes dir a copy of the repository at url, and reports whether that changed
// it. Branches and tags follow the server's, also where they were rewritten or deleted.
// dir appears only once it is whole, in a folder that git is told to ignore.
func Mirror(ctx context.Context, url, dir string, o Options) (changed bool, err error) {
	parent := filepath.Dir(dir)
	if err := cmp.Or(os.MkdirAll(parent, 0o777), os.WriteFile(filepath.Join(parent, ".gitignore"), []byte("*\n"), 0o666)); err != nil {
		return false, diskError(err)
	}
	lock := flock.New(dir + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return false, diskError(err)
	} else if !locked {
		return false, fmt.Errorf("another fetch is writing to %s; wait for it to end", dir)
	}
	defer func() { _ = lock.Unlock() }()

	o.Progress.Report("mirroring "+url, 0, 0)
	m := mirror{url, dir, o.Stall}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		err = m.create(ctx)
		return err == nil, cmp.Or(ctx.Err(), err)
	}
	before := m.refs(ctx)
	err = m.update(ctx)
	return ctx.Err() == nil && m.refs(ctx) != before, cmp.Or(ctx.Err(), err)
}

func (m mirror) create(ctx context.Context) error {
	partial := m.dir + ".partial"
	if err := os.RemoveAll(partial); err != nil { // left by a kill, if it is there
		return diskError(err)
	}
	if _, err := m.git(ctx, "clone", "--quiet", "--bare", "--template=", "--", m.url, partial); err != nil {
		_ = os.RemoveAll(partial)
		return m.advise(err, "check the url of its [[repo]], and that git can clone it without asking for a password")
	}
	return diskError(os.Rename(partial, m.dir))
}

func (m mirror) update(ctx context.Context) error {
	// This process has the mirror to itself, so any lock of git's was left by a kill.
	_ = filepath.WalkDir(m.dir, func(path string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(path, ".lock") {
			_ = os.Remove(path)
		}
		return nil
	})
	in := "--git-dir=" + m.dir
	head, err := m.git(ctx, in, "ls-remote", "--symref", "--", m.url, "HEAD")
	if err == nil {
		_, err = m.git(ctx, in, "fetch", "--quiet", "--prune", "--no-recurse-submodules", "--", m.url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
	}
	// git fetch does not follow a server that has renamed its main branch.
	if words := strings.Fields(head); err == nil && len(words) > 1 && words[0] == "ref:" && strings.HasPrefix(words[1], "refs/heads/") {
		_, err = m.git(ctx, in, "symbolic-ref", "HEAD", words[1])
	}
	return m.advise(err, "fetch again later, or delete "+m.dir+" to clone it anew")
}

// refs returns a text that changes whenever a branch or a tag does.
func (m mirror) refs(ctx context.Context) string {
	refs, _ := m.git(ctx, "--git-dir="+m.dir, "for-each-ref", "--format=%(HEAD) %(objectname) %(refname)")
	return refs
}

func (m mirror) advise(err error, nextStep string) error {
	if errors.Is(err, exec.ErrNotFound) {
		nextStep = "install git"
	} else if err == nil {
		return nil
	}
	return fmt.Errorf("the repository %s was not mirrored: %w; %s", m.url, err, nextStep)
}

// placeVariables tell git which repository it is in. They are set when fetch runs in a hook.
var placeVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_NAMESPACE", "GIT_SHALLOW_FILE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
}

// git runs no hook, asks no question, and leaves nothing running behind it.
func (m mirror) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false",
		"-c", "http.lowSpeedLimit=1", "-c", fmt.Sprintf("http.lowSpeedTime=%.0f", m.stall.Seconds()),
	}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return slices.Contains(placeVariables, name) || strings.HasPrefix(name, fetched.PasswordVariable)
	})
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	cmd.WaitDelay = time.Second // git's own children may hold its output open after a kill
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		// The cause comes first, and general advice after it.
		cause, _, _ := strings.Cut(strings.TrimSpace(string(failed.Stderr)), "\n")
		return "", fmt.Errorf("git says %.200q", cause)
	}
	return string(out), err
}
