package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/testenv"
)

// A task is what testdata/browser.mjs is asked to do.
type task struct {
	Texts    []string  `json:"texts"`
	Queries  []string  `json:"queries"`
	Manifest string    `json:"manifest"`
	Root     string    `json:"root"`
	Now      time.Time `json:"now"`
	Best     bool      `json:"best"`
	Quotes   bool      `json:"quotes"`
}

// An answer is what the scripts make of a query.
type answer struct {
	URLs  []string
	First map[string]any
	Hints []string // the query that each offers, or else its text
	Error string
}

// inNode runs a task through the site's scripts.
func inNode[T any](t *testing.T, work task) []T {
	t.Helper()
	input, err := json.Marshal(work)
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	node := exec.CommandContext(t.Context(), testenv.Need(t, "node"), "testdata/browser.mjs")
	node.Stdin, node.Stderr = bytes.NewReader(input), &stderr
	output, err := node.Output()
	if err != nil {
		t.Fatalf("node: %v\n%s", err, &stderr)
	}
	var answers []T
	if err := json.Unmarshal(output, &answers); err != nil || len(answers) != len(work.Texts)+len(work.Queries) {
		t.Fatalf("node gave %d answers: %v", len(answers), err)
	}
	return answers
}

// buildIndex returns the manifest and files of docs, cut as plan says.
func buildIndex(t testing.TB, docs []Doc, plan []Segment) (string, map[string][]byte) {
	t.Helper()
	files := map[string][]byte{}
	var summaries [][]byte
	for _, s := range plan {
		summary, err := Build(t.Context(), s,
			func(i int) (Doc, error) { return docs[i], nil },
			func(path string, data []byte) error { files[path] = data; return nil })
		if err != nil {
			t.Fatal(err)
		}
		summaries = append(summaries, summary)
	}
	inline, more := Manifest(summaries)
	maps.Copy(files, more)
	return inline, files
}

// ask serves an index of docs and runs the task's queries against it.
func ask(t *testing.T, docs []Doc, plan []Segment, work task) []answer {
	t.Helper()
	inline, files := buildIndex(t, docs, plan)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, ok := files[strings.TrimPrefix(r.URL.Path, "/")]
		if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(data)
	}))
	defer host.Close()
	work.Manifest, work.Root = inline, host.URL+"/"
	return inNode[answer](t, work)
}

// newDoc wraps an invented message. Its URL is its number.
func newDoc(number int, date time.Time, m *message.Message) Doc {
	url := fmt.Sprint(number)
	return Doc{Message: m, ID: url + "@example.org", Date: date.Unix(), URL: url, Page: url, Lists: []string{"kiln"}}
}
