//go:build unix

package main

import (
	"cmp"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

type workflow struct {
	Env  map[string]string
	Jobs map[string]struct{ Steps []step }
}

type step struct {
	ID, If, Name, Uses, Run string
	ContinueOnError         bool `yaml:"continue-on-error"`
	Env, With               map[string]string
}

// A runner stands in for GitHub. It runs a workflow's shell steps, and plays the
// actions that check out, cache and deploy. Like Pages at its worst, it ignores a
// second deploy of one commit.
type runner struct {
	t *testing.T
	// dir holds the owner's folder as site/, its repository as remote.git, the
	// workspace as work/, the cache as caches/, and under www/ all that url
	// serves: the deployed site is www/archive/.
	dir, url string
	// env is laid over the workflow's own, and context over the values of its expressions.
	env, context map[string]string
	runs         int
	// duringDeploy, if set, is what the owner does while a run deploys.
	duringDeploy func()
}

func newRunner(t *testing.T) *runner {
	t.Parallel()
	for _, program := range []string{"bash", "curl", "git", "go", "sha256sum", "tar", "timeout"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skip(err)
		}
	}
	dir := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(dir, "www"))))
	t.Cleanup(server.Close)
	r := &runner{t: t, dir: dir, url: server.URL, env: map[string]string{}, context: map[string]string{}}
	r.must("mkdir www caches deployed; git init -q --bare -b main remote.git")
	return r
}

// copySource makes a folder a repository with this threadpress in it.
func (r *runner) copySource(to string) {
	source, _ := filepath.Abs("../..")
	r.must(`mkdir -p "$2"; tar -c -C "$1" --exclude testdata cmd generator templates static content go.mod go.sum .github | tar -x -C "$2"
		cd "$2"; git init -q -b main; git add .; git commit -qm Source`, source, to)
}

// spareCompiling makes "go run" and "go build" of threadpress give the running
// binary. One test does without, and takes longer than all the others.
func (r *runner) spareCompiling() {
	r.must(`mkdir bin; printf %s "$1" >bin/go; chmod +x bin/go`, `#!/bin/sh -e
		case $* in
		"run ./cmd/threadpress "*) shift 2; exec threadpress "$@" ;;
		"build -C "*" -o "*" ./cmd/threadpress") cd "$3"; test -f cmd/threadpress/main.go; ln -s "$(command -v threadpress)" "$5" ;;
		*) exit 1 ;;
		esac`)
	r.env["PATH"] = filepath.Join(r.dir, "bin") + ":" + os.Getenv("PATH")
}

// push commits the owner's folder, on top of what the workflow has committed.
func (r *runner) push() {
	r.t.Helper()
	r.must(`cd site; git init -q -b main; git add .; git commit -q --allow-empty -m Change
		if [ -n "$(git ls-remote ../remote.git main)" ]; then git pull -q --rebase ../remote.git main; fi
		git push -q ../remote.git main`)
}

func (r *runner) shell(dir, script string, env map[string]string, arguments ...string) (string, error) {
	bash := exec.Command("bash", append([]string{"-eo", "pipefail", "-c", script, "bash"}, arguments...)...)
	bash.Dir = filepath.Join(r.dir, dir)
	bash.Env = append(bash.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "no_proxy=127.0.0.1", "GORACE=atexit_sleep_ms=0", "URL="+r.url)
	for name, value := range env {
		bash.Env = append(bash.Env, name+"="+value)
	}
	output, err := bash.CombinedOutput()
	return string(output), err
}

// must runs a script as the owner, in the runner's folder, and returns what it prints.
func (r *runner) must(script string, arguments ...string) string {
	r.t.Helper()
	owner := map[string]string{"GIT_AUTHOR_NAME": "Ada", "GIT_AUTHOR_EMAIL": "ada@example.org", "GIT_COMMITTER_NAME": "Ada", "GIT_COMMITTER_EMAIL": "ada@example.org"}
	output, err := r.shell(".", script, owner, arguments...)
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(output)
}

// A job is one run of a workflow.
type job struct {
	*runner
	env, values map[string]string
	log         string
	failed      bool
	// after has what actions do once every step has succeeded.
	after []func()
}

var (
	expression  = regexp.MustCompile(`\$\{\{ (\S+)(?: \|\| (\S+))? \}\}`)
	stepContext = regexp.MustCompile(`steps\.[\w.-]+`)
)

func (j *job) expand(text string) string {
	return expression.ReplaceAllStringFunc(text, func(whole string) string {
		m := expression.FindStringSubmatch(whole)
		return cmp.Or(j.values[m[1]], m[2])
	})
}

// holds evaluates a step's condition, whose operators are also those of bash.
func (j *job) holds(condition string) bool {
	if j.failed && !strings.Contains(condition, "always()") {
		return false
	}
	condition = stepContext.ReplaceAllStringFunc(condition, func(name string) string { return "'" + j.values[name] + "'" })
	return condition == "" || j.must("if [[ "+strings.ReplaceAll(condition, "always()", "always")+" ]]; then echo yes; fi") == "yes"
}

// run runs the workflow on the remote's main branch, as its schedule would.
func (r *runner) run() *job {
	r.t.Helper()
	r.runs++
	r.must(`rm -rf work temp; mkdir temp; git clone -q --depth 1 "file://$PWD/remote.git" work`)
	var w workflow
	text, err := fs.ReadFile(os.DirFS(r.dir), "work/.github/workflows/pages.yml")
	if err := cmp.Or(err, yaml.Unmarshal(text, &w)); err != nil {
		r.t.Fatal(err)
	}
	j := &job{runner: r, values: map[string]string{"github.run_id": strconv.Itoa(1000 + r.runs)}, env: map[string]string{
		"RUNNER_TEMP": filepath.Join(r.dir, "temp"), "GITHUB_OUTPUT": filepath.Join(r.dir, "temp", "output"), "GITHUB_SERVER_URL": r.url,
		"GITHUB_SHA": r.must("git -C work rev-parse HEAD"), "GITHUB_REF": "refs/heads/main", "GITHUB_EVENT_NAME": "schedule", "GITHUB_RUN_ATTEMPT": "1",
	}}
	maps.Copy(j.env, w.Env)
	maps.Copy(j.env, r.env)
	maps.Copy(j.values, r.context)
	for name, value := range j.env {
		j.values["env."+name] = value
	}
	for _, s := range w.Jobs["publish"].Steps {
		outcome := "skipped"
		if j.holds(s.If) {
			if outcome = "success"; s.Uses != "" {
				j.act(s)
			} else if !j.script(s) {
				outcome, j.failed = "failure", j.failed || !s.ContinueOnError
			}
		}
		j.values["steps."+s.ID+".outcome"] = outcome
	}
	for _, f := range j.after {
		if !j.failed {
			f()
		}
	}
	return j
}

func (j *job) script(s step) (succeeded bool) {
	env := maps.Clone(j.env)
	for name, value := range s.Env {
		env[name] = j.expand(value)
	}
	_ = os.Remove(env["GITHUB_OUTPUT"]) // Few steps write one.
	log, err := j.shell("work", s.Run, env)
	j.log += "== " + s.Name + "\n" + log
	outputs, _ := os.ReadFile(env["GITHUB_OUTPUT"])
	for line := range strings.FieldsSeq(string(outputs)) {
		name, value, _ := strings.Cut(line, "=")
		j.values["steps."+s.ID+".outputs."+name] = value
	}
	return err == nil
}

func (j *job) act(s step) {
	key, outputs := j.expand(s.With["key"]), "steps."+s.ID+".outputs."
	save := func() {
		j.must(`cd work; if found=$(ls -d $2 2>/dev/null) || [ -n "$found" ]; then tar --posix -cf "../caches/$1" $found; fi`, key, s.With["path"])
	}
	switch action, _, _ := strings.Cut(s.Uses, "@"); action {
	case "actions/checkout", "actions/setup-go":
	case "actions/configure-pages":
		j.values[outputs+"base_url"] = j.url + "/archive"
	case "actions/cache":
		j.after = append(j.after, save)
		fallthrough
	case "actions/cache/restore":
		found := j.must(`found=$(cd caches; ls -d "$1"* 2>/dev/null | tail -1 || true)
			if [ -n "$found" ]; then tar -xf "caches/$found" -C work; fi; echo "$found"`, cmp.Or(s.With["restore-keys"], key))
		j.values[outputs+"cache-matched-key"], j.values[outputs+"cache-hit"] = found, strconv.FormatBool(found == key)
	case "actions/cache/save":
		save()
	case "actions/upload-pages-artifact":
		j.must(`cp -R "work/$1" temp/artifact`, s.With["path"])
	case "actions/deploy-pages":
		if j.log += "== Deployed\n"; j.duringDeploy != nil {
			j.duringDeploy()
		}
		j.must(`if mkdir "deployed/$1"; then rm -rf www/archive; mv temp/artifact www/archive; fi`, j.env["GITHUB_SHA"])
	default:
		j.t.Fatalf("the runner cannot play %s", s.Uses)
	}
}

// expect runs the workflow, and checks that its log matches each pattern, or
// does not if that starts with "!". It has no warning unless a pattern asks for one.
func (r *runner) expect(succeeds bool, patterns ...string) {
	r.t.Helper()
	j := r.run()
	if !strings.Contains(strings.Join(patterns, ""), "::warning") {
		patterns = append(patterns, "!::warning")
	}
	for _, pattern := range patterns {
		if bare, absent := strings.CutPrefix(pattern, "!"); j.failed == succeeds || regexp.MustCompile(bare).MatchString(j.log) == absent {
			r.t.Fatalf("run %d: failed is %v, want %v, and want %s in:\n%s", r.runs, j.failed, !succeeds, pattern, j.log)
		}
	}
}
