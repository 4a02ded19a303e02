package repository

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
)

// maxBytes is how much is read of one object, or of one commit's diff.
const maxBytes = 16 << 20

// A catFile is a running git cat-file --batch.
type catFile struct {
	cmd    *exec.Cmd
	ask    io.WriteCloser
	tell   *bufio.Reader
	stderr bytes.Buffer
}

func (r *Repository) startCatFile() error {
	c := &catFile{cmd: r.reading(r.lifetime, "cat-file", "--batch=%(objecttype) %(objectsize)")}
	c.cmd.Stderr = &c.stderr
	ask, err := c.cmd.StdinPipe()
	tell, err2 := c.cmd.StdoutPipe()
	if err = cmp.Or(err, err2); err == nil {
		err = c.cmd.Start()
	}
	if err == nil {
		c.ask, c.tell, r.catFile = ask, bufio.NewReaderSize(tell, 64<<10), c
	}
	return err
}

// stop ends git. It has nothing to save, so how it ends does not matter.
func (c *catFile) stop() {
	_ = c.ask.Close()
	_ = c.cmd.Process.Kill()
	_ = c.cmd.Wait()
}

// object returns an object's type and content. The type is "" if there is no such object.
func (r *Repository) object(name string) (kind, content string, err error) {
	if r.catFile == nil {
		if err := r.startCatFile(); err != nil {
			return "", "", r.unreadable(err)
		}
	}
	if kind, content, err = r.catFile.exchange(name); err != nil {
		r.catFile.stop()
		err, r.catFile = r.unreadable(lastWords(r.catFile.stderr.Bytes())), nil
	}
	return kind, content, err
}

func (c *catFile) exchange(name string) (kind, content string, err error) {
	if _, err := io.WriteString(c.ask, name+"\n"); err != nil {
		return "", "", err
	}
	line, err := c.tell.ReadString('\n')
	if err != nil || strings.HasSuffix(line, " missing\n") {
		return "", "", err
	}
	kind, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
	size, err := strconv.Atoi(digits)
	if err != nil {
		return "", "", err
	}
	data := make([]byte, min(size, maxBytes))
	if _, err = io.ReadFull(c.tell, data); err == nil {
		_, err = c.tell.Discard(size - len(data) + 1) // git adds a newline
	}
	return kind, string(data), err
}

// ErrNotCommit is the error for a hash of something else, as that of a tag may be.
var ErrNotCommit = errors.New("not a commit")

// Commit returns a commit object.
func (r *Repository) Commit(hash string) (string, error) {
	kind, content, err := r.object(hash)
	switch {
	case err != nil || kind == "commit":
		return content, err
	case kind == "":
		return "", r.unreadable(fmt.Errorf("it lacks the commit %s", hash))
	}
	return "", r.unreadable(fmt.Errorf("%s is %w", hash, ErrNotCommit))
}

// File returns a file as a commit has it. The path may come from mail.
func (r *Repository) File(commit, path string) (content string, found bool, err error) {
	// git would take these for the end of the request, or for a path from a work tree.
	if strings.ContainsAny(path, "\r\n\x00") || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		return "", false, nil
	}
	kind, content, err := r.object(commit + ":" + path)
	return content, kind == "blob", err
}

// Diffs calls each with the index and the diff of every commit, none of which may
// be a merge. The diffs have no context. It is safe for concurrent use.
func (r *Repository) Diffs(ctx context.Context, hashes []string, each func(i int, diff string)) error {
	cmd := r.reading(ctx, "diff-tree", "--stdin", "--always", "--root", "-r", "-M", "-l400", "-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv")
	var stderr, diff bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(hashes, "\n")+"\n"), &stderr
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return r.unreadable(err)
	}
	// Each diff follows a line with its commit's hash, and no line of a diff looks like that.
	started, atStart := 0, true
	for out := bufio.NewReaderSize(pipe, 64<<10); ; {
		line, err := out.ReadSlice('\n')
		isNext := atStart && started < len(hashes) && len(line) == len(hashes[started])+1 && string(line[:len(line)-1]) == hashes[started]
		ended := err != nil && !errors.Is(err, bufio.ErrBufferFull)
		if started > 0 && (isNext || ended) {
			each(started-1, diff.String())
			diff.Reset()
		}
		if atStart = err == nil; ended {
			break
		} else if isNext {
			started++
		} else if diff.Len() < maxBytes {
			diff.Write(line)
		}
	}
	if err := cmd.Wait(); err != nil || started < len(hashes) {
		return cmp.Or(ctx.Err(), r.unreadable(lastWords(stderr.Bytes())))
	}
	return nil
}
