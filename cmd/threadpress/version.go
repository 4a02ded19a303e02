package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// The linker sets these in a release archive.
var release, releaseRepository string

// archivedCommit is filled in by "git archive", and so in a download of the source.
const archivedCommit = "$Format:%H$"

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(*cobra.Command, []string) { fmt.Println("threadpress", version()) },
	}
}

func version() string {
	r := thisRevision()
	details := fmt.Sprintf("%s %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	if r.commit != "" {
		details += ", commit " + r.commit
	}
	if r.modified {
		details += " with changes"
	}
	return fmt.Sprintf("%s (%s)", cmp.Or(r.version, "devel"), details)
}

// A revision is the source that a binary was built from. What is not known is empty.
type revision struct {
	version, commit string
	modified        bool
}

// thisRevision may run git, so only a command that needs the answer calls it.
func thisRevision() revision {
	r := revision{version: release}
	if info, ok := debug.ReadBuildInfo(); ok {
		if info.Main.Version != "(devel)" {
			r.version = cmp.Or(r.version, info.Main.Version)
		}
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				r.commit = setting.Value
			case "vcs.modified":
				r.modified = setting.Value == "true"
			}
		}
	}
	if !strings.HasPrefix(archivedCommit, "$") {
		// What Go stamped would be of some repository that the archive was unpacked in.
		return revision{version: release, commit: archivedCommit}
	}
	// Go records no commit under "go run", or in a linked work tree.
	if r.commit == "" {
		if source := thisClone(); source.isAsBuilt() {
			r.commit, r.modified = source.git("rev-parse", "HEAD"), source.git("status", "--porcelain") != ""
		}
	}
	return r
}

// A clone is the folder of a git clone of threadpress, or "" for none.
type clone string

// thisClone returns the clone that the binary was compiled in, if it is still there.
func thisClone() clone {
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(file), "..", "..")
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil || !filepath.IsAbs(root) {
		return ""
	}
	return clone(root)
}

// git returns what a command prints, or "" if it fails.
func (c clone) git(arguments ...string) string {
	if c == "" {
		return ""
	}
	output, err := exec.Command("git", append([]string{"--no-optional-locks", "-C", string(c), "--git-dir=.git"}, arguments...)...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}

// inBuildCache matches the folder where "go run" keeps a binary for as long as its source is the same.
var inBuildCache = regexp.MustCompile(`[0-9a-f]{64}-d$`)

// isAsBuilt reports whether the clone has stayed on one commit since the binary was made.
func (c clone) isAsBuilt() bool {
	gitDir := c.git("rev-parse", "--absolute-git-dir")
	binary, err := os.Executable()
	if gitDir == "" || err != nil {
		return false
	}
	if inBuildCache.MatchString(filepath.Dir(binary)) {
		return true
	}
	built, builtErr := os.Stat(binary)
	moved, movedErr := os.Stat(filepath.Join(gitDir, "logs", "HEAD"))
	return builtErr == nil && movedErr == nil && !built.ModTime().Before(moved.ModTime())
}
