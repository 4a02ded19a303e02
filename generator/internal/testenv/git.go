package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Repo is a scratch git repository that ignores the user's settings.
type Repo struct {
	t   *testing.T
	dir string
}

// NewRepo returns an empty repository that lasts as long as the test.
func NewRepo(t *testing.T) Repo {
	Need(t, "git")
	r := Repo{t, t.TempDir()}
	r.Git("init", "-q")
	return r
}

// Git runs git and returns its output. A failure ends the test.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), "git", append([]string{"-c", "user.name=Ada", "-c", "user.email=ada@example.org"}, args...)...)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// Write puts a file in the work tree.
func (r Repo) Write(name, content string) {
	r.t.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Commit writes a file and commits it.
func (r Repo) Commit(message, name, content string) {
	r.t.Helper()
	r.Write(name, content)
	r.Git("add", name)
	r.Git("commit", "-q", "-m", message)
}
