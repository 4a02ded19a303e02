// Package repository reads a project's git repository, through the git program.
//
// A repository is only read, and nothing in it is run. Its config can name programs
// (hooks, fsmonitor, textconv, diff drivers, gpg, a partial clone's remote), so git
// sees that config only to list the refs and say where the objects are. The objects
// are then read through an empty repository of our own, which has no config, index,
// attributes, grafts or replacements. So what is read depends on a hash alone.
package repository

import (
	"bytes"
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
)

// A Repository is for one goroutine, but for [Repository.Diffs].
type Repository struct {
	// Head is the name of the branch that HEAD is on, or "HEAD".
	Head string
	// Refs has a hash by the full name of each ref. That of a tag is of what it tags.
	Refs map[string]string
	// Shallow has the commits whose parents a shallow clone lacks.
	Shallow map[string]bool

	path      string
	objects   string
	emptyRepo string // the folder of ours through which the objects are read
	catFile   *catFile
	lifetime  context.Context
}

// Open reads the refs of the repository at path, which is a checkout or a git
// directory. The result must be closed, and can be read until ctx is done.
func Open(ctx context.Context, path string) (*Repository, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the repository %s does not exist; clone it there, or correct its path", path)
	}
	dir := filepath.Join(path, ".git")
	if _, err := os.Stat(dir); err != nil {
		dir = path
	}
	ask := func(args ...string) (string, error) { return output(command(ctx, dir, args...)) }
	said, err := ask("rev-parse", "--show-object-format", "--git-path", "objects", "--git-path", "shallow")
	facts := strings.Split(said, "\n")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%w; install git to read the repository %s", err, path)
	} else if err != nil || len(facts) != 3 {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s is not a git repository (%v); give the top folder of a clone, or its git directory", path, err))
	}
	r := &Repository{Head: "HEAD", Refs: map[string]string{}, Shallow: map[string]bool{}, path: path, lifetime: ctx}
	r.objects, _ = filepath.Abs(facts[1])
	shallow, _ := os.ReadFile(facts[2]) // a whole clone has no such file
	for hash := range strings.FieldsSeq(string(shallow)) {
		r.Shallow[hash] = true
	}
	if head, err := ask("symbolic-ref", "HEAD"); err == nil {
		r.Head = strings.TrimPrefix(head, "refs/heads/")
	}
	refs, err := ask("show-ref", "--head", "--dereference")
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("the repository %s has no commits that can be read (%v); fetch into it, or clone it again", path, err))
	}
	for line := range strings.SplitSeq(refs, "\n") {
		hash, name, _ := strings.Cut(line, " ")
		r.Refs[strings.TrimSuffix(name, "^{}")] = hash // what a tag tags follows the tag
	}
	if err := r.makeEmptyRepo(facts[0]); err != nil {
		r.Close()
		return nil, fmt.Errorf("no temporary folder to read the repository %s through: %w; set TMPDIR to one that can be written", path, err)
	}
	return r, nil
}

func (r *Repository) makeEmptyRepo(objectFormat string) (err error) {
	if r.emptyRepo, err = os.MkdirTemp("", "threadpress-git-"); err != nil {
		return err
	}
	config := "[core]\nbare = true\n"
	if objectFormat == "sha256" {
		config += "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"
	}
	return errors.Join(
		os.Mkdir(filepath.Join(r.emptyRepo, "refs"), 0o700),
		os.WriteFile(filepath.Join(r.emptyRepo, "HEAD"), []byte("ref: refs/heads/none\n"), 0o600),
		os.WriteFile(filepath.Join(r.emptyRepo, "config"), []byte(config), 0o600),
	)
}

// Branch returns the commit that a branch is at. The name may also be HEAD, a
// tag, or a branch that a checkout has only as its origin's.
func (r *Repository) Branch(name string) (hash string, err error) {
	for _, prefix := range [...]string{"", "refs/heads/", "refs/remotes/", "refs/remotes/origin/", "refs/tags/"} {
		if hash := r.Refs[prefix+name]; hash != "" {
			return hash, nil
		}
	}
	var names []string
	for ref := range r.Refs {
		if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			names = append(names, branch)
		}
	}
	slices.Sort(names)
	return "", fmt.Errorf("the repository %s has no branch %q; fetch it, or set branches in [[repo]] to some that it has, such as %q", r.path, name, names[:min(len(names), 5)])
}

// Close ends git, and removes the empty repository.
func (r *Repository) Close() {
	if r.catFile != nil {
		r.catFile.stop()
	}
	_ = os.RemoveAll(r.emptyRepo) // it is temporary, and tiny
}

// command prepares git so that neither the environment nor any config can point it
// elsewhere, change what it prints, or make it fetch what a partial clone lacks.
func command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--git-dir", dir, "--no-pager", "--no-replace-objects", "-c", "protocol.allow=never", "-c", "core.fsmonitor=false",
		"-c", "core.attributesFile=" + os.DevNull, "-c", "core.deltaBaseCacheLimit=32m", "-c", "core.bigFileThreshold=8m",
	}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_FLUSH=0", "LC_ALL=C")
	return cmd
}

// reading prepares git to read the objects.
func (r *Repository) reading(ctx context.Context, args ...string) *exec.Cmd {
	cmd := command(ctx, ".", args...)
	cmd.Dir, cmd.Env = r.emptyRepo, append(cmd.Env, "GIT_OBJECT_DIRECTORY="+r.objects)
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", lastWords(failed.Stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// lastWords makes an error of the last line that git wrote.
func lastWords(stderr []byte) error {
	said := bytes.TrimSpace(stderr)
	if len(said) == 0 {
		return errors.New("git found nothing")
	}
	return fmt.Errorf("git says %.200q", said[bytes.LastIndexByte(said, '\n')+1:])
}

// unreadable explains a failure to read an object.
func (r *Repository) unreadable(err error) error {
	if r.lifetime.Err() != nil {
		return r.lifetime.Err()
	}
	if promised, _ := filepath.Glob(filepath.Join(r.objects, "pack", "*.promisor")); len(promised) > 0 {
		return fmt.Errorf("the repository %s is a partial clone, and a build does not fetch what it lacks; clone it again without --filter", r.path)
	}
	return fmt.Errorf("the repository %s cannot be read: %w; check it with git fsck, or clone it again", r.path, err)
}
