package trace

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

func TestApplyAgreesWithGit(t *testing.T) {
	repo, random := testenv.NewRepo(t), rand.New(rand.NewPCG(1, 2))
	line := func() string { return fmt.Sprintln("line", random.IntN(9)) }
	changed := func(lines []string) []string {
		for range 2 {
			at := random.IntN(len(lines))
			lines = slices.Concat(lines[:at], []string{line()}[:random.IntN(2)], lines[at+random.IntN(2):])
		}
		return append(lines, []string{line()}[:random.IntN(5)/4]...)
	}
	var base []string
	for range 30 {
		base = append(base, line())
	}
	repo.Commit("Start", "ramp", strings.Join(base, ""))
	outcomes, dir := map[bool]int{}, t.TempDir()
	for range 40 {
		repo.Write("ramp", strings.Join(changed(base), ""))
		diff, moved := repo.Git("diff"), strings.Join(changed(base), "")
		if err := os.WriteFile(filepath.Join(dir, "ramp"), []byte(moved), 0o666); err != nil || diff == "" {
			continue
		}
		cmd := exec.CommandContext(t.Context(), "git", "apply")
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(diff)
		want := cmd.Run() == nil
		after, _ := os.ReadFile(filepath.Join(dir, "ramp"))
		if got, ok := EditsOf(&message.Message{Text: diff})[0].Apply(LinesOf(moved)); ok != want || ok && !slices.Equal(got, LinesOf(string(after))) {
			t.Errorf("applies: %t, but for git %t:\n%s\nto\n%s", ok, want, diff, moved)
		}
		outcomes[want]++
	}
	if outcomes[true] < 5 || outcomes[false] < 5 {
		t.Errorf("too few of one outcome: %v", outcomes)
	}
}
