package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/threadpress/threadpress/generator/internal/fetch/fetched"
)

// A clone is a shallow, bare copy of the newest part of an epoch. It lies in the
// work folder, where it outlasts a run only if that stopped partway.
type clone struct{ dir string }

// A clone starts at firstDepth commits and grows by steps of up to maxDeepening,
// which is as much as a stopped run has to download again.
const (
	firstDepth   = 8
	maxDeepening = 4096
	branch       = "refs/heads/master"
)

var isCommitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`).MatchString

// clone fetches an epoch back to the commit known, and reports whether it met
// that. If it did not, the clone has the whole epoch.
func (w web) clone(ctx context.Context, epoch int, u *url.URL, known string) (c clone, continues bool, err error) {
	c.dir = w.folder.work(partialName, fmt.Sprintf("%s-%d.git", w.origin.Folder, epoch))
	have := c.count(ctx)
	defer func() {
		if err != nil && have <= firstDepth {
			_ = c.remove() // too little to be worth keeping
		}
	}()
	if have == 0 {
		if err := cmp.Or(c.remove(), diskError(os.MkdirAll(c.dir, 0o777))); err != nil {
			return c, false, err
		}
		if _, err := c.git(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
			return c, false, err
		}
	}
	for _, lock := range []string{"shallow.lock", branch + ".lock"} {
		_ = os.Remove(filepath.Join(c.dir, lock)) // left by a kill, if it is there
	}
	relay, err := startRelay(ctx, w.client, u)
	if err != nil {
		return c, false, err
	}
	defer relay.stop()

	step := maxDeepening
	if known != "" {
		step = firstDepth
	}
	for first := true; ; first, step = false, min(step*8, maxDeepening) {
		w.progressOf(fmt.Sprintf("commits of epoch %d", epoch), have, 0)
		args := []string{"fetch", "--quiet", "--no-tags", relay.url, "+" + branch + ":" + branch}
		if have == 0 {
			args = append(args, "--depth="+strconv.Itoa(step))
		} else if c.isShallow() {
			args = append(args, "--deepen="+strconv.Itoa(step))
		}
		_, err := c.git(ctx, args...)
		if err != nil && have == 0 && relay.isDumb() {
			_, err = c.git(ctx, args[:len(args)-1]...) // a server of plain files has no shallow clones
		}
		if err != nil {
			return c, false, cmp.Or(relay.failure(), w.client.failure(u, fmt.Errorf("%w; fetch again later", err)))
		}
		before := have
		have = c.count(ctx)
		if isCommitID(known) {
			if _, err := c.git(ctx, "merge-base", "--is-ancestor", known, branch); err == nil {
				return c, true, nil
			}
		}
		if !c.isShallow() || have == before && !first {
			return c, false, ctx.Err()
		}
	}
}

func (c clone) isShallow() bool {
	_, err := os.Stat(filepath.Join(c.dir, "shallow"))
	return err == nil
}

// count returns the number of commits, which is 0 for a clone that is absent or broken.
func (c clone) count(ctx context.Context) int {
	out, _ := c.git(ctx, "rev-list", "--count", branch)
	n, _ := strconv.Atoi(strings.TrimSpace(out))
	return n
}

func (c clone) remove() error { return diskError(os.RemoveAll(c.dir)) }

// command prepares git so that no setting or variable of the user's can send it
// anywhere but to the relay, or give it a password.
func (c clone) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--git-dir", c.dir, "-c", "http.followRedirects=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "fetch.unpackLimit=1",
	}, args...)...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(v), "=")
		return strings.HasPrefix(name, "GIT_") || strings.HasSuffix(name, "_PROXY") || strings.HasPrefix(name, fetched.PasswordVariable)
	})
	cmd.Env = append(cmd.Env, "HOME="+c.dir, "XDG_CONFIG_HOME="+c.dir, "GIT_CONFIG_NOSYSTEM=1", "GIT_ALLOW_PROTOCOL=http", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	cmd.WaitDelay = time.Second // git's own children may hold its output open after a kill
	return cmd
}

func (c clone) git(ctx context.Context, args ...string) (string, error) {
	out, err := c.command(ctx, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		said := bytes.TrimSpace(failed.Stderr)
		return "", fmt.Errorf("git %s failed with %.200q", args[0], said[bytes.LastIndexByte(said, '\n')+1:])
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w; install git to fetch from public-inbox", err)
	}
	return string(out), err
}

// A change adds a message to an inbox or deletes one.
type change struct {
	commit, blob string
	deletes      bool
	superseded   bool // a later change is of the same blob
}

var isVersion1Path = regexp.MustCompile(`^[0-9a-f]{2}/[0-9a-f]{38}$`).MatchString

// changes returns those after the commit since, or all, oldest first, and the newest commit.
func (c clone) changes(ctx context.Context, since string) (changes []change, tip string, err error) {
	commits := branch
	if since != "" {
		commits = since + ".." + branch
	}
	log, err := c.git(ctx, "log", "--reverse", "--raw", "--root", "--no-abbrev", "--no-renames", "--format=%H %T %s", commits, "--")
	if err != nil {
		return nil, "", err
	}
	tip = since
	last, lastTree, lastBlob := map[string]int{}, "", ""
	for line := range strings.Lines(log) {
		f := strings.Fields(line)
		var next change
		switch {
		case len(f) >= 2 && isCommitID(f[0]):
			// A purge next to another leaves a commit that changes nothing, and counts too.
			repeats := f[1] == lastTree && lastBlob != ""
			if tip, lastTree = f[0], f[1]; !repeats {
				continue
			}
			next = change{blob: lastBlob, deletes: changes[len(changes)-1].deletes}
		case len(f) != 6: // two modes, two blobs, a status and a path
			continue
		case f[4] != "D" && (f[5] == "m" || f[5] == "d" || isVersion1Path(f[5])):
			next = change{blob: f[3], deletes: f[5] == "d"}
		case f[4] == "D" && isVersion1Path(f[5]):
			next = change{blob: f[2], deletes: true}
		default:
			continue
		}
		if at, seen := last[next.blob]; seen {
			changes[at].superseded = true
		}
		next.commit, last[next.blob], lastBlob = tip, len(changes), next.blob
		changes = append(changes, next)
	}
	return changes, tip, nil
}

// read calls each with the blob of every change, which is nil if it has over limit bytes.
func (c clone) read(ctx context.Context, changes []change, limit int64, each func(i int, blob []byte, size int64) error) error {
	var ids strings.Builder
	for _, change := range changes {
		ids.WriteString(change.blob + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := c.command(ctx, "cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(ids.String())
	pipe, err := cmd.StdoutPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		return err
	}
	defer func() { stop(); _ = cmd.Wait() }() // a failure shows as output that ends too soon
	out := bufio.NewReaderSize(pipe, 64<<10)
	for i := range changes {
		var blob []byte
		line, _ := out.ReadString('\n')
		size, err := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
		if err == nil && size <= limit {
			blob = make([]byte, size)
			_, err = io.ReadFull(out, blob)
		}
		if err == nil {
			_, err = io.CopyN(io.Discard, out, size+1-int64(len(blob)))
		}
		if err != nil {
			if ctx.Err() == nil {
				_ = c.remove()
			}
			return fmt.Errorf("git cannot read the blob %s of what it fetched; fetch again", changes[i].blob)
		}
		if err := each(i, blob, size); err != nil {
			return err
		}
	}
	return nil
}
